"""A signal from a table of numbers: ridge regression, with scores for rows that it did not see."""

from collections.abc import Sequence

import numpy as np

from graphgram.transduction.auto.scores import centred, size

# In units of a row's mean squared length.
PENALTIES = 10.0 ** np.arange(-3, 3.1, 0.5)
DEFAULT_PENALTY = 3.0


class Ridge:
    """Ridge regression from the rows of `table` to the classes `codes`, scaled to size 1.

    `held_out` scores the rows of each of `folds` by a fit to all other rows. Leaving out single
    rows would be as cheap, but such a score and its row together give the row's class away.
    """

    def __init__(
        self, table: np.ndarray, codes: np.ndarray, classes: int, folds: Sequence[np.ndarray]
    ) -> None:
        self.centre = table.mean(axis=0, dtype=float)
        X, Y = table - self.centre, np.eye(classes)[codes]
        gram, cross, counts = X.T @ X, X.T @ Y, Y.sum(axis=0)
        self.penalty = best_penalty(X, Y - Y.mean(axis=0), gram)

        def fit_without(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            x, y, m = X[rows], Y[rows], len(X) - len(rows)
            mean, left = -x.sum(axis=0) / m, counts - y.sum(axis=0)
            square = gram - x.T @ x - m * np.outer(mean, mean) + self.penalty * np.eye(len(gram))
            coef = np.linalg.solve(square, cross - x.T @ y - np.outer(mean, left))
            # Over its class's share, a score is on the scale of a log likelihood ratio.
            return mean, centred(coef * m / np.maximum(left, 1))

        held_out = np.zeros_like(Y)
        for rows in map(np.flatnonzero, folds):
            mean, coef = fit_without(rows)
            held_out[rows] = (X[rows] - mean) @ coef
        scale = max(size(held_out[held_out.any(axis=1)]), 1e-4)
        self.held_out = (held_out / scale).astype(np.float32)
        self.coef = fit_without(np.arange(0))[1] / scale

    def scores(self, table: np.ndarray) -> np.ndarray:
        return (table - self.centre.astype(np.float32)) @ self.coef.astype(np.float32)


def best_penalty(X: np.ndarray, Y: np.ndarray, gram: np.ndarray) -> float:
    """The one with the least leave-one-out error, held towards the default while rows are few."""
    m = len(X)
    values, vectors = np.linalg.eigh(gram)
    rotated, unit = X @ vectors, max(values.sum() / m, 1e-12)
    projected, squares = rotated.T @ Y, rotated**2

    def loss(penalty: float) -> float:
        inverse = 1 / (np.maximum(values, 0) + penalty * unit)
        residuals = Y - rotated @ (inverse[:, None] * projected)
        errors = residuals / np.maximum(1 - 1 / m - squares @ inverse, 1e-9)[:, None]
        return m * np.log(np.sum(errors**2) + 1e-12) + np.log10(penalty / DEFAULT_PENALTY) ** 2

    return float(min(PENALTIES, key=loss) * unit)
