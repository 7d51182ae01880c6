"""The shortlist of Oneto et al., section VII-A."""

from typing import Any

import numpy as np
import pandas as pd


def shortlist(pi: Any, epsilon: float) -> np.ndarray:
    """The indices with π ≤ (1 + ε)·min π, in order of π. Ties keep the grid's order."""
    pi = np.asarray(pi, dtype=float)
    order = np.argsort(pi, kind="stable")
    return order[pi[order] <= (1 + epsilon) * pi[order[0]]]


def shortlisted(kernels: pd.Series, pi: pd.Series, epsilon: float) -> np.ndarray:
    """Which configurations are on their own kernel's shortlist."""
    listed = np.zeros(len(pi), bool)
    for rows in pi.groupby(kernels).indices.values():
        listed[rows[shortlist(pi.iloc[rows], epsilon)]] = True
    return listed
