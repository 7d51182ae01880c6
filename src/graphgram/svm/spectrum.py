"""The top of a Gram matrix's spectrum, which is what makes coordinate descent crawl."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse

from graphgram._utils.jit import jit
from graphgram.complexity.gram import mirror
from graphgram.svm.dual import EPSILON, Box
from graphgram.svm.duplicates import neighbourly_order

MAX_RANK = 400
PANEL = 256  # rows flattened at a time
CEILING = 20.0  # eigenvalues are flattened to about CEILING / C
MAGNIFYING = 4  # an eigenvalue of this many times τ turns the descent's error into one that counts


@dataclass(frozen=True)
class Flattened:
    """Centred K with each large eigenvalue λ replaced by λτ/(λ + τ), and τ for the intercept.

    It is held in float32, in units that keep it in range. That only steers the descent: the
    decision values that certify a fit come from K itself.
    """

    tau: float
    unit: float  # a power of two
    matrix: np.ndarray
    basis: np.ndarray  # the flattened eigenvectors as rows, the constant one first
    columns: np.ndarray  # the same as columns
    memory: np.ndarray  # λ/(λ + τ) for each
    order: np.ndarray


@jit
def _subtract(
    K: np.ndarray, top: np.ndarray, shift: np.ndarray, first: int, scale: float, out: np.ndarray
) -> None:
    """Fill the rows of `out` from `first` on as far as `top` reaches, and their mirror image."""
    stop = first + len(top)
    for i in range(first, stop):
        source, removed, target = K[i], top[i - first], out[i]
        for j in range(stop):
            target[j] = scale * (source[j] - removed[j] - (shift[i] + shift[j]))
    mirror(out, first, stop, first)


class Spectrum:
    """Leading eigenpairs of the centred matrix, by Nyström's method on a sketch of its rows."""

    def __init__(self, K: np.ndarray) -> None:
        self.K = K
        n = len(K)
        rank = min(MAX_RANK, max(n // 6, 1))
        self.means = K.mean(axis=1)
        self.noise = EPSILON * max(float(np.abs(np.trace(K))), 1e-200)
        # Signed sums of rows. A sample of rows would miss small clusters of similar points.
        random = np.random.RandomState(0)
        signs, groups = random.choice([-1.0, 1.0], n), random.permutation(n) % rank
        sketch = sparse.csr_array((signs, (groups, np.arange(n))))
        sample = sketch @ K - np.outer(sketch.sum(axis=1), self.means)
        sample -= sample.mean(axis=1, keepdims=True)
        probe = linalg.qr(sample.T, mode="economic", check_finite=False)[0].T
        probe -= probe.mean(axis=1, keepdims=True)
        image = probe @ K
        image -= image.mean(axis=1, keepdims=True)
        values, vectors = np.linalg.eigh(image @ probe.T)
        kept = values > 10 * self.noise
        factor = (vectors[:, kept] / np.sqrt(values[kept])).T @ image
        values, vectors = np.linalg.eigh(factor @ factor.T)
        self.values = np.maximum(values[::-1], self.noise)
        leading = (vectors[:, ::-1] / np.sqrt(self.values)).T @ factor
        self.basis = np.vstack([np.full((1, n), n**-0.5), leading])
        # Flattening gains nothing once it reaches the eigenvalues that were not found.
        mean_of_rest = (np.trace(K) - self.means.sum() - self.values.sum()) / n
        self.floor = max(self.values[-1] / 2, 4 * mean_of_rest) if kept.all() else 1e3 * self.noise
        self.low_rank = not kept.all()
        self._flat: Flattened | None = None

    def _above(self, tau: float) -> tuple[np.ndarray, np.ndarray]:
        """The eigenvalues over τ, and their vectors after the constant one."""
        count = int((self.values > tau).sum())
        return self.values[:count], self.basis[: count + 1]

    def exhausted(self, C: float) -> bool:
        """Whether K has low rank and at this C all of its spectrum counts as large."""
        return self.low_rank and bool((C * self.values > CEILING).all())

    def flattened(self, C: float) -> Flattened:
        """The matrix on which to descend at this C. It holds until a later call overwrites it."""
        tau = CEILING / C if 2 * self.floor < CEILING / C else self.floor
        if self._flat is None or self._flat.tau != tau:
            matrix = self._flat.matrix if self._flat else np.empty(self.K.shape, np.float32)
            self._flat = None
            values, basis = self._above(tau)
            removed = basis[1:] * (values / np.sqrt(values + tau))[:, None]
            shift = self.means - (self.means.mean() + tau / len(self.K)) / 2
            unit = 2.0 ** round(np.log2(tau))
            for first in range(0, len(matrix), PANEL):
                top = removed[:, first : first + PANEL].T @ removed[:, : first + PANEL]
                _subtract(self.K, top, shift, first, 1 / unit, matrix)
            memory = np.concatenate([[1], values / (values + tau)]).astype(np.float32)
            order = neighbourly_order(matrix)
            basis = basis.astype(np.float32)
            self._flat = Flattened(tau, unit, matrix, basis, basis.T.copy(), memory, order)
        return self._flat

    def settle(self, beta: np.ndarray, raw: np.ndarray, box: Box, tau: float) -> None:
        """Remove one lane's error along the leading eigenvectors, in place, given raw = Kβ.

        Descent leaves β a little off along them, which K magnifies. This is a Newton step on the
        free points for the Hessian τ/weight + UΛUᵀ, by Woodbury's identity, with Σβ = 0. The
        weights keep points that are near a bound still.
        """
        room = box.room(beta)
        free = np.flatnonzero(room > 0)
        if not len(free):
            return
        values, basis = self._above(MAGNIFYING * tau)
        weight = np.minimum(1, 10 * room[free] / np.median(room[free]))
        basis = basis.take(free, axis=1)
        basis *= weight
        f = raw - self.means * beta.sum()
        residual = weight * (np.where(beta < box.kink, 1, -1) - f)[free]
        inner = basis @ basis.T + np.diag(np.concatenate([[0], tau / values]))
        right = basis @ residual
        right[0] += tau * beta.sum() * len(beta) ** -0.5
        try:
            solution = linalg.cho_solve(linalg.cho_factor(inner), right)
        except (linalg.LinAlgError, ValueError):
            return  # too few free points: the active-set method takes over
        beta[free] += weight * (residual - solution @ basis) / tau
        np.clip(beta, box.low, box.high, out=beta)
