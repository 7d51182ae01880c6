"""The random walk kernel of bounded length, η-RW (Oneto et al., section VI)."""

from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np

from graphgram._utils.jit import jit
from graphgram.graphs import Graphs
from graphgram.kernels import grakel_backend
from graphgram.kernels.base import BACKENDS, GraphKernel
from graphgram.kernels.counting import OVERFLOW, Block, Entries, Graph, collect, merge
from graphgram.kernels.hashing import chain
from graphgram.kernels.parameters import Parameter


class RandomWalk(GraphKernel):
    """Counts of the node-label sequences of all walks of 0 to `eta` edges."""

    title = "η-RW"
    parameters: ClassVar[dict[str, Parameter]] = {"eta": Parameter.whole("η", depth=True)}
    search_grid: ClassVar[dict[str, list[Any]]] = {"eta": [2, 4, 6]}
    paper_grid: ClassVar[dict[str, list[Any]]] = {"eta": list(range(1, 9))}
    backends = BACKENDS

    def __init__(self, eta: int = 3, *, normalize: bool = False, backend: str = "native") -> None:
        self.eta = eta
        self.normalize = normalize
        self.backend = backend

    def _blocks(self, graphs: Graphs) -> Iterator[Block]:
        walks, lengths = collect(graphs, self.title, _count_walks, int(self.eta))
        for length in range(self.eta + 1):
            yield walks.where(lengths == length)

    def _grakel(self, graphs: Graphs, others: Graphs | None = None) -> np.ndarray:
        return grakel_backend.random_walk(graphs, others, self.eta)


@jit
def _count_walks(graph: Graph, entries: Entries, eta: int) -> int:
    """Extend walks an edge at a time, merging those with the same labels and the same last node."""
    edge_ptr, neighbours, labels, _ = graph
    keys, values, tags = entries
    n = len(labels)
    # The walks that end at node v are at ends[v]:ends[v + 1].
    ends, sequences, counts = np.arange(n + 1), labels.copy(), np.ones(n)
    if n > len(keys):
        return OVERFLOW
    for v in range(n):
        keys[v], values[v], tags[v] = labels[v], 1.0, 0.0
    done = merge(keys, values, tags, np.int64(0), n)
    for length in range(1, eta + 1):
        longer = np.zeros(n + 1, np.int64)
        end = done
        for v in range(n):
            start = end
            for u in neighbours[edge_ptr[v] : edge_ptr[v + 1]]:
                if end + ends[u + 1] - ends[u] > len(keys):
                    return OVERFLOW
                for walk in range(ends[u], ends[u + 1]):
                    keys[end] = chain(sequences[walk], labels[v])
                    values[end], tags[end] = counts[walk], length
                    end += 1
            if edge_ptr[v + 1] - edge_ptr[v] > 1:
                end = merge(keys, values, tags, start, end)
            longer[v + 1] = end - done
        ends, sequences, counts = longer, keys[done:end].copy(), values[done:end].copy()
        done = merge(keys, values, tags, done, end)
    return done
