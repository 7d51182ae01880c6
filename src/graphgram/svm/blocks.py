"""One sweep of block coordinate descent, with the lanes side by side in short vectors.

A row of the matrix is read once for all lanes, and a block of similar points is solved as a whole,
since near duplicates stall single steps.
"""

import numpy as np

from graphgram._utils.jit import jit
from graphgram._utils.simd import BYTES, if_less, load, store
from graphgram.svm.dual import Box, segment
from graphgram.svm.rows import DEPTH, add_rows

BLOCK = DEPTH
WIDTH = BYTES // 8  # the lanes in one vector
ROUNDS = 4
RIDGE = 1e-6  # keeps a block positive definite through float32's rounding
# The rows of the scratch matrix. Each holds a vector for each point of the block, and one spare.
X, RESIDUAL, LOW, HIGH, STEP, INVERSE, SCALED, FACTOR = range(8)


@jit(error_model="numpy")
def _improve(H: np.ndarray, size: int, S: np.ndarray) -> None:
    """A step in each coordinate, then Newton steps on the free ones up to the first bound.

    A Newton step is solved by LDLᵀ, in which a point at a bound has 0 for the inverse of its pivot.
    So all lanes take the same course, whichever of their points are free.
    """
    W, end = WIDTH, size * WIDTH
    for a in range(size):
        x, low, high = load(S, X, a * W), load(S, LOW, a * W), load(S, HIGH, a * W)
        new = x + load(S, RESIDUAL, a * W) / H[a, a]
        new = if_less(new, low, low, if_less(high, new, high, new))
        store(S, X, a * W, new)
        for b in range(size):
            store(S, RESIDUAL, b * W, load(S, RESIDUAL, b * W) - (new - x) * H[a, b])
    zero = 0.0 * load(S, X, 0)
    for _ in range(ROUNDS):
        for a in range(size):
            right = load(S, RESIDUAL, a * W)
            for c in range(a):
                scaled = load(S, FACTOR + c, a * W) * load(S, INVERSE, c * W)
                store(S, SCALED, c * W, scaled)
                right -= scaled * load(S, FACTOR + c, end)
            store(S, FACTOR + a, end, right)
            for b in range(a, size):
                entry = zero + H[a, b]
                for c in range(a):
                    entry -= load(S, SCALED, c * W) * load(S, FACTOR + c, b * W)
                store(S, FACTOR + a, b * W, entry)
            x, pivot = load(S, X, a * W), load(S, FACTOR + a, a * W)
            inverse = if_less(RIDGE / 4 * H[a, a], pivot, 1.0 / pivot, 0.0)
            inverse = if_less(load(S, LOW, a * W), x, inverse, 0.0)
            store(S, INVERSE, a * W, if_less(x, load(S, HIGH, a * W), inverse, 0.0))
        length = zero + 1.0
        for a in range(size - 1, -1, -1):
            step = load(S, FACTOR + a, end)
            for b in range(size - 1, a, -1):
                step -= load(S, FACTOR + a, b * W) * load(S, STEP, b * W)
            step = step * load(S, INVERSE, a * W)
            store(S, STEP, a * W, step)
            bound = if_less(0.0, step, load(S, HIGH, a * W), load(S, LOW, a * W))
            reach = (bound - load(S, X, a * W)) / step
            reach = if_less(0.0, step, reach, if_less(step, 0.0, reach, 2.0))
            store(S, SCALED, a * W, reach)
            length = if_less(reach, length, reach, length)
        for a in range(size):
            step, low, high = load(S, STEP, a * W), load(S, LOW, a * W), load(S, HIGH, a * W)
            new = load(S, X, a * W) + length * step
            new = if_less(new, low, low, if_less(high, new, high, new))
            bound = if_less(0.0, step, high, low)
            store(S, X, a * W, if_less(length, load(S, SCALED, a * W), new, bound))
            residual = load(S, RESIDUAL, a * W)
            store(S, RESIDUAL, a * W, residual - length * residual)
            # A point that did not move takes no further part, as its residual is now stale.
            still = load(S, INVERSE, a * W)
            store(S, HIGH, a * W, if_less(0.0, still, high, load(S, X, a * W)))
        store(S, STEP, end, length)
        blocked = False
        for k in range(W):
            blocked |= S[STEP, end + k] < 1
        if not blocked:
            return


@jit(error_model="numpy")
def _sweep(
    K: np.ndarray,
    points: np.ndarray,
    starts: np.ndarray,
    beta: np.ndarray,
    f: np.ndarray,
    low: np.ndarray,
    kink: np.ndarray,
    high: np.ndarray,
    rows: np.ndarray,
    H: np.ndarray,
    S: np.ndarray,
    change: np.ndarray,
) -> None:
    for start in starts:
        size = min(start + BLOCK, len(points)) - max(start, 0)
        for a in range(BLOCK):
            rows[a] = points[max(start, 0) + min(a, size - 1)]
            for k in range(len(f)):
                change[k, a] = 0
        for a in range(size):
            for b in range(a + 1):
                H[a, b] = H[b, a] = K[rows[a], rows[b]]
            H[a, a] = abs(H[a, a]) * (1 + RIDGE) + 1e-300
        for first in range(0, len(f), WIDTH):
            count = min(WIDTH, len(f) - first)
            for a in range(size):
                i = rows[a]
                for spot in range(WIDTH):
                    k, at = first + min(spot, count - 1), a * WIDTH + spot
                    S[LOW, at], S[HIGH, at], target = segment(
                        beta[k, i], f[k, i], low[k, i], kink[k, i], high[k, i]
                    )
                    S[X, at], S[RESIDUAL, at] = beta[k, i], target - f[k, i]
            _improve(H, size, S)
            for a in range(size):
                for spot in range(count):
                    k, new = first + spot, S[X, a * WIDTH + spot]
                    change[k, a], beta[k, rows[a]] = new - beta[k, rows[a]], new
        add_rows(K, rows, change, f, np.int64(0), len(K))


def sweep(
    K: np.ndarray,
    points: np.ndarray,
    beta: np.ndarray,
    f: np.ndarray,
    box: Box,
    random: np.random.Generator,
) -> None:
    """Improve β at these points, cut into blocks that come in a random order. Keeps f current."""
    starts = random.permutation(np.arange(-random.integers(BLOCK), len(points), BLOCK))
    H, scratch = np.zeros((BLOCK, BLOCK)), np.zeros((FACTOR + BLOCK, (BLOCK + 1) * WIDTH))
    rows, change = np.zeros(BLOCK, int), np.zeros((len(f), BLOCK), K.dtype)
    _sweep(K, points, starts, beta, f, *box, rows, H, scratch, change)
