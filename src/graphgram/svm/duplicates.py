"""Find the points that a kernel cannot tell apart, and order the rest by similarity."""

import numpy as np

from graphgram._utils.jit import jit
from graphgram.svm.dual import EPSILON


@jit
def first_copies(K: np.ndarray) -> np.ndarray:
    """For each point, the first one whose row of K equals its own to rounding."""
    n = len(K)
    diagonal = np.diag(K).copy()
    norms = np.sqrt(np.abs(diagonal))
    first = np.arange(n)
    for i in range(n):
        noise = 16 * EPSILON * norms[i]
        for j in range(i):
            if (
                abs(diagonal[i] + diagonal[j] - 2 * K[i, j]) <= 4 * noise * norms[i]
                and first[j] == j
                and (np.abs(K[i] - K[j]) <= noise * norms).all()
            ):
                first[i] = j
                break
    return first


@jit
def neighbourly_order(K: np.ndarray) -> np.ndarray:
    """The order in which Prim's algorithm reaches the points. It keeps tight clusters together."""
    n = len(K)
    scale = 1 / np.sqrt(np.maximum(np.diag(K).astype(np.float64), 1e-300))
    closeness = np.full(n, -2.0)
    order = np.empty(n, np.int64)
    waiting = np.ones(n, np.bool_)
    i = 0
    for position in range(n):
        order[position] = i
        waiting[i] = False
        row, own, best = K[i], scale[i], -np.inf
        for j in range(n):
            closeness[j] = max(closeness[j], row[j] * own * scale[j])
        for j in range(n):
            if waiting[j] and not closeness[j] <= best:
                best, i = closeness[j], j
    return order


@jit
def submatrix(K: np.ndarray, chosen: np.ndarray, out: np.ndarray) -> None:
    """Copy K[chosen][:, chosen] to `out`."""
    for a in range(len(chosen)):
        source, target = K[chosen[a]], out[a]
        for b in range(len(chosen)):
            target[b] = source[chosen[b]]
