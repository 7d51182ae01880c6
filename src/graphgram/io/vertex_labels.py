"""Networks and a file of labels, joined by the names of their vertices."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from graphgram._utils.files import PathLike
from graphgram.errors import InputError
from graphgram.graphs.network import Network
from graphgram.io import classes
from graphgram.io.archives import Member, only_member
from graphgram.io.edge_lists import SPREADSHEET_ERROR, spelling
from graphgram.io.networks import NetworkFile, read_network, structured_reader
from graphgram.io.tabular import Row, Table, column_names, open_table

_SUFFIXES = (".graphml", ".gml", ".csv", ".tsv", ".xlsx", ".content", ".txt")
_NODE_NAMES = ("node", "nodeid", "vertex", "vertexid", "id", "name")
_HEADER_NAMES = (*_NODE_NAMES, "label", "class", "category", "group", "community")


@dataclass(frozen=True)
class LabelledNetworks:
    """Graphs on the vertices `names`. `codes` are places in `classes`, or −1 for unlabelled."""

    names: list[str]
    networks: list[Network]
    classes: list[str]
    codes: np.ndarray
    notes: list[str]


@dataclass(frozen=True)
class _Entries:
    """A label file's vertices, their labels as typed, and where each stands."""

    where: str
    names: list[str]
    labels: list[str]
    places: list[str]


def read_labelled_networks(
    graphs: Sequence[PathLike], labels: PathLike, column: str | None = None
) -> LabelledNetworks:
    """A vertex that only some of the graphs have is isolated in the others."""
    files = [read_network(path) for path in graphs]
    entries = _read_entries(only_member(labels, _SUFFIXES), files, column)
    listed = set(map(spelling, entries.names))
    namings = [
        max(file.namings, key=lambda names: len(listed.intersection(map(spelling, names))))
        for file in files
    ]
    place = {name: i for i, name in enumerate(dict.fromkeys(n for ns in namings for n in ns))}
    notes = [f"{file.where}: {note}" for file in files for note in file.network.notes]
    for file, names in zip(files[1:], namings[1:], strict=True):
        if set(names).isdisjoint(namings[0]):
            raise InputError(f"{file.where}: shares no vertex name with {files[0].where}")
    for file, names in zip(files, namings, strict=True):
        if len(names) < len(place):
            notes.append(f"{file.where}: lacks {len(place) - len(names)} of the others' vertices")
    vertices = _match(entries, place, files, notes)
    networks = []
    for file, names in zip(files, namings, strict=True):
        order = np.array([place[name] for name in names])
        ends = order[file.network.rows], order[file.network.cols]
        networks.append(Network.from_arcs(len(place), *ends))
    found, codes = _encode(entries, vertices, len(place), notes)
    return LabelledNetworks(list(place), networks, found, codes, notes)


def _read_entries(member: Member, files: list[NetworkFile], column: str | None) -> _Entries:
    known = {spelling(name) for file in files for names in file.namings for name in names}
    if reader := structured_reader(member):
        file = next((file for file in files if file.where == member.where), None) or reader(member)
        columns = {k: values for k, values in file.attributes.items() if values not in file.namings}
        if not columns:
            raise InputError(
                f"{member.where}: its vertices have no attribute that could be a class"
            )
        names = max(file.namings, key=lambda names: len(known.intersection(map(spelling, names))))
        chosen = classes.choose_column(member.where, columns, column)
        return _Entries(member.where, names, columns[chosen], [f"node {name}" for name in names])

    if member.suffix == ".content":  # As in Cora: the vertex, its features, and last its class.
        rows = [Row(row.line, [row.cells[0], row.cells[-1]]) for row in open_table(member).rows()]
        names, labels = ([row.cells[column] for row in rows] for column in (0, 1))
        return _Entries(member.where, names, labels, [f"line {row.line}" for row in rows])

    def names_a_vertex(row: Row) -> bool:
        return any(spelling(cell) in known for cell in row.cells)

    table = open_table(member, lambda sheet: any(map(names_a_vertex, sheet.sample)))
    return _table_entries(_without_comments(table, known), known, names_a_vertex, files, column)


def _without_comments(table: Table, known: set[str]) -> Table:
    def kept(row: Row) -> bool:
        first = row.cells[0]
        if SPREADSHEET_ERROR.fullmatch(first):
            return True
        return not first.startswith(("#", "%")) or spelling(first) in known

    return Table(table.where, lambda: filter(kept, table.rows()), table.separator)


def _table_entries(
    table: Table,
    known: set[str],
    names_a_vertex: Callable[[Row], bool],
    files: list[NetworkFile],
    column: str | None,
) -> _Entries:
    if max((len(row.cells) for row in table.sample), default=0) < 2:
        return _ordered_entries(table, files)
    if not any(map(names_a_vertex, table.sample)):
        raise _no_vertices(table.where, files)
    header, records = _split(table, names_a_vertex, column)
    rows = [row for row in records if not header or row.cells != header.cells]
    names = column_names(header, max((len(row.cells) for row in rows), default=0))
    columns = {name: [row.cell(i) for row in rows] for i, name in enumerate(names)}
    nodes = columns.pop(_node_column(columns, known, indexed=bool(header and not header.cells[0])))
    labels = columns[classes.choose_column(table.where, _fullest(columns, column), column)]
    places = [f"line {row.line}" for row in rows]
    for name, label, place in zip(nodes, labels, places, strict=True):
        if label and not name:
            raise InputError(f"{table.where}, {place}: the label {label!r} has no vertex")
    if header and table.separator == " " and len(names) > len(header.cells):
        raise InputError(f"{table.where}: put quotes around names and labels that hold blanks")
    kept = [i for i, name in enumerate(nodes) if name]
    return _Entries(table.where, *([part[i] for i in kept] for part in (nodes, labels, places)))


