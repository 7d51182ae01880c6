"""A saved model: model.json and a .npz of weights, with no pickle. See docs/predict.md."""

import hashlib
import io
import json
import re
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from graphgram import __version__
from graphgram._utils.files import PathLike, atomic, write_text
from graphgram.errors import InputError
from graphgram.graphs import Graphs
from graphgram.kernels import KERNELS
from graphgram.kernels.base import GraphKernel
from graphgram.search.classifier import KernelClassifier
from graphgram.search.grid import identify

FORMAT = "graphgram-model"
FORMAT_VERSION = 1


@dataclass(frozen=True)
class Model:
    classifier: KernelClassifier
    kind: str  # of the training file: "molecules", "graphs" or "unlabelled graphs"
    node_labels: list[str]  # those of the training graphs


def _feature_check(kernel: GraphKernel) -> str:
    """A digest of one fixed graph's feature keys, which changes if the kernel's hashing does."""
    probe = Graphs.from_edges([4], [(0, 1), (1, 2), (2, 0), (2, 3)], list("CCNO"), list("1121"))
    return hashlib.sha256(kernel.hashed_features(probe)[1].astype("<u8").tobytes()).hexdigest()


def save_model(model: Model, folder: PathLike) -> list[Path]:
    """Returns the files in the order written.

    The weights' file is named after its contents and model.json comes last, so a folder that is
    being rewritten holds a whole model at every moment.
    """
    fitted, buffer = model.classifier, io.BytesIO()
    np.savez(buffer, keys=fitted.keys_, weights=fitted.weights_, intercept=fitted.intercept_)
    digest = hashlib.sha256(buffer.getbuffer()).hexdigest()
    weights, head = Path(folder, f"weights-{digest[:16]}.npz"), Path(folder, "model.json")
    with atomic(weights) as scratch:
        scratch.write_bytes(buffer.getbuffer())
    kernel, parameters = identify(fitted.kernel)
    description = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "graphgram_version": __version__,
        "kernel": kernel,
        "parameters": parameters,
        "C": fitted.C,
        "classes": fitted.classes_.tolist(),
        "input": model.kind,
        "node_labels": model.node_labels,
        "weights": weights.name,
        "weights_sha256": digest,
        "feature_check": _feature_check(fitted.kernel),
    }
    write_text(head, json.dumps(description, indent=2) + "\n")
    return [weights, head]


def is_weights_file(name: str) -> bool:
    return bool(re.fullmatch(r"weights-[0-9a-f]{16}\.npz", name))


def _restore(description: dict[str, Any], folder: Path) -> Model:
    if not is_weights_file(description["weights"]):
        raise ValueError("the name of the weights is not valid")
    data = (folder / description["weights"]).read_bytes()
    if hashlib.sha256(data).hexdigest() != description["weights_sha256"]:
        raise ValueError(f"{description['weights']} fails its checksum")
    kernel = KERNELS[description["kernel"]](**description["parameters"])
    if _feature_check(kernel) != description["feature_check"]:
        raise ValueError("its features are not those that this version computes")
    fitted = KernelClassifier(kernel, description["C"])
    fitted.classes_ = np.array(description["classes"])
    with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
        fitted.keys_, fitted.weights_ = arrays["keys"], arrays["weights"]
        fitted.intercept_ = arrays["intercept"]
    columns = 1 if len(fitted.classes_) == 2 else len(fitted.classes_)
    if (*fitted.weights_.shape, *fitted.intercept_.shape) != (len(fitted.keys_), columns, columns):
        raise ValueError("the weights do not fit the classes")
    return Model(fitted, description["input"], list(description["node_labels"]))


def load_model(folder: PathLike) -> Model:
    """`folder` is the model's, or the one that `graphgram select` wrote."""
    places = (Path(folder, "model.json"), Path(folder, "model", "model.json"), Path(folder))
    try:
        head = next((path for path in places if path.suffix == ".json" and path.is_file()), None)
        description = json.loads(head.read_bytes()) if head else None
    except (OSError, ValueError) as error:
        raise InputError(f"{folder}: cannot read model.json ({error})") from error
    if head is None or not isinstance(description, dict) or description.get("format") != FORMAT:
        raise InputError(f"{folder}: not a model. `graphgram select --out DIR` writes DIR/model.")
    if (version := description.get("format_version")) != FORMAT_VERSION:
        raise InputError(
            f"{head}: the model has format version {version}, and graphgram {__version__} reads "
            f"version {FORMAT_VERSION}. Upgrade graphgram, or run `graphgram select` again."
        )
    try:
        return _restore(description, head.parent)
    except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile) as error:
        cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else error
        raise InputError(f"{head}: the model is damaged: {cause}") from error
