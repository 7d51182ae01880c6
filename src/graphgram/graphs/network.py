"""One graph whose vertices are to be labelled, with its weights, directions, names and features."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from graphgram.errors import InputError


@dataclass(frozen=True, eq=False)
class Network:
    """A simple graph on the vertices 0 … n − 1, and what else is known about it.

    Attributes
    ----------
    rows, cols : each edge once, sorted, with `rows < cols`.
    notes : what in the input no method uses, such as loops.
    simplified : what a method also loses if it sees only the simple graph, such as weights.
    arcs : the weight from each row to each column, or None if there are no weights or directions.
    names : a name for each vertex, or None.
    features : a dense or sparse row of numbers for each vertex, with NaN for a gap, or None.
    """

    n: int
    rows: np.ndarray
    cols: np.ndarray
    notes: tuple[str, ...] = ()
    simplified: tuple[str, ...] = ()
    arcs: sparse.csr_array | None = None
    names: Sequence[Any] | np.ndarray | None = None
    features: np.ndarray | sparse.csr_array | None = None

    @classmethod
    def from_arcs(cls, n: int, tails: Any, heads: Any, notes: tuple[str, ...] = ()) -> "Network":
        """Forget direction, repeats and loops. `simplify` keeps weights and directions."""
        tails, heads = np.asarray(tails, dtype=np.int64), np.asarray(heads, dtype=np.int64)
        keys = (np.minimum(tails, heads) * n + np.maximum(tails, heads))[tails != heads]
        keys.sort()  # Many times faster than np.unique, which hashes.
        rows, cols = np.divmod(keys[np.diff(keys, prepend=-1) > 0], max(n, 1))
        return cls(n, rows, cols, notes)

    def matrix(self, values: Any, diagonal: float = 1.0) -> sparse.csr_array:
        """The symmetric matrix with `values` on the edges."""
        values = np.broadcast_to(np.asarray(values, dtype=float), self.rows.shape)
        upper = _matrix(self.n, self.rows, self.cols, values)
        matrix = upper + upper.T
        return matrix + diagonal * sparse.eye_array(self.n, format="csr") if diagonal else matrix

    @cached_property
    def adjacency(self) -> sparse.csr_array:
        """1 for each edge, both ways."""
        return self.matrix(1.0, diagonal=0.0)

    @cached_property
    def weights(self) -> sparse.csr_array:
        """Each edge's weight, both ways. Of two opposite arcs, the heavier counts."""
        if self.arcs is None or not self.weighted:
            return self.adjacency
        return self.arcs.maximum(self.arcs.T)

    @cached_property
    def weighted(self) -> bool:
        return self.arcs is not None and _vary(self.arcs.data)

    @cached_property
    def directed(self) -> bool:
        if self.arcs is None:
            return False
        return self.arcs.nnz != 2 * len(self.rows) or bool((self.arcs != self.arcs.T).nnz)

    @cached_property
    def components(self) -> np.ndarray:
        """The number of each vertex's connected component."""
        return connected_components(self.adjacency, directed=False)[1]

    def renumbered(self, places: Any, n: int) -> "Network":
        """The same edges among `n` vertices, where vertex i becomes `places[i]`.

        Names and features are dropped, as the new vertices have none.
        """
        places = np.asarray(places, dtype=np.int64)
        if n == self.n and np.array_equal(places, np.arange(n)):
            return replace(self, names=None, features=None)
        moved = Network.from_arcs(n, places[self.rows], places[self.cols], self.notes)
        arcs = None
        if self.arcs is not None:
            old = self.arcs.tocoo()
            arcs = _matrix(n, places[old.row], places[old.col], old.data)
        return replace(moved, simplified=self.simplified, arcs=arcs)

    def unweighted(self) -> "Network":
        """The same arcs, each of weight 1."""
        if self.arcs is None or not self.weighted:
            return self
        return replace(self, arcs=self.arcs.sign())

    def induced(self, vertices: np.ndarray) -> tuple["Network", np.ndarray]:
        """The simple graph on ascending `vertices`, and the positions of its edges among ours."""
        place = np.full(self.n, -1)
        place[vertices] = np.arange(len(vertices))
        kept = np.flatnonzero((place[self.rows] >= 0) & (place[self.cols] >= 0))
        return Network(len(vertices), place[self.rows[kept]], place[self.cols[kept]]), kept

    def complement(self) -> "Network":
        absent = np.ones((self.n, self.n), dtype=bool)
        absent[self.rows, self.cols] = False
        rows, cols = np.nonzero(np.triu(absent, 1))
        return Network(self.n, rows, cols)


