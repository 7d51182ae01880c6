"""What a solver is told, and what it returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from graphgram.errors import InputError


@dataclass(frozen=True)
class SvmOptions:
    """`tol` bounds the KKT residual, as SVC's does. `budget` scales the work allowed to a fit."""

    solver: str = "path"
    tol: float = 1e-3
    budget: float = 1.0

    def __post_init__(self) -> None:
        if self.solver not in ("path", "svc"):
            raise InputError(f"solver must be 'path' or 'svc', not {self.solver!r}")
        if not (self.tol > 0 and self.budget > 0):
            raise InputError(f"tol and budget must be positive, not {self.tol} and {self.budget}")


@dataclass(frozen=True)
class Fits:
    """Several SVMs on one matrix, a row each: decisions = coef @ K + intercept at every point."""

    coef: np.ndarray
    intercept: np.ndarray
    decisions: np.ndarray
    residual: np.ndarray
    converged: np.ndarray

    @classmethod
    def stacked(cls, parts: Sequence["Fits"], axis: int) -> "Fits":
        """The parts along a new axis of every array."""
        return cls(*(np.stack([vars(one)[name] for one in parts], axis) for name in vars(parts[0])))

    def at(self, index: Any) -> "Fits":
        """The same index into every array."""
        return Fits(*(array[index] for array in vars(self).values()))

    def divided(self, counts: Sequence[int]) -> list["Fits"]:
        """Consecutive groups of this many rows."""
        return [self.at(slice(*ends)) for ends in pairwise(accumulate([0, *counts]))]
