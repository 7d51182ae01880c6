"""What every benchmark shares: the clock and the row it reports."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Row:
    """CPU seconds for one piece of work. Without a peer, the row is a plain measurement."""

    work: str
    seconds: float
    peer: str = ""
    peer_seconds: float | None = None
    note: str = ""

    def __str__(self) -> str:
        theirs = ratio = ""
        if self.peer_seconds is not None:
            theirs, ratio = f"{self.peer_seconds:.3g}", f"{self.peer_seconds / self.seconds:.3g}×"
        cells = [self.work, f"{self.seconds:.3g}", self.peer, theirs, ratio, self.note]
        return "| " + " | ".join(cells) + " |"


def timed(work: Callable[[], T]) -> tuple[T, float]:
    """The result of `work` and the CPU seconds it took."""
    start = time.process_time()
    result = work()
    return result, time.process_time() - start
