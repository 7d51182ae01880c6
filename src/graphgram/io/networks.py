"""One network from an edge list, GraphML, GML or Matrix Market file, packed or not."""

import io
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from graphgram._utils.files import PathLike
from graphgram.errors import InputError
from graphgram.graphs.network import Network, as_network, simplify
from graphgram.io.archives import Member, only_member
from graphgram.io.edge_lists import read_edge_list

SUFFIXES = (".graphml", ".gml", ".mtx", ".edgelist", ".edges", ".cites", ".csv", ".tsv", ".xlsx")
MAX_VERTICES = 20_000_000


@dataclass(frozen=True)
class NetworkFile:
    """A simple graph and what its file says of the vertices.

    `namings` are the ways in which the file tells vertices apart, such as by label and by id.
    `declared` is false for an edge list, which cannot name a vertex that has no edge.
    """

    where: str
    network: Network
    namings: list[list[str]]
    attributes: dict[str, list[str]] = field(default_factory=dict)
    declared: bool = True


def read_network(path: PathLike) -> NetworkFile:
    """The format is told by content. Direction, weights, loops and repeats are noted and lost."""
    member = only_member(path, SUFFIXES)
    if reader := structured_reader(member):
        return reader(member)
    edges = read_edge_list(member)
    arcs = edges.tails, edges.heads, edges.weights
    simple = _located(member, lambda: simplify(len(edges.names), *arcs, directed=False))
    network = Network(simple.n, simple.rows, simple.cols, (*edges.notes, *simple.notes))
    return NetworkFile(member.where, network, [edges.names], declared=False)


def structured_reader(member: Member) -> Callable[[Member], NetworkFile] | None:
    """The reader of a file that is not a table."""
    head = member.text(8192).lstrip()
    if head.lower().startswith(("%%matrixmarket", "%matrixmarket")) or member.suffix == ".mtx":
        return _read_matrix_market
    if "<graphml" in head or member.suffix == ".graphml":
        return _read_graphml
    if re.search(r"^\s*graph\s*\[", head, re.MULTILINE) or member.suffix == ".gml":
        return _read_gml
    if re.match(
        r"<\?xml|<gexf|<!doctype|<html|\{|\*vertices|(strict )?(di)?graph .*\{", head, re.I
    ):
        raise InputError(
            f"{member.where}: not an edge list, GraphML, GML or Matrix Market. Save it as one."
        )
    return None


def _located(member: Member, work: Callable[[], Network]) -> Network:
    try:
        return work()
    except InputError as error:
        raise InputError(f"{member.where}: {error}") from error


def _read_matrix_market(member: Member) -> NetworkFile:
    from scipy.io import mminfo, mmread

    text = re.sub("^%+matrixmarket", "%%MatrixMarket", member.text().lstrip(), flags=re.I)
    content = (text + "\n").encode()
    try:
        rows, columns, entries, _, kind, _ = mminfo(io.BytesIO(content))
        if rows != columns or kind == "complex":
            raise ValueError(f"a {kind} {rows} × {columns} matrix is no adjacency matrix")
        if rows > MAX_VERTICES:
            raise ValueError(f"{rows:,} vertices are past the limit of {MAX_VERTICES:,}")
        if entries > 2 * len(content):
            raise ValueError(f"it is too short for the {entries:,} entries that it declares")
        matrix = mmread(io.BytesIO(content))
    except (ValueError, OverflowError) as error:
        raise InputError(f"{member.where}: cannot read as Matrix Market: {error}") from error
    network = _located(member, lambda: as_network(matrix))
    return NetworkFile(member.where, network, [[str(i) for i in range(1, rows + 1)]])


def _read_graphml(member: Member) -> NetworkFile:
    from xml.etree import ElementTree

    import networkx as nx

    text = member.text().lstrip()
    try:
        root = ElementTree.fromstring(text)
        with warnings.catch_warnings(action="ignore"):  # About attributes that have no type.
            graph = nx.parse_graphml(text, force_multigraph=True)
    except (ElementTree.ParseError, nx.NetworkXError, KeyError, ValueError) as error:
        raise InputError(f"{member.where}: cannot read as GraphML: {error}") from error
    if len(root.findall("{*}graph")) > 1:
        raise InputError(f"{member.where}: holds several graphs. Save each to a file of its own.")
    declared = {node.get("id") for node in root.iterfind(".//{*}node")}
    if missing := [node for node in graph if node not in declared]:
        raise InputError(f"{member.where}: an edge leads to {missing[0]!r}, which is not a node")
    return _from_networkx(member, graph, ("", "name", "label"))


def _read_gml(member: Member) -> NetworkFile:
    import networkx as nx

    # networkx refuses a repeated edge unless the file calls itself a multigraph.
    text = re.sub(r"\bmultigraph[ \t]+[01]\b", "", member.text(), count=1)
    text = re.sub(r"(^\s*graph\s*\[)", r"\1 multigraph 1 ", text, count=1, flags=re.MULTILINE)
    try:
        graph = nx.parse_gml(text, label=None)
    except (nx.NetworkXError, AttributeError, IndexError, TypeError, ValueError) as error:
        raise InputError(f"{member.where}: cannot read as GML: {error}") from error
    return _from_networkx(member, graph, ("label", "name", ""))


def _from_networkx(member: Member, graph: Any, naming_order: tuple[str, ...]) -> NetworkFile:
    """`naming_order` lists the attributes that may name a vertex, with "" for its id."""
    keys = dict.fromkeys(key for _, data in graph.nodes(data=True) for key in data)
    defaults = graph.graph.get("node_default", {})
    attributes = {
        key: [_text(value) for _, value in graph.nodes(data=key, default=defaults.get(key))]
        for key in keys
    }
    columns = {**attributes, "": [str(node) for node in graph]}
    namings = [columns[key] for key in naming_order if key in columns]
    namings = [names for names in namings if all(names) and len(set(names)) == len(names)]
    network = _located(member, lambda: as_network(graph))
    return NetworkFile(member.where, network, namings or [columns[""]], attributes)


def _text(value: Any) -> str:
    if value is None or (isinstance(value, float) and np.isnan(value)):
        return ""
    return str(value).strip()
