"""Compilation of hot loops, cached between processes."""

from collections.abc import Callable
from typing import Any

import numba


def jit(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """`numba.njit` with a disk cache. Use as `@jit` or `@jit(fastmath=True)`."""
    if function is None:
        return lambda later: jit(later, **options)
    return numba.njit(cache=True, nogil=True, **options)(function)
