"""The choice between the two solvers, behind one interface."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from graphgram.svm.fits import Fits, SvmOptions
from graphgram.svm.path import MergedMatrix, Path
from graphgram.svm.svc import fit_svc


class Solver:
    """SVMs on one finite, symmetric, C-ordered float64 matrix. They share the work on it."""

    def __init__(self, K: np.ndarray, options: SvmOptions) -> None:
        self.K, self.options = K, options

    @cached_property
    def _merged(self) -> MergedMatrix:
        return MergedMatrix(self.K)

    def along(self, y: np.ndarray, Cs: Iterable[float], weights: np.ndarray) -> Iterator[Fits]:
        """For each C, in ascending order, a fit to the classes ±1 for each row of `weights`.

        A point of weight 0 is held out. Each row must give weight to both classes.
        """
        weights = np.asarray(weights, dtype=float)
        if self.options.solver == "svc":
            return (fit_svc(self.K, y, weights, C, self.options) for C in Cs)
        return map(Path(self._merged, y, weights, self.options).solve, Cs)
