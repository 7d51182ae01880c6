"""Put Gram matrices on one scale, so that their complexities can be compared."""

import numpy as np
from scipy.linalg import eigvalsh

from graphgram.errors import InputError
from graphgram.jit import jit

METHODS = ("cosine", "spectral", "none")


def normalize(K: np.ndarray, method: str = "cosine", copy: bool = True) -> np.ndarray:
    """A normalised Gram matrix. Without `copy`, a C-ordered float64 `K` is overwritten.

    `cosine` gives every feature vector unit length, as Oneto et al.'s eq. 9 requires; a zero vector
    stays zero. `spectral` divides by λ_max − 2 λ_min / n (their eq. 16).
    """
    if method not in METHODS:
        raise InputError(f"normalization must be one of {', '.join(METHODS)}, not {method!r}")
    K = np.array(K, dtype=np.float64, order="C", copy=True if copy else None)
    if K.ndim != 2 or K.shape[0] != K.shape[1]:
        raise InputError(f"a Gram matrix must be square, and this one has the shape {K.shape}")
    diagonal = K.diagonal()
    if not (np.isfinite(diagonal) & (diagonal >= 0)).all():
        raise InputError("a Gram matrix must have a finite diagonal with no negative entry")
    if method == "cosine":
        _scale(K, np.divide(1.0, np.sqrt(diagonal), out=np.zeros(len(K)), where=diagonal > 0))
    elif method == "spectral" and diagonal.any():
        values = eigvalsh(K)
        spread = values[-1] - 2 * max(values[0], 0.0) / len(K)
        if spread <= 0:
            raise InputError("spectral normalization needs at least three examples")
        K /= spread
    return K


@jit
def _scale(K: np.ndarray, factors: np.ndarray) -> None:
    for i in range(len(K)):
        row, own = K[i], factors[i]
        for j in range(len(K)):
            row[j] *= own * factors[j]
        if own > 0:
            row[i] = 1.0
