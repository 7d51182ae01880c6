"""A signal from a table of numbers: ridge regression, with leave-one-out scores for its rows."""

import numpy as np

from graphgram.transduction.auto.scores import centred, size

# In units of a row's mean squared length.
PENALTIES = 10.0 ** np.arange(-3, 3.1, 0.5)
DEFAULT_PENALTY = 3.0


class Ridge:
    """Ridge regression from the rows of `table` to the classes `codes`, scaled to size 1.

    `left_out` scores each row by the fit to all the others. The penalty is the one whose left-out
    errors are least, held towards the default while rows are few.
    """

    def __init__(self, table: np.ndarray, codes: np.ndarray, classes: int) -> None:
        m = len(codes)
        self.centre = table.mean(axis=0, dtype=float)
        X, Y = table - self.centre, np.eye(classes)[codes]
        shares = np.maximum(Y.mean(axis=0), 1 / m)
        Y -= Y.mean(axis=0)
        values, vectors = np.linalg.eigh(X.T @ X)
        rotated = X @ vectors
        projected, squares = rotated.T @ Y, rotated**2

        fits = []
        for penalty in PENALTIES:
            absolute = penalty * max(values.sum() / m, 1e-12)
            inverse = 1 / (np.maximum(values, 0) + absolute)
            coef = inverse[:, None] * projected
            errors = (Y - rotated @ coef) / np.maximum(1 - 1 / m - squares @ inverse, 1e-9)[:, None]
            loss = m * np.log(np.sum(errors**2) + 1e-12) + np.log10(penalty / DEFAULT_PENALTY) ** 2
            fits.append((loss, absolute, coef, errors))
        _, self.penalty, coef, errors = min(fits, key=lambda fit: fit[0])

        # Less the other rows' class shares, which would give away the class that was left out.
        # Over the shares, a score is on the scale of a log likelihood ratio.
        left_out = centred((Y * m / (m - 1) - errors) / shares)
        scale = max(size(left_out), 1e-4)
        self.left_out = (left_out / scale).astype(np.float32)
        self.coef = centred(vectors @ coef / shares) / scale

    def scores(self, table: np.ndarray) -> np.ndarray:
        return (table - self.centre.astype(np.float32)) @ self.coef.astype(np.float32)