def union(networks: Sequence[Network]) -> Network:
    """The simple graph with the edges of all."""
    rows = np.concatenate([network.rows for network in networks])
    cols = np.concatenate([network.cols for network in networks])
    return Network.from_arcs(networks[0].n, rows, cols)


def intersection(networks: Sequence[Network]) -> Network:
    """The simple graph with the edges that all share."""
    n = networks[0].n
    keys = np.concatenate([network.rows * n + network.cols for network in networks])
    keys, counts = np.unique(keys, return_counts=True)
    rows, cols = np.divmod(keys[counts == len(networks)], n)
    return Network(n, rows, cols)


def as_network(graph: Any, weight: str | None = "weight") -> Network:
    """A dense or sparse adjacency matrix, or a networkx graph with weights under `weight`."""
    if isinstance(graph, Network):
        return graph
    if hasattr(graph, "adj") and hasattr(graph, "edges"):
        place = {node: i for i, node in enumerate(graph)}
        arcs = list(graph.edges(data=True))
        tails, heads = [place[arc[0]] for arc in arcs], [place[arc[1]] for arc in arcs]
        weights = _numbers([arc[2].get(weight, 1.0) for arc in arcs], "the edge weights")
        network = simplify(len(place), tails, heads, weights, directed=graph.is_directed())
        return replace(network, names=list(place))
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


def simplify(n: int, tails: Any, heads: Any, weights: Any, *, directed: bool | None) -> Network:
    """The network of the arcs from `tails` to `heads`, with a note on each thing left out.

    `weights` may be None. Repeated arcs add up if weights vary, and otherwise count once.
    `directed` is None if the input does not say, as an edge list does not. The order of each
    pair is then kept for a method that can test whether it matters.
    """
    tails, heads = np.asarray(tails, dtype=np.int64), np.asarray(heads, dtype=np.int64)
    weights = np.ones(len(tails)) if weights is None else np.asarray(weights, dtype=float)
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
    counts = {
        "edges of weight 0 left out": (~present).sum(),
        "loops left out": (present & loops).sum(),
    }
    notes = [f"{what}: {count}" for what, count in counts.items() if count]
    if notes:
        tails, heads, weights = (part[present & ~loops] for part in (tails, heads, weights))

    network, weighted = Network.from_arcs(n, tails, heads), _vary(weights)
    arcs, distinct = None, len(network.rows)
    if weighted or directed is not False:
        arcs = _matrix(n, tails, heads, weights)
        if not weighted:
            arcs.data[:] = 1
        if directed is False:
            arcs = arcs + arcs.T
        elif directed:
            distinct = arcs.nnz
    simplified: list[str] = []
    if repeats := len(tails) - distinct:
        (simplified if weighted else notes).append(f"repeated edges counted once: {repeats}")
    simplified += ["directions ignored"] * bool(directed) + ["weights ignored"] * weighted
    return replace(network, notes=tuple(notes), simplified=tuple(simplified), arcs=arcs)


def _matrix(n: int, rows: np.ndarray, cols: np.ndarray, values: np.ndarray) -> sparse.csr_array:
    """With 32-bit indices where they do, which halves their memory."""
    index = np.int32 if n < 2**31 else np.int64
    return sparse.csr_array((values, (rows.astype(index), cols.astype(index))), shape=(n, n))


def _vary(values: np.ndarray) -> bool:
    return bool(len(values) and values.min() < values.max())


def _numbers(values: Any, what: str) -> np.ndarray:
    try:
        return np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"{what} must hold numbers: {error}") from error
