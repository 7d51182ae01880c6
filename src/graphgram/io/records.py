"""What every graph format is read into: one record a graph, valid or not."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

import numpy as np

from graphgram.errors import InputError
from graphgram.graphs import Graphs, molecules

MAX_NODES = 10_000
MAX_EDGES = 200_000
MAX_LINES = MAX_NODES + 2 * MAX_EDGES  # of one record, which may list each edge both ways
MAX_SMILES = 100_000  # characters
MAX_GRAPHS = 25_000  # for choosing a kernel, which holds a dense Gram matrix
TOO_LARGE = (
    f"the graph is past the limits of {MAX_NODES:,} vertices and {MAX_EDGES:,} edges "
    "(to classify the vertices of a network, use `graphgram transduce`)"
)

_BY_DEGREE = "without node labels: degrees are used in their place"


@dataclass
class Record:
    """One graph of a file, or with an `error` the reason why it could not be read."""

    id: str
    place: str  # such as "line 12"
    fields: dict[str, str] = field(default_factory=dict)  # whatever might be its target
    nodes: list[str] = field(default_factory=list)  # labels
    edges: list[tuple[int, int]] = field(default_factory=list)  # positions in `nodes`
    edge_labels: list[str] = field(default_factory=list)
    error: str = ""
    remarks: list[str] = field(default_factory=list)  # each completes "3 graphs ..."
    molecule: bytes | None = None  # RDKit's binary form
    attributes: np.ndarray | None = None  # continuous, a row a node
    text: str = ""  # a molecule as it is written, from which `parse` makes the graph
    notation: str = ""  # of that text: "smiles" or "mol"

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
            self.error = TOO_LARGE
        elif any(u == v for u, v in self.edges):
            self.remarks.append("with loops, which are left out")
        return self


def parse(raw: Record) -> Record:
    """The record with its molecule's graph, or with an error. The one given is left as it is."""
    if raw.error or raw.nodes:
        return raw
    if raw.notation == "smiles" and len(raw.text) > MAX_SMILES:
        return replace(raw, error=f"the SMILES is past the limit of {MAX_SMILES:,} characters")
    molecules.rdkit()  # Its absence is no fault of the record's.
    read = molecules.parse_smiles if raw.notation == "smiles" else molecules.parse_mol_block
    try:
        if (parsed := read(raw.text)).GetNumHeavyAtoms() > MAX_NODES:
            raise InputError(TOO_LARGE)
        found = molecules.as_molecule(parsed)
    except InputError as error:
        return replace(raw, error=str(error))
    record = replace(raw, molecule=found.binary, remarks=list(found.remarks))
    record.nodes, record.edges, record.edge_labels = found.elements, found.bonds, found.bond_types
    return record.checked()


def fields_as_columns(records: Sequence[Record]) -> dict[str, list[str]]:
    names = dict.fromkeys(name for record in records for name in record.fields)
    return {name: [record.fields.get(name, "") for record in records] for name in names}


@dataclass(frozen=True)
class Source:
    """A file of graphs. `raws()` streams its records afresh, with molecules still to `parse`."""

    where: str
    kind: str  # "molecules" or "graphs"
    raws: Callable[[], Iterator[Record]]
    describe: Callable[[], list[str]] = list
    id_column: str | None = None  # a field that is a target only if the user says so
    separator: str = ""  # a table's, which hints at the decimal mark

    @property
    def records(self) -> Iterator[Record]:
        return map(parse, self.raws())

    @property
    def notes(self) -> list[str]:
        """What was taken, and after a whole pass also what was passed over."""
        return self.describe()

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
