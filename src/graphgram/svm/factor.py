"""The Cholesky factor RᵀR of the free points' block, kept current as points come and go.

R has room to grow. Its first m slots are in use, and entries outside their upper triangle mean
nothing.
"""

from typing import Any

import numpy as np
from scipy.linalg import lapack

from graphgram._utils.jit import jit

FAST: dict[str, Any] = {"fastmath": {"reassoc", "contract"}, "error_model": "numpy"}
GONE = -1  # a slot whose point has gone to a bound


@jit
def _upper_block(
    K: np.ndarray, offset: float, ridge: np.ndarray, free: np.ndarray, out: np.ndarray
) -> None:
    for a in range(len(free)):
        i = np.uint64(free[a])
        for b in range(np.uint64(a), np.uint64(len(free))):
            out[a, b] = K[i, np.uint64(free[b])] + offset
        out[a, a] += ridge[i]


@jit
def _spread(entries: np.ndarray, m: int, width: int) -> None:
    """Move an m × m upper triangle from the start of `entries` into rows of this width."""
    for a in range(m - 1, 0, -1):
        for b in range(m - 1, a - 1, -1):
            entries[np.uint64(a * width + b)] = entries[np.uint64(a * m + b)]


def factor(K: np.ndarray, offset: float, ridge: np.ndarray, free: np.ndarray) -> np.ndarray | None:
    """R for K's free block with the offset and the ridge added. None if it has none.

    LAPACK is given the block alone, as the room would cost it half as much again.
    """
    m = len(free)
    R = np.empty((m + m // 8 + 128,) * 2)
    block = R.ravel()[: m * m].reshape(m, m)
    _upper_block(K, offset, ridge, free, block)
    if m and lapack.dpotrf(block.T, lower=True, clean=False, overwrite_a=True)[1]:
        return None
    _spread(R.ravel(), m, len(R))
    return R


@jit
def _gather(
    K: np.ndarray, offset: float, ridge: np.ndarray, slots: np.ndarray, m: int, out: np.ndarray
) -> None:
    for c in range(len(slots) - m):
        i = slots[m + c]
        for a in range(m + c + 1):
            out[c, a] = 0.0 if slots[a] == GONE else K[i, slots[a]] + offset
        out[c, m + c] += ridge[i]


@jit(**FAST)
def _border(R: np.ndarray, m: int, count: int, columns: np.ndarray) -> bool:
    """Finish the solve from slot m on. The first `count` columns become R's own."""
    for c in range(len(columns)):
        for d in range(min(c + 1, count)):
            total = 0.0
            for a in range(m + d):
                total += columns[c, a] * columns[d, a]
            value = columns[c, m + d] - total
            if d == c and not value > 0:
                return False
            columns[c, m + d] = value**0.5 if d == c else value / columns[d, m + d]
    for a in range(m + count):
        for c in range(max(a - m, 0), count):
            R[a, m + c] = columns[c, a]
    return True


def extend(
    K: np.ndarray,
    offset: float,
    ridge: np.ndarray,
    R: np.ndarray,
    slots: np.ndarray,
    m: int,
    right: np.ndarray,
) -> np.ndarray | None:
    """Take in the points `slots[m:]`, and return R⁻ᵀc for each row c of `right`, in the same pass.

    None if rounding has left a pivot not positive.
    """
    count = len(slots) - m
    columns = np.zeros((count + len(right), len(R)))
    columns[count:, : len(slots)] = right
    _gather(K, offset, ridge, slots, m, columns)
    if m:
        lapack.dtrtrs(R[:m].T, columns.T, lower=True, overwrite_b=True)
    return columns[count:] if _border(R, m, count, columns) else None


@jit(**FAST)
def backward(R: np.ndarray, m: int, x: np.ndarray) -> None:
    """Solve Rx = x in place, four rows at a time."""
    for stop in range(m, 0, -4):
        top = max(stop - 4, 0)
        if stop < m:
            i, j, k = min(top + 1, stop - 1), min(top + 2, stop - 1), stop - 1
            p = q = r = s = 0.0
            for b in range(np.uint64(stop), np.uint64(m)):
                p, q = p + R[top, b] * x[b], q + R[i, b] * x[b]
                r, s = r + R[j, b] * x[b], s + R[k, b] * x[b]
            x[top], x[i], x[j], x[k] = x[top] - p, x[i] - q, x[j] - r, x[k] - s
        for a in range(stop - 1, top - 1, -1):
            x[a] /= R[a, a]
            for c in range(top, a):
                x[c] -= R[c, a] * x[a]


@jit(**FAST)
def remove(R: np.ndarray, m: int, slot: int, solved: np.ndarray, spare: np.ndarray) -> None:
    """Make `slot` a unit row and column by Givens rotations, which both rows of `solved` follow."""
    for a in range(slot):
        R[a, slot] = 0
    for a in range(slot, m):
        spare[a], R[slot, a] = R[slot, a], a == slot
    first, second = solved[0, slot], solved[1, slot]
    solved[0, slot] = solved[1, slot] = 0
    for a in range(slot + 1, m):
        length = np.hypot(R[a, a], spare[a])
        cosine, sine = R[a, a] / length, spare[a] / length
        for b in range(np.uint64(a), np.uint64(m)):
            own, other = R[a, b], spare[b]
            R[a, b], spare[b] = cosine * own + sine * other, cosine * other - sine * own
        own, other = solved[0, a], solved[1, a]
        solved[0, a], first = cosine * own + sine * first, cosine * first - sine * own
        solved[1, a], second = cosine * other + sine * second, cosine * second - sine * other
