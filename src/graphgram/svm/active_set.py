"""An exact finish for one lane: a primal active-set method on an updated Cholesky factor."""

from typing import Any

import numpy as np
from scipy.linalg import lapack

from graphgram._utils.jit import jit
from graphgram.svm.dual import EPSILON, Box, balance, segment

FAST: dict[str, Any] = {"fastmath": {"reassoc", "contract"}, "error_model": "numpy"}
GONE = -1  # a slot of the factor whose point has gone to a bound
SOLVED, REFACTOR, SPENT = 0, 1, 2


@jit(**FAST)
def _forward(R: np.ndarray, m: int, columns: np.ndarray) -> None:
    """Solve Rᵀx = c in place for each row c of `columns`."""
    for top in range(0, m, 4):
        stop = min(top + 4, m)
        for c in range(len(columns)):
            x = columns[c]
            for a in range(top, stop):
                x[a] /= R[a, a]
                for b in range(a + 1, stop):
                    x[b] -= x[a] * R[a, b]
            if stop < m:  # four rows at a time, to pass over x less often
                p, q, r, s, rest = x[top], x[top + 1], x[top + 2], x[top + 3], x[stop:m]
                rp, rq = R[top, stop:m], R[top + 1, stop:m]
                rr, rs = R[top + 2, stop:m], R[top + 3, stop:m]
                for b in range(len(rest)):
                    rest[b] -= (p * rp[b] + q * rq[b]) + (r * rr[b] + s * rs[b])


@jit(**FAST)
def _backward(R: np.ndarray, m: int, x: np.ndarray) -> None:
    """Solve Rx = x in place."""
    for a in range(m - 1, -1, -1):
        row, rest, total = R[a, a + 1 : m], x[a + 1 : m], 0.0
        for b in range(len(row)):
            total += row[b] * rest[b]
        x[a] = (x[a] - total) / R[a, a]


@jit(**FAST)
def _remove(R: np.ndarray, m: int, slot: int, solved: np.ndarray) -> None:
    """Make `slot` a unit row and column by Givens rotations, which `solved` = R⁻ᵀc follows."""
    spare, spare_solved = R[slot, :m].copy(), solved[:, slot].copy()
    R[slot, slot:m], R[:slot, slot], R[slot, slot], solved[:, slot] = 0, 0, 1, 0
    for a in range(slot + 1, m):
        length = np.hypot(R[a, a], spare[a])
        cosine, sine = R[a, a] / length, spare[a] / length
        row, rest = R[a, a:m], spare[a:m]
        for b in range(len(row)):
            row[b], rest[b] = cosine * row[b] + sine * rest[b], cosine * rest[b] - sine * row[b]
        for c in range(len(solved)):
            own, other = solved[c, a], spare_solved[c]
            solved[c, a], spare_solved[c] = cosine * own + sine * other, cosine * other - sine * own


@jit(**FAST)
def _append(
    K: np.ndarray,
    offset: float,
    ridge: np.ndarray,
    R: np.ndarray,
    slots: np.ndarray,
    m: int,
    new: np.ndarray,
) -> bool:
    """Extend the factor by the points `new`. False if rounding has left a pivot not positive."""
    columns = np.zeros((len(new), m + len(new)))
    slots[m : m + len(new)] = new
    for c in range(len(new)):
        for a in range(m + c + 1):
            if slots[a] != GONE:
                columns[c, a] = K[new[c], slots[a]] + offset
        columns[c, m + c] += ridge[new[c]]
    _forward(R, m, columns)
    for c in range(len(new)):
        for d in range(c + 1):
            own, other, total = columns[c, : m + d], columns[d, : m + d], 0.0
            for a in range(m + d):
                total += own[a] * other[a]
            value = columns[c, m + d] - total
            if d == c and not value > 0:
                return False
            columns[c, m + d] = np.sqrt(value) if d == c else value / columns[d, m + d]
    for a in range(m + len(new)):
        R[a, m : m + len(new)] = columns[:, a]
    return True


@jit(**FAST)
def _minimise(
    R: np.ndarray, slots: np.ndarray, m: int, beta: np.ndarray, raw: np.ndarray, sides: np.ndarray
) -> int:
    """Newton steps with Σβ = 0, fixing each point that meets a bound, until a full step fits."""
    solved = np.zeros((2, m))
    alive = 0
    for a in range(m):
        if slots[a] != GONE:
            solved[0, a], solved[1, a] = sides[2, slots[a]] - raw[slots[a]], 1
            alive += 1
    _forward(R, m, solved)
    residual, ones = solved[0], solved[1]
    pivots = 1
    while alive > 1:
        residual -= (residual * ones).sum() / (ones * ones).sum() * ones
        step = residual - beta.sum() / (ones * ones).sum() * ones
        _backward(R, m, step)
        length, blocker = 1.0, GONE
        for a in range(m):
            if slots[a] != GONE:
                room = sides[int(step[a] > 0), slots[a]] - beta[slots[a]]
                if abs(room) < length * abs(step[a]):
                    length, blocker = abs(room / step[a]), a
        for a in range(m):
            if slots[a] != GONE:
                i = slots[a]
                beta[i] = min(max(beta[i] + length * step[a], sides[0, i]), sides[1, i])
        if blocker == GONE:
            break
        beta[slots[blocker]] = sides[int(step[blocker] > 0), slots[blocker]]
        residual *= 1 - length
        _remove(R, m, blocker, solved)
        slots[blocker] = GONE
        alive, pivots = alive - 1, pivots + 1
    return pivots


