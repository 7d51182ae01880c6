"""How a kernel declares its parameters."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np

MAX_DEPTH = 100


@dataclass(frozen=True)
class Parameter:
    """`symbol` stands for the parameter in tables and figures; by default its name does.

    A value that `accepts` refuses is reported with the words `must_be`. The parameter with `depth`
    says how far from a node the features reach: grids are ordered and divided into jobs by it.
    """

    symbol: str = ""
    must_be: str = "valid"
    accepts: Callable[[Any], bool] = lambda value: True
    depth: bool = False

    @classmethod
    def whole(
        cls, symbol: str = "", least: int = 0, most: int = MAX_DEPTH, *, depth: bool = False
    ) -> "Parameter":
        words = f"a whole number from {least} to {most}"
        return cls(symbol, words, lambda v: _is(v, Integral) and least <= v <= most, depth)

    @classmethod
    def positive(cls, symbol: str = "") -> "Parameter":
        return cls(symbol, "a positive number", lambda v: _is(v, Real) and 0 < v < math.inf)

    @classmethod
    def switch(cls, symbol: str = "") -> "Parameter":
        return cls(symbol, "True or False", lambda v: isinstance(v, bool | np.bool_))


def _is(value: Any, kind: type) -> bool:
    return isinstance(value, kind) and not isinstance(value, bool)


# What these names mean in a kernel that does not declare them. Every result table has a column for
# each, whatever its kernels.
STANDARD = {
    "eta": Parameter.whole("η", depth=True),
    "d": Parameter.whole("d"),
    "omega": Parameter.positive("ω"),
}


def column(name: str) -> str:
    """A parameter's column in a result table. The prefix keeps it apart from the results."""
    return name if name in STANDARD else f"param_{name}"
