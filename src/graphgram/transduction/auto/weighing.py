"""One weight a signal, by a softmax regression that leaves its default only on evidence."""

from dataclasses import dataclass

import numpy as np
from scipy.special import log_softmax, softmax

# How far a weight may stray from its default, and the prior probability of that.
SPREADS = {0.1: 0.7, 0.4: 0.25, 1.5: 0.05}
RESCALING = 0.4
# Labelled vertices appear in each other's signals, so each is less than one independent witness.
INDEPENDENCE = 0.7
# From here on the defaults hardly matter, and one fit does.
MANY_LABELS = 1000


@dataclass(frozen=True)
class Weights:
    """The log odds of the classes are `signals @ weights + offsets`."""

    weights: np.ndarray
    offsets: np.ndarray

    def log_odds(self, signals: np.ndarray) -> np.ndarray:
        """`signals` has the shape (signals, vertices, classes)."""
        return np.tensordot(self.weights.astype(signals.dtype), signals, 1) + self.offsets


def weigh(
    signals: np.ndarray,
    codes: np.ndarray,
    defaults: list[tuple[float, np.ndarray]],
    shares: np.ndarray,
) -> Weights:
    """The mean of the fits around each default and at each spread, weighted by their evidence.

    `defaults` pairs a prior probability with a weight for each signal. A fit may rescale its
    default as a whole more freely than it may change one weight.
    """
    count, m, classes = signals.shape
    if m == 0:
        return Weights(defaults[0][1], np.log(shares))
    priors = [(p * q, default, spread) for p, default in defaults for spread, q in SPREADS.items()]
    if m >= MANY_LABELS:
        priors = [(1.0, defaults[0][1], max(SPREADS))]
    signals = signals.astype(float)
    fits, evidence = [], []
    for probability, default, spread in priors:
        covariance = np.diag(np.full(count + classes, spread**2))
        covariance[:count, :count] += RESCALING**2 * np.outer(default, default)
        mean = np.concatenate([default, np.log(shares)])
        fit, log_evidence = _fit(signals, codes, mean, np.linalg.inv(covariance))
        fits.append(fit)
        evidence.append(np.log(probability) + INDEPENDENCE * log_evidence)
    fit = softmax(evidence) @ np.array(fits)
    return Weights(fit[:count], fit[count:])


def _fit(
    signals: np.ndarray, codes: np.ndarray, mean: np.ndarray, precision: np.ndarray
) -> tuple[np.ndarray, float]:
    """The posterior's mode by Newton's method, and Laplace's approximation of the log evidence."""
    count, m, classes = signals.shape
    truth, flat = np.eye(classes)[codes], signals.reshape(count, -1)

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax((point[:count] @ flat).reshape(m, classes) + point[count:], axis=1)
        return (point - mean) @ precision @ (point - mean) / 2 - np.vdot(truth, logs), np.exp(logs)

    point = mean
    value, p = loss(point)
    for _ in range(50):
        gradient = np.concatenate([flat @ (p - truth).ravel(), (p - truth).sum(axis=0)])
        gradient += precision @ (point - mean)
        deviations = signals - np.einsum("sic,ic->si", signals, p)[:, :, None]
        weighted = deviations * p
        across = weighted.sum(axis=1)
        within = weighted.reshape(count, -1) @ deviations.reshape(count, -1).T
        offsets = np.diag(p.sum(axis=0)) - p.T @ p
        hessian = precision + np.block([[within, across], [across.T, offsets]])
        step = np.linalg.solve(hessian, gradient)
        if gradient @ step < 1e-4:
            break
        while (trial := loss(point - step))[0] > value:
            step /= 2
        point, (value, p) = point - step, trial
    volume = np.linalg.slogdet(hessian)[1] - np.linalg.slogdet(precision)[1]
    return point, -value - volume / 2
