"""Networks, labels and features, joined by the names of their vertices."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from graphgram._utils.files import PathLike
from graphgram.errors import InputError
from graphgram.graphs.network import Network
from graphgram.io import vertex_classes, vertex_features
from graphgram.io.archives import Member, members
from graphgram.io.array_networks import FEATURES, read_array_network, read_arrays
from graphgram.io.columns import key
from graphgram.io.edge_lists import read_edge_list
from graphgram.io.network_file import NetworkFile, Reading
from graphgram.io.network_options import Account, NetworkOptions, some
from graphgram.io.networks import open_member, read_network, reader_of
from graphgram.io.vertex_matching import match_rows
from graphgram.io.vertex_names import Names
from graphgram.io.vertex_tables import VertexTable, read_vertex_table

_TABLE_SUFFIXES = (".graphml", ".gml", ".csv", ".tsv", ".xlsx", ".content", ".npz", ".txt")


@dataclass(frozen=True)
class NetworkData:
    """Networks on the vertices `names`. `codes` are places in `classes`, or −1 for unlabelled.

    `taken`, `notes` and `unused` are sentences for the user: which column served for what, what
    was left out or is in doubt, and what else the files hold.
    """

    names: list[str]
    networks: list[Network]
    classes: list[str]
    codes: np.ndarray
    features: sparse.csr_array | None
    feature_names: list[str]
    taken: list[str]
    notes: list[str]
    unused: list[str]


def read_networks(
    graphs: Sequence[PathLike],
    labels: PathLike,
    options: NetworkOptions | None = None,
    own_features: bool = False,
) -> NetworkData:
    """A vertex that only some of the files have is isolated in the other networks.

    `own_features` is for a method that uses weights and features. It takes those of a `.content`
    or `.npz` file among the inputs, unless `options` names others.
    """
    options, account = options or NetworkOptions(), Account()
    files = [read_network(path, options, account, own_features) for path in graphs]
    if options.weight and not account.weighted:
        raise InputError(f"{files[0].where}: the edges have no column named {options.weight!r}")
    known = _joined([names for file in files for names in file.namings])

    described = matrix = None
    if member := _feature_member([*graphs, labels], options, own_features, account):
        if member.suffix == ".content":
            described, matrix = vertex_features.content_features(member)
        elif reader_of(member) is read_array_network:
            described, matrix = vertex_features.array_features(member)
        else:
            same = options.features == str(labels)
            own = options if same else replace(options, labels_header=None)
            described = _table(member, files, known, own, account)
        known = (
            known if described.names is None else known.plus(described.names[described.names != ""])
        )

    member = open_member(labels, _TABLE_SUFFIXES)
    if member.suffix == ".content":
        table = vertex_classes.content_labels(member)
    elif reader_of(member) is read_array_network:
        table = vertex_classes.array_labels(member, options.label)
    else:
        table = _table(member, files, known, options, account)
    labelled = vertex_classes.label_column(table, options.label, account)
    label = labelled.columns.columns[0]
    sources = {file.where: list(file.attributes) for file in files} | {
        table.where: list(table.columns)
    }
    for where, columns in sources.items():
        others = [name for name in columns if key(name) != key(label)]
        if others and not (described and described.where == where):
            account.unused.append(f"{where}: the vertices' {some(others)} (see --features)")

    namings = _namings(files, labelled, account)
    names = _joined(namings)
    if described:
        names, rows = match_rows(described, names, files, account)
    names, vertices = match_rows(labelled, names, files, account)
    classes, codes = vertex_classes.encode_labels(labelled, vertices, len(names), account)
    networks = []
    for file, its in zip(files, namings, strict=True):
        places = np.arange(len(its)) if its is namings[0] else names.find(its.index)
        if file.doubt and (codes[places[:2]] < 0).all():
            raise InputError(file.doubt)
        networks.append(file.network.renumbered(places, len(names)))

    features, feature_names = None, list[str]()
    if described:
        if described.where != table.where and re.fullmatch(r"(column )?\d+", label):
            label = ""  # A column's number says nothing about another table.
        given = np.array([*classes, ""], dtype=object)[codes]
        features, feature_names = _features(described, matrix, rows, given, label, options, account)
    said = (list(dict.fromkeys(part)) for part in (account.taken, account.notes, account.unused))
    return NetworkData(
        names.index.tolist(), networks, classes, codes, features, feature_names, *said
    )


def _joined(namings: Sequence[Names]) -> Names:
    names = namings[0]
    for other in namings[1:]:
        names = names.plus(other.index)
    return names


def _feature_member(
    paths: Sequence[PathLike], options: NetworkOptions, own: bool, account: Account
) -> Member | None:
    """The file that the user names, or one of the inputs whose format defines features."""
    if options.features is not None:
        return open_member(options.features, (".content", *_TABLE_SUFFIXES))
    if options.feature_columns:
        raise InputError("--feature chooses among the columns of a file. Name it with --features.")
    for path in paths:
        whole = str(path).lower().endswith(".npz")
        for one in [open_member(path, ())] if whole else members(path):
            if one.suffix == ".content" or (whole and read_arrays(one).keys() & set(FEATURES)):
                if own and not options.no_features:
                    return one
                hint = "" if own else " (see --method auto)"
                account.unused.append(f"{one.where}: the vertices' features{hint}")
    return None


def _table(
    member: Member,
    files: list[NetworkFile],
    known: Names,
    options: NetworkOptions,
    account: Account,
) -> VertexTable:
    """A table of vertices, or their attributes in a network's file."""
    if (reader := reader_of(member)) is read_edge_list:
        return read_vertex_table(member, known, options, account)
    file = next((file for file in files if file.where == member.where), None)
    file = file or reader(member, Reading(member.where, NetworkOptions(unweighted=True), Account()))
    names = max(file.namings, key=lambda names: known.count(names.index)).index.to_numpy()
    return VertexTable(
        file.where, names, pd.DataFrame(file.attributes, [0] * len(names), dtype=object)
    )


