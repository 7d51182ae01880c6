"""A simple undirected graph, and the kernels K(G) that it allows.

K(G) holds the positive semidefinite matrices with a unit diagonal and zeros off the edges, so a
kernel is stored as one value for each edge.
"""

import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import eigsh

from graphgram.errors import InputError


@dataclass(frozen=True, eq=False)
class Network:
    """Vertices 0 … n − 1, and each edge once, sorted, with `rows < cols`."""

    n: int
    rows: np.ndarray
    cols: np.ndarray
    notes: tuple[str, ...] = ()

    @classmethod
    def from_arcs(cls, n: int, tails: Any, heads: Any, notes: tuple[str, ...] = ()) -> "Network":
        """Forget direction, repeats and loops."""
        tails, heads = np.asarray(tails, dtype=np.int64), np.asarray(heads, dtype=np.int64)
        keys = (np.minimum(tails, heads) * n + np.maximum(tails, heads))[tails != heads]
        rows, cols = np.divmod(np.unique(keys), max(n, 1))
        return cls(n, rows, cols, notes)

    def matrix(self, values: Any, diagonal: float = 1.0) -> sparse.csr_array:
        """The symmetric matrix with `values` on the edges."""
        values = np.broadcast_to(np.asarray(values, dtype=float), self.rows.shape)
        upper = sparse.csr_array((values, (self.rows, self.cols)), shape=(self.n, self.n))
        return (upper + upper.T + diagonal * sparse.eye_array(self.n, format="csr")).tocsr()

    @cached_property
    def adjacency(self) -> sparse.csr_array:
        return self.matrix(1.0, diagonal=0.0)

    @cached_property
    def components(self) -> np.ndarray:
        """The number of each vertex's connected component."""
        return connected_components(self.adjacency, directed=False)[1]

    @cached_property
    def ls_kernel(self) -> np.ndarray:
        """The LS kernel K₀ = I + A / |λ_min(A)|, on the edges."""
        if not len(self.rows):
            return np.zeros(0)
        if self.n <= 2000:
            smallest = np.linalg.eigvalsh(self.adjacency.toarray())[0]
        else:
            # Lanczos stalls on the crowded spectrum of a long path. A loose answer, lowered by
            # its residual, still leaves K₀ positive semidefinite.
            start = np.random.default_rng(0).standard_normal(self.n)
            (value,), vector = eigsh(self.adjacency, 1, which="SA", v0=start, ncv=40, tol=1e-5)
            smallest = value - np.linalg.norm(self.adjacency @ vector - value * vector)
        return np.full(len(self.rows), -1.0 / smallest)

    def induced(self, vertices: np.ndarray) -> tuple["Network", np.ndarray]:
        """The subgraph on ascending `vertices`, and the positions of its edges among ours."""
        place = np.full(self.n, -1)
        place[vertices] = np.arange(len(vertices))
        kept = np.flatnonzero((place[self.rows] >= 0) & (place[self.cols] >= 0))
        return Network(len(vertices), place[self.rows[kept]], place[self.cols[kept]]), kept

    def complement(self) -> "Network":
        absent = np.ones((self.n, self.n), dtype=bool)
        absent[self.rows, self.cols] = False
        rows, cols = np.nonzero(np.triu(absent, 1))
        return Network(self.n, rows, cols)

    def on_edges(self, matrix: sparse.csr_array) -> np.ndarray:
        return np.asarray(matrix[self.rows, self.cols]) if len(self.rows) else np.zeros(0)


def union(networks: list[Network]) -> Network:
    rows = np.concatenate([network.rows for network in networks])
    cols = np.concatenate([network.cols for network in networks])
    return Network.from_arcs(networks[0].n, rows, cols)


def intersection(networks: list[Network]) -> Network:
    n = networks[0].n
    keys = np.concatenate([network.rows * n + network.cols for network in networks])
    keys, counts = np.unique(keys, return_counts=True)
    rows, cols = np.divmod(keys[counts == len(networks)], n)
    return Network(n, rows, cols)


def as_network(graph: Any) -> Network:
    """The simple graph under a dense or sparse adjacency matrix, or a networkx graph."""
    if isinstance(graph, Network):
        return graph
    if hasattr(graph, "adj") and hasattr(graph, "edges"):
        place = {node: i for i, node in enumerate(graph)}
        arcs = list(graph.edges(data="weight", default=1.0))
        tails, heads = [place[arc[0]] for arc in arcs], [place[arc[1]] for arc in arcs]
        weights = _numbers([arc[2] for arc in arcs], "the edge weights")
        return simplify(len(place), tails, heads, weights, directed=graph.is_directed())
    matrix = graph if sparse.issparse(graph) else _numbers(graph, "the adjacency matrix")
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InputError(
            f"an adjacency matrix is square, but this one has shape {matrix.shape}. "
            "To make a graph from a table of features, use feature_graph."
        )
    matrix = sparse.csr_array(matrix, dtype=float)
    directed = bool((matrix != matrix.T).nnz)
    entries = (matrix if directed else sparse.triu(matrix)).tocoo()
    return simplify(matrix.shape[0], entries.row, entries.col, entries.data, directed=directed)


def simplify(n: int, tails: Any, heads: Any, weights: Any, *, directed: bool) -> Network:
    """The simple graph under weighted arcs, with a note on each thing that was lost."""
    tails, heads = np.asarray(tails, dtype=np.int64), np.asarray(heads, dtype=np.int64)
    weights = np.asarray(weights, dtype=float)
    if n == 0:
        raise InputError("the graph has no vertices")
    if not np.isfinite(weights).all():
        raise InputError("an edge weight is NaN or infinite")
    if (weights < 0).any():
        raise InputError(
            f"{(weights < 0).sum()} edge weights are negative. An edge says that two vertices are "
            "alike, so remove those edges."
        )
    present, loops = weights > 0, tails == heads
    kept = present & ~loops
    network = Network.from_arcs(n, tails[kept], heads[kept])
    distinct = len(np.unique((tails * n + heads)[kept])) if directed else len(network.rows)
    counts = {
        "edges of weight 0 left out": (~present).sum(),
        "loops left out": (present & loops).sum(),
        "repeated edges counted once": kept.sum() - distinct,
    }
    notes = [f"{what}: {count}" for what, count in counts.items() if count]
    if directed:
        notes.append("directions ignored")
    if len(np.unique(weights[kept])) > 1:
        notes.append("weights ignored")
        if n > 2 and len(network.rows) == n * (n - 1) // 2:
            warnings.warn(
                "Weights are ignored, and without them this graph is complete and says nothing "
                "about its vertices. Keep only the strong edges.",
                stacklevel=2,
            )
    return Network(n, network.rows, network.cols, tuple(notes))


def _numbers(values: Any, what: str) -> np.ndarray:
    try:
        return np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"{what} must hold numbers: {error}") from error
