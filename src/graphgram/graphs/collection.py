"""A collection of labelled graphs, held as flat arrays."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from typing import Any

import numpy as np

from graphgram.errors import InputError


def label_code(label: object) -> int:
    """A label's 64-bit code. It depends on the label's text alone, so files agree on it."""
    return int.from_bytes(blake2b(str(label).encode(), digest_size=8).digest(), "little")


def _encode(labels: Any, names: dict[int, str], count: int, what: str) -> np.ndarray:
    labels = np.asarray(labels)
    if labels.shape != (count,):
        raise InputError(f"{count} {what}s need one label each, not an array of {labels.shape}")
    if labels.dtype == object:
        labels = labels.astype(str)
    distinct, inverse = np.unique(labels, return_inverse=True)
    codes = [label_code(label) for label in distinct]
    names.update(zip(codes, map(str, distinct), strict=True))
    return np.array(codes, dtype=np.uint64)[inverse]


def _check_edges(node_ptr: np.ndarray, pairs: np.ndarray) -> None:
    """Compiled code trusts these numbers, so a wrong one must not get past here."""
    if (np.diff(node_ptr) < 0).any():
        raise InputError("a graph cannot have a negative number of nodes")
    owners = np.searchsorted(node_ptr, pairs, side="right")
    for wrong, cause in (
        (((pairs < 0) | (pairs >= node_ptr[-1])).any(axis=1), "names a node that does not exist"),
        (owners[:, 0] != owners[:, 1], "joins two graphs"),
    ):
        if wrong.any():
            raise InputError(f"the edge {tuple(pairs[wrong.argmax()].tolist())} {cause}")


def _ranges(starts: np.ndarray, stops: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The concatenated ranges, and where each begins in the result."""
    offsets = np.concatenate([[0], np.cumsum(stops - starts)]).astype(np.int64)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], stops - starts), offsets


def _rows(data: dict[str, np.ndarray] | None, rows: np.ndarray) -> dict[str, np.ndarray] | None:
    return {name: array[rows] for name, array in data.items()} if data else None


def _stacked(parts: list[dict[str, np.ndarray] | None]) -> dict[str, np.ndarray] | None:
    named = [part or {} for part in parts] or [{}]
    shared = [name for name in named[0] if all(name in part for part in named)]
    return {name: np.concatenate([part[name] for part in named]) for name in shared} or None


