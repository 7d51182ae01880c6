"""Weigh kernels by the evidence: the restricted likelihood of V = Σₖ wₖ Kₖ + w₀ D, for w ≥ 0.

Each Kₖ has a unit diagonal, and D is the diagonal matrix of each row's relative noise. The steps
are Newton's on the average information (Gilmour, Thompson and Cullis 1995), kept non-negative.
"""

from collections.abc import Sequence

import numpy as np
from scipy import linalg, optimize
from scipy.linalg import blas

from graphgram._utils.jit import jit
from graphgram.gp.exact import Posterior

LEAST_NOISE = 1e-4  # as a share of the variance of Y
TOLERANCE = 0.02  # the gain in log likelihood that is not worth another step
MAX_STEPS = 40
HEDGE = 0.25  # the share of the kernels' total weight that is spread evenly over them


def covariance(Ks: Sequence[np.ndarray], weights: np.ndarray, noise: np.ndarray) -> np.ndarray:
    """V. The last of the weights is the noise's."""
    V = np.diag(weights[-1] * noise)
    for K, weight in zip(Ks, weights[:-1], strict=True):
        if weight > 0:
            add_scaled(V, K, weight)
    return V


def best_weights(
    Ks: Sequence[np.ndarray], Y: np.ndarray, noise: np.ndarray, tolerance: float = TOLERANCE
) -> np.ndarray:
    """A weight for each kernel, and last the noise's. The columns of Y share them."""
    variance = float(Y.var(axis=0).mean())
    least = np.append(np.zeros(len(Ks)), LEAST_NOISE / noise.mean())
    if len(Y) < 3 or variance == 0:
        return (least + np.append(np.zeros(len(Ks)), 1 / noise.mean())) * (variance or 1e-12)
    Y = (Y - Y.mean(axis=0)) / np.sqrt(variance)
    weights = np.append(np.full(len(Ks), 1 / len(Ks)), 0.2 / noise.mean())
    fit = Posterior(covariance(Ks, weights, noise), Y)
    # The common scale has a closed form, and Newton's method is slow to find it from afar.
    weights *= np.vdot(Y, fit.coefficients) / ((len(Y) - 1) * Y.shape[1])
    weights = np.maximum(weights, least)
    fit = Posterior(covariance(Ks, weights, noise), Y)
    for _ in range(MAX_STEPS):
        gradient, information = derivatives(Ks, noise, fit)
        step = _newton_step(gradient, information, weights - least)
        if gradient @ step / 2 < tolerance:
            break
        for length in (1.0, 0.7, 0.3, 0.1, 0.02, 0.002):
            trial = Posterior(covariance(Ks, weights + length * step, noise), Y)
            if trial.log_likelihood > fit.log_likelihood:
                weights, fit = weights + length * step, trial
                break
        else:
            break
    return weights.clip(min=least) * variance


def hedged(weights: np.ndarray) -> np.ndarray:
    """The optimum drops kernels that are nearly as good. Some of each predicts better."""
    kernels = weights[:-1]
    return np.append((1 - HEDGE) * kernels + HEDGE * kernels.mean(), weights[-1])


def derivatives(
    Ks: Sequence[np.ndarray], noise: np.ndarray, fit: Posterior
) -> tuple[np.ndarray, np.ndarray]:
    """The gradient ½ (aᵀKₖa − tr P Kₖ), and the average information ½ (Kₖa)ᵀ P (Kₗa)."""
    lower, a = fit.lower_P(), fit.coefficients
    rows = np.ascontiguousarray(a.T)
    pushed = np.empty((len(Ks) + 1, *rows.shape))
    traces = [_sweep(K, lower.T, rows, out) for K, out in zip(Ks, pushed, strict=False)]
    pushed[-1] = rows * noise
    traces.append(lower.diagonal() @ noise)
    flat = pushed.reshape(len(pushed), -1)
    pulled = blas.dsymm(1.0, lower, pushed.reshape(-1, len(a)).T, lower=True).T.reshape(flat.shape)
    return (flat @ rows.ravel() - len(rows) * np.array(traces)) / 2, flat @ pulled.T / 2


def _newton_step(gradient: np.ndarray, information: np.ndarray, room: np.ndarray) -> np.ndarray:
    """The s ≥ −room that maximises gᵀs − ½ sᵀH s. A small ridge settles kernels that are equal."""
    scale = np.sqrt(information.diagonal().clip(min=1e-12 * information.max()))
    H = information / scale / scale[:, None] + 1e-7 * np.eye(len(room))
    R = linalg.cholesky(H)
    target = linalg.solve_triangular(R, gradient / scale + H @ (room * scale), trans="T")
    return optimize.nnls(R, target, maxiter=100 * len(room))[0] / scale - room


@jit
def add_scaled(total: np.ndarray, K: np.ndarray, weight: float) -> None:
    """total += weight · K, with no copy of K in double precision."""
    for i in range(total.shape[0]):
        out, row = total[i], K[i]
        for j in range(len(out)):
            out[j] += weight * row[j]


@jit(fastmath=True)
def _sweep(K: np.ndarray, upper: np.ndarray, rows: np.ndarray, out: np.ndarray) -> float:
    """Fill `out` with `rows` K, and return tr P K from the upper triangle of P."""
    trace = 0.0
    for i in range(len(K)):
        mine, theirs = K[i, i:], upper[i, i:]
        total = 0.0
        for j in range(len(mine)):
            total += mine[j] * theirs[j]
        trace += 2 * total - mine[0] * theirs[0]
        for c in range(len(rows)):
            mine, theirs = K[i], rows[c]
            total = 0.0
            for j in range(len(mine)):
                total += mine[j] * theirs[j]
            out[c, i] = total
    return trace
