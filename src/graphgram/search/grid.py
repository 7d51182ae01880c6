"""The configurations that a search tries. docs/select.md has the evidence for the defaults."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import ParameterGrid

from graphgram.errors import InputError
from graphgram.kernels import GraphKernel, as_kernel, identify
from graphgram.kernels.parameters import STANDARD, column

EPSILON = 0.2
CS = (0.1, 1.0, 10.0, 100.0, 1000.0)
DEFAULT_KERNELS = ("wl", "odd_st", "nspdk")


@dataclass(frozen=True)
class Candidate:
    """One Gram matrix, and the rising values of C to try with it."""

    kernel: str
    setting: dict[str, Any]
    Cs: tuple[float, ...]
    source: GraphKernel | None = field(default=None, repr=False)  # a name may not find its class

    def build(self) -> GraphKernel:
        return as_kernel(self.source or self.kernel, **self.setting)


def default_grid(kernels: Iterable[Any] = DEFAULT_KERNELS) -> list[dict[str, list[Any]]]:
    return [{"kernel": [kernel], **as_kernel(kernel).search_grid} for kernel in kernels]


def points(kernel: Any, param_grid: Any) -> list[dict[str, Any]]:
    """The grid's points in `GridSearchCV`'s order. A grid without C gets the default values."""
    if param_grid is None:
        param_grid = default_grid(DEFAULT_KERNELS if kernel is None else [kernel])
    grids = [param_grid] if isinstance(param_grid, Mapping) else param_grid
    found = list(ParameterGrid([{"C": CS, **grid} for grid in grids]))
    if not found:
        raise InputError("param_grid is empty")
    return found


def _resolve(kernel: Any, point: dict[str, Any]) -> tuple[GraphKernel, float]:
    given = {name: v.item() if isinstance(v, np.generic) else v for name, v in point.items()}
    kernel, C = given.pop("kernel", kernel), given.pop("C")
    if kernel is None:
        raise InputError('name a kernel, in the argument `kernel` or under "kernel" in param_grid')
    if not (isinstance(C, Real) and 0 < float(C) < math.inf):
        raise InputError(f"C must be a positive number, not {C!r}")
    return as_kernel(kernel, **given)._with(normalize=False, backend="native"), float(C)


def candidates(kernel: Any, grid: list[dict[str, Any]]) -> tuple[list[Candidate], list[int]]:
    """The points gathered by matrix, and each point's place among their configurations."""
    resolved = [_resolve(kernel, point) for point in grid]
    seen: dict[Any, int] = {}

    def rank(value: Any) -> tuple[bool, Any]:
        """Numbers sort by size, and all else by first appearance."""
        if isinstance(value, Real):
            return False, value
        return True, seen.setdefault(value if isinstance(value, str) else id(value), len(seen))

    def matrix(one: GraphKernel) -> tuple[Any, ...]:
        """Kernels share most work when their depth rises slowest."""
        depth, values = one.depth_name(), identify(one)[1]
        return rank(type(one)), rank(values.get(depth or "", 0)), *map(rank, values.values())

    keys = [(matrix(one), C) for one, C in resolved]
    kernels = {key: one for (key, _), (one, _) in zip(keys, resolved, strict=True)}
    places = {key: place for place, key in enumerate(sorted(set(keys)))}
    paths: dict[Any, list[float]] = {}
    for key, C in places:
        paths.setdefault(key, []).append(C)
    found = [Candidate(*identify(kernels[k]), tuple(Cs), kernels[k]) for k, Cs in paths.items()]
    return found, [places[key] for key in keys]


def configurations(found: list[Candidate]) -> list[tuple[Candidate, float]]:
    """Each matrix with each of its values of C, in the order of a search's rows."""
    return [(candidate, C) for candidate in found for C in candidate.Cs]


def table(found: list[Candidate]) -> pd.DataFrame:
    """The columns that every table of configurations starts with: kernel, parameters and C."""
    rows, Cs = zip(*configurations(found), strict=True)
    names = dict.fromkeys([*STANDARD, *(name for one in found for name in one.setting)])
    values = {column(name): pd.array([row.setting.get(name) for row in rows]) for name in names}
    return pd.DataFrame({"kernel": [row.kernel for row in rows], **values, "C": Cs})
