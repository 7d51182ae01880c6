"""The shortest-path kernel (Borgwardt and Kriegel, ICDM 2005)."""

from collections.abc import Iterator

import numpy as np

from graphgram._utils.jit import jit
from graphgram.graphs import Graphs
from graphgram.kernels import grakel_backend, limits
from graphgram.kernels.base import BACKENDS, GraphKernel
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


class ShortestPath(GraphKernel):
    """Counts of (label of u, label of v, distance) over ordered, connected pairs u ≠ v."""

    title = "shortest path"
    backends = BACKENDS

    def __init__(self, *, normalize: bool = False, backend: str = "native") -> None:
        self.normalize = normalize
        self.backend = backend

    def _blocks(self, graphs: Graphs) -> Iterator[Block]:
        limits.check_search(graphs, self.title)
        yield collect(graphs, self.title, _count_paths)[0]

    def _grakel(self, graphs: Graphs, others: Graphs | None = None) -> np.ndarray:
        return grakel_backend.shortest_path(graphs, others)


@jit
def _count_paths(graph: Graph, entries: Entries) -> int:
    edge_ptr, neighbours, labels, _ = graph
    keys, values, tags = entries
    n = len(labels)
    order, depth = np.empty(n, np.int64), np.empty(n, np.int64)
    start = end = merged = np.int64(0)
    for root in range(n):
        reached = search(edge_ptr, neighbours, root, n, order, depth)
        if end + reached > min(2 * merged + BATCH, len(keys)):
            end = merged = merge(keys, values, tags, start, end)
            if 2 * end > len(keys) or end + reached > len(keys):
                return OVERFLOW
        for v in order[1:reached]:
            keys[end] = chain(chain(labels[root], labels[v]), np.uint64(depth[v]))
            values[end] = 1.0
            end += 1
    return merge(keys, values, tags, start, end)
