"""The global and local Rademacher complexities and their ratio (Oneto et al., section VII)."""

from typing import Any

import numpy as np

from graphgram.complexity.gram import as_square
from graphgram.complexity.spectrum import full_spectrum, spectrum_for_rcr
from graphgram.errors import InputError


def grc(K: Any) -> float:
    """The global Rademacher complexity, √(Σ λ) / n (Oneto et al., eq. 21 with H = 1)."""
    K = as_square(K)
    return float(np.sqrt(np.trace(K)) / len(K))


def lrc_curve(K: Any, r: Any) -> np.ndarray:
    """The local Rademacher complexity √(Σ min(n r, λ)) / n at each r (Oneto et al., Fig. 2)."""
    K, r = as_square(K), np.asarray(r, dtype=np.float64)
    if not ((r >= 0) & (r <= 1)).all():
        raise InputError("the local Rademacher complexity is defined for r from 0 to 1")
    return np.sqrt(full_spectrum(K).truncated_trace(len(K) * r)) / len(K)


def rcr(K: Any, tol: float = 1e-4) -> float:
    """The Rademacher complexity ratio of a Gram matrix as given: ∫₀¹ LRC(r) dr / GRC.

    The result is within `tol` of the exact value if K is positive semidefinite. A large matrix
    is only spot-checked for that; `tol=0` computes, and checks, every eigenvalue.
    """
    low, high = spectrum_for_rcr(as_square(K), tol).rcr_bracket()
    return (low + high) / 2
