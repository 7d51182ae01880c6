"""What every model's folder is: model.json, and one archive of arrays that it names."""

import hashlib
import json
import os
import re
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from graphgram import __version__
from graphgram._utils.files import write_text
from graphgram.errors import InputError

FORMAT = "graphgram-model"

_COPY = "model_json"  # the array with a copy of the description, against which edits show
_NOT_COPIED = ("graphgram_version", "weights", "weights_sha256")


def is_weights_file(name: str) -> bool:
    return bool(re.fullmatch(r"weights-[0-9a-f]{16}\.npz", name))


def remove_other_weights(folder: Path, keep: Path) -> None:
    for old in folder.iterdir():
        if is_weights_file(old.name) and old.name != keep.name:
            old.unlink()


def _sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise InputError(f"cannot save {value!r}: classes and parameters must be numbers or text")


def write(
    folder: Path, version: int, description: dict[str, Any], arrays: dict[str, Any]
) -> list[Path]:
    """Returns the files in the order written.

    The arrays' file is named after its contents and model.json comes last, so a folder that is
    being rewritten holds a whole model at every moment.
    """
    copy = json.dumps({"format": FORMAT, "format_version": version} | description, default=_plain)
    arrays = arrays | {_COPY: np.frombuffer(copy.encode(), np.uint8)}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".saving-", dir=folder) as hidden:
            scratch = Path(hidden, "weights.npz")
            np.savez(scratch, allow_pickle=False, **arrays)
            digest = _sha256(scratch)
            os.replace(scratch, weights := folder / f"weights-{digest[:16]}.npz")
    except OSError as error:
        raise InputError(f"{folder}: cannot write: {error.strerror or error}") from error
    rest = dict(zip(_NOT_COPIED, (__version__, weights.name, digest), strict=True))
    write_text(head := folder / "model.json", json.dumps(json.loads(copy) | rest, indent=2) + "\n")
    remove_other_weights(folder, weights)
    return [weights, head]


def read_description(folder: Path) -> tuple[Path, dict[str, Any]]:
    """model.json and its contents. `folder` holds it or `model/`, or is that file itself."""
    places = (folder / "model.json", folder / "model" / "model.json", folder)
    try:
        head = next((path for path in places if path.suffix == ".json" and path.is_file()), None)
        description = json.loads(head.read_bytes()) if head else None
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"{folder}: cannot read model.json ({error})") from error
    if head is None or not isinstance(description, dict) or description.get("format") != FORMAT:
        raise InputError(
            f"{folder}: not a model. `graphgram fit` and `graphgram select` write one as DIR/model."
        )
    return head, description


def read_arrays(head: Path, description: dict[str, Any]) -> dict[str, np.ndarray]:
    if not is_weights_file(description["weights"]):
        raise ValueError("the name of the weights is not valid")
    weights = head.with_name(description["weights"])
    if _sha256(weights) != description["weights_sha256"]:
        raise ValueError(f"{weights.name} fails its checksum")
    with np.load(weights, allow_pickle=False) as archive:
        return dict(archive)


def check_unedited(description: dict[str, Any], arrays: dict[str, np.ndarray]) -> None:
    """Compare model.json with its copy among the arrays. The oldest models have no copy."""
    if _COPY in arrays:
        for key, saved in json.loads(arrays[_COPY].tobytes()).items():
            if json.dumps(description[key], sort_keys=True) != json.dumps(saved, sort_keys=True):
                raise ValueError(f"{key!r} was edited after the model was saved")
