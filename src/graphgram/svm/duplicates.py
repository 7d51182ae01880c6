"""Find the points that a kernel cannot tell apart, and order the rest by similarity."""

import numpy as np

from graphgram._utils.jit import jit
from graphgram.svm.dual import EPSILON

LEVELS = 2**22  # of closeness. Whole numbers let the search for the largest be vectorised.


@jit
def _find_copies(K: np.ndarray, diagonal: np.ndarray, norms: np.ndarray, first: np.ndarray) -> None:
    for i in range(len(K)):
        noise = 16 * EPSILON * norms[i]
        for j in range(i):
            same = abs(diagonal[i] + diagonal[j] - 2 * K[i, j]) <= 4 * noise * norms[i]
            if same and first[j] == j:
                for t in range(len(K)):
                    same &= abs(K[i, t] - K[j, t]) <= noise * norms[t]
                if same:
                    first[i] = j
                    break


def first_copies(K: np.ndarray) -> np.ndarray:
    """For each point, the first one whose row of K equals its own to rounding."""
    diagonal, first = np.diag(K).copy(), np.arange(len(K))
    _find_copies(K, diagonal, np.sqrt(np.abs(diagonal)), first)
    return first


@jit
def _reach(K: np.ndarray, scale: np.ndarray, closeness: np.ndarray, order: np.ndarray) -> None:
    i, limit = 0, np.float32(2 * LEVELS)
    for position in range(len(K)):
        order[position], closeness[i] = i, -1
        own, best = scale[i] * np.float32(LEVELS), np.int32(0)
        for j in range(len(K)):
            cosine = K[i, j] * scale[j] * own + np.float32(LEVELS)
            cosine = cosine if cosine < limit else limit
            level = np.int32(cosine if cosine > np.float32(0) else np.float32(0))
            old = closeness[j]
            closeness[j] = new = level if (old >= 0) & (old < level) else old
            best = new if new > best else best
        for j in range(len(K)):
            if closeness[j] == best:
                i = j
                break


def neighbourly_order(K: np.ndarray) -> np.ndarray:
    """The order in which Prim's algorithm reaches the points. It keeps tight clusters together."""
    scale = 1 / np.sqrt(np.maximum(np.diag(K), np.finfo(K.dtype).tiny))
    _reach(K, scale, np.zeros(len(K), np.int32), order := np.empty(len(K), int))
    return order


@jit
def submatrix(K: np.ndarray, chosen: np.ndarray, out: np.ndarray) -> None:
    """Copy K[chosen][:, chosen] to `out`."""
    for a in range(len(chosen)):
        source, target = K[chosen[a]], out[a]
        for b in range(len(chosen)):
            target[b] = source[chosen[b]]
