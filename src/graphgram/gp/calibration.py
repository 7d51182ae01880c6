"""From a Gaussian process's held-out predictions to intervals and probabilities that hold."""

import math
from typing import Any

import numpy as np
from scipy import optimize, stats
from scipy.special import log_softmax

# Least squares on 0 and 1 already estimates a probability, and σ(4 (p − ½)) is close to p.
_SLOPE, _SLOPE_SD = 4.0, 3.0
_OFFSET_SD = 2.0


def half_width(scores: np.ndarray, coverage: float) -> float:
    """The conformal multiple of the standard deviation, from sorted held-out |residual| / sd.

    Too few scores cannot reach a high coverage. Student's t then carries on from the largest.
    """
    rank = math.ceil((len(scores) + 1) * coverage - 1e-9)
    if 0 < rank <= len(scores):
        return float(scores[rank - 1])
    student = stats.t.ppf((1 + coverage) / 2, max(len(scores) - 1, 1))
    return float(max(student, scores.max(initial=0)))


def indicators(codes: np.ndarray, n_classes: int) -> np.ndarray:
    """The columns to regress on: one for two classes, and otherwise one a class."""
    return (codes[:, None] == np.arange(n_classes)[int(n_classes == 2) :]).astype(np.float64)


def _logits(means: np.ndarray, parameters: np.ndarray) -> np.ndarray:
    if len(parameters) == 3:
        means = np.hstack([1 - means, means]) / 2
    return parameters[0] * means + parameters[1:]


def log_probabilities(means: np.ndarray, parameters: np.ndarray) -> np.ndarray:
    return log_softmax(_logits(means, parameters), axis=1)


def fit_softmax(
    means: np.ndarray, codes: np.ndarray, n_classes: int, weights: np.ndarray
) -> np.ndarray:
    """One positive slope, then an offset for each class. Weak priors carry small samples."""
    prior = np.append(_SLOPE, np.zeros(n_classes))
    # With more classes, a sure answer needs a steeper slope.
    precision = np.append(_SLOPE_SD * np.log2(max(n_classes, 2)), np.full(n_classes, _OFFSET_SD))
    precision **= -2
    wanted = codes[:, None] == np.arange(n_classes)
    inputs = _logits(means, np.append(1.0, np.zeros(n_classes)))

    def loss(parameters: np.ndarray) -> tuple[Any, np.ndarray]:
        logs, away = log_probabilities(means, parameters), parameters - prior
        errors = (np.exp(logs) - wanted) * weights[:, None]
        gradient = np.append(np.vdot(errors, inputs), errors.sum(axis=0))
        return precision @ away**2 / 2 - weights @ logs[wanted], gradient + precision * away

    bounds = [(0.1, None)] + [(None, None)] * n_classes
    options = {"ftol": 1e-14, "gtol": 1e-8}
    return optimize.minimize(loss, prior, jac=True, bounds=bounds, options=options).x
