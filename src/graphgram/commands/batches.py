"""Work through many records: in batches, with a progress bar, and past a record that fails."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from typing import Any, TypeVar

from numba.core import event
from tqdm import tqdm

from graphgram.errors import InputError
from graphgram.graphs import Graphs
from graphgram.io.records import Record, collect

T = TypeVar("T")
Note = Callable[[str], None]

BATCH = 1000  # records
_BATCH_SIZE = 100_000  # their characters, nodes and edges


def silent(text: str) -> None:
    """The `note` of a caller who wants no messages and no progress bar."""


class _Compiling(event.Listener):
    def __init__(self, note: Note) -> None:
        self.note, self.said = note, False

    def on_start(self, event: Any) -> None:
        if not self.said:
            self.said = True
            self.note("This first run is compiling, once. Later runs will start sooner.")

    def on_end(self, event: Any) -> None:
        pass


def announcing_compilation(note: Note) -> AbstractContextManager[Any]:
    """Explains the wait when numba finds no compiled code to load."""
    return event.install_listener("numba:compile", _Compiling(note))


def batches(records: Iterable[Record]) -> Iterator[list[Record]]:
    """Runs of records, parsed or not, that are small enough to work on at once."""
    batch, size = [], 0
    for record in records:
        batch.append(record)
        size += len(record.text) // 20 + len(record.nodes) + len(record.edges)
        if size >= _BATCH_SIZE or len(batch) == BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def apply_to_valid(function: Callable[[Graphs], T], records: list[Record]) -> list[T]:
    """The function's results for runs of the valid records. One that it refuses gets an error."""
    records = [record for record in records if not record.error]
    if not records:
        return []
    try:
        return [function(collect(records))]
    except InputError as error:
        if len(records) == 1:
            records[0].error = str(error)
            return []
    half = len(records) // 2
    return apply_to_valid(function, records[:half]) + apply_to_valid(function, records[half:])


def progress(doing: str, total: int | None, done: int, note: Note) -> tqdm:
    """A bar on the standard error. Without a total, it appears only if the work takes a while."""
    return tqdm(
        desc=doing,
        total=total,
        initial=done,
        unit=" graphs",
        delay=0 if total else 2,
        smoothing=0,
        mininterval=0.2 if sys.stderr.isatty() else 10,
        disable=note is silent,
    )
