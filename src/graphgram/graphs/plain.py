"""One graph of networkx or GraKeL as plain lists."""

import copy
import sys
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from graphgram.errors import InputError

# The networkx attributes that are taken unless others are named, in order of preference.
NODE_LABELS = ("label", "node_label", "element", "symbol", "atom")
EDGE_LABELS = ("label", "edge_label", "bond", "order")
NODE_ATTRIBUTES = ("attributes", "node_attributes", "features")

Names = str | Sequence[str] | None


class Plain(NamedTuple):
    size: int
    edges: list[tuple[int, int]]
    node_labels: list[str] | None
    edge_labels: list[str] | None
    molecule: bytes | None = None
    attributes: np.ndarray | None = None  # continuous, a row a node
    vectors_for_labels: bool = False  # where GraKeL keeps attributes
    unused_on_nodes: Iterable[Any] = ()  # the names of what was left out
    unused_on_edges: Iterable[Any] = ()


def from_networkx(
    graph: Any, node_label: Names = None, edge_label: Names = None, node_attributes: Names = None
) -> Plain:
    nodes = dict(graph.nodes(data=True))
    edges: dict[Any, Any] = {}
    for u, v, data in graph.edges(data=True):
        edges.setdefault((u, v), data)
    labels = _chosen(nodes, node_label, NODE_LABELS, "node")
    bonds = _chosen(edges, edge_label, EDGE_LABELS, "edge")
    numbers = _chosen(nodes, node_attributes, NODE_ATTRIBUTES, "node")
    plain = _number(list(nodes), list(edges), _joined(nodes, labels), _joined(edges, bonds))
    if numbers:
        rows = {node: [data.get(name) for name in numbers] for node, data in nodes.items()}
        plain = plain._replace(attributes=_matrix(rows))
    if node_label is None and node_attributes is None:
        # Beside labels, a further text or whole number is mostly a name or an index.
        unused = {
            name
            for data in nodes.values()
            for name, value in data.items()
            if not labels or isinstance(value, float | np.floating | list | tuple | np.ndarray)
        }
        plain = plain._replace(unused_on_nodes=unused - {*labels, *numbers})
    if edge_label is None:
        unused = {
            name
            for data in edges.values()
            for name, value in data.items()
            if not (name == "weight" and np.array_equal(value, 1))
        }
        plain = plain._replace(unused_on_edges=unused - {*bonds})
    return plain


def _chosen(data: dict[Any, Mapping], names: Names, usual: Sequence[str], kind: str) -> list[str]:
    """The names that the user gave, or else the first of the usual ones that the graph has."""
    present = dict.fromkeys(name for values in data.values() for name in values)
    if names is None:
        return [name for name in usual if name in present][:1]
    names = [names] if isinstance(names, str) else list(names)
    if data and (absent := [name for name in names if name not in present]):
        have = ", ".join(map(repr, present)) or "none"
        raise InputError(f"no {kind} has the attribute {absent[0]!r}. They have: {have}")
    return names if data else []


def _joined(data: dict[Any, Mapping], names: list[str]) -> dict[Any, Any]:
    """The value of one attribute, or those of several as one label."""
    if len(names) <= 1:
        return {key: values.get(name) for name in names for key, values in data.items()}
    rows = {key: [values.get(name) for name in names] for key, values in data.items()}
    return {
        key: None if any(map(is_missing, row)) else tuple(map(_text, row))
        for key, row in rows.items()
    }


def from_grakel(graph: Any) -> Plain:
    graph = copy.deepcopy(graph)  # GraKeL converts the graph and its labels in place
    for name in ("node_labels", "index_node_labels"):
        labels = getattr(graph, name, None)
        if isinstance(labels, list | tuple | np.ndarray):
            setattr(graph, name, dict(enumerate(labels)))
    graph.desired_format("dictionary")
    structure = {**dict.fromkeys(graph.get_vertices("dictionary"), ()), **graph.edge_dictionary}
    return from_parts(structure, graph.node_labels, graph.edge_labels)


def from_parts(structure: Any, node_labels: Any = None, edge_labels: Any = None) -> Plain:
    """GraKeL's input. The node labels are a dict, or a list in the order of the nodes' numbers."""
    nodes, edges, weights = _structure(structure)
    if isinstance(node_labels, list | tuple | np.ndarray):
        node_labels = dict(enumerate(node_labels))
    if node_labels and nodes and not node_labels.keys() & {*nodes}:
        raise InputError(f"the labels name none of its nodes, such as {nodes[0]!r}")
    plain = _number(nodes, edges, node_labels, edge_labels)
    weighted = any(not np.array_equal(weight, 1) for weight in weights)
    return plain._replace(unused_on_edges=["weight"]) if weighted else plain


