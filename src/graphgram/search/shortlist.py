"""The shortlist of Oneto et al., section VII-A."""

import numpy as np


def shortlist(pi: np.ndarray, epsilon: float) -> np.ndarray:
    """The indices with π ≤ (1 + ε)·min π, in order of π. Ties keep the grid's order."""
    pi = np.asarray(pi, dtype=float)
    order = np.argsort(pi, kind="stable")
    return order[pi[order] <= (1 + epsilon) * pi[order[0]]]