@jit(**FAST)
def _follow(K: np.ndarray, change: np.ndarray, raw: np.ndarray) -> None:
    """raw += K @ change, reading only the rows that moved."""
    moved = np.flatnonzero(change)
    whole = len(moved) - len(moved) % 4
    for a in range(0, whole, 4):
        i, j, k, l = moved[a : a + 4]  # noqa: E741
        p, q, r, s = change[i], change[j], change[k], change[l]
        ki, kj, kk, kl = K[i], K[j], K[k], K[l]
        for t in range(len(raw)):
            raw[t] += (p * ki[t] + q * kj[t]) + (r * kk[t] + s * kl[t])
    for i in moved[whole:]:
        raw += change[i] * K[i]


@jit(**FAST)
def _pivot(
    K: np.ndarray,
    offset: float,
    ridge: np.ndarray,
    R: np.ndarray,
    slots: np.ndarray,
    m: int,
    beta: np.ndarray,
    raw: np.ndarray,
    bounds: np.ndarray,
    tol: float,
    allowed: int,
) -> tuple[int, int]:
    """Minimise over the free points, free the worst violators, and repeat."""
    n = len(beta)
    low, kink, high = bounds[0], bounds[1], bounds[2]
    sides = np.empty((3, n))  # each free point's lower end, upper end and target
    for i in slots[:m]:
        sides[0, i], sides[1, i], sides[2, i] = segment(beta[i], 0.0, low[i], kink[i], high[i])
    pivots = 0
    while pivots < allowed:
        before = beta.copy()
        pivots += _minimise(R, slots, m, beta, raw, sides)
        _follow(K, beta - before, raw)
        rise = np.where(beta < high, np.where(beta < kink, 1.0, -1.0) - raw, -np.inf)
        fall = np.where(beta > low, np.where(beta > kink, -1.0, 1.0) - raw, np.inf)
        if not rise.max() - fall.min() > tol:
            return SOLVED, pivots
        free = slots[:m][slots[:m] != GONE]
        b = (sides[2][free] - raw[free]).mean() if len(free) else (rise.max() + fall.min()) / 2
        violation = np.maximum(rise - b, b - fall)
        violation[free] = 0
        new = np.flatnonzero(violation > tol / 4)
        new = new[np.argsort(-violation[new])][: 16 + len(free) // 16]
        if not len(free):  # a step needs one point that can rise and one that can fall
            new = np.array([rise.argmax(), fall.argmin()])
        for i in new:
            down = -1.0 if rise[i] - b > b - fall[i] else 1.0
            sides[0, i], sides[1, i], sides[2, i] = segment(beta[i], down, low[i], kink[i], high[i])
        if m + len(new) > len(slots) or not _append(K, offset, ridge, R, slots, m, new):
            return REFACTOR, pivots
        m += len(new)
        pivots += 1 + len(new)
    return SPENT, pivots


@jit
def _upper_block(
    K: np.ndarray, offset: float, ridge: np.ndarray, free: np.ndarray, out: np.ndarray
) -> None:
    """The upper triangle of K's free block, with the offset and the ridge added."""
    for a in range(len(free)):
        source, target, rest = K[free[a]], out[a, a:], free[a:]
        for b in range(len(rest)):
            target[b] = source[np.uint64(rest[b])] + offset
        target[0] += ridge[free[a]]


@jit
def _spread(entries: np.ndarray, m: int, width: int) -> None:
    """Move an m × m upper triangle from the start of `entries` into rows of this width."""
    for a in range(m - 1, 0, -1):
        row = entries[a * m + a : a * m + m].copy()
        target = entries[a * width + a : a * width + m]
        for b in range(len(row)):
            target[b] = row[b]


def _factor(K: np.ndarray, offset: float, ridge: np.ndarray, free: np.ndarray) -> np.ndarray | None:
    """An upper Cholesky factor of the free block, with room to grow. None if it has none.

    LAPACK is given the block alone, as the room would cost it half as much again. Entries
    outside the upper triangle mean nothing.
    """
    m = len(free)
    R = np.zeros((m + m // 8 + 64,) * 2)
    block = R.ravel()[: m * m].reshape(m, m)
    _upper_block(K, offset, ridge, free, block)
    if m and lapack.dpotrf(block.T, lower=True, clean=False, overwrite_a=True)[1]:
        return None
    _spread(R.ravel(), m, len(R))
    return R


def finish(
    K: np.ndarray, beta: np.ndarray, raw: np.ndarray, box: Box, tol: float, allowed: int
) -> int:
    """Solve one lane in place from a nearby β, keeping raw = Kβ. Returns the pivots used.

    A small ridge on the steps, not on the objective, makes singular blocks solvable: along a null
    direction the step is long, and ends at a bound. A constant added to K changes no step that
    keeps Σβ, and makes the block regular when it has one point more than K's rank.
    """
    diagonal = np.abs(np.diag(K))
    offset = float(diagonal.min(where=diagonal > 0, initial=diagonal.max() or 1.0))
    ridge = 256 * EPSILON * np.maximum(diagonal, offset)
    pivots, status = 0, REFACTOR
    while status == REFACTOR and pivots < allowed:
        before = beta.copy()
        balance(beta, raw, box)
        _follow(K, beta - before, raw)
        room = box.room(beta)
        free = np.argsort(-room, kind="stable")[: (room > 0).sum()]  # the last are cheap to remove
        R = _factor(K, offset, ridge, free)
        pivots += 1 + len(free) // 16
        if R is None:
            ridge *= 16
            continue
        slots = np.full(len(R), GONE)
        slots[: len(free)] = free
        noise = 4 * EPSILON * np.sqrt(diagonal.max() * (beta**2 @ diagonal))
        status, used = _pivot(
            K,
            offset,
            ridge,
            R,
            slots,
            len(free),
            beta,
            raw,
            np.array(box),
            tol + noise,
            allowed - pivots,
        )
        pivots += used
    return pivots
