"""The Weisfeiler-Lehman subtree kernel (Shervashidze et al., JMLR 2011)."""

from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np

from graphgram._utils.jit import jit
from graphgram.graphs import Graphs
from graphgram.kernels import grakel_backend
from graphgram.kernels.base import BACKENDS, GraphKernel
from graphgram.kernels.counting import Block, tally
from graphgram.kernels.hashing import chain, mix
from graphgram.kernels.parameters import Parameter


class WeisfeilerLehman(GraphKernel):
    """Counts of the Weisfeiler-Lehman colours of rounds 0 to `eta`.

    With `edge_labels`, a neighbour's colour is paired with the label of the edge to it.
    """

    title = "WL"
    parameters: ClassVar[dict[str, Parameter]] = {
        "eta": Parameter.whole("η", depth=True),
        "edge_labels": Parameter.switch(),
    }
    search_grid: ClassVar[dict[str, list[Any]]] = {"eta": [1, 2, 3, 5, 8]}
    paper_grid: ClassVar[dict[str, list[Any]]] = {"eta": list(range(1, 9))}
    backends: ClassVar[tuple[str, ...]] = BACKENDS

    def __init__(
        self,
        eta: int = 3,
        *,
        edge_labels: bool = False,
        normalize: bool = False,
        backend: str = "native",
    ) -> None:
        self.eta = eta
        self.edge_labels = edge_labels
        self.normalize = normalize
        self.backend = backend

    def _blocks(self, graphs: Graphs) -> Iterator[Block]:
        edges = graphs.edge_labels if self.edge_labels else np.zeros_like(graphs.edge_labels)
        colours = graphs.node_labels
        yield tally(graphs.node_ptr, colours)
        for _ in range(self.eta):
            colours = _refine(graphs.edge_ptr, graphs.neighbours, edges, colours)
            yield tally(graphs.node_ptr, colours)

    def _grakel(self, graphs: Graphs, others: Graphs | None = None) -> np.ndarray:
        if self.edge_labels:
            raise grakel_backend.unsupported("WL with edge labels")
        return grakel_backend.weisfeiler_lehman(graphs, others, self.eta)


@jit
def _refine(
    edge_ptr: np.ndarray, neighbours: np.ndarray, edge_labels: np.ndarray, colours: np.ndarray
) -> np.ndarray:
    refined = np.empty(len(colours), np.uint64)
    for u in range(len(colours)):
        around = np.uint64(0)
        for arc in range(edge_ptr[u], edge_ptr[u + 1]):
            around += mix(chain(colours[neighbours[arc]], edge_labels[arc]))
        refined[u] = chain(colours[u], around)
    return refined
