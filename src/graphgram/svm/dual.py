"""The SVM's dual with duplicates merged, and its certificate.

With β = yα and f = Kβ + b, the dual minimises ½βᵀKβ + Σ|β_i − kink_i| over low ≤ β ≤ high with
Σβ = 0. A point that stands for duplicates of weight p in the positive class and q in the negative
has low = −qC, high = pC and kink = (p − q)C. Below its kink a point is optimal where f = +1, and
above it where f = −1. Arrays have a row for each fit that is solved side by side, called a lane.
"""

from typing import NamedTuple

import numpy as np

from graphgram._utils.jit import jit

EPSILON = float(np.finfo(float).eps)


class Box(NamedTuple):
    low: np.ndarray
    kink: np.ndarray
    high: np.ndarray

    @classmethod
    def of(cls, positive: np.ndarray, negative: np.ndarray, C: float) -> "Box":
        low, high = -C * negative, C * positive
        return cls(low, low + high, high)

    def lanes(self, chosen: np.ndarray | int) -> "Box":
        return Box(self.low[chosen], self.kink[chosen], self.high[chosen])

    def room(self, beta: np.ndarray) -> np.ndarray:
        """The distance to the nearest bound or kink. A point with room is free."""
        return np.minimum(np.minimum(beta - self.low, self.high - beta), np.abs(beta - self.kink))


@jit(inline="always")
def segment(
    beta: float, f: float, low: float, kink: float, high: float
) -> tuple[float, float, float]:
    """The side of the kink on which a point may move: its two ends, and the target for f."""
    if beta < kink or (beta == kink and f > 0):
        return low, kink, 1.0
    return kink, high, -1.0


@jit
def _intercept_range(
    beta: np.ndarray,
    raw: np.ndarray,
    low: np.ndarray,
    kink: np.ndarray,
    high: np.ndarray,
    scale: float,
) -> tuple[float, float]:
    """The intercepts that suit every point. `scale` is K's largest entry.

    With no free point they form an interval, and the rounding left in Σβ must not pin the
    intercept to one of its ends. So a point is at a bound if the rest of the way is that small,
    and would move no decision value by more than 1e-9.
    """
    largest = 0.0
    for i in range(len(beta)):
        largest = max(largest, abs(beta[i]))
    slack = max(64 * EPSILON * largest, min(1e-10 * largest, 1e-9 / scale))
    least, most = -np.inf, np.inf
    for i in range(len(beta)):
        if beta[i] < high[i] - slack:
            least = max(least, (1.0 if beta[i] < kink[i] - slack else -1.0) - raw[i])
        if beta[i] > low[i] + slack:
            most = min(most, (-1.0 if beta[i] > kink[i] + slack else 1.0) - raw[i])
    return least, most


def certify(
    beta: np.ndarray, raw: np.ndarray, box: Box, diagonal: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each lane's intercept and KKT residual, given raw = Kβ.

    The residual is LIBSVM's: by how much the intercepts that the points ask for disagree. To it
    is added the size of the rounding error in Kβ, so that noise cannot pass for a certificate.
    An infeasible β has an infinite residual.
    """
    scale = np.abs(diagonal)
    largest = scale.max()
    least, most = np.array(
        [_intercept_range(*lane, largest or 1.0) for lane in zip(beta, raw, *box, strict=True)]
    ).T
    rounding = 4 * EPSILON * np.sqrt(largest * (beta**2 @ scale))
    feasible = (
        (np.abs(beta.sum(axis=1)) <= 1e-10 * np.abs(beta).sum(axis=1))
        & ((box.low <= beta) & (beta <= box.high)).all(axis=1)
        & np.isfinite(raw).all(axis=1)
    )
    return (least + most) / 2, np.where(feasible, np.maximum(least - most, 0) + rounding, np.inf)


def objective(beta: np.ndarray, raw: np.ndarray, box: Box) -> np.ndarray:
    """Each lane's ½βᵀKβ − Σα."""
    total_alpha = (box.high - box.low) - np.abs(beta - box.kink)
    return (beta * raw / 2 - total_alpha).sum(axis=1)


def balance(beta: np.ndarray, raw: np.ndarray, box: Box) -> None:
    """Make one lane's β sum to zero, in place, given raw ≈ Kβ.

    The free points share the change if they have room. Otherwise points give way one by one,
    those first whose move costs the objective least.
    """
    excess = beta.sum()
    if abs(excess) <= 64 * EPSILON * np.abs(beta).max():
        return
    room = box.room(beta)
    if room.sum() >= abs(excess):
        beta -= excess * room / room.sum()
    else:
        sign = np.sign(excess)
        end = box.low if excess > 0 else box.high
        crossing = sign * (beta - box.kink) > 0
        order = np.argsort(np.where(crossing, -1, 1) - sign * raw, kind="stable")
        total = np.cumsum(np.abs(beta - np.where(crossing, box.kink, end))[order])
        whole = order[total <= abs(excess)]
        beta[whole] = np.where(crossing, box.kink, end)[whole]
        if len(whole) < len(beta):
            beta[order[len(whole)]] -= beta.sum()
        elif crossing.any():
            balance(beta, raw, box)
    np.clip(beta, box.low, box.high, out=beta)
