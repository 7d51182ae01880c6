"""Certified SVM fits along a path of C, for several training sets side by side."""

import math
from functools import cached_property

import numpy as np
from scipy import sparse

from graphgram.svm.active_set import finish
from graphgram.svm.descent import descend
from graphgram.svm.dual import Box, balance, certify, objective
from graphgram.svm.duplicates import first_copies, submatrix
from graphgram.svm.fits import Fits, SvmOptions
from graphgram.svm.rows import product
from graphgram.svm.spectrum import Spectrum

MAX_SWEEPS = 1000
PIVOTS_PER_POINT = 10
FEW_FREE = 300  # so few free points are cheap to solve exactly


class MergedMatrix:
    """A Gram matrix with one row for each group of duplicates. Paths on it share this work."""

    def __init__(self, K: np.ndarray) -> None:
        distinct, self.group = np.unique(first_copies(K), return_inverse=True)
        self.K = K
        if len(distinct) < len(K):
            self.K = np.empty((len(distinct), len(distinct)))
            submatrix(K, distinct, self.K)
        self.diagonal = np.diag(self.K).copy()

    @cached_property
    def spectrum(self) -> Spectrum:
        return Spectrum(self.K)

    def total(self, weights: np.ndarray) -> np.ndarray:
        """Each lane's weights, summed over each group."""
        n = len(self.group)
        return np.ascontiguousarray(
            weights @ sparse.csr_array((np.ones(n), (range(n), self.group)))
        )


class Path:
    """One SVM for each row of `weights`. Every call to `solve` starts from the one before."""

    def __init__(
        self, matrix: MergedMatrix, y: np.ndarray, weights: np.ndarray, options: SvmOptions
    ) -> None:
        self.matrix, self.y, self.weights, self.options = matrix, y, weights, options
        self.positive = matrix.total(weights * (y > 0))
        self.negative = matrix.total(weights * (y < 0))
        # The solution's shape as C tends to 0: the lighter class at its bound.
        sums = self.positive.sum(axis=1, keepdims=True), self.negative.sum(axis=1, keepdims=True)
        lighter = np.minimum(*sums)
        self.C = 1e-30
        self.beta = self.C * (
            self.positive * (lighter / sums[0]) - self.negative * (lighter / sums[1])
        )
        self.box = Box.of(self.positive, self.negative, self.C)
        self.raw = product(self.beta, matrix.K)

    def solve(self, C: float) -> Fits:
        """Reach C by steps of at most tenfold, from where the start stops being a solution."""
        largest = np.abs(self.raw).max()
        trivial = self.C * self.options.tol / (4 * largest) if largest else C
        start = min(max(self.C, trivial), C)
        for power in range(math.floor(math.log10(start)) + 1, math.ceil(math.log10(C))):
            if 1.5 * self.C < (stone := float(f"1e{power}")) < C / 1.5:
                self._step(stone)
        self._step(C)
        intercept, residual = self._certify()
        decisions = self.raw[:, self.matrix.group] + intercept[:, None]
        return Fits(self._unmerged(), intercept, decisions, residual, residual <= self.options.tol)

    def _step(self, C: float) -> None:
        tol = self.options.tol
        before, f = self.beta.copy(), self.raw + self._certify()[0][:, None]
        self._start(C)
        residual = self._certify()[1]
        exact = np.zeros(len(residual), bool)
        lanes = np.flatnonzero(residual > tol)
        if len(lanes) and self.matrix.spectrum.exhausted(C):
            lanes = lanes[:0]
        for target in (tol / 3, tol / 20):
            if len(lanes):
                exact[lanes] = ~self._descend(lanes, before[lanes], f[lanes], target)
                intercept, residual = self._certify()
                before, f = self.beta, self.raw + intercept[:, None]
                lanes = np.flatnonzero((residual > tol) & ~exact)
        self._finish(np.flatnonzero(exact | (residual > tol)))

    def _certify(self) -> tuple[np.ndarray, np.ndarray]:
        return certify(self.beta, self.raw, self.box, self.matrix.diagonal)

    def _start(self, C: float) -> None:
        """Move to C. β grows with C while most points are at a bound, and stays once none is."""
        old, ratio = self.box, C / self.C
        self.C, self.box = C, Box.of(self.positive, self.negative, C)
        scaled = np.clip(self.beta * ratio, self.box.low, self.box.high)
        for before, after in zip(old, self.box, strict=True):
            scaled = np.where(self.beta == before, after, scaled)
        grow = (ratio < 1) | (
            objective(scaled, self.raw * ratio, self.box) < objective(self.beta, self.raw, self.box)
        )
        self.beta[grow] = scaled[grow]
        self.raw[grow] *= ratio

    def _descend(
        self, lanes: np.ndarray, before: np.ndarray, f: np.ndarray, target: float
    ) -> np.ndarray:
        """Descend in these lanes, leave them feasible, and say which reached the target."""
        spectrum, box, beta = self.matrix.spectrum, self.box.lanes(lanes), self.beta[lanes]
        flat = spectrum.flattened(self.C)
        met = descend(flat, beta, before, f, box, target, int(MAX_SWEEPS * self.options.budget))
        met &= (box.room(beta) > 0).sum(axis=1) > FEW_FREE
        for k, raw in zip(
            np.flatnonzero(met).tolist(), product(beta[met], self.matrix.K), strict=True
        ):
            spectrum.settle(beta[k], raw, box.lanes(k), flat.tau)
        for k in range(len(lanes)):
            balance(beta[k], f[k], box.lanes(k))
        self.beta[lanes], self.raw[lanes] = beta, product(beta, self.matrix.K)
        return met

    def _finish(self, lanes: np.ndarray) -> None:
        """Solve these lanes exactly. Kβ is then recomputed, so the certificate is independent."""
        K = self.matrix.K
        allowed = int(self.options.budget * PIVOTS_PER_POINT * (len(K) + 200))
        for k in lanes:
            box = self.box.lanes(k)
            finish(K, self.beta[k], self.raw[k], box, self.options.tol / 100, allowed)
            balance(self.beta[k], self.raw[k], box)
        self.raw[lanes] = product(self.beta[lanes], K)

    def _unmerged(self) -> np.ndarray:
        """Share each group's β among its members, by weight within each class."""
        group, (low, kink, high) = self.matrix.group, self.box
        below = self.beta < kink
        positive = np.where(below, self.beta - low, high)[:, group]
        negative = np.where(below, low, self.beta - high)[:, group]
        class_weight = np.where(self.y > 0, self.positive[:, group], self.negative[:, group])
        share = self.weights / np.where(class_weight > 0, class_weight, 1)
        return np.where(self.y > 0, positive, negative) * share
