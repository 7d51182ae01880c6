"""Every score of one Gram matrix and its labels."""

from typing import Any

import numpy as np

from graphgram._utils.jit import jit
from graphgram.complexity import bounds
from graphgram.complexity.gram import as_square, row_labels
from graphgram.complexity.rademacher import grc
from graphgram.complexity.spectrum import spectrum_for_rcr
from graphgram.errors import InputError


def score_matrix(K: Any, y: Any, tol: float = 1e-4, delta: float = 0.05) -> dict[str, float]:
    """Complexities, alignment and bounds of K as given, for labels of −1 and +1.

    `rcr` is within `rcr_error` ≤ `tol` of the exact value. `bound_global` and `bound_local` each
    bound the 0/1 error with probability 1 − `delta`, and say nothing when they exceed 1. Their
    parts are `linear_loss`, `square_loss` (eq. 18's optimum over 4n) and `fixed_point`.
    """
    K = as_square(K)
    y, n = _signs(y, len(K)), len(K)
    if not 0 < delta < 1:
        raise InputError(f"delta must lie between 0 and 1, not {delta!r}")
    spectrum = spectrum_for_rcr(K, tol)
    low, high = spectrum.rcr_bracket()
    h2 = 1 / (float(K.diagonal().max()) or 1.0)
    loss = bounds.least_linear_loss(K, y, h2)
    residual = bounds.least_squares_residual(K, y, h2)
    r = bounds.fixed_point(spectrum, h2, residual, delta)
    return {
        "grc": grc(K),
        "rcr": (low + high) / 2,
        "rcr_error": (high - low) / 2,
        "alignment": alignment(K, y),
        "bound_global": bounds.global_bound(loss, h2**0.5 * grc(K), n, delta),
        "bound_local": bounds.local_bound(loss, r, n, delta),
        "linear_loss": loss,
        "square_loss": residual / (4 * n),
        "fixed_point": r,
    }


def alignment(K: Any, y: Any) -> float:
    """The centred kernel-target alignment (Cortes, Mohri and Rostamizadeh, JMLR 2012).

    It is the cosine between K and y yᵀ, both centred, and 0 if either is constant.
    """
    K = as_square(K)
    y = _signs(y, len(K))
    y = y - y.mean()
    scale = 1 / (K.diagonal().max() or 1.0)
    means = K @ np.full(len(K), scale / len(K))
    product, squares = _centred_sums(K, scale, means - means.mean() / 2, y)
    if not np.isfinite(squares):
        raise InputError("the Gram matrix has entries that are not finite")
    if np.sqrt(squares) <= 1e-13 * len(K) or not y.any():
        return 0.0
    return float(product / (np.sqrt(squares) * (y @ y)))


def _signs(y: Any, n: int) -> np.ndarray:
    y = row_labels(y, n)
    if not np.isin(y, (-1, 1)).all():
        raise InputError("the labels must be −1 or +1")
    return y.astype(np.float64)


@jit(fastmath={"reassoc", "contract"})
def _centred_sums(
    K: np.ndarray, scale: float, shifts: np.ndarray, y: np.ndarray
) -> tuple[float, float]:
    product = squares = 0.0
    for i in range(len(K)):
        row, along = K[i], 0.0
        for j in range(len(K)):
            centred = scale * row[j] - shifts[i] - shifts[j]
            along += centred * y[j]
            squares += centred * centred
        product += along * y[i]
    return product, squares
