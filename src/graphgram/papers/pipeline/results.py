"""Result tables. Beside `name.tsv` stands `name.json`, with its checksum and its provenance."""

import gzip
import hashlib
import io
import time
import zlib
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pandas as pd

from graphgram._utils.files import PathLike, write_text
from graphgram.errors import InputError
from graphgram.papers.pipeline.provenance import environment, read_json, write_json

FORMAT_VERSION = 1


def sidecar(path: PathLike) -> Path:
    """The provenance file of a table, gzipped or not."""
    return Path(str(path).removesuffix(".gz")).with_suffix(".json")


def distinct(items: Iterable[Any]) -> list[Any]:
    """Without repeats, for items that cannot be hashed."""
    kept: list[Any] = []
    for item in items:
        if item not in kept:
            kept.append(item)
    return kept


def _write(frame: pd.DataFrame, path: PathLike, provenance: Mapping[str, Any]) -> None:
    frame = frame.drop(columns="format_version", errors="ignore")
    text = frame.assign(format_version=FORMAT_VERSION).to_csv(
        sep="\t", index=False, lineterminator="\n"
    )
    write_json(sidecar(path), {"sha256": hashlib.sha256(text.encode()).hexdigest(), **provenance})
    write_text(path, text)


def write_result(
    frame: pd.DataFrame,
    path: PathLike,
    settings: Mapping[str, Any],
    inputs: Mapping[str, str],
    code: str = "",
) -> None:
    """Write what this process computed. `inputs` are the checksums of the original data files."""
    job = {
        "code": code,
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
        "cpu_seconds": round(time.process_time(), 1),
    }
    provenance = {"settings": [settings], "inputs": inputs, "environments": [environment()]}
    _write(frame, path, {**provenance, "jobs": {Path(path).stem: job}})


def read_result(path: PathLike, **options: Any) -> pd.DataFrame:
    """Read a table, gzipped or not, and refuse one that is not exactly as it was written."""
    damaged = f"{path}: damaged, or changed since it was written. Delete it and run again."
    try:
        content = Path(path).read_bytes()
        content = gzip.decompress(content) if str(path).endswith(".gz") else content
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(damaged) from error
    except OSError as error:
        raise InputError(f"{path}: cannot read: {error.strerror}") from error
    if hashlib.sha256(content).hexdigest() != read_json(sidecar(path)).get("sha256"):
        raise InputError(damaged)
    frame = pd.read_csv(
        io.BytesIO(content),
        sep="\t",
        keep_default_na=False,
        na_values=[""],
        dtype={"dataset": str},
        **options,
    )
    if "format_version" not in frame or (frame.pop("format_version") != FORMAT_VERSION).any():
        raise InputError(f"{path}: expected format_version {FORMAT_VERSION}")
    return frame


def read_settings(path: PathLike) -> list[dict[str, Any]]:
    """The settings of each job that went into a table."""
    return list(read_json(sidecar(path))["settings"])


def read_datasets(paths: Iterable[PathLike], kernels: Sequence[str] | None = None) -> pd.DataFrame:
    """Several data sets' tables as one, each named for its folder in a first column `dataset`."""
    frames = [read_result(path).assign(dataset=Path(path).parent.name) for path in paths]
    if not frames:
        return pd.DataFrame()
    frame = pd.concat(frames, ignore_index=True)
    frame.insert(0, "dataset", frame.pop("dataset"))
    return frame if kernels is None else frame[frame["kernel"].isin(kernels)]


def gather(parts: Sequence[PathLike], path: PathLike) -> None:
    """Join tables row-wise, and their provenance with them."""
    # Nullable types keep whole numbers whole where another part leaves the column empty.
    frames = [read_result(part, dtype_backend="numpy_nullable") for part in parts]
    frame = pd.concat(frames, ignore_index=True)
    records = [read_json(sidecar(part)) for part in parts]
    lists = {
        key: distinct(item for record in records for item in record[key])
        for key in ("settings", "environments")
    }
    maps = {
        key: {name: value for record in records for name, value in record[key].items()}
        for key in ("inputs", "jobs")
    }
    _write(frame, path, lists | maps)
