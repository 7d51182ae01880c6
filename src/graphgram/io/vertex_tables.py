"""Tables with a row for each vertex: delimited text, a workbook, or Cora's `.content`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from graphgram.errors import InputError
from graphgram.io.archives import Member
from graphgram.io.classes import MAX_CLASSES
from graphgram.io.columns import CLASSES, Role, choose, find, key
from graphgram.io.edge_columns import counts_up, named_ends, stated_table
from graphgram.io.frames import read_frame
from graphgram.io.network_options import Account, NetworkOptions, some
from graphgram.io.sheets import Row, Sheet, open_sheet
from graphgram.io.tables import Table, find_table
from graphgram.io.values import parse_number
from graphgram.io.vertex_names import Names

NODES = Role("the vertices", "--node", r"(node|vertex) ?(id|name)?|id|name")


@dataclass(frozen=True)
class VertexTable:
    """`columns` has a row for each of `names`, and its index is their lines, or 0 for none.

    `names` is None if the rows have no names, and so stand for vertices by their order.
    """

    where: str
    names: np.ndarray | None
    columns: pd.DataFrame
    separator: str = ""

    def place(self, row: int | np.integer) -> str:
        line = self.columns.index[row]
        return f"{self.where}, line {line}" if line else self.where


def no_vertices(where: str, known: Names) -> InputError:
    return InputError(
        f"{where}: most of its names are not vertices of the network, "
        f"whose vertices start {some(known.index, 3)}"
    )


def content_rows(member: Member) -> Iterator[tuple[int, list[str]]]:
    """As in Cora: a line of the vertex, its features, and last its class."""
    for line, text in member.lines():
        yield line, text.strip().split("\t" if "\t" in text else "," if "," in text else None)


def read_vertex_table(
    member: Member, known: Names, options: NetworkOptions, account: Account
) -> VertexTable:
    """The column of vertices is the one with `known` names. A table of one column has none."""

    def suits(sheet: Sheet) -> bool:
        rows = sheet.sample[:30]
        return not any(named_ends(row.cells) for row in rows) and bool(_cells_known(rows, known))

    try:
        sheet = open_sheet(member, suits, name=options.labels_sheet)
    except InputError as error:
        raise InputError(str(error).replace("--sheet", "--labels-sheet")) from error
    table = _find_table(sheet, known, options)
    if len(table.names) < 2:
        return VertexTable(table.where, None, read_frame(table, table.names))
    measured = [name for name, cells in table.sample.items() if _are_measures(cells, known)]
    try:
        frame = read_frame(table, [name for name in table.names if name not in measured], measured)
    except InputError:  # A word among numbers matters only in a column that is used.
        frame = read_frame(table, table.names)
    account.notes += [f"{table.where}: {note}" for note in table.notes()]
    node = _node_column(table, frame, known, options)
    others = [name for name in table.names[table.indexed :] if name != node]
    account.taken.append(f"{table.where}: vertices from {node!r}")
    return VertexTable(table.where, frame[node].to_numpy(object), frame[others], sheet.separator)


def _cells_known(rows: Sequence[Row], known: Names) -> set[str]:
    cells = np.array(list({cell for row in rows for cell in row.cells[:50]}), dtype=object)
    return set(cells[known.find(cells) >= 0])


def _find_table(sheet: Sheet, known: Names, options: NetworkOptions) -> Table:
    """A record names a vertex. A header names roles, or numbers the columns after the first."""
    vertices = _cells_known(sheet.sample, known)
    signs = "".join(sign for sign in "#%" if not any(name[0] == sign for name in vertices))
    wanted = {key(name) for name in (options.node, options.label) if name} | {"group", "community"}

    def headings(row: Row) -> int:
        cells = [cell for cell in row.cells[:50] if row is sheet.sample[0] or cell not in vertices]
        usual = [NODES.is_named(x) or CLASSES.is_named(x) or key(x) in wanted for x in cells]
        return sum(named and parse_number(x) is None for x, named in zip(cells, usual, strict=True))

    def is_header(row: Row) -> bool:
        first, *rest = row.cells
        if first not in vertices and (
            NODES.is_named(first) or (len(rest) > 2 and _are_numbering(rest))
        ):
            return True
        return headings(row) > 0 and vertices.isdisjoint(row.cells)

    def is_data(row: Row) -> bool:
        return not vertices.isdisjoint(row.cells) and not is_header(row)

    if options.labels_header is not None:
        return stated_table(sheet, options.labels_header, signs)
    if len(stated_table(sheet, False, signs).names) < 2:
        return stated_table(sheet, headings(sheet.sample[0]) > 0, signs)
    for row in sheet.sample[:30]:
        if headings(row) > 1 and row.cells[0][:1] not in ("#", "%"):
            return Table.under(sheet, row, row.line + 1, signs)
    if not vertices:
        raise no_vertices(sheet.where, known)
    return find_table(sheet, is_data, is_header, signs)


def _are_numbering(cells: Sequence[str]) -> bool:
    return cells[0] in ("0", "1") and counts_up(cells)


def _are_measures(cells: Sequence[str], known: Names) -> bool:
    """Whether a column holds many fractions, which are quicker to read as numbers."""
    fractions = [cell for cell in set(cells) if "." in cell and parse_number(cell) is not None]
    return len(fractions) > MAX_CLASSES and known.count(fractions) < len(fractions) / 2


def _node_column(table: Table, frame: pd.DataFrame, known: Names, options: NetworkOptions) -> str:
    """A column could serve if it tells the rows apart and names nearly as many vertices as any."""
    text = [name for name in table.names if frame[name].dtype == "category"]
    # With a table of features as well, --node need only name a column of one of the two.
    if options.node and (not options.features or key(options.node) in map(key, text)):
        return find(table.where, text, options.node)
    if plain := [name for name in text if key(name) in ("node", "vertex")]:
        return choose(table.where, NODES, plain)
    rows = frame[text].iloc[:: len(frame) // 2000 + 1].drop_duplicates()
    distinct = {name: rows[name].unique().to_numpy(object) for name in text}
    counts = {
        name: known.count(cells)
        for name, cells in distinct.items()
        if len(cells) >= 0.9 * len(rows) or NODES.is_named(name) or name == text[0]
        if len(text) > 2 or not CLASSES.is_named(name)
    }
    if not any(counts.values()):
        raise no_vertices(table.where, known)
    could = [name for name, count in counts.items() if count >= max(counts.values()) / 2]
    for is_unlikely in (
        lambda name: key(name) == key(options.label or "") or CLASSES.is_named(name),
        lambda name: len(distinct[name]) < 0.9 * len(rows) and not NODES.is_named(name),
        lambda name: table.indexed and name == "column 1" and _are_numbering(table.sample[name]),
    ):
        could = [name for name in could if not is_unlikely(name)] or could
    found = {tuple(known.find(rows[name].to_numpy(object))) for name in could}
    if len(found) == 1 or (len(table.names) == 2 and not any(map(NODES.is_named, could))):
        return could[0]
    # Beside another column that could serve, an `id` that only numbers the rows is not plain.
    counter = any(key(name) == "id" and _are_numbering(table.sample[name]) for name in could)
    return choose(table.where, replace(NODES, headers="(?!)") if counter else NODES, could)
