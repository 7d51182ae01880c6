"""Block coordinate descent on the flattened matrix, for many lanes at once.

This is the proximal point method in f along the leading eigenvectors, with one sweep for each
outer step. A row of the matrix is read once for all lanes, and a block of similar points is
solved as a whole, since near duplicates stall single steps.
"""

from typing import Any

import numpy as np

from graphgram._utils.jit import jit
from graphgram.svm.dual import Box, segment
from graphgram.svm.spectrum import Flattened

BLOCK = 16
RIDGE = 1e-6  # keeps a block positive definite through float32's rounding
FAR = 0.1  # a violation over this marks a point that is probably on the wrong side of a bound
FAST: dict[str, Any] = {"fastmath": True, "error_model": "numpy"}


@jit(**FAST)
def _newton(
    H: np.ndarray, free: np.ndarray, m: int, r: np.ndarray, L: np.ndarray, step: np.ndarray
) -> bool:
    """step = H[free, free]⁻¹ r[free], by LDLᵀ. False if the block is not positive definite."""
    for a in range(m):
        for b in range(a, m):
            L[a, b] = H[free[a], free[b]]
        step[a] = r[free[a]]
    for a in range(m):
        if L[a, a] <= 0:
            return False
        inverse = 1 / L[a, a]
        for b in range(a + 1, m):
            factor = L[a, b] * inverse
            for c in range(BLOCK):
                L[b, c] -= factor * L[a, c]
            step[b] -= factor * step[a]
        L[a, a] = inverse
    for a in range(m - 1, -1, -1):
        total = step[a]
        for b in range(a + 1, m):
            total -= L[a, b] * step[b]
        step[a] = total * L[a, a]
    return True


@jit(**FAST)
def _improve_block(
    H: np.ndarray, size: int, state: np.ndarray, free: np.ndarray, L: np.ndarray
) -> None:
    """A step in each coordinate, then Newton steps on the free ones up to the first bound."""
    x, r, low, high, step = state[0], state[1], state[2], state[3], state[4]
    for a in range(size):
        new = min(max(x[a] + r[a] / H[a, a], low[a]), high[a])
        if new != x[a]:
            change = new - x[a]
            x[a] = new
            for b in range(BLOCK):
                r[b] -= change * H[a, b]
    for _ in range(4):
        m = 0
        for a in range(size):
            if low[a] < x[a] < high[a]:
                free[m] = a
                m += 1
        if m < 2 or not _newton(H, free, m, r, L, step):
            return
        length, blocker = 1.0, -1
        for k in range(m):
            a = free[k]
            room = (high[a] if step[k] > 0 else low[a]) - x[a]
            if abs(room) < length * abs(step[k]):
                length, blocker = room / step[k], k
        for k in range(m):
            a = free[k]
            x[a] = min(max(x[a] + length * step[k], low[a]), high[a])
            r[a] *= 1 - length
        if blocker < 0:
            return
        x[free[blocker]] = high[free[blocker]] if step[blocker] > 0 else low[free[blocker]]


@jit(**FAST)
def _add_rows(K: np.ndarray, rows: np.ndarray, change: np.ndarray, f: np.ndarray) -> None:
    """f += change @ K[rows], eight rows and two lanes at a time, without copying the rows."""
    lanes = len(f)
    for a in range(0, BLOCK, 8):
        k0, k1, k2, k3 = K[rows[a]], K[rows[a + 1]], K[rows[a + 2]], K[rows[a + 3]]
        k4, k5, k6, k7 = K[rows[a + 4]], K[rows[a + 5]], K[rows[a + 6]], K[rows[a + 7]]
        for lane in range(0, lanes, 2):
            p0, p1, p2, p3, p4, p5, p6, p7 = change[lane, a : a + 8]
            u = f[lane]
            if lane + 1 == lanes:
                for t in range(len(u)):
                    u[t] += (p0 * k0[t] + p1 * k1[t] + p2 * k2[t] + p3 * k3[t]) + (
                        p4 * k4[t] + p5 * k5[t] + p6 * k6[t] + p7 * k7[t]
                    )
                break
            q0, q1, q2, q3, q4, q5, q6, q7 = change[lane + 1, a : a + 8]
            v = f[lane + 1]
            for t in range(len(u)):
                c0, c1, c2, c3, c4, c5, c6, c7 = (
                    k0[t], k1[t], k2[t], k3[t], k4[t], k5[t], k6[t], k7[t]
                )  # fmt: skip
                u[t] += (p0 * c0 + p1 * c1 + p2 * c2 + p3 * c3) + (
                    p4 * c4 + p5 * c5 + p6 * c6 + p7 * c7
                )
                v[t] += (q0 * c0 + q1 * c1 + q2 * c2 + q3 * c3) + (
                    q4 * c4 + q5 * c5 + q6 * c6 + q7 * c7
                )


