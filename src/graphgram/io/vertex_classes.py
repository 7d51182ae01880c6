"""The classes of some vertices, from a table, a network's own attributes, or an array."""

from dataclasses import replace

import numpy as np
import pandas as pd

from graphgram.errors import InputError
from graphgram.io.archives import Member
from graphgram.io.array_networks import LABELS, choose_array, read_arrays
from graphgram.io.classes import choose_classes, looks_like_classes, tidy, why_not_classes
from graphgram.io.columns import find, listed
from graphgram.io.network_options import Account, some
from graphgram.io.values import parse_number
from graphgram.io.vertex_names import unguarded
from graphgram.io.vertex_tables import VertexTable, content_rows


def content_labels(member: Member) -> VertexTable:
    rows = [(line, cells[0].strip(), cells[-1].strip()) for line, cells in content_rows(member)]
    frame = pd.DataFrame(rows, columns=["line", "vertex", "class"], dtype=object).set_index("line")
    return VertexTable(member.where, frame.pop("vertex").to_numpy(), frame)


def array_labels(member: Member, wanted: str | None) -> VertexTable:
    arrays = read_arrays(member)
    name = wanted and find(member.where, arrays, wanted)
    name = name or choose_array(member.where, arrays, LABELS, "labels")
    array = arrays[name]
    if not isinstance(array, np.ndarray) or array.shape[1:] not in ((), (1,)) or not array.ndim:
        raise InputError(f"{member.where}: {name!r} must hold one class for each vertex")
    cells = [x.decode(errors="replace") if isinstance(x, bytes) else str(x) for x in array.flat]
    return VertexTable(
        member.where, None, pd.DataFrame({name: cells}, [0] * len(cells), dtype=object)
    )


def _texts(column: pd.Series) -> list[str]:
    return (column.map(str) if column.dtype.kind == "f" else column).to_numpy(object).tolist()


def _some_filled(column: pd.Series) -> list[str]:
    column = column[column.notna() & (column != "")]
    return _texts(column.iloc[:: len(column) // 5000 + 1])


def label_column(table: VertexTable, wanted: str | None, account: Account) -> VertexTable:
    """The table with its column of classes alone."""
    name, frame = next(iter(table.columns), None), table.columns
    if name is None:
        raise InputError(f"{table.where}: its vertices have nothing that could be a class")
    if wanted is not None:
        name = find(table.where, frame, wanted)
    elif frame.shape[1] > 1:
        # A class is known for few vertices, so a column is judged by the cells that it fills.
        filled = {one: _some_filled(frame[one]) for one in frame}
        filled = {one: cells for one, cells in filled.items() if cells} or filled
        if {"timeset", "modularity_class"}.intersection(frame):  # Gephi's `Label` is a name.
            filled.pop("Label", None)
        name = choose_classes(table.where, filled, None)
        rivals = [one for one, cells in filled.items() if looks_like_classes(tidy(cells))]
        if rivals and len(set(filled[name])) == len(filled[name]) > 4:
            raise InputError(
                f"{table.where}: {name!r} differs in every row, as names do, so the classes "
                f"could be in any of {listed([name, *rivals])}. Name one with --label."
            )
    account.taken.append(f"{table.where}: classes from {name!r}")
    return replace(table, columns=frame[[name]])


def encode_labels(
    table: VertexTable, vertices: np.ndarray, n: int, account: Account
) -> tuple[list[str], np.ndarray]:
    """The sorted classes, and each vertex's place among them or −1. `vertices` has one a row."""
    typed = _texts(table.columns.iloc[:, 0])
    plain = {word: unguarded(word) for word in set(typed)}
    codes, found = pd.factorize(np.array(tidy([plain[word] for word in typed]), dtype=object))
    labels, notes = found.tolist(), []
    if "" in labels and (lost := list(filter(None, np.array(typed, object)[found[codes] == ""]))):
        notes.append(
            f"labels taken as unlabelled: {len(lost)} ({some(sorted(set(lost)))}). "
            "If that is a class, give it another name."
        )
    if "-1" in labels and len(set(labels) - {""}) > 2:
        if all(labels) and len(pd.unique(vertices)) == n:
            labels[labels.index("-1")] = ""
            notes.append("lists every vertex, so -1 is taken to mean unlabelled")
        else:
            notes.append("-1 is taken as a class. Leave unknown labels empty.")
    account.notes += [f"{table.where}: {note}" for note in notes]
    if reason := why_not_classes(labels):
        raise InputError(f"{table.where}: the column of labels {reason}")
    classes = sorted(filter(None, labels), key=lambda label: (parse_number(label) or 0, label))
    if len(classes) == 1:
        raise InputError(
            f"{table.where}: only one class, {classes[0]!r}, is labelled. Label two or more."
        )
    if len(classes) == n > 4:
        raise InputError(
            f"{table.where}: every vertex has a label of its own, as if it were a name"
        )

    codes = np.array([classes.index(label) if label else -1 for label in labels])[codes]
    rows, result = np.flatnonzero(codes >= 0), np.full(n, -1)
    if len(homeless := rows[vertices[rows] < 0]):
        raise InputError(
            f"{table.place(homeless[0])}: the label {typed[homeless[0]]!r} has no vertex"
        )
    firsts = rows[~pd.Index(vertices[rows]).duplicated()]
    result[vertices[firsts]] = codes[firsts]
    if len(clashes := rows[result[vertices[rows]] != codes[rows]]):
        row = clashes[0]
        assert table.names is not None  # Rows without names never share a vertex.
        raise InputError(
            f"{table.place(row)}: {table.names[row]!r} is labelled {classes[codes[row]]!r} here, "
            f"and {classes[result[vertices[row]]]!r} above"
        )
    return classes, result