def _structure(graph: Any) -> tuple[list[Any], list[Any], Iterable[Any]]:
    """The nodes, edges and weights of an adjacency matrix, or of any of GraKeL's sets of edges."""
    rows = isinstance(graph, list) and graph and all(isinstance(row, list) for row in graph)
    try:
        if rows or sparse.issparse(graph) or isinstance(graph, np.ndarray):
            matrix = sparse.coo_array(graph)
            if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
                raise ValueError(f"its shape, {matrix.shape}, is not square")
            if not np.isfinite(matrix.data).all():
                raise ValueError("it has entries that are not finite")
            ends = (index.tolist() for index in matrix.nonzero())
            weights = np.unique(matrix.data[matrix.data != 0])
            return list(range(matrix.shape[0])), list(zip(*ends, strict=True)), weights
        if isinstance(graph, Mapping) and all(isinstance(v, Iterable) for v in graph.values()):
            edges = [(u, v) for u, around in graph.items() for v in around]
            nested = (around for around in graph.values() if isinstance(around, Mapping))
            return list(graph), edges, [weight for around in nested for weight in around.values()]
        listed = [tuple(edge) for edge in graph]
        given = graph.values() if isinstance(graph, Mapping) else [e[2] for e in listed if e[2:]]
        return [], [(u, v) for u, v, *_ in listed], given
    except (TypeError, ValueError) as error:
        raise InputError(f"neither an adjacency matrix nor a set of edges ({error})") from None


def _number(
    nodes: list[Any], edges: list[Any], node_labels: Mapping | None, edge_labels: Mapping | None
) -> Plain:
    """Number the nodes from 0. A node that only the labels mention is an isolated node."""
    named = dict.fromkeys([*nodes, *(node_labels or ()), *(end for edge in edges for end in edge)])
    index = {node: i for i, node in enumerate(named)}
    plain = Plain(len(index), [(index[u], index[v]) for u, v in edges], None, None)
    on_nodes = {node: (node_labels or {}).get(node) for node in index}
    if any(isinstance(label, list | np.ndarray) for label in on_nodes.values()):
        attributes = _matrix({node: [row] for node, row in on_nodes.items()})
        plain = plain._replace(attributes=attributes, vectors_for_labels=True)
    else:
        plain = plain._replace(node_labels=_texts(on_nodes.items(), "node"))
    if edge_labels:
        on_edges = [(e, edge_labels.get(e, edge_labels.get(e[::-1]))) for e in edges]
        plain = plain._replace(edge_labels=_texts(on_edges, "edge"))
    return plain


def is_missing(label: Any) -> bool:
    if isinstance(label, str):
        return not label.strip()
    if isinstance(label, float | np.floating):
        return bool(np.isnan(label))
    return label is None or label is getattr(sys.modules.get("pandas"), "NA", None)


def _text(label: Any) -> str:
    whole = isinstance(label, float | np.floating) and float(label).is_integer()
    return str(int(label) if whole else label)


def _texts(labels: Iterable[tuple[Any, Any]], kind: str) -> list[str] | None:
    """Each owner's label as text, or None if none has one. Only an edge's may be empty text."""
    labels = list(labels)
    if all(is_missing(label) for _, label in labels):
        return None
    for owner, label in labels:
        if is_missing(label) and not (kind == "edge" and isinstance(label, str)):
            raise InputError(f"{kind} {owner!r} has no label, but other {kind}s do")
        if not isinstance(label, Hashable):
            raise InputError(
                f"{kind} {owner!r} has a {type(label).__name__} for a label; the kernels need "
                "discrete labels, such as texts or whole numbers"
            )
    return [_text(label) for _, label in labels]


def _matrix(values: dict[Any, list[Any]]) -> np.ndarray:
    """A row for each node, from its numbers and vectors laid end to end."""
    rows: list[np.ndarray] = []
    for node, parts in values.items():
        try:
            row = np.concatenate([np.asarray(part, dtype=np.float64).ravel() for part in parts])
        except (TypeError, ValueError):
            row = np.array([np.nan])
        if not (len(row) and np.isfinite(row).all()):
            shown = ", ".join(map(repr, parts))[:60]
            raise InputError(f"node {node!r}: attributes must be finite numbers, not {shown}")
        if rows and len(row) != len(rows[0]):
            raise InputError(f"node {node!r} has {len(row)} attributes, and others {len(rows[0])}")
        rows.append(row)
    return np.array(rows)
