"""Compare graphs with the training graphs in every view."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from graphgram.gp.evidence import add_scaled
from graphgram.graphs import Graphs
from graphgram.learning.views import View

BATCH = 500  # graphs whose features are held at a time


class Bank:
    """Each view's similarity to one set of graphs: the training graphs, or the landmarks."""

    def __init__(self, views: Sequence[View], graphs: Graphs) -> None:
        self.views, self.graphs = tuple(views), graphs
        self.similarities = [view.against(graphs) for view in views]

    def compare(self, graphs: Graphs) -> list[np.ndarray]:
        """A float32 matrix for each view, with a row for each of these graphs."""
        if len(graphs) <= BATCH:
            return [similarity.compare(graphs) for similarity in self.similarities]
        shape = len(graphs), len(self.graphs)
        matrices = [np.empty(shape, np.float32) for _ in self.views]
        for top in range(0, len(graphs), BATCH):
            batch = graphs[top : top + BATCH]
            for matrix, similarity in zip(matrices, self.similarities, strict=True):
                matrix[top : top + BATCH] = similarity.compare(batch)
        return matrices

    def blend(
        self, graphs: Graphs, weights: np.ndarray, groups: tuple[Any, Any] | None = None
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The weighted sum of `compare`, then `nearest_outside` if `groups` has both sides'."""
        total = np.empty((len(graphs), len(self.graphs)), np.float32)
        places, best = np.zeros(len(graphs), int), np.zeros(len(graphs))
        for top in range(0, len(graphs), BATCH):
            rows = slice(top, top + BATCH)
            Ks = self.compare(graphs[rows])
            total[rows] = mixed(Ks, weights)
            if groups is not None:
                places[rows], best[rows] = nearest_outside(Ks[0], groups[0][rows], groups[1])
        return total, places, best


def mixed(Ks: list[np.ndarray], weights: np.ndarray) -> np.ndarray:
    """The weighted sum of the views' matrices."""
    total = np.zeros(Ks[0].shape)
    for K, weight in zip(Ks, weights[:-1], strict=True):
        add_scaled(total, K, weight)
    return total


def nearest_outside(K: np.ndarray, mine: np.ndarray, theirs: np.ndarray) -> tuple[Any, Any]:
    """Each row's most similar column of another group, and the similarity."""
    places, best = np.zeros(len(K), int), np.zeros(len(K))
    for top in range(0, len(K), BATCH):
        rows = slice(top, top + BATCH)
        allowed = np.where(mine[rows, None] != theirs, K[rows], -1)
        places[rows], best[rows] = allowed.argmax(axis=1), allowed.max(axis=1).clip(0, 1)
    return places, best