def _namings(files: list[NetworkFile], labelled: VertexTable, account: Account) -> list[Names]:
    """For each network, the names that the labels use."""
    used = np.zeros(0, object) if labelled.names is None else labelled.names
    namings = [
        max(file.namings, key=lambda names: names.count(used) if len(file.namings) > 1 else 0)
        for file in files
    ]
    n = len(_joined(namings))
    for file, names in zip(files, namings, strict=True):
        if names is not namings[0] and not names.index.isin(namings[0].index).any():
            raise InputError(f"{file.where}: shares no vertex name with {files[0].where}")
        if len(names) < n:
            account.notes.append(f"{file.where}: lacks {n - len(names)} of the others' vertices")
    return namings


def _features(
    table: VertexTable,
    matrix: sparse.csr_array | None,
    vertices: np.ndarray,
    labels: np.ndarray,
    label: str,
    options: NetworkOptions,
    account: Account,
) -> vertex_features.Features:
    if len(bad := np.flatnonzero((vertices < 0) | pd.Index(vertices).duplicated())):
        cause = "names no vertex" if vertices[bad[0]] < 0 else "is the second for its vertex"
        raise InputError(f"{table.place(bad[0])}: a row of features {cause}")
    if lacking := len(labels) - len(vertices):
        account.notes.append(f"{table.where}: vertices that have no row of features: {lacking}")
    if matrix is None:
        wanted = options.feature_columns
        found = vertex_features.table_features(table, vertices, labels, label, wanted, account)
        account.taken.append(f"{table.where}: {len(found[1]):,} features ({some(found[1])})")
        return found
    if options.feature_columns:
        raise InputError(f"{table.where}: its columns have no names for --feature to choose from")
    account.taken.append(f"{table.where}: {matrix.shape[1]:,} features")
    return vertex_features.placed_matrix(table.where, matrix, vertices, len(labels))
