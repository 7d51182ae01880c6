"""A signal from all the others: logistic regression, with weights for each class apart.

One weight a signal treats all classes alike. This one can learn, say, that a high degree speaks
for one class, or that a feature counts in the opposite way among neighbours.
"""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from graphgram.transduction.auto.ridge import best_penalty
from graphgram.transduction.auto.scores import centred


class Joint:
    """Log likelihood ratios from the rows of `table`. `held_out` has them for each of `folds`."""

    def __init__(
        self, table: np.ndarray, codes: np.ndarray, classes: int, folds: Sequence[np.ndarray]
    ) -> None:
        self.centre, spread = table.mean(axis=0), table.std(axis=0) + 1e-2
        X, Y = ((table - self.centre) / spread).astype(float), np.eye(classes)[codes]
        gram = X.T @ X
        # Near even odds, this penalty over `classes` gives the same fit as in ridge regression.
        penalty = best_penalty(X, Y - Y.mean(axis=0), gram)
        # In this basis the loss is nearly round, and takes few steps to minimise.
        values, vectors = np.linalg.eigh(gram)
        basis = vectors / np.sqrt(np.maximum(values, 0) + penalty)
        X = np.hstack([X @ basis, np.full((len(X), 1), len(X) ** -0.5)])
        penalties = np.append(penalty * np.sum(basis**2, axis=0), 1 / len(X)) / classes

        self.held_out = np.zeros(Y.shape, dtype=np.float32)
        for fold in folds:
            self.held_out[fold] = X[fold] @ _fit(X[~fold], Y[~fold], penalties)
        coef = _fit(X, Y, penalties).astype(np.float32)
        self.coef = (basis / spread[:, None]).astype(np.float32) @ coef[:-1]
        self.importances = np.sum((self.coef * spread[:, None]) ** 2, axis=1)
        self.offsets = coef[-1] * len(X) ** -0.5

    def scores(self, table: np.ndarray) -> np.ndarray:
        return (table - self.centre) @ self.coef + self.offsets


def _fit(X: np.ndarray, Y: np.ndarray, penalties: np.ndarray) -> np.ndarray:
    """The coefficients, on top of the log of each class's share."""
    prior, shape = np.log(np.maximum(Y.sum(axis=0), 1)), (X.shape[1], Y.shape[1])

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        coef = flat.reshape(shape)
        logs, pull = log_softmax(X @ coef + prior, axis=1), penalties[:, None] * coef
        gradient = X.T @ (np.exp(logs) - Y) + pull
        return np.vdot(pull, coef) / 2 - np.vdot(Y, logs), gradient.ravel()

    options = {"maxiter": 40, "ftol": 1e-5}
    found = minimize(loss, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B", options=options)
    return centred(found.x.reshape(shape))
