"""The subtree kernel on ordered decomposition DAGs, ODD_ST (Oneto et al., section VI)."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, ClassVar, Self

import numpy as np

from graphgram._utils.jit import jit
from graphgram.graphs import Graphs
from graphgram.kernels import limits
from graphgram.kernels.base import GraphKernel
from graphgram.kernels.counting import (
    BATCH,
    OVERFLOW,
    Block,
    Entries,
    Graph,
    collect,
    merge,
    search,
)
from graphgram.kernels.hashing import chain
from graphgram.kernels.parameters import Parameter
from graphgram.kernels.products import Columns, Triangle

SAFE_WEIGHT = 1e250  # leaves room below float64's 1e308 for the counts and their sums


class OddSt(GraphKernel):
    """Counts of the trees unfolded from each node's shortest-path DAG of depth `eta`.

    A tree of s nodes has the weight `omega`^s in the kernel, so `omega`^(s/2) as a feature.
    """

    title = "ODD_ST"
    parameters: ClassVar[dict[str, Parameter]] = {
        "eta": Parameter.whole("η", depth=True),
        "omega": Parameter.positive("ω"),
    }
    search_grid: ClassVar[dict[str, list[Any]]] = {"eta": [2, 3, 4], "omega": [0.7, 1.0]}
    paper_grid: ClassVar[dict[str, list[Any]]] = {
        "eta": list(range(1, 9)),
        "omega": [0.5, 0.7, 0.9, 1.0, 1.1, 1.2, 1.4, 1.6, 1.8],
    }

    def __init__(
        self, eta: int = 3, omega: float = 1.0, *, normalize: bool = False, backend: str = "native"
    ) -> None:
        self.eta = eta
        self.omega = omega
        self.normalize = normalize
        self.backend = backend

    def _blocks(self, graphs: Graphs) -> Iterator[Block]:
        trees, sizes = self._trees(graphs, self.eta)
        if self.normalize and self.omega > 1:
            # Scaling a vector changes nothing here, and keeps the weights from overflowing.
            rows, largest = trees.rows, np.zeros(len(graphs))
            np.maximum.at(largest, rows, sizes)
            sizes -= largest[rows]
        with np.errstate(over="ignore"):
            weighted = trees.values * float(self.omega) ** (sizes / 2)
        yield trees._replace(values=weighted)

    @classmethod
    def _trees(cls, graphs: Graphs, eta: int) -> tuple[Block, np.ndarray]:
        limits.check_search(graphs, cls.title)
        return collect(graphs, cls.title, _count_trees, int(eta))

    @classmethod
    def _sweep(cls, graphs: Graphs, kernels: Sequence[Self]) -> Iterator[np.ndarray]:
        """Neighbouring settings with one eta share the trees, and differ only in their weights."""
        total = Triangle(len(graphs))
        for eta, group in groupby(kernels, lambda kernel: kernel.eta):
            trees, sizes = cls._trees(graphs, eta)
            columns = Columns(trees)
            sizes, which = np.unique(sizes[columns.first], return_inverse=True)
            del trees
            for kernel in group:
                total.clear()
                with np.errstate(over="ignore"):
                    weights = (float(kernel.omega) ** sizes)[which]
                    if kernel.normalize and (weights > SAFE_WEIGHT).any():
                        Columns(next(kernel._blocks(graphs))).add_to(total)  # rescaled by graph
                    else:
                        if not np.isfinite(weights).all():
                            kernel.hashed_features(graphs)  # names the graph at fault
                        columns.add_to(total, weights)
                yield total.square()


@jit
def _count_trees(graph: Graph, entries: Entries, eta: int) -> int:
    """The tags are the sizes of the trees."""
    edge_ptr, neighbours, labels, _ = graph
    keys, values, tags = entries
    n = len(labels)
    order, depth = np.empty(n, np.int64), np.empty(n, np.int64)
    # Column k describes the tree below a node, cut at height k.
    trees, sizes = np.empty((n, eta + 1), np.uint64), np.empty((n, eta + 1))
    height = np.empty(n, np.int64)
    start = end = merged = np.int64(0)
    for root in range(n):
        reached = search(edge_ptr, neighbours, root, eta, order, depth)
        deepest = depth[order[reached - 1]]
        most = reached * (deepest + 1)
        if end + most > min(2 * merged + BATCH, len(keys)):
            end = merged = merge(keys, values, tags, start, end)
            if 2 * end > len(keys) or end + most > len(keys):
                return OVERFLOW
        for place in range(reached - 1, -1, -1):
            u = order[place]
            cuts = deepest - depth[u] + 1
            height[u] = 0
            for k in range(cuts):
                trees[u, k], sizes[u, k] = 0, 1.0
            for arc in range(edge_ptr[u], edge_ptr[u + 1]):
                child = neighbours[arc]
                if depth[child] == depth[u] + 1:
                    height[u] = max(height[u], height[child] + 1)
                    for k in range(1, cuts):
                        trees[u, k] += trees[child, k - 1]
                        sizes[u, k] += sizes[child, k - 1]
            for k in range(height[u] + 1):
                trees[u, k] = chain(labels[u], trees[u, k])
                keys[end], values[end], tags[end] = trees[u, k], 1.0, sizes[u, k]
                end += 1
            # A complete tree counts again at each greater height.
            for k in range(height[u] + 1, cuts):
                trees[u, k] = trees[u, height[u]]
                values[end - 1] += 1.0
    return merge(keys, values, tags, start, end)
