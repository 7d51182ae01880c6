"""An exact finish for one lane: a primal active-set method on an updated Cholesky factor."""

import numpy as np

from graphgram._utils.jit import jit
from graphgram.svm.dual import EPSILON, Box, balance, segment
from graphgram.svm.factor import FAST, GONE, backward, extend, factor, remove
from graphgram.svm.rows import product

LOW, HIGH, TARGET = range(3)  # the rows of `sides`: each free point's segment, and its aim for f
SOLVED = -1


@jit(**FAST)
def _minimise(
    R: np.ndarray,
    slots: np.ndarray,
    solved: np.ndarray,
    beta: np.ndarray,
    sides: np.ndarray,
    step: np.ndarray,
) -> int:
    """Newton steps with Σβ = 0, fixing each point that meets a bound, until a full step fits.

    `solved` holds R⁻ᵀ of the free points' residuals, and of ones.
    """
    m, alive, pivots = len(slots), 0, 1
    for i in slots:
        alive += i != GONE
    while alive > 1:
        overlap = square = excess = 0.0
        for a in range(m):
            overlap, square = overlap + solved[0, a] * solved[1, a], square + solved[1, a] ** 2
        for i in range(len(beta)):
            excess += beta[i]
        for a in range(m):
            solved[0, a] -= overlap / square * solved[1, a]
            step[a] = solved[0, a] - excess / square * solved[1, a]
        backward(R, m, step)
        length, blocker, end = 1.0, GONE, 0.0
        for a in range(m):
            i = slots[a]
            if i != GONE:
                bound = sides[HIGH, i] if step[a] > 0 else sides[LOW, i]
                if abs(bound - beta[i]) < length * abs(step[a]):
                    length, blocker, end = abs((bound - beta[i]) / step[a]), a, bound
        for a in range(m):
            solved[0, a] *= 1 - length
            i = slots[a]
            if i != GONE:
                beta[i] = min(max(beta[i] + length * step[a], sides[LOW, i]), sides[HIGH, i])
        if blocker == GONE:
            break
        beta[slots[blocker]], slots[blocker] = end, GONE
        remove(R, m, np.int64(blocker), solved, step)  # or numba compiles it for GONE too
        alive, pivots = alive - 1, pivots + 1
    return pivots


@jit(**FAST)
def _choose(
    slots: np.ndarray,
    beta: np.ndarray,
    raw: np.ndarray,
    low: np.ndarray,
    kink: np.ndarray,
    high: np.ndarray,
    sides: np.ndarray,
    tol: float,
    work: np.ndarray,
    new: np.ndarray,
) -> int:
    """Put the worst violators in `new`, with their sides. Returns how many, or SOLVED."""
    rise, fall, violation = work[0], work[1], work[2]
    up = down = 0
    for i in range(len(beta)):
        rise[i] = (1.0 if beta[i] < kink[i] else -1.0) - raw[i] if beta[i] < high[i] else -np.inf
        fall[i] = (-1.0 if beta[i] > kink[i] else 1.0) - raw[i] if beta[i] > low[i] else np.inf
        up, down = i if rise[i] > rise[up] else up, i if fall[i] < fall[down] else down
        violation[i] = 1
    if not rise[up] - fall[down] > tol:
        return SOLVED
    total, free, count = 0.0, 0, 0
    for i in slots:
        if i != GONE:
            total, free, violation[i] = total + sides[TARGET, i] - raw[i], free + 1, 0
    b = total / free if free else (rise[up] + fall[down]) / 2
    if free:
        most = 16 + free // 16
        for i in range(len(beta)):
            if violation[i]:
                violation[i] = max(rise[i] - b, b - fall[i])
            if violation[i] > tol / 4:
                place, count = count, min(count + 1, most)
                while place and violation[new[place - 1]] < violation[i]:
                    new[place], place = new[place - 1], place - 1
                new[place] = i
    else:  # a step needs one point that can rise and one that can fall
        new[0], new[1], count = up, down, 2
    for c in range(count):
        i = new[c]
        f = -1.0 if rise[i] - b > b - fall[i] else 1.0
        sides[LOW, i], sides[HIGH, i], sides[TARGET, i] = segment(
            beta[i], f, low[i], kink[i], high[i]
        )
    return count


def _pivot(
    K: np.ndarray,
    offset: float,
    ridge: np.ndarray,
    R: np.ndarray,
    free: np.ndarray,
    beta: np.ndarray,
    raw: np.ndarray,
    box: Box,
    tol: float,
    allowed: int,
) -> tuple[bool, int]:
    """Minimise over the free points, free the worst violators, and repeat while R serves."""
    sides = np.where(beta < box.kink, [box.low, box.kink], [box.kink, box.high])
    sides = np.vstack([sides, np.where(beta < box.kink, 1.0, -1.0)])
    work, new = np.empty((3, len(K))), np.empty(len(K) + 17, int)
    slots, m, pivots = free, len(free), 0
    while pivots < allowed and len(slots) <= len(R):
        right = np.empty((2, len(slots)))
        right[1] = slots != GONE
        right[0] = (sides[TARGET] - raw)[slots] * right[1]
        if (solved := extend(K, offset, ridge, R, slots, m, right)) is None:
            break
        m, before = len(slots), beta.copy()
        pivots += _minimise(R, slots, solved, beta, sides, np.empty(m))
        raw += product((beta - before)[None], K)[0]
        if (count := _choose(slots, beta, raw, *box, sides, tol, work, new)) == SOLVED:
            return True, pivots
        slots, pivots = np.concatenate([slots, new[:count]]), pivots + 1 + count
    return False, pivots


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
    pivots, solved = 0, False
    while not solved and pivots < allowed:
        before = beta.copy()
        balance(beta, raw, box)
        if (beta != before).any():
            raw += product((beta - before)[None], K)[0]
        room = box.room(beta)
        free = np.flatnonzero(room > 0)
        free = free[np.argsort(-room[free], kind="stable")]  # the last are cheap to remove
        R = factor(K, offset, ridge, free)
        pivots += 1 + len(free) // 16
        if R is None:
            ridge *= 16
            continue
        noise = 4 * EPSILON * np.sqrt(diagonal.max() * (beta**2 @ diagonal))
        solved, used = _pivot(
            K, offset, ridge, R, free, beta, raw, box, tol + noise, allowed - pivots
        )
        pivots += used
    return pivots
