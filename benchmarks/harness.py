"""What every benchmark shares: the clock, the peak memory and the row it reports."""

import re
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from typing import Any, TypeVar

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


def apart(work: Callable[..., Any], *arguments: Any) -> tuple[Any, str]:
    """Run in a new process, so that the peak memory is this work's own."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_with_memory, work, *arguments).result()


def _with_memory(work: Callable[..., Any], *arguments: Any) -> tuple[Any, str]:
    result, status = work(*arguments), Path("/proc/self/status")
    peak = re.search(r"VmHWM:\s*(\d+)", status.read_text()) if status.exists() else None
    return result, f"peak {int(peak[1]) * 1024 / 1e9:.2f} GB" if peak else "peak not known"
