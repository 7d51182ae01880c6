"""The progress of a search: shown as a bar, and kept on disk so that it can be continued."""

import hashlib
import sys
import zipfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np
from tqdm import tqdm

from graphgram._utils.files import atomic

Arrays = dict[str, np.ndarray]
# Takes a pass's title, its pending steps and the number of all its steps, and yields the pending.
Progress = Callable[[str, list[int], int], Iterable[int]]


def progress_bar(title: str, pending: list[int], total: int) -> Iterable[int]:
    if done := total - len(pending):
        print(f"Continuing: {done} of {total} are done {title}.", file=sys.stderr)
    interval = 0.2 if sys.stderr.isatty() else 10
    return tqdm(pending, title, total, initial=done, unit="matrix", mininterval=interval)


class Journal:
    """Steps on the data with this `digest`. A step's name must say all else that it depends on.

    Without a folder, nothing is kept.
    """

    def __init__(self, folder: Path | None = None, digest: str = "") -> None:
        self.folder, self.digest = folder, digest

    def _file(self, step: str) -> str:
        return hashlib.sha256(f"{self.digest} {step}".encode()).hexdigest()[:32] + ".npz"

    def load(self, step: str) -> Arrays | None:
        """None if the step is missing or damaged, so that it is done again."""
        if self.folder is not None:
            with (
                suppress(OSError, ValueError, EOFError, zipfile.BadZipFile),
                (self.folder / self._file(step)).open("rb") as stream,
                np.load(stream, allow_pickle=False) as stored,
            ):
                return dict(stored)
        return None

    def save(self, step: str, arrays: Arrays) -> None:
        if self.folder is not None:
            with atomic(self.folder / self._file(step)) as scratch:
                np.savez(scratch, allow_pickle=False, **arrays)