@dataclass(frozen=True, eq=False, repr=False)
class Graphs:
    """Simple undirected graphs with discrete labels. Any index gives another `Graphs`.

    Nodes are numbered through the whole collection. Graph g has the nodes
    `node_ptr[g]:node_ptr[g + 1]`, and node u the neighbours
    `neighbours[edge_ptr[u]:edge_ptr[u + 1]]`, so each edge is stored in both directions.

    `node_data`, `edge_data` and `graph_data` hold further named arrays, with a row for each node,
    each entry of `neighbours` and each graph. An array of uint64 codes is another labelling, and
    `node_data["attributes"]` has the nodes' continuous attributes.
    """

    node_ptr: np.ndarray  # int64
    edge_ptr: np.ndarray  # int64
    neighbours: np.ndarray  # int64
    node_labels: np.ndarray  # uint64 codes
    edge_labels: np.ndarray  # uint64 codes beside `neighbours`, 0 for an edge with none
    ids: np.ndarray  # one text a graph
    label_names: dict[int, str]  # code to text
    # The defaults are on the class, so that a pickle without these fields opens.
    node_data: dict[str, np.ndarray] | None = None
    edge_data: dict[str, np.ndarray] | None = None
    graph_data: dict[str, np.ndarray] | None = None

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
        _check_edges(node_ptr, pairs)
        texts = list(map(str, range(1, len(node_ptr)) if ids is None else ids))
        if len(texts) != len(node_ptr) - 1:
            raise InputError(f"{len(node_ptr) - 1} graphs need one id each, not {len(texts)}")
        names: dict[int, str] = {}
        codes = np.zeros(len(pairs), np.uint64)
        if edge_labels is not None:
            codes = _encode(edge_labels, names, len(pairs), "edge")
            codes[codes == np.uint64(label_code(""))] = 0  # as if no edge had a label
        sources, targets = pairs.ravel(), pairs[:, ::-1].ravel()
        kept = np.flatnonzero(sources != targets)
        kept = kept[np.unique(sources[kept] * n_nodes + targets[kept], return_index=True)[1]]
        degrees = np.bincount(sources[kept], minlength=n_nodes)
        return cls(
            node_ptr,
            np.concatenate([[0], np.cumsum(degrees)]).astype(np.int64),
            targets[kept],
            _encode(degrees if node_labels is None else node_labels, names, n_nodes, "node"),
            codes[kept // 2],
            np.array(texts, dtype=object),
            names,
        )

    @classmethod
    def from_networkx(
        cls,
        graphs: Iterable[Any],
        *,
        node_label: str | Sequence[str] | None = None,
        edge_label: str | Sequence[str] | None = None,
        node_attributes: str | Sequence[str] | None = None,
    ) -> "Graphs":
        """Name the attributes that hold the labels and the continuous values.

        Several names are joined, [] is none, and None takes the usual names.
        """
        from graphgram.graphs.convert import from_networkx

        return from_networkx(graphs, node_label, edge_label, node_attributes)

    @classmethod
    def concatenate(cls, parts: Sequence["Graphs"]) -> "Graphs":
        """The graphs of all parts, in order, with the named arrays that every part has."""
        parts = [cls.from_edges([], []), *parts]
        shifts = np.cumsum([0] + [part.node_ptr[-1] for part in parts[:-1]])
        names: dict[int, str] = {}
        for distinct in {id(part.label_names): part.label_names for part in parts}.values():
            names |= distinct
        return cls(
            np.cumsum(np.concatenate([[0], *(part.sizes for part in parts)])),
            np.cumsum(np.concatenate([[0], *(np.diff(part.edge_ptr) for part in parts)])),
            np.concatenate([p.neighbours + shift for p, shift in zip(parts, shifts, strict=True)]),
            np.concatenate([part.node_labels for part in parts]),
            np.concatenate([part.edge_labels for part in parts]),
            np.concatenate([part.ids for part in parts]),
            names,
            _stacked([part.node_data for part in parts if len(part)]),
            _stacked([part.edge_data for part in parts if len(part)]),
            _stacked([part.graph_data for part in parts if len(part)]),
        )

    def check(self) -> None:
        """Refuse stored arrays that compiled code could not trust."""
        nodes, arcs = len(self.node_labels), len(self.neighbours)
        found = len(self.ids), self.node_ptr[0], self.node_ptr[-1], len(self.edge_ptr) - 1
        ends = self.edge_ptr[0], self.edge_ptr[-1], len(self.edge_labels)
        if (*found, *ends) != (len(self), 0, nodes, nodes, 0, arcs, arcs):
            raise InputError("the graphs' arrays do not fit each other")
        sources = np.repeat(np.arange(nodes), np.diff(self.edge_ptr))
        _check_edges(self.node_ptr, np.column_stack([sources, self.neighbours]))

    def with_details(
        self, molecules: Sequence[bytes | None], attributes: Sequence[np.ndarray | None]
    ) -> "Graphs":
        """With each graph's RDKit binary, and its nodes' attributes, where every graph has them."""
        graphs = self
        if molecules and None not in molecules:
            graphs = replace(graphs, graph_data={"molecule": np.array(molecules, dtype=object)})
        blocks = [block for block in attributes if block is not None]
        if blocks and len(blocks) == len(self):
            if len({block.shape[1] for block in blocks}) > 1:
                raise InputError("the graphs' nodes have different numbers of attributes")
            graphs = replace(graphs, node_data={"attributes": np.vstack(blocks, dtype=np.float64)})
        return graphs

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

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        """One graph an element. Without this, NumPy would index single graphs for ever."""
        return np.fromiter(self, dtype=object, count=len(self))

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
            _rows(self.node_data, nodes),
            _rows(self.edge_data, arcs),
            _rows(self.graph_data, chosen),
        )

    def __repr__(self) -> str:
        nodes, edges = len(self.node_labels), len(self.neighbours) // 2
        return f"<Graphs: {len(self)} graphs, {nodes} nodes, {edges} edges>"
