"""Turn SMILES and other libraries' graphs into `Graphs`."""

import os
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import chain, groupby, islice
from typing import Any

import numpy as np
from scipy import sparse

from graphgram.errors import InputError
from graphgram.graphs import Graphs, plain
from graphgram.graphs.molecules import as_molecule, parse_smiles
from graphgram.graphs.plain import Names, Plain

_EXPECTED = "Graphs, or a list of SMILES, RDKit molecules, networkx graphs or GraKeL inputs"
_LEARNERS = "GraphClassifier and GraphRegressor use continuous attributes"
_BATCH = 2048  # graphs held as Python lists at a time, which take ten times the arrays' memory


def as_graphs(X: Any, *, continuous: bool = False) -> Graphs:
    """`Graphs` from a list of them, of SMILES, RDKit molecules, networkx graphs or GraKeL inputs.

    Directions, loops and repeated edges are left out. So are weights and other attributes, with a
    warning. Graphs with no node labels are labelled by their degrees, with a warning.
    `continuous` says that the caller uses the nodes' continuous attributes.
    """
    if isinstance(X, Graphs):
        return X
    if isinstance(X, str | os.PathLike):
        raise InputError(
            f"expected {_EXPECTED}, not the single {str(X)!r}. Put one SMILES in a list, and read "
            "a file with graphgram.read_graphs"
        )
    if _is(X, "pandas", "DataFrame") and X.shape[1] == 1:
        X = X.iloc[:, 0]
    graphs = _collect(X, partial(_convert, continuous=continuous), warn_of_degrees=True)
    if not continuous:
        warn_of_attributes(graphs)
    return graphs


def from_networkx(X: Any, node_label: Names, edge_label: Names, node_attributes: Names) -> Graphs:
    """As `as_graphs`, with the attributes that the user names."""

    def convert(item: Any) -> Plain:
        if not _is(item, "networkx", "Graph"):
            raise InputError(f"this {type(item).__name__} is not a networkx graph")
        return plain.from_networkx(item, node_label, edge_label, node_attributes)

    return _collect(X, convert, warn_of_degrees=node_label is None)


def warn_of_attributes(graphs: Graphs) -> None:
    """For a method that sees discrete labels only."""
    if "attributes" in (graphs.node_data or {}):
        _warn(f"This kernel ignores the nodes' continuous attributes. {_LEARNERS}.")


def _warn(text: str) -> None:
    warnings.warn(text, stacklevel=3)


def _is(item: Any, module: str, name: str) -> bool:
    """`isinstance`, without importing a library that the caller has not."""
    return isinstance(item, getattr(sys.modules.get(module), name, ()))


def _convert(item: Any, continuous: bool) -> Plain:
    if isinstance(item, np.ndarray) and item.shape == (1,) and item.dtype.kind in "OU":
        item = item[0]  # a row of a one-column table, as scikit-learn passes it on
    if isinstance(item, str) or _is(item, "rdkit.Chem", "Mol"):
        found = as_molecule(parse_smiles(item.strip()) if isinstance(item, str) else item)
        size = len(found.elements)
        return Plain(size, found.bonds, found.elements, found.bond_types, found.binary)
    if _is(item, "networkx", "Graph"):
        graph = plain.from_networkx(item)
    elif _is(item, "grakel", "Graph"):
        graph = plain.from_grakel(item)
    elif sparse.issparse(item) or (isinstance(item, np.ndarray) and item.dtype.kind in "biuf"):
        graph = plain.from_parts(item)
    elif _is_grakel_input(item):
        graph = plain.from_parts(*item)
    elif item is None:
        raise InputError("it is None, which RDKit gives for a molecule that it cannot parse")
    elif plain.is_missing(item):
        raise InputError(f"it is missing ({item})")
    else:
        raise InputError(f"this {type(item).__name__} is not a graph: expected {_EXPECTED}")
    if graph.vectors_for_labels and not continuous:
        raise InputError(
            "its nodes have vectors for labels, and the kernels need discrete labels, such as "
            f"texts or whole numbers. {_LEARNERS}"
        )
    return graph


def _is_grakel_input(item: Any) -> bool:
    """A structure, then perhaps the labels of its nodes and of its edges."""
    if not (isinstance(item, list | tuple | np.ndarray) and 1 <= len(item) <= 3):
        return False
    structure, node_labels, edge_labels = [*item, None, None][:3]
    is_matrix = sparse.issparse(structure) or getattr(structure, "ndim", 0) == 2
    listed = is_matrix and isinstance(node_labels, list | np.ndarray)
    return (
        not isinstance(structure, str)
        and (listed or isinstance(node_labels, Mapping | None))
        and isinstance(edge_labels, Mapping | None)
    )


