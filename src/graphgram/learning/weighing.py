"""What the exact and the landmark fits share: checked rows, and the kernels' weights."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from graphgram.errors import InputError
from graphgram.gp.evidence import best_weights, hedged
from graphgram.graphs import Graphs
from graphgram.graphs.targets import Targets
from graphgram.learning.predictions import Column, Raw, calibrate, calibrated, outputs

WEIGHED_ROWS = 3000  # A few weights need no more rows, and each step costs their cube.


@dataclass(frozen=True)
class Rows:
    """Graphs with their targets, folds and sample weights."""

    graphs: Graphs
    targets: Targets
    folds: np.ndarray  # -1 for a row that is never held out
    weights: np.ndarray

    @classmethod
    def of(cls, graphs: Graphs, targets: Targets, folds: Any = None, weights: Any = None) -> "Rows":
        n = len(graphs)
        if len(targets) != n:
            raise InputError(f"there are {n:,} graphs, but {len(targets):,} rows of targets")
        weights = np.ones(n) if weights is None else np.asarray(weights, dtype=np.float64)
        if weights.shape != (n,) or not (np.isfinite(weights) & (weights >= 0)).all():
            raise InputError(f"sample_weight must be {n:,} finite numbers of at least 0")
        return cls(graphs, targets, np.full(n, -1) if folds is None else np.asarray(folds), weights)

    def __len__(self) -> int:
        return len(self.folds)

    def __getitem__(self, rows: Any) -> "Rows":
        return Rows(self.graphs[rows], self.targets[rows], self.folds[rows], self.weights[rows])

    @property
    def identities(self) -> np.ndarray:
        """A number for each described graph, which its duplicates share."""
        return pd.factorize((self.graphs.graph_data or {})["identity"])[0]

    def known(self, target: int) -> np.ndarray:
        return np.flatnonzero(self.targets.known[:, target])

    def outputs(self, target: int, rows: np.ndarray) -> np.ndarray:
        return outputs(self.targets.values[rows, target], self.targets.classes[target])


def submatrices(Ks: list[np.ndarray], rows: np.ndarray) -> list[np.ndarray]:
    return Ks if len(rows) == len(Ks[0]) else [K[np.ix_(rows, rows)] for K in Ks]


def learn_weights(Ks: list[np.ndarray], data: Rows, target: int, seed: int) -> np.ndarray:
    """The views' weights and the noise, from a sample of the rows if there are many."""
    rows = data.known(target)
    # A row that is repeated whole would pass for proof that there is no noise.
    copies = np.column_stack([data.identities[rows], data.targets.values[rows, target]])
    rows = rows[np.unique(copies, axis=0, return_index=True)[1]]
    most = WEIGHED_ROWS if len(data.targets.names) <= 3 else WEIGHED_ROWS * 2 // 3
    rows = np.sort(rows[representatives(data.targets.column(target)[rows], most, seed)])
    found = best_weights(submatrices(Ks, rows), data.outputs(target, rows), 1 / data.weights[rows])
    return hedged(found)


def representatives(targets: Targets, count: int, seed: int) -> np.ndarray:
    """`count` rows, ascending: up to half from the rare classes, and the others at random."""
    order = np.random.default_rng(seed).permutation(len(targets))
    turn = np.full(len(order), np.inf)  # each row's earliest place among the rows of its class
    for t, classes in enumerate(targets.classes):
        codes = pd.Series(targets.codes(t)[order] if classes is not None else 0, range(len(order)))
        known = targets.known[order, t]
        grouped = codes[known].groupby(codes[known])
        rare = grouped.transform("size") < len(order) / 5
        places = grouped.cumcount()[rare]
        turn[places.index] = np.minimum(turn[places.index], places)
    first = np.argsort(turn, kind="stable")[: min(count // 2, np.isfinite(turn).sum())]
    return np.sort(pd.unique(np.concatenate([order[first], order[:count]]))[:count])


def calibrated_by_fold(
    raw: Raw, folds: np.ndarray, inner: Raw, seen: tuple[np.ndarray, ...], classes: Any
) -> list[tuple[np.ndarray, Column]]:
    """Each fold's rows of `raw`, calibrated on the rows of `inner` that are in other folds.

    `seen` has the values, the folds and the sample weights of `inner`'s rows.
    """
    values, inner_folds, weights = seen
    parts = []
    for fold in np.unique(np.append(folds[folds >= 0], 0)):
        rows, others = np.flatnonzero(folds == fold), inner_folds != fold
        parameters = calibrate(inner.rows(others), values[others], classes, weights[others])
        parts.append((rows, calibrated(raw.rows(rows), parameters, classes)))
    return parts
