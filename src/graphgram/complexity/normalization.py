"""Put Gram matrices on one scale, so that their complexities can be compared."""

import numpy as np

from graphgram._utils.jit import jit
from graphgram.complexity.gram import as_square
from graphgram.complexity.spectrum import full_spectrum
from graphgram.errors import InputError

METHODS = ("cosine", "spectral", "none")


def normalize(K: np.ndarray, method: str = "cosine", copy: bool = True) -> np.ndarray:
    """A normalised Gram matrix. Without `copy`, a C-ordered float64 `K` is overwritten.

    `cosine` gives every feature vector unit length, as Oneto et al.'s eq. 9 requires; a zero vector
    stays zero. `spectral` divides by λ_max − 2 λ_min / n (their eq. 16).
    """
    if method not in METHODS:
        raise InputError(f"normalization must be one of {', '.join(METHODS)}, not {method!r}")
    K = as_square(K)
    if copy or not K.flags.writeable:
        K = K.copy()
    diagonal = K.diagonal()
    if method == "cosine":
        if ((diagonal > 0) & (diagonal < np.finfo(float).tiny)).any():
            raise InputError("the Gram matrix has diagonal entries too small to normalise by")
        _scale(K, np.divide(1.0, np.sqrt(diagonal), out=np.zeros(len(K)), where=diagonal > 0))
    elif method == "spectral" and diagonal.any():
        values = full_spectrum(K).values
        spread = values[-1] - 2 * values[0] / len(K)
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
