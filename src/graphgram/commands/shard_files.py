"""The files that pass between the steps of a sharded job. None of them holds a pickle."""

import json
import zipfile
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from graphgram._utils.files import atomic
from graphgram.errors import InputError
from graphgram.io.records import Record

T = TypeVar("T")

_DESCRIPTION = "description"


def runs(items: Iterable[T], size: int) -> Iterator[Iterator[T]]:
    """Lazy runs of `size` items. Each must be used up before the next is asked for."""
    stream = iter(items)
    for first in stream:
        yield chain([first], islice(stream, size - 1))


def to_json(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), default=lambda array: array.tolist())


def write_lines(path: Path, values: Iterable[Any]) -> int:
    """A line of JSON for each value. Returns their number."""
    with atomic(path) as scratch, scratch.open("w", encoding="ascii") as stream:
        return sum(bool(stream.write(to_json(value) + "\n")) for value in values)


def read_lines(path: Path, only: Iterable[int] | None = None) -> Iterator[Any]:
    """The values of all lines, or of `only` those at these places, in the file's order."""
    wanted = None if only is None else set(only)
    try:
        with path.open(encoding="ascii") as stream:
            lines = (line for i, line in enumerate(stream) if wanted is None or i in wanted)
            yield from map(json.loads, lines)
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot read ({error}). Run the step that writes it.") from error


def record_to_plain(raw: Record) -> dict[str, Any]:
    """An unparsed record, less its fields and whatever is empty."""
    kept = {name: value for name, value in vars(raw).items() if value is not None and len(value)}
    return {"id": "", "place": ""} | {name: kept[name] for name in kept if name != "fields"}


def record_from_plain(plain: dict[str, Any]) -> Record:
    raw = Record(**plain)
    raw.edges = [(u, v) for u, v in raw.edges]
    if raw.attributes is not None:
        raw.attributes = np.array(raw.attributes, dtype=np.float64)
    return raw


def write_arrays(path: Path, description: dict[str, Any], arrays: dict[str, Any]) -> None:
    text = np.frombuffer(to_json(description).encode(), np.uint8)
    arrays = arrays | {_DESCRIPTION: text}
    with atomic(path) as scratch:
        np.savez(scratch, **arrays)


def read_arrays(path: Path) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    try:
        with path.open("rb") as stream, np.load(stream, allow_pickle=False) as archive:
            arrays = dict(archive)
        return json.loads(arrays.pop(_DESCRIPTION).tobytes()), arrays
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(f"{path}: cannot read ({error}). Run the step that writes it.") from error
