"""What is known of a Gram matrix's eigenvalues: all of them, or enough to bracket the RCR."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg import eigh, eigvalsh, qr

from graphgram.complexity.gram import NOISE, as_symmetric
from graphgram.errors import InputError

SMALL = 400  # up to this size, all eigenvalues cost about as little as the bracket
BLOCK = 24
ROUNDING = 1e-7  # added to each side of a bracket


@dataclass(frozen=True)
class Spectrum:
    """Lower bounds μ on the eigenvalues λ, and what they leave of the first two moments."""

    n: int
    values: np.ndarray  # μ, ascending; those not listed are 0
    rest: float = 0.0  # Σ λ − Σ μ
    rest_squares: float = 0.0  # Σ λ² − Σ μ²

    @property
    def trace(self) -> float:
        return float(self.values.sum()) + self.rest

    def truncated_trace(self, t: Any) -> np.ndarray:
        """Σ min(t, λ), or an upper bound on it if there is a rest."""
        below = np.searchsorted(self.values, t)
        sums = np.concatenate([[0.0], np.cumsum(self.values)])
        return self.rest + sums[below] + (len(self.values) - below) * np.asarray(t)

    def rcr_bracket(self) -> tuple[float, float]:
        """Lower and upper bounds on the RCR.

        The gap G(t) between `truncated_trace` and Σ min(t, λ) falls from `rest` to 0, which it
        reaches by t = √(μ_max² + rest_squares), and its area is rest_squares / 2. The RCR is least
        if that area is packed against t = 0, and greatest if it is spread evenly.
        """
        if self.trace == 0:
            return 1.0, 1.0  # the limit for any matrix scaled towards zero
        if self.rest <= 0:
            exact = self._rcr_with_gap(0.0, 0.0)
            return exact, exact
        area = self.rest_squares / 2
        reach = max(np.sqrt(self.values.max(initial=0) ** 2 + 2 * area), area / self.rest)
        return (
            self._rcr_with_gap(self.rest, area / self.rest) - ROUNDING,
            self._rcr_with_gap(area / reach, reach) + ROUNDING,
        )

    def _rcr_with_gap(self, height: float, width: float) -> float:
        width = min(width, self.n)
        area = self._area(0.0, width, height) + self._area(width, self.n, 0.0)
        return area / (self.n * float(np.sqrt(self.trace)))

    def _area(self, start: float, stop: float, gap: float) -> float:
        """∫ √(truncated_trace(t) − gap) dt, in closed form on each linear piece."""
        inner = self.values[(self.values > start) & (self.values < stop)]
        knots = np.concatenate([[start], inner, [stop]])
        roots = np.sqrt(np.maximum(self.truncated_trace(knots) - gap, 0.0))
        a, b = roots[:-1], roots[1:]
        means = np.divide(a * a + a * b + b * b, a + b, out=np.zeros_like(a), where=a + b > 0)
        return float(2 / 3 * np.diff(knots) @ means)


def full_spectrum(K: np.ndarray) -> Spectrum:
    """All eigenvalues of a matrix, which must be symmetric and positive semidefinite."""
    values = eigvalsh(as_symmetric(K), check_finite=False)
    if values[0] < -NOISE * np.trace(K):
        raise InputError(
            f"the Gram matrix is indefinite: its eigenvalues run from {values[0]:.3g} "
            f"to {values[-1]:.3g}"
        )
    return Spectrum(len(K), np.maximum(values, 0.0))


def spectrum_for_rcr(K: np.ndarray, tol: float) -> Spectrum:
    """The first estimate whose bracket has a half-width within `tol`, or else all eigenvalues."""
    if not tol >= 0:
        raise InputError(f"tol must be 0 or more, not {tol!r}")
    if len(K) > SMALL and tol > ROUNDING:
        for spectrum in partial_spectra(K):
            low, high = spectrum.rcr_bracket()
            if high - low <= 2 * tol:
                return spectrum
    return full_spectrum(K)


def partial_spectra(K: np.ndarray, block: int = BLOCK) -> Iterator[Spectrum]:
    """Ever better estimates, from Nyström's approximation on a growing block Krylov space.

    That approximation lies below K in the semidefinite order whatever the space, so the estimates
    are valid even where the iteration has missed an eigenvalue. They stop when the space is too
    large to pay, or at any sign that K is not finite, symmetric and positive semidefinite.
    """
    n = len(K)
    with np.errstate(over="ignore", invalid="ignore"):
        trace, squares = float(np.trace(K)), float(np.vdot(K, K))
    if not 1e-200 < squares < 1e200:
        return
    basis, images = np.empty((0, n)), np.empty((0, n))
    fresh = np.random.RandomState(0).standard_normal((block, n))  # a stream that never changes
    while len(basis) + block <= n // 4:
        for _ in range(2):
            fresh = qr((fresh - fresh @ basis.T @ basis).T, mode="economic")[0].T
        basis, fresh = np.vstack([basis, fresh]), fresh @ K
        images = np.vstack([images, fresh])
        core = basis @ images.T
        ritz, vectors = eigh(core)
        if ritz[0] < -NOISE * ritz[-1] or np.abs(core - core.T).max() > NOISE * ritz[-1]:
            return
        stable = ritz > 1e-7 * ritz[-1]
        factor = (vectors[:, stable] / np.sqrt(ritz[stable])).T @ images
        values = np.maximum(eigvalsh(factor @ factor.T), 0.0)
        rest, rest_squares = trace - values.sum(), squares - values @ values
        most = rest * (2 * values[-1] + rest)
        if rest < -NOISE * trace or not -NOISE * squares <= rest_squares <= most + NOISE * squares:
            return
        rest = max(rest, 1e-15 * trace)
        yield Spectrum(n, values, rest, min(max(rest_squares, 0.0), max(most, 0.0)))
