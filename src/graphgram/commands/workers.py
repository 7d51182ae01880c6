"""Apply a function in several processes, which never outlive the caller or its interest."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from graphgram.errors import InputError

T = TypeVar("T")

# A fork shares the libraries and the model that are already loaded. It is safe only on Linux.
_START = "fork" if sys.platform == "linux" else "spawn"

_function: Any = None  # in a worker


def _start(function: Any, lifeline: Any, callers_end: Any) -> None:
    """A worker ends at once when the caller closes its end of the pipe, or is killed."""
    global _function
    _function = function
    callers_end.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threadpool_limits(1)

    def end_with_the_caller() -> None:
        lifeline.poll(None)
        os._exit(0)

    threading.Thread(target=end_with_the_caller, daemon=True).start()


def _call(item: Any) -> Any:
    return _function(item)


def in_order(function: Callable[[Any], T], items: Iterable[Any], jobs: int) -> Iterator[T]:
    """As `map`, in `jobs` processes. Only a few items are read ahead."""
    if jobs == 1:
        yield from map(function, items)
        return
    context, waiting = multiprocessing.get_context(_START), deque[Future[T]]()
    lifeline, own_end = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(jobs, context, _start, (function, lifeline, own_end))
    with pool, lifeline, own_end:
        try:
            for item in items:
                waiting.append(pool.submit(_call, item))
                if len(waiting) > 2 * jobs:
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()
        except BrokenProcessPool:
            raise InputError(
                "a worker process was killed, perhaps for lack of memory. Use fewer --jobs."
            ) from None
        pool.shutdown()
