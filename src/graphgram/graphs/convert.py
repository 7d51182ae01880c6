"""Turn other libraries' graphs into `Graphs`."""

import copy
import os
import sys
import warnings
from collections.abc import Hashable, Iterable, Mapping
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from graphgram.errors import InputError
from graphgram.graphs import Graphs
from graphgram.graphs.molecules import as_molecule, parse_smiles

# The networkx attributes that are taken as labels, in order of preference.
NODE_ATTRIBUTES = ("label", "node_label", "element", "symbol", "atom")
EDGE_ATTRIBUTES = ("label", "edge_label", "bond", "order")

_EXPECTED = "Graphs, or a list of networkx graphs, RDKit molecules or GraKeL inputs"


class _Plain(NamedTuple):
    size: int
    edges: list[tuple[int, int]]
    node_labels: list[str] | None
    edge_labels: list[str] | None
    molecule: bytes | None = None
    attributes: np.ndarray | None = None


def as_graphs(X: Any) -> Graphs:
    """`Graphs` from a list of them, of networkx graphs, of RDKit molecules or of GraKeL inputs.

    Directions, weights, loops and repeated edges are left out. Graphs with no node labels are
    labelled by their degrees, with a warning.
    """
    if isinstance(X, Graphs):
        return X
    if isinstance(X, str | os.PathLike):
        raise InputError(f"expected {_EXPECTED}: read {str(X)!r} with graphgram.read_graphs")
    if _is(X, "pandas", "DataFrame") and X.shape[1] == 1:
        X = X.iloc[:, 0]
    if not isinstance(X, Iterable) or isinstance(X, Mapping) or _is(X, "networkx", "Graph"):
        raise InputError(f"expected {_EXPECTED}, not one {type(X).__name__}")
    parts = []
    for ours, run in groupby(enumerate(X, 1), lambda item: isinstance(item[1], Graphs)):
        items = dict(run)
        parts += list(items.values()) if ours else [_assemble(items)]
    return parts[0] if len(parts) == 1 else Graphs.concatenate(parts)


def _is(item: Any, module: str, name: str) -> bool:
    """`isinstance`, without importing a library that the caller has not."""
    return isinstance(item, getattr(sys.modules.get(module), name, ()))


def _assemble(items: dict[int, Any]) -> Graphs:
    graphs = {}
    for position, item in items.items():
        try:
            graphs[position] = _convert(item)
        except InputError as error:
            raise InputError(f"graph {position}: {error}") from None
    bare = [position for position, g in graphs.items() if g.size and g.node_labels is None]
    if bare and any(g.node_labels for g in graphs.values()):
        raise InputError(f"graph {bare[0]}: its nodes have no labels, but other graphs' do")
    if bare:
        warnings.warn(
            "The graphs have no node labels, so their degrees are used. In networkx, labels are "
            f"the first of the node attributes {', '.join(NODE_ATTRIBUTES)}.",
            stacklevel=2,
        )
    edges, node_labels, edge_labels, offset = [], [], [], 0
    for graph in graphs.values():
        edges += [(u + offset, v + offset) for u, v in graph.edges]
        node_labels += graph.node_labels or []
        edge_labels += graph.edge_labels or [""] * len(graph.edges)
        offset += graph.size
    return Graphs.from_edges(
        [graph.size for graph in graphs.values()],
        edges,
        None if bare else node_labels,
        edge_labels if any(edge_labels) else None,
        map(str, graphs),
    ).with_details([g.molecule for g in graphs.values()], [g.attributes for g in graphs.values()])


