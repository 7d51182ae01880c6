"""The neighbourhood subgraph pairwise distance kernel (Costa and De Grave, ICML 2010)."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, Self

import numpy as np

from graphgram._utils.jit import jit
from graphgram.graphs import Graphs
from graphgram.kernels import limits
from graphgram.kernels.base import GraphKernel
from graphgram.kernels.counting import (
    OVERFLOW,
    Block,
    Entries,
    Graph,
    collect,
    each_graph,
    search,
    tally,
)
from graphgram.kernels.hashing import chain, mix
from graphgram.kernels.parameters import Parameter
from graphgram.kernels.products import Columns, Triangle

SHARED_BYTES = 800_000_000  # for the partial sums that one eta hands to the next


class Nspdk(GraphKernel):
    """Counts of pairs of neighbourhoods of radius up to `eta`, with centres up to `d` apart.

    The counts for each radius and distance are scaled to unit length. Edge labels are used.
    """

    title = "NSPDK"
    parameters: ClassVar[dict[str, Parameter]] = {
        "eta": Parameter.whole("η", depth=True),
        "d": Parameter.whole("d"),
    }
    search_grid: ClassVar[dict[str, list[Any]]] = {"eta": [1, 2, 4], "d": [2, 6]}
    paper_grid: ClassVar[dict[str, list[Any]]] = {"eta": list(range(1, 9)), "d": list(range(1, 9))}

    def __init__(
        self, eta: int = 3, d: int = 4, *, normalize: bool = False, backend: str = "native"
    ) -> None:
        self.eta = eta
        self.d = d
        self.normalize = normalize
        self.backend = backend

    def _blocks(self, graphs: Graphs) -> Iterator[Block]:
        pairs = _Pairs(graphs, self.eta, self.d)
        for distance in range(self.d + 1):
            for radius in range(self.eta + 1):
                yield pairs.block(radius, distance)

    @classmethod
    def _sweep(cls, graphs: Graphs, kernels: Sequence[Self]) -> Iterator[np.ndarray]:
        """Each matrix is a running sum over distances of strips, which are sums over radii.

        Strips are kept for the next eta while memory allows. The order of the additions is fixed,
        so a matrix does not depend, even in its last bit, on the other settings.
        """
        limits.check_matrix(len(graphs), len(graphs), 2)
        etas = {kernel.eta for kernel in kernels}
        pairs = _Pairs(graphs, max(etas), max(kernel.d for kernel in kernels))
        total = Triangle(len(graphs))
        kept = SHARED_BYTES // max(total.entries.nbytes, 1) if len(etas) > 1 else 0
        strips: dict[int, tuple[Triangle, int, int]] = {}  # the sum, its distance, its radii
        eta, distances = -1, 0
        for kernel in kernels:
            if kernel.eta != eta or kernel.d + 1 < distances:
                total.clear()
                eta, distances = kernel.eta, 0
            for distance in range(distances, kernel.d + 1):
                slot = min(distance, kept)
                strip, held, radii = strips.get(slot) or (Triangle(len(graphs)), distance, 0)
                if held != distance or radii > eta + 1:
                    strip.clear()
                    radii = 0
                for radius in range(radii, eta + 1):
                    Columns(pairs.block(radius, distance)).add_to(strip)
                strips[slot] = strip, distance, eta + 1
                total.entries += strip.entries
            distances = kernel.d + 1
            yield total.square()


class _Pairs:
    """The pairs of nodes at each distance, and each node's neighbourhood of each radius."""

    def __init__(self, graphs: Graphs, eta: int, d: int) -> None:
        limits.check_search(graphs, Nspdk.title)
        self.node_ptr = graphs.node_ptr
        pairs, distances = collect(graphs, Nspdk.title, _list_pairs, int(d))
        self.pairs = [pairs.where(distances == distance)[:2] for distance in range(d + 1)]
        self.codes = np.zeros((len(graphs.node_labels), eta + 1), np.uint64)
        for g, graph in enumerate(each_graph(graphs)):
            _encode(graph, self.codes[self.node_ptr[g] : self.node_ptr[g + 1]])

    def block(self, radius: int, distance: int) -> Block:
        codes = np.ascontiguousarray(self.codes[:, radius])
        counts = tally(*_pair_keys(self.node_ptr, *self.pairs[distance], codes, distance))
        rows = counts.rows
        return counts._replace(
            values=counts.values / np.sqrt(np.bincount(rows, counts.values**2))[rows]
        )


@jit
def _list_pairs(graph: Graph, entries: Entries, d: int) -> int:
    """Each pair u ≤ v once, as u · n + v, tagged with its distance."""
    edge_ptr, neighbours, labels, _ = graph
    keys, _values, tags = entries
    n = len(labels)
    order, depth = np.empty(n, np.int64), np.empty(n, np.int64)
    end = 0
    for u in range(n):
        reached = search(edge_ptr, neighbours, u, d, order, depth)
        if end + reached > len(keys):
            return OVERFLOW
        for v in order[:reached]:
            if u <= v:
                keys[end], tags[end] = u * n + v, depth[v]
                end += 1
    return end


@jit
def _encode(graph: Graph, codes: np.ndarray) -> None:
    """codes[u, r] becomes the key of N_0, E_0, …, N_r. It stays 0 past u's eccentricity."""
    edge_ptr, neighbours, labels, edge_labels = graph
    n, radii = codes.shape
    order, depth = np.empty(n, np.int64), np.empty(n, np.int64)
    nodes, edges = np.empty(radii, np.uint64), np.empty(radii, np.uint64)
    for root in range(n):
        reached = search(edge_ptr, neighbours, root, radii - 1, order, depth)
        nodes[:] = 0
        edges[:] = 0
        for u in order[:reached]:
            nodes[depth[u]] += mix(labels[u])
            for arc in range(edge_ptr[u], edge_ptr[u + 1]):
                v = neighbours[arc]
                if depth[v] > depth[u] or (depth[v] == depth[u] and u < v):
                    edges[depth[u]] += mix(edge_labels[arc])
        codes[root, 0] = nodes[0]
        for r in range(1, depth[order[reached - 1]] + 1):
            codes[root, r] = chain(chain(codes[root, r - 1], edges[r - 1]), nodes[r])


@jit
def _pair_keys(
    node_ptr: np.ndarray, pair_ptr: np.ndarray, pairs: np.ndarray, codes: np.ndarray, distance: int
) -> tuple[np.ndarray, np.ndarray]:
    bounds, keys = np.zeros(len(node_ptr), np.int64), np.empty(len(pairs), np.uint64)
    end = 0
    for g in range(len(node_ptr) - 1):
        own = codes[node_ptr[g] : node_ptr[g + 1]]
        n = np.uint32(len(own))
        for pair in pairs[pair_ptr[g] : pair_ptr[g + 1]]:
            a, b = own[np.uint32(pair) // n], own[np.uint32(pair) % n]
            if a != 0 and b != 0:
                keys[end] = chain(chain(min(a, b), max(a, b)), np.uint64(distance))
                end += 1
        bounds[g + 1] = end
    return bounds, keys[:end]
