"""A Gaussian process with an unknown constant mean, solved by one Cholesky factorisation.

The columns of Y share the covariance V, noise included. With u = V⁻¹1, the matrix
P = V⁻¹ − u uᵀ / Σu gives the coefficients P Y, the likelihood, and every held-out prediction.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import linalg
from scipy.linalg import blas, lapack

_PANEL = 256  # rows of the factor that are held in double precision at a time


@dataclass(frozen=True)
class Predictor:
    """What a fit leaves for new points, whose covariances with the fitted ones are the rows of k.

    The mean is `constant` + k `coefficients`. The variance of a new observation is
    `prior` − ‖`factor` k‖² + (1 − k·`u`)² `doubt`, where the last term is for the unknown constant.
    """

    constant: np.ndarray  # one for each column of Y
    coefficients: np.ndarray
    prior: float
    noise: float
    u: np.ndarray
    doubt: float
    factor: np.ndarray | None  # lower triangular, float32; None where no variance is wanted

    def mean(self, k: np.ndarray) -> np.ndarray:
        return self.constant + k @ self.coefficients

    def sd(self, k: np.ndarray) -> np.ndarray:
        if self.factor is None or not len(k):
            return np.full(len(k), np.nan)
        explained = -((1 - k @ self.u) ** 2) * self.doubt
        for top in range(0, k.shape[1], _PANEL):
            stop = top + _PANEL
            half = k[:, :stop] @ self.factor[top:stop, :stop].astype(np.float64).T
            explained += np.einsum("ij,ij->i", half, half)
        return np.sqrt(np.maximum(self.prior - explained, self.noise))


class Posterior:
    """V is overwritten. The constructor factorises it, and all else is computed on first use."""

    def __init__(self, V: np.ndarray, Y: np.ndarray) -> None:
        self.Y = Y
        self._lower = linalg.cholesky(V.T, lower=True, overwrite_a=True, check_finite=False)
        self._log_det = 2 * np.log(self._lower.diagonal()).sum()
        both = np.column_stack([np.ones(len(Y)), Y])
        solved = linalg.cho_solve((self._lower, True), both, check_finite=False)
        self.u = solved[:, 0]
        self.constant = self.u @ Y / self.u.sum()
        self.coefficients = solved[:, 1:] - np.outer(self.u, self.constant)

    @property
    def log_likelihood(self) -> float:
        """The restricted log likelihood, less its constant: −½ (log|V| + log Σu + yᵀP y)."""
        volume = self.Y.shape[1] * (self._log_det + np.log(self.u.sum()))
        return float(-(volume + np.vdot(self.Y, self.coefficients)) / 2)

    @cached_property
    def _inverse(self) -> np.ndarray:
        """The inverse of the Cholesky factor, in its place."""
        return lapack.dtrtri(self.__dict__.pop("_lower"), lower=True, overwrite_c=True)[0]

    def lower_P(self) -> np.ndarray:
        """The lower triangle of P, with zeros above it."""
        lower = lapack.dlauum(self._inverse, lower=True)[0]
        return blas.dsyr(-1 / self.u.sum(), self.u, a=lower, lower=True, overwrite_a=True)

    def held_out(self, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's mean and standard deviation under a fit to the other groups, with no refit.

        The residuals of a group S are (P_SS)⁻¹ (P Y)_S, with the covariance (P_SS)⁻¹.
        """
        inverse, share = self._inverse, self.u / np.sqrt(self.u.sum())
        variances = 1 / (np.einsum("ij,ij->j", inverse, inverse) - share**2)
        residuals = self.coefficients * variances[:, None]
        order = np.argsort(groups, kind="stable")
        for rows in np.split(order, np.flatnonzero(np.diff(groups[order])) + 1):
            if len(rows) > 1:
                columns = inverse[rows[0] :, rows]
                block = columns.T @ columns - np.outer(share[rows], share[rows])
                covariance = linalg.inv(block, overwrite_a=True, check_finite=False)
                residuals[rows] = covariance @ self.coefficients[rows]
                variances[rows] = covariance.diagonal()
        return self.Y - residuals, np.sqrt(variances)

    def predictor(self, signal: float, noise: float, with_variance: bool) -> Predictor:
        factor = self._inverse.astype(np.float32, order="C") if with_variance else None
        doubt = float(1 / self.u.sum())
        return Predictor(
            self.constant, self.coefficients, signal + noise, noise, self.u, doubt, factor
        )