def _convert(item: Any) -> _Plain:
    if _is(item, "networkx", "Graph"):
        return _from_networkx(item)
    if isinstance(item, str) or _is(item, "rdkit.Chem", "Mol"):
        found = as_molecule(parse_smiles(item.strip()) if isinstance(item, str) else item)
        size = len(found.elements)
        return _Plain(size, found.bonds, found.elements, found.bond_types, found.binary)
    if _is(item, "grakel", "Graph"):
        item = copy.deepcopy(item)  # GraKeL converts the graph and its labels in place
        item.desired_format("dictionary")
        nodes, edges = _structure(item.get_edge_dictionary())
        labels = item.node_labels, item.edge_labels
        return _number([*item.get_vertices("dictionary"), *nodes], edges, *labels)
    if sparse.issparse(item) or (isinstance(item, np.ndarray) and item.dtype != object):
        item = [item]
    if isinstance(item, list | tuple | np.ndarray) and 1 <= len(item) <= 3:
        structure, node_labels, edge_labels = [*item, None, None][:3]
        if all(each is None or isinstance(each, Mapping) for each in (node_labels, edge_labels)):
            return _number(*_structure(structure), node_labels, edge_labels)
    if item is None:
        raise InputError("it is None, which RDKit gives for a molecule that it cannot parse")
    raise InputError(f"this {type(item).__name__} is not a graph: expected {_EXPECTED}")


def _from_networkx(graph: Any) -> _Plain:
    nodes = dict(graph.nodes(data=True))
    edges: dict[Any, Any] = {}
    for u, v, data in graph.edges(data=True):
        edges.setdefault((u, v), data)
    labels = _attribute(nodes, NODE_ATTRIBUTES), _attribute(edges, EDGE_ATTRIBUTES)
    return _number(list(nodes), list(edges), *labels)


def _attribute(data: dict[Any, Mapping[str, Any]], names: tuple[str, ...]) -> dict[Any, Any]:
    for name in names:
        if found := {key: values[name] for key, values in data.items() if name in values}:
            return found
    return {}


def _structure(graph: Any) -> tuple[list[Any], list[Any]]:
    """The nodes and edges of an adjacency matrix, or of any of GraKeL's edge dictionaries."""
    rows = isinstance(graph, list) and graph and all(isinstance(row, list) for row in graph)
    try:
        if rows or sparse.issparse(graph) or isinstance(graph, np.ndarray):
            matrix = sparse.coo_array(graph)
            if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
                raise ValueError(f"its shape, {matrix.shape}, is not square")
            if not np.isfinite(matrix.data).all():
                raise ValueError("it has entries that are not finite")
            ends = (index.tolist() for index in matrix.nonzero())
            return list(range(matrix.shape[0])), list(zip(*ends, strict=True))
        if isinstance(graph, Mapping) and all(isinstance(v, Iterable) for v in graph.values()):
            return list(graph), [(u, v) for u, around in graph.items() for v in around]
        return [], [(u, v) for u, v, *_ in graph]
    except (TypeError, ValueError) as error:
        raise InputError(f"neither an adjacency matrix nor a set of edges ({error})") from None


def _number(
    nodes: list[Any], edges: list[Any], node_labels: Mapping | None, edge_labels: Mapping | None
) -> _Plain:
    """A node that only the labels mention is an isolated node."""
    named = dict.fromkeys([*nodes, *(node_labels or ()), *(end for edge in edges for end in edge)])
    index = {node: i for i, node in enumerate(named)}
    on_nodes = on_edges = None
    if node_labels:
        on_nodes = [_text(node_labels.get(node), "node", node) for node in index]
    if edge_labels:
        on_edges = [_text(edge_labels.get(e, edge_labels.get(e[::-1])), "edge", e) for e in edges]
    return _Plain(len(index), [(index[u], index[v]) for u, v in edges], on_nodes, on_edges)


def _text(label: Any, kind: str, owner: Any) -> str:
    if label is None or (isinstance(label, float) and np.isnan(label)):
        raise InputError(f"{kind} {owner!r} has no label, but other {kind}s do")
    if not isinstance(label, Hashable):
        raise InputError(
            f"{kind} {owner!r} has a {type(label).__name__} for a label; the kernels need discrete "
            "labels, such as texts or whole numbers"
        )
    if isinstance(label, float | np.floating) and float(label).is_integer():
        label = int(label)
    return str(label)
