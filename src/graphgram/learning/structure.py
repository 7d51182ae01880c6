"""A graph kernel on one labelling, compared with the training graphs and traced to the nodes."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import sparse

from graphgram.errors import InputError
from graphgram.graphs import Graphs, label_code
from graphgram.kernels.base import GraphKernel
from graphgram.kernels.counting import Block
from graphgram.kernels.similarity import Reference, joined
from graphgram.learning.atoms import codes_of

GRIDS = 24
CELL_WIDTHS = {"fine cells": 0.5, "coarse cells": 2.0}  # in standard deviations
MAX_EXPLAINED_NODES = 1000  # the features are computed again for each node

_MASK = np.uint64(label_code("a label that no node has"))
_MASKED_AT_ONCE = 32


class StructureSimilarity:
    def __init__(self, reference: Graphs, kernel: GraphKernel, labelling: str, min_max: bool):
        self.kernel, self.labelling = kernel, labelling
        if labelling in CELL_WIDTHS:
            attributes = (reference.node_data or {})["attributes"]
            spread = np.where(np.ptp(attributes, axis=0) > 0, attributes.std(axis=0), np.inf)
            self.centre, self.cell = attributes.mean(axis=0), spread * CELL_WIDTHS[labelling]
        self.reference = Reference(self._features(reference), min_max)

    def _labels(self, graphs: Graphs) -> Iterator[np.ndarray]:
        if self.labelling == "labels":
            yield graphs.node_labels
        elif self.labelling in CELL_WIDTHS:
            yield from _cells(((graphs.node_data or {})["attributes"] - self.centre) / self.cell)
        else:
            yield (graphs.node_data or {})[self.labelling]

    def _features(self, graphs: Graphs, masked: np.ndarray | None = None) -> Block:
        blocks: list[Block] = []
        for number, labels in enumerate(self._labels(graphs)):
            if masked is not None:
                labels = np.where(masked, _MASK + np.uint64(number), labels)
            blocks += self.kernel._blocks(replace(graphs, node_labels=labels))
        return joined(blocks)

    def compare(self, graphs: Graphs) -> np.ndarray:
        return self.reference.compare(self._features(graphs))

    def baseline(self, coefficients: np.ndarray) -> float:
        """A graph that shares no feature with any training graph adds nothing."""
        return 0.0

    def shares(self, graph: Graphs, coefficients: np.ndarray) -> np.ndarray:
        """Each node's part of `compare(graph) @ coefficients`.

        A feature's part goes to the nodes that it is made of. Those are found, for any kernel, by
        giving each node in turn a new label, and seeing which features it takes away.
        """
        [n], features = graph.sizes, self._features(graph)
        if n > MAX_EXPLAINED_NODES:
            raise InputError(
                f"graph {graph.ids[0]}: {n:,} vertices are past the limit of "
                f"{MAX_EXPLAINED_NODES:,} for an explanation"
            )
        order, losses = np.argsort(features.keys), []
        for top in range(0, n, _MASKED_AT_ONCE):
            masked = np.arange(top, min(top + _MASKED_AT_ONCE, n))[:, None] == np.arange(n)
            left = self._features(graph[np.zeros(len(masked), int)], masked.ravel())
            left = left.where(np.isin(left.keys, features.keys))
            columns = order[np.searchsorted(features.keys[order], left.keys)]
            lost = np.tile(features.values, (len(masked), 1))
            lost[left.rows, columns] -= left.values
            losses.append(sparse.csr_array(lost * (lost > 1e-9 * features.values)))
        lost = sparse.vstack(losses)
        totals, parts = lost.sum(axis=0), self.reference.by_feature(features, coefficients)
        shares = lost @ (parts / np.where(totals > 0, totals, 1))
        # What belongs to no node in particular is shared evenly.
        return shares + (self.reference.compare(features)[0] @ coefficients - shares.sum()) / n


def _cells(points: np.ndarray) -> Iterator[np.ndarray]:
    """Each node's cell in shifted, turned grids over two attributes each (Morris et al. 2016).

    Hashes stand in for random numbers, so the grids are the same in every version of NumPy.
    """
    width = points.shape[1]
    for grid in range(GRIDS):
        draws = codes_of(np.full(4, grid), np.arange(4)) / 2.0**64
        first = grid * width // GRIDS if width > GRIDS else grid % width
        second = (first + 1 + int(draws[0] * (width - 1))) % width
        x, y = points[:, first], points[:, second] * (width > 1)
        cos, sin = np.cos(np.pi * draws[1]), np.sin(np.pi * draws[1])
        turned = np.array([cos * x + sin * y + draws[2], cos * y - sin * x + draws[3]])
        yield codes_of(np.full(len(points), grid), *np.floor(turned.clip(-1e15, 1e15)))
