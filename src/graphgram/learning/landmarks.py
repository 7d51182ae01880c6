"""Past the exact model's limit, a few thousand graphs stand in for all: choosing them.

Half of the landmarks are a sample, with the rare classes first. The rest are added in two rounds,
from the candidates that the landmarks so far predict worst.
"""

from collections.abc import Sequence

import numpy as np

from graphgram.gp import sparse
from graphgram.graphs.targets import Targets
from graphgram.learning.bank import Bank
from graphgram.learning.views import View
from graphgram.learning.weighing import Rows, learn_weights, representatives

LANDMARKS = 3000
CANDIDATES = 4  # for each landmark
MAX_LANDMARKS = 8000

_WEIGHED = 1500  # candidates that the kernels' weights are learnt on
_RIDGE = 0.03  # while choosing, as a share of the signal's variance


def default_count(targets: Targets) -> int:
    """Each target has sums of its own, so many targets get fewer landmarks."""
    return int(max(LANDMARKS * min(1, 4 / len(targets.names)) ** 0.5, 500))


def choose_landmarks(targets: Targets, count: int | None = None, seed: int = 0) -> np.ndarray:
    """The rows that are candidates for `count` landmarks. No graph need be read to name them."""
    usable = np.flatnonzero(targets.known.any(axis=1))
    wanted = CANDIDATES * (count or default_count(targets))
    return usable[representatives(targets[usable], wanted, seed)]


def shared_weights(views: Sequence[View], data: Rows, seed: int) -> np.ndarray:
    """A row of weights for each target, the noise last. The kernels' proportions are shared."""
    data = data[representatives(data.targets, _WEIGHED, seed)]
    Ks = Bank(views, data.graphs).compare(data.graphs)
    own = np.array([learn_weights(Ks, data, t, seed) for t in range(len(data.targets.names))])
    totals = own.sum(axis=1, keepdims=True)
    kernels = own[:, :-1] + 1e-3 * totals / len(views)  # A sample may show no signal at all.
    shares = (kernels / totals).sum(axis=0)
    return np.column_stack([np.outer(kernels.sum(axis=1), shares / shares.sum()), own[:, -1]])


def among_candidates(
    views: Sequence[View], data: Rows, shares: np.ndarray, count: int, seed: int
) -> np.ndarray:
    """The rows of `count` landmarks, no two of them duplicates."""
    distinct = np.sort(np.unique(data.identities, return_index=True)[1])
    if len(distinct) <= count:
        return distinct
    chosen = distinct[representatives(data.targets[distinct], count // 2, seed)]
    Y, known = _standardised(data)
    for size in (count * 3 // 4, count):
        B = Bank(views, data.graphs[chosen]).blend(data.graphs, shares)[0]
        equations = sparse.normal_equations(B, Y, data.weights / data.weights.mean())
        constant, coefficients = sparse.solve(*equations, B[chosen], _RIDGE, np.arange(len(chosen)))
        errors = (known * (Y - constant - B @ coefficients) ** 2).sum(axis=1) * data.weights
        free = np.setdiff1d(distinct, chosen)
        worst = free[np.argsort(-errors[free], kind="stable")]
        chosen = np.sort(np.append(chosen, worst[: size - len(chosen)]))
    return chosen


def _standardised(data: Rows) -> tuple[np.ndarray, np.ndarray]:
    """Every target's outputs side by side, with 0 for a gap, and where they are no gap."""
    columns, masks = [], []
    for t in range(len(data.targets.names)):
        rows = data.known(t)
        own = data.outputs(t, rows)
        column = np.zeros((len(data), own.shape[1]))
        if len(rows):
            column[rows] = (own - own.mean(axis=0)) / (np.sqrt(own.var(axis=0).sum()) or 1)
        columns.append(column)
        masks += [data.targets.known[:, t]] * own.shape[1]
    return np.hstack(columns), np.column_stack(masks)