class _Survey:
    """What the graphs so far have, to hold the rest to it, and to warn once of what is unused."""

    def __init__(self) -> None:
        self.labelled: dict[bool, int] = {}  # the first graph with labels, and the first without
        self.widths: dict[int, int] = {}  # the first graph with each number of attributes
        self.on_nodes: set[Any] = set()
        self.on_edges: set[Any] = set()

    def add(self, position: int, graph: Plain) -> None:
        self.on_nodes.update(graph.unused_on_nodes)
        self.on_edges.update(graph.unused_on_edges)
        if not graph.size:
            return
        self.labelled.setdefault(graph.node_labels is not None, position)
        if len(self.labelled) > 1:
            bare = self.labelled[False]
            raise InputError(f"graph {bare}: its nodes have no labels, but other graphs' do")
        width = 0 if graph.attributes is None else graph.attributes.shape[1]
        self.widths.setdefault(width, position)
        if len(self.widths) > 1:
            usual, first = next(iter(self.widths.items()))
            raise InputError(
                f"graph {position}: its nodes have {width} continuous attributes, but those of "
                f"graph {first} have {usual}"
            )

    def warn(self, of_degrees: bool) -> None:
        if of_degrees and False in self.labelled and not any(self.widths):
            _warn(
                "The graphs have no node labels, so their degrees are used. In networkx, labels "
                f"are the first of the node attributes {', '.join(plain.NODE_LABELS)}."
            )
        for kind, names, how in (
            ("node", self.on_nodes, "node_label=NAME, node_attributes=NAMES"),
            ("edge", self.on_edges, "edge_label=NAME"),
        ):
            if names:
                _warn(
                    f"These {kind} attributes are not used: {', '.join(sorted(map(repr, names)))}. "
                    f"Graphs.from_networkx(graphs, {how}) takes those you name, or [] for none."
                )


def _collect(X: Any, convert: Callable[[Any], Plain], warn_of_degrees: bool) -> Graphs:
    if _is(X, "pandas", "DataFrame"):
        columns = ", ".join(map(repr, X.columns[:10]))
        raise InputError(f"expected one column of graphs or SMILES, not a table of {columns}")
    if not isinstance(X, Iterable) or isinstance(X, Mapping) or _is(X, "networkx", "Graph"):
        raise InputError(f"expected {_EXPECTED}, not one {type(X).__name__}")
    survey = _Survey()

    def converted(items: Iterable[tuple[int, Any]]) -> Iterator[tuple[int, Plain]]:
        for position, item in items:
            try:
                graph = convert(item)
            except InputError as error:
                raise InputError(f"graph {position}: {error}") from None
            survey.add(position, graph)
            yield position, graph

    parts: list[Graphs] = []
    for ours, run in groupby(enumerate(X, 1), lambda item: isinstance(item[1], Graphs)):
        if ours:
            parts += [graphs for _, graphs in run]
            continue
        stream = converted(run)
        while batch := dict(islice(stream, _BATCH)):
            parts.append(_assemble(batch, max(survey.widths, default=0)))
    survey.warn(warn_of_degrees)
    return parts[0] if len(parts) == 1 else Graphs.concatenate(parts)


def _assemble(batch: dict[int, Plain], n_attributes: int) -> Graphs:
    graphs = batch.values()
    sizes = np.array([graph.size for graph in graphs])
    ends = chain.from_iterable(chain.from_iterable(graph.edges for graph in graphs))
    first_nodes = np.repeat(np.cumsum(sizes) - sizes, [2 * len(graph.edges) for graph in graphs])
    node_labels = list(chain.from_iterable(graph.node_labels or () for graph in graphs))
    edge_labels = list(chain.from_iterable(g.edge_labels or [""] * len(g.edges) for g in graphs))
    of_no_nodes = np.empty((0, n_attributes)) if n_attributes else None
    return Graphs.from_edges(
        sizes,
        np.fromiter(ends, dtype=np.int64) + first_nodes,
        node_labels or None,
        edge_labels if any(edge_labels) else None,
        map(str, batch),
    ).with_details(
        [graph.molecule for graph in graphs],
        [graph.attributes if graph.size else of_no_nodes for graph in graphs],
    )
