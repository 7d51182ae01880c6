"""Products of a few vectors with chosen rows of a matrix.

BLAS would need the rows copied out, and would then copy them again into a layout of its own. With
so few vectors, that takes longer than the arithmetic.
"""

import numpy as np

from graphgram._utils.jit import jit
from graphgram._utils.simd import BYTES, load, prefetch, store

DEPTH = 16  # rows read side by side. With twice as many, the memory falls behind.


@jit(error_model="numpy")
def add_rows(
    K: np.ndarray, rows: np.ndarray, weights: np.ndarray, out: np.ndarray, start: int, stop: int
) -> None:
    """out[:, start:stop] += weights @ K[rows, start:stop], for DEPTH rows, all of one dtype.

    Four rows of `out` by three vectors stay in registers while the rows of K go by.
    """
    width, lanes = BYTES // K.itemsize, len(out)
    end, fours = stop - (stop - start) % (3 * width), lanes - lanes % 4
    for t in range(start, end, 3 * width):
        u, v, soon, later = t + width, t + 2 * width, t + 8 * width, t + 10 * width
        for a in range(DEPTH):
            prefetch(K, rows[a], soon)
            prefetch(K, rows[a], later)
        for i in range(0, fours, 4):
            j, k, m = i + 1, i + 2, i + 3
            it, iu, iv = load(out, i, t), load(out, i, u), load(out, i, v)
            jt, ju, jv = load(out, j, t), load(out, j, u), load(out, j, v)
            kt, ku, kv = load(out, k, t), load(out, k, u), load(out, k, v)
            mt, mu, mv = load(out, m, t), load(out, m, u), load(out, m, v)
            for lane in range(4):
                prefetch(out, i + lane, soon)
                prefetch(out, i + lane, later)
            for a in range(DEPTH):
                x, y, z = load(K, rows[a], t), load(K, rows[a], u), load(K, rows[a], v)
                w = weights[np.uint64(i), a]
                it, iu, iv = it + w * x, iu + w * y, iv + w * z
                w = weights[np.uint64(j), a]
                jt, ju, jv = jt + w * x, ju + w * y, jv + w * z
                w = weights[np.uint64(k), a]
                kt, ku, kv = kt + w * x, ku + w * y, kv + w * z
                w = weights[np.uint64(m), a]
                mt, mu, mv = mt + w * x, mu + w * y, mv + w * z
            store(out, i, t, it, iu, iv)
            store(out, j, t, jt, ju, jv)
            store(out, k, t, kt, ku, kv)
            store(out, m, t, mt, mu, mv)
        for i in range(fours, lanes):
            it, iu, iv = load(out, i, t), load(out, i, u), load(out, i, v)
            for a in range(DEPTH):
                x, y, z = load(K, rows[a], t), load(K, rows[a], u), load(K, rows[a], v)
                w = weights[np.uint64(i), a]
                it, iu, iv = it + w * x, iu + w * y, iv + w * z
            store(out, i, t, it, iu, iv)
    for i in range(lanes):
        for a in range(DEPTH):
            w, row = weights[i, a], np.uint64(rows[a])
            for t in range(np.uint64(end), np.uint64(stop)):
                out[i, t] += w * K[row, t]


@jit
def _add_product(
    K: np.ndarray, weights: np.ndarray, out: np.ndarray, rows: np.ndarray, some: np.ndarray
) -> None:
    """out += weights @ K, from only the rows that have a weight. The last two are scratch."""
    count = 0
    for i in range(len(K)):
        used = False
        for lane in range(len(weights)):
            some[lane, count] = weights[lane, i]
            used |= weights[lane, i] != 0
        rows[count] = i
        count += used
        if count == DEPTH or (count and i == len(K) - 1):
            for a in range(count, DEPTH):
                rows[a] = rows[0]
                for lane in range(len(weights)):
                    some[lane, a] = 0
            add_rows(K, rows, some, out, np.int64(0), K.shape[1])
            count = 0


def product(weights: np.ndarray, K: np.ndarray) -> np.ndarray:
    """weights @ K, in K's dtype."""
    out, some = (np.zeros((len(weights), width), K.dtype) for width in (K.shape[1], DEPTH))
    _add_product(K, np.ascontiguousarray(weights, K.dtype), out, np.zeros(DEPTH, int), some)
    return out
