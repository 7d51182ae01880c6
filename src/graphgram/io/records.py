"""What every graph format is read into: one record a graph, valid or not."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from graphgram.graphs import Graphs

MAX_NODES = 10_000
MAX_EDGES = 200_000

_BY_DEGREE = "without node labels: degrees are used in their place"


@dataclass
class Record:
    """One graph of a file, or with an `error` the reason why it could not be read."""

    id: str
    place: str  # such as "line 12"
    fields: dict[str, str] = field(default_factory=dict)  # whatever might be its class
    nodes: list[str] = field(default_factory=list)  # labels
    edges: list[tuple[int, int]] = field(default_factory=list)  # positions in `nodes`
    edge_labels: list[str] = field(default_factory=list)
    error: str = ""
    remarks: list[str] = field(default_factory=list)  # each completes "3 graphs ..."
    molecule: bytes | None = None  # RDKit's binary form
    attributes: np.ndarray | None = None  # continuous, a row a node

    def label_by_degree(self) -> None:
        simple = {frozenset(edge) for edge in self.edges if edge[0] != edge[1]}
        ends = np.fromiter(chain.from_iterable(simple), dtype=np.int64)
        self.nodes = list(map(str, np.bincount(ends, minlength=len(self.nodes)).tolist()))
        self.remarks.append(_BY_DEGREE)

    def checked(self) -> "Record":
        """This record, with an error if the graph is empty or too large."""
        if self.error:
            return self
        if not self.nodes:
            self.error = "the graph has no vertices"
        elif len(self.nodes) > MAX_NODES or len(self.edges) > MAX_EDGES:
            self.error = (
                f"{len(self.nodes):,} vertices and {len(self.edges):,} edges are past the limits "
                f"of {MAX_NODES:,} and {MAX_EDGES:,} for one graph (to classify the vertices of "
                "a network, use `graphgram transduce`)"
            )
        elif any(u == v for u, v in self.edges):
            self.remarks.append("with loops, which are left out")
        return self


@dataclass(frozen=True)
class Source:
    """An open file of graphs."""

    where: str
    kind: str  # "molecules" or "graphs"
    records: Iterator[Record]
    unparsed: Callable[[], Iterable[object]]  # an item a record, to count them quickly
    notes: tuple[str, ...] = ()

    def kind_given(self, remarks: Counter[str], n: int) -> str:
        """The kind, once n valid records are read. Its labels mean nothing to another kind."""
        return "unlabelled graphs" if n and remarks[_BY_DEGREE] == n else self.kind


def collect(records: Sequence[Record]) -> Graphs:
    """The graphs of valid records."""
    sizes = np.array([len(record.nodes) for record in records], dtype=np.int64)
    edges = np.array([edge for record in records for edge in record.edges], dtype=np.int64)
    first = np.repeat(np.cumsum(sizes) - sizes, [len(record.edges) for record in records])
    edge_labels = [
        label for record in records for label in record.edge_labels or [""] * len(record.edges)
    ]
    return Graphs.from_edges(
        sizes,
        edges.reshape(-1, 2) + first[:, None],
        [label for record in records for label in record.nodes],
        edge_labels if any(edge_labels) else None,
        [record.id for record in records],
    ).with_details(
        [record.molecule for record in records], [record.attributes for record in records]
    )
