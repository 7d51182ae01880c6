"""Spreading labels along the edges, near and far, in one run of sparse products."""

import numpy as np

from graphgram.transduction.auto.views import View

NEAR_DECAY = 0.8
TRUNCATION = 0.01


def far_decay(sweeps: int) -> float:
    """The largest α for which the series in `diffuse` has died down after `sweeps` terms."""
    ratio = TRUNCATION ** (1 / sweeps)
    return 2 * ratio / (1 + ratio**2)


def diffuse(view: View, seeds: np.ndarray, sweeps: int) -> list[np.ndarray]:
    """u(α) = ½ √(1 − α²) (D − αW)⁻¹ B at `NEAR_DECAY`, and its even and odd parts at `far_decay`.

    B is `seeds` less its total in each component, shared out by degree. As α nears 1, u becomes
    Poisson learning (Calder et al. 2020). One run of Chebyshev's recurrence serves every α, since
    ½ √(1 − α²) / (1 − αx) = ½ + Σ rᵗ Tₜ(x), where α = 2r / (1 + r²).
    """
    degrees = np.maximum(view.degrees, 1e-12)[:, None]
    level = (view.members @ seeds) / (view.members @ degrees)
    previous = seeds / degrees - level[view.components]
    current = view.mean(previous)
    slow, fast = TRUNCATION ** (1 / sweeps), (1 - (1 - NEAR_DECAY**2) ** 0.5) / NEAR_DECAY
    near, by_parity = previous / 2, [previous / 2, np.zeros_like(previous)]
    for step in range(1, sweeps + 1):
        by_parity[step % 2] += slow**step * current
        if fast**step > TRUNCATION / 10:
            near += fast**step * current
        if step < sweeps:
            following = view.mean(current)
            following *= 2
            following -= previous
            previous, current = current, following
    return [near, *by_parity]


def steps_from(view: View, vertices: np.ndarray, limit: int) -> np.ndarray:
    """The number of edges from each vertex to the nearest of `vertices`, or −1 past `limit`."""
    steps = np.full(len(view.degrees), -1)
    frontier = vertices
    for step in range(limit + 1):
        steps[frontier] = step
        reached = np.zeros(len(steps), dtype=bool)
        reached[view.matrix[frontier].indices] = True
        frontier = np.flatnonzero(reached & (steps < 0))
        if not len(frontier):
            break
    return steps
