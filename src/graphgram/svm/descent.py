"""Descent on the flattened matrix, for many lanes at once.

This is the proximal point method in f along the leading eigenvectors, with one sweep of block
coordinate descent for each outer step, and Nesterov's momentum over every few sweeps.
"""

import numpy as np

from graphgram._utils.jit import jit
from graphgram.svm.blocks import sweep
from graphgram.svm.dual import Box
from graphgram.svm.rows import product
from graphgram.svm.spectrum import Flattened

PERIOD = 4  # sweeps between pushes. With fewer, the proximal steps swing ever wider.
MOMENTUM = 0.9


@jit(fastmath=True, error_model="numpy")
def _violations(
    beta: np.ndarray,
    f: np.ndarray,
    low: np.ndarray,
    kink: np.ndarray,
    high: np.ndarray,
    out: np.ndarray,
) -> None:
    """By how much each point's f asks it to move. It is negative where a bound holds the point."""
    for k in range(len(beta)):
        for i in range(beta.shape[1]):
            x, value, middle = beta[k, i], f[k, i], kink[k, i]
            rise = (1.0 if x < middle else -1.0) - value if x < high[k, i] else -1.0
            fall = value - (-1.0 if x > middle else 1.0) if x > low[k, i] else -1.0
            out[k, i] = rise if rise > fall else fall


def _better_finished(
    history: np.ndarray, free: np.ndarray, were_free: np.ndarray, movable: np.ndarray
) -> np.ndarray:
    """The lanes on which the active-set method would now be the faster.

    A lane stays if at its present rate it converges for less than a factorisation costs, or if the
    last PERIOD sweeps freed and fixed points more cheaply than pivots would. `history` has a row
    for each sweep so far: each lane's worst violation, over the tolerance. The costs are fitted
    counts of work, in one unit, so that no clock affects the answer.
    """
    done, m = len(history) - 1, free.sum(axis=1).astype(float)
    sweep_cost = 6 * (len(movable) + 1500) * (movable.sum() + 100) * (1 + 3 / len(free))
    factor_sweeps, pivot_sweeps = (m**3 + 2e8) / sweep_cost, 15 * (m**2 + 1e5) / sweep_cost
    now, earlier = (history[k - 2 : k + 1].min(axis=0) for k in (done, done * 2 // 3))
    rate = np.log(np.maximum(earlier, now) / now) / (done / 3)
    converging = (np.log(now) < 0.7 * factor_sweeps * rate) & (done < 10 + 2 * factor_sweeps)
    changes = (free != were_free).sum(axis=1)
    sorting = (changes * pivot_sweeps > PERIOD) & (done < 10 + 10 * factor_sweeps)
    return ~(converging | sorting | (done < factor_sweeps / 4))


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

    The others have spent `max_sweeps`, or are better left to the active-set method.
    """
    tau = np.float32(flat.tau / flat.unit)
    x, before, box = beta * flat.unit, before * flat.unit, Box(*(end * flat.unit for end in box))
    lanes, decisions, f = np.arange(len(beta)), f, f.astype(np.float32)
    f += product(x - before, flat.matrix)
    drift = np.zeros((len(beta), len(flat.basis)), np.float32)
    last = [x, f, drift]
    met = np.zeros(len(beta), bool)
    history = np.empty((max_sweeps + 1, len(beta)))
    random = np.random.default_rng(0)
    for done in range(max_sweeps + 1):
        drift = flat.memory * (tau * product(x - before, flat.columns) + drift)
        pull = product(flat.memory * drift, flat.basis)
        f += pull
        _violations(x, f, *box, violation := np.empty_like(f))
        worst = np.maximum(violation.max(axis=1), np.abs(pull).max(axis=1))
        solved, movable = (worst < tol) & (done > 0), violation.max(axis=0) >= 0
        leaving, pushing = solved | (done == max_sweeps), done % PERIOD == 0
        history[done, lanes] = np.maximum(worst / tol, 1)
        if pushing and done >= 2 * PERIOD:
            free, were_free = box.room(x) > 0, box.room(last[0]) > 0
            leaving |= _better_finished(history[: done + 1, lanes], free, were_free, movable)
        if leaving.any():
            gone, stay = lanes[leaving], ~leaving
            beta[gone], decisions[gone] = x[leaving] / flat.unit, f[leaving]
            met[gone] = solved[leaving]
            lanes, x, f, drift, box = lanes[stay], x[stay], f[stay], drift[stay], box.lanes(stay)
            last = [part[stay] for part in last]
            if not len(lanes):
                break
        if pushing:  # It may leave the box. The sweep brings every point that moved back.
            pushes = max(done // PERIOD - 1, 0)
            weight, now = min(MOMENTUM, pushes / (pushes + 4)), [x, f, drift]
            movable |= (x != last[0]).any(axis=0) & (weight > 0)
            x, f, drift = (a + weight * (a - b) for a, b in zip(now, last, strict=True))
            last = now
        before = x.copy()
        if movable.any():
            sweep(flat.matrix, flat.order[movable[flat.order]], x, f, box, random)
    return met
