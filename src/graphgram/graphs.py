"""A collection of labelled graphs, held as flat arrays."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any

import numpy as np


def label_code(label: object) -> int:
    """A label's 64-bit code. It depends on the label's text alone, so files agree on it."""
    return int.from_bytes(blake2b(str(label).encode(), digest_size=8).digest(), "little")


def _encode(labels: Any, names: dict[int, str]) -> np.ndarray:
    distinct, inverse = np.unique(np.asarray(labels), return_inverse=True)
    codes = [label_code(label) for label in distinct]
    names.update(zip(codes, map(str, distinct), strict=True))
    return np.array(codes, dtype=np.uint64)[inverse]


def _ranges(starts: np.ndarray, stops: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The concatenated ranges, and where each begins in the result."""
    offsets = np.concatenate([[0], np.cumsum(stops - starts)]).astype(np.int64)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], stops - starts), offsets


@dataclass(frozen=True, eq=False, repr=False)
class Graphs:
    """Simple undirected graphs with discrete labels. Any index gives another `Graphs`.

    Nodes are numbered through the whole collection. Graph g has the nodes
    `node_ptr[g]:node_ptr[g + 1]`, and node u the neighbours
    `neighbours[edge_ptr[u]:edge_ptr[u + 1]]`, so each edge is stored in both directions.
    """

    node_ptr: np.ndarray  # int64
    edge_ptr: np.ndarray  # int64
    neighbours: np.ndarray  # int64
    node_labels: np.ndarray  # uint64 codes
    edge_labels: np.ndarray  # uint64 codes beside `neighbours`, 0 if there are none
    ids: np.ndarray  # one text a graph
    label_names: dict[int, str]  # code to text

    @classmethod
    def from_edges(
        cls,
        sizes: Sequence[int] | np.ndarray,
        edges: Any,
        node_labels: Any = None,
        edge_labels: Any = None,
        ids: Iterable[str] | None = None,
    ) -> "Graphs":
        """Build from node counts and pairs of collection-wide node numbers.

        An edge may come in either direction or both. Loops are left out, a repeated edge keeps
        its first label, and without node labels each node is labelled by its degree.
        """
        node_ptr = np.concatenate([[0], np.cumsum(sizes)]).astype(np.int64)
        n_nodes = int(node_ptr[-1])
        pairs = np.asarray(edges, dtype=np.int64).reshape(-1, 2)
        names: dict[int, str] = {}
        codes = np.zeros(len(pairs), np.uint64)
        if edge_labels is not None:
            codes = _encode(edge_labels, names)
        sources, targets = pairs.ravel(), pairs[:, ::-1].ravel()
        kept = np.flatnonzero(sources != targets)
        kept = kept[np.unique(sources[kept] * n_nodes + targets[kept], return_index=True)[1]]
        degrees = np.bincount(sources[kept], minlength=n_nodes)
        return cls(
            node_ptr,
            np.concatenate([[0], np.cumsum(degrees)]).astype(np.int64),
            targets[kept],
            _encode(degrees if node_labels is None else node_labels, names),
            codes[kept // 2],
            np.array(list(map(str, range(1, len(node_ptr)) if ids is None else ids)), dtype=object),
            names,
        )

    @property
    def sizes(self) -> np.ndarray:
        """The number of nodes in each graph."""
        return np.diff(self.node_ptr)

    @property
    def shape(self) -> tuple[int]:
        """With this, scikit-learn's splitters index the collection as they do an array."""
        return (len(self),)

    def __len__(self) -> int:
        return len(self.node_ptr) - 1

    def __iter__(self) -> Iterator["Graphs"]:
        return (self[g] for g in range(len(self)))

    def __getitem__(self, key: Any) -> "Graphs":
        chosen = np.atleast_1d(np.arange(len(self))[key])
        nodes, node_ptr = _ranges(self.node_ptr[chosen], self.node_ptr[chosen + 1])
        arcs, edge_ptr = _ranges(self.edge_ptr[nodes], self.edge_ptr[nodes + 1])
        shift = np.repeat(np.arange(len(nodes)) - nodes, np.diff(edge_ptr))
        return Graphs(
            node_ptr,
            edge_ptr,
            self.neighbours[arcs] + shift,
            self.node_labels[nodes],
            self.edge_labels[arcs],
            self.ids[chosen],
            self.label_names,
        )

    def __repr__(self) -> str:
        nodes, edges = len(self.node_labels), len(self.neighbours) // 2
        return f"<Graphs: {len(self)} graphs, {nodes} nodes, {edges} edges>"
