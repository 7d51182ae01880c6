"""The shape and symmetry of a Gram matrix, and the labels of its rows."""

from typing import Any

import numpy as np

from graphgram._utils.jit import jit
from graphgram.errors import InputError

NOISE = 1e-6  # relative asymmetry, or negative eigenvalue, that rounding can explain
TILE = 64
MIRROR_TILE = 32


def as_square(K: Any) -> np.ndarray:
    """A C-ordered float64 view or copy of a square matrix, with its diagonal checked."""
    try:
        if np.iscomplexobj(K):
            raise TypeError("these are complex, not real")
        K = np.ascontiguousarray(K.toarray() if hasattr(K, "toarray") else K, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"a Gram matrix must be an array of numbers: {error}") from error
    if K.ndim != 2 or K.shape[0] != K.shape[1] or not len(K):
        raise InputError(f"a Gram matrix must be square, and this one has the shape {K.shape}")
    if not np.isfinite(K.diagonal()).all():
        raise InputError("the Gram matrix has entries that are not finite")
    if K.diagonal().min() < 0:
        raise InputError("the Gram matrix is indefinite: its diagonal has a negative entry")
    return K


def as_symmetric(K: Any) -> np.ndarray:
    """K as a finite, exactly symmetric array. It is copied only if it has to change."""
    K = as_square(K)
    if not K.flags.writeable:  # numba compiles anew for a read-only array
        K = K.copy()
    largest = np.maximum(K.max(), -K.min())
    if not np.isfinite(largest):
        raise InputError("the Gram matrix has entries that are not finite")
    asymmetry = _asymmetry(K)
    if asymmetry > NOISE * largest:
        raise InputError("the Gram matrix is not symmetric")
    return K / 2 + K.T / 2 if asymmetry > 0 else K


@jit
def _asymmetry(K: np.ndarray) -> float:
    largest = 0.0
    for top in range(0, len(K), TILE):
        for left in range(0, top + 1, TILE):
            for i in range(top, min(top + TILE, len(K))):
                for j in range(left, min(left + TILE, i)):
                    largest = max(largest, abs(K[i, j] - K[j, i]))
    return largest


@jit
def mirror(matrix: np.ndarray, top: int, stop: int, columns: int) -> None:
    """Copy the rows from `top` to `stop` across the diagonal, as far as their first `columns`."""
    for low in range(top, stop, MIRROR_TILE):
        high = min(low + MIRROR_TILE, stop)
        for j in range(min(high, columns)):
            out = matrix[j]
            for i in range(np.uint64(max(low, j)), np.uint64(high)):
                out[i] = matrix[i, j]


def row_labels(y: Any, n: int) -> np.ndarray:
    """A label for each of a matrix's n rows."""
    y = np.asarray(y)
    if y.shape != (n,):
        raise InputError(f"the Gram matrix has {n} rows, but the labels have the shape {y.shape}")
    return y
