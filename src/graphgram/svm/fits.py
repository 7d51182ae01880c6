"""What a solver is told, and what it returns."""

from dataclasses import dataclass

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
    def of_lane(cls, path: list["Fits"], lane: int) -> "Fits":
        """One lane's fits along a path."""
        return cls(*(np.array([vars(fits)[name][lane] for fits in path]) for name in vars(path[0])))
