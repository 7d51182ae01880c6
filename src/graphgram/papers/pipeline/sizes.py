"""How much memory and time a job should ask a scheduler for."""

import math
from typing import NamedTuple

SMALL = 1000  # up to this many graphs, one job takes a kernel's whole grid


class Size(NamedTuple):
    graphs: int
    nodes: int | None


UNKNOWN = Size(4000, None)


def memory_mb(size: Size) -> int:
    """The interpreter and compiler, seven n × n matrices of float64, and the features."""
    nodes = size.nodes or 30 * size.graphs
    return math.ceil(800 + 7 * 8e-6 * size.graphs**2 + 0.012 * nodes)


def minutes(size: Size, matrices: float) -> int:
    """Three times what hard matrices take with all of their fits: 40 s each at n = 4,200."""
    seconds = 1 + 40 * (size.graphs / 4200) ** 2.5
    return math.ceil(10 + 3 * matrices * seconds / 60)


def on_attempt(amount: float, attempt: int) -> int:
    """Twice as much for each retry."""
    return math.ceil(amount * 2 ** (attempt - 1))