@jit(**FAST)
def _violations(
    beta: np.ndarray, f: np.ndarray, low: np.ndarray, kink: np.ndarray, high: np.ndarray
) -> tuple[np.ndarray, ...]:
    """Each lane's worst violation, counts of free and far points; the points any lane can move."""
    worst, n_free, n_far = np.zeros((3, len(beta)))
    movable = np.zeros(beta.shape[1], np.bool_)
    for k in range(len(beta)):
        largest, count, far = 0.0, 0, 0
        for i in range(beta.shape[1]):
            x, value = beta[k, i], f[k, i]
            rise = (1.0 if x < kink[k, i] else -1.0) - value if x < high[k, i] else -1.0
            fall = value - (-1.0 if x > kink[k, i] else 1.0) if x > low[k, i] else -1.0
            violation = max(rise, fall)
            largest = max(largest, violation)
            movable[i] |= violation >= 0
            count += (low[k, i] < x) & (x < high[k, i]) & (x != kink[k, i])
            far += violation > FAR
        worst[k], n_free[k], n_far[k] = largest, count, far
    return worst, n_free, n_far, movable


@jit(**FAST)
def _sweep(
    K: np.ndarray,
    points: np.ndarray,
    starts: np.ndarray,
    beta: np.ndarray,
    f: np.ndarray,
    low: np.ndarray,
    kink: np.ndarray,
    high: np.ndarray,
) -> None:
    """Improve each block `points[start : start + BLOCK]` in every lane, keeping f current."""
    H, L = np.zeros((BLOCK, BLOCK)), np.zeros((BLOCK, BLOCK))
    state, free = np.zeros((5, BLOCK)), np.zeros(BLOCK, np.int64)
    rows, change = np.zeros(BLOCK, np.int64), np.zeros((len(f), BLOCK), K.dtype)
    for start in starts:
        block = points[max(start, 0) : start + BLOCK]
        size = len(block)
        rows[:] = block[0]
        rows[:size] = block
        for a in range(size):
            for b in range(size):
                H[a, b] = K[rows[a], rows[b]]
            H[a, a] = abs(H[a, a]) * (1 + RIDGE) + 1e-300
        change[:] = 0
        for k in range(len(f)):
            for a in range(size):
                i = rows[a]
                state[2, a], state[3, a], target = segment(
                    beta[k, i], f[k, i], low[k, i], kink[k, i], high[k, i]
                )
                state[0, a], state[1, a] = beta[k, i], target - f[k, i]
            L[:] = 0
            _improve_block(H, size, state, free, L)
            for a in range(size):
                change[k, a] = state[0, a] - beta[k, rows[a]]
                beta[k, rows[a]] = state[0, a]
        _add_rows(K, rows, change, f)


def descend(
    flat: Flattened,
    beta: np.ndarray,
    before: np.ndarray,
    f: np.ndarray,
    box: Box,
    tol: float,
    max_sweeps: int,
) -> np.ndarray:
    """Improve β and f in place, given the decisions f at `before`. Says which lanes met `tol`.

    A lane leaves early once it is near the answer and has had as many sweeps as a factorisation
    of its free points would cost: from there the active-set method is the faster.
    """
    dtype, tau = np.float32, flat.tau / flat.unit
    x, before, box = beta * flat.unit, before * flat.unit, Box(*(end * flat.unit for end in box))
    lanes, decisions, f = np.arange(len(beta)), f, f.astype(dtype)
    drift = np.zeros((len(beta), len(flat.basis)), dtype)
    if (x != before).any():
        f += (x - before).astype(dtype) @ flat.matrix
    met = np.zeros(len(beta), bool)
    rng = np.random.default_rng(0)
    for sweep in range(max_sweeps + 1):
        drift = flat.memory * ((tau * (x - before)).astype(dtype) @ flat.basis.T + drift)
        pull = (flat.memory * drift) @ flat.basis
        f += pull
        worst, n_free, n_far, movable = _violations(x, f, *box)
        solved = (np.maximum(worst, np.abs(pull).max(axis=1)) < tol) & (sweep > 0)
        patience = (10 + n_free / 60 + (n_free / 270) ** 2) * np.where(n_far < 50, 1, 4)
        leaving = solved | (sweep >= patience) | (sweep == max_sweeps)
        if leaving.any():
            gone, stay = lanes[leaving], ~leaving
            beta[gone], decisions[gone], met[gone] = (
                x[leaving] / flat.unit,
                f[leaving],
                solved[leaving],
            )
            lanes, x, f, drift, box = lanes[stay], x[stay], f[stay], drift[stay], box.lanes(stay)
            if not len(lanes):
                break
        before = x.copy()
        points = flat.order[movable[flat.order]]
        if len(points):
            starts = rng.permutation(np.arange(-rng.integers(BLOCK), len(points), BLOCK))
            _sweep(flat.matrix, points, starts, x, f, *box)
    return met