def _node_column(columns: dict[str, list[str]], known: set[str], indexed: bool) -> str:
    """The column that names most vertices. Among close ones, a usual heading beats none at all."""
    matches = {name: len(known.intersection(map(spelling, v))) for name, v in columns.items()}
    close = [name for name, count in matches.items() if count >= max(matches.values()) / 2]
    if indexed and len(columns) > 2 and len(close) > 1 and close[0] == next(iter(columns)):
        close = close[1:]  # The row numbers of a data frame.
    return max(close, key=lambda name: (classes.key(name) in _NODE_NAMES, matches[name]))


def _split(
    table: Table, names_a_vertex: Callable[[Row], bool], column: str | None
) -> tuple[Row | None, list[Row]]:
    """The header, and the rows below it. A title may well hold a word that names a vertex."""
    wanted = {*_HEADER_NAMES, classes.key(column or "label")}
    for row in table.sample[:30]:
        if len(wanted.intersection(map(classes.key, row.cells))) > 1:
            return row, [other for other in table.rows() if other.line > row.line]
    header, records = table.split(names_a_vertex, _NODE_NAMES)
    return header, list(records)


def _fullest(columns: dict[str, list[str]], wanted: str | None) -> dict[str, list[str]]:
    """Without the rows that have no label at all, which would make every column look empty."""
    used = [i for i, cells in enumerate(zip(*columns.values(), strict=True)) if any(cells)]
    kept = {name: [values[i] for i in used] for name, values in columns.items()}
    return kept if wanted else {name: cells for name, cells in kept.items() if any(cells)} or kept


def _ordered_entries(table: Table, files: list[NetworkFile]) -> _Entries:
    """A single column: a label for each vertex, in the order in which the network declares them."""
    rows, names = list(table.rows()), files[0].namings[0]
    if rows and classes.key(rows[0].cells[0]) in _HEADER_NAMES:
        rows = rows[1:]
    if not files[0].declared or len(rows) != len(names):
        raise InputError(
            f"{table.where}: give two columns, the vertex and its label. A single column does only "
            "for a GraphML, GML or Matrix Market network, with a line for each vertex in order "
            "and NA for the unlabelled."
        )
    places = [f"line {row.line}" for row in rows]
    return _Entries(table.where, names, [row.cells[0] for row in rows], places)


def _no_vertices(where: str, files: list[NetworkFile]) -> InputError:
    examples = ", ".join(map(repr, files[0].namings[0][:3]))
    return InputError(
        f"{where}: most of its names are not vertices of {files[0].where}, "
        f"whose vertices start {examples}"
    )


def _match(
    entries: _Entries, place: dict[str, int], files: list[NetworkFile], notes: list[str]
) -> list[int]:
    """Each entry's vertex. A name that edge lists lack becomes an isolated vertex of `place`."""
    spelt: dict[str, list[str]] = {}
    for name in place:
        spelt.setdefault(spelling(name), []).append(name)
    vertices, added = [], []
    for name, where in zip(entries.names, entries.places, strict=True):
        if name not in place and len(alike := spelt.get(spelling(name), [])) == 1:
            name = alike[0]
        if name not in place:
            mistake = classes.key(name) in ("total", "sum") or SPREADSHEET_ERROR.fullmatch(name)
            if mistake or all(file.declared for file in files):
                examples = ", ".join(map(repr, list(place)[:3]))
                raise InputError(
                    f"{entries.where}, {where}: {name!r} is not a vertex of {files[0].where}, "
                    f"whose vertices start {examples}"
                )
            place[name] = len(place)
            added.append(name)
        vertices.append(place[name])
    if len(added) > len(vertices) / 2:
        raise _no_vertices(entries.where, files)
    if added:
        notes.append(
            f"{entries.where}: names that no edge has, taken as isolated vertices: {len(added)} "
            f"({', '.join(map(repr, added[:5]))}{', ...' if len(added) > 5 else ''})"
        )
    return vertices


def _encode(
    entries: _Entries, vertices: list[int], n: int, notes: list[str]
) -> tuple[list[str], np.ndarray]:
    labels = classes.tidy(entries.labels)
    words = [word for word, label in zip(entries.labels, labels, strict=True) if word and not label]
    if words:
        listed = ", ".join(map(repr, sorted(set(words))[:5]))
        notes.append(
            f"{entries.where}: labels taken as unlabelled: {len(words)} ({listed}). "
            "If that is a class, give it another name."
        )
    if "-1" in labels and len(set(labels) - {""}) > 2:
        if all(labels) and len(set(vertices)) == n:
            labels = ["" if label == "-1" else label for label in labels]
            notes.append(f"{entries.where}: lists every vertex, so -1 is taken to mean unlabelled")
        else:
            notes.append(f"{entries.where}: -1 is taken as a class. Leave unknown labels empty.")
    if reason := classes.why_not_classes(labels):
        raise InputError(f"{entries.where}: the column of labels {reason}")
    found = sorted(set(labels) - {""}, key=lambda label: (classes.number(label) or 0, label))
    if len(found) == 1:
        raise InputError(
            f"{entries.where}: only one class, {found[0]!r}, is labelled. Label two or more."
        )
    codes = np.full(n, -1)
    for vertex, label, name, where in zip(
        vertices, labels, entries.names, entries.places, strict=True
    ):
        if label and codes[vertex] not in (-1, found.index(label)):
            raise InputError(
                f"{entries.where}, {where}: {name!r} is labelled {label!r} here, and "
                f"{found[codes[vertex]]!r} above"
            )
        if label:
            codes[vertex] = found.index(label)
    return found, codes
