"""Tables with a row for each vertex: delimited text, a workbook, or Cora's `.content`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from graphgram.errors import InputError
from graphgram.io.archives import Member
from graphgram.io.columns import CLASSES, Role, choose, key, words
from graphgram.io.edge_columns import stated_table
from graphgram.io.frames import read_frame
from graphgram.io.network_options import Account, NetworkOptions, some
from graphgram.io.sheets import Row, Sheet, open_sheet
from graphgram.io.tables import Table, find_table
from graphgram.io.values import parse_number
from graphgram.io.vertex_names import Names

NODES = Role("the vertices", "--node", r"(node|vertex) ?(id|name)?|id|name")
_GROUPS = ("group", "community")


@dataclass(frozen=True)
class VertexTable:
    """`columns` has a row for each of `names`, and its index is their lines, or 0 for none.

    `names` is None if the rows have no names, and so stand for vertices by their order.
    """

    where: str
    names: np.ndarray | None
    columns: pd.DataFrame
    separator: str = ""

    def place(self, row: int) -> str:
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
    member: Member, known: Names, options: NetworkOptions, header: bool | None, account: Account
) -> VertexTable:
    """The column of vertices is the one with `known` names. A table of one column has none."""
    wanted = {key(name) for name in (options.node, options.label) if name}

    def is_heading(cell: str) -> bool:
        usual = NODES.is_named(cell) or CLASSES.is_named(cell) or key(cell) in _GROUPS
        return usual or (key(cell) in wanted and parse_number(cell) is None)

    def names_a_vertex(row: Row) -> bool:
        return known.count(row.cells[:50]) > 0

    def suits(sheet: Sheet) -> bool:
        return any(map(names_a_vertex, sheet.sample))

    def is_header(row: Row) -> bool:
        return sum(map(is_heading, row.cells)) > names_a_vertex(row)

    sheet = open_sheet(member, suits)
    starts = [row.cells[0] for row in sheet.sample if row.cells[0].startswith(("#", "%"))]
    signs = "".join(s for s in "#%" if not known.count([x for x in starts if x[0] == s]))
    if len(stated_table(sheet, False, signs).names) < 2:
        header = is_heading(sheet.sample[0].cells[0]) if header is None else header
        table = stated_table(sheet, header, signs)
        return VertexTable(sheet.where, None, read_frame(table, table.names[:1]))
    plain = (row for row in sheet.sample[:30] if sum(map(is_heading, row.cells)) > 1)
    if header is not None:
        table = stated_table(sheet, header, signs)
    elif top := next((row for row in plain if row.cells[0][:1] not in ("#", "%")), None):
        table = Table.under(sheet, top, top.line + 1, signs)
    elif suits(sheet) or any(map(is_header, sheet.sample[:30])):
        table = find_table(
            sheet, lambda row: names_a_vertex(row) and not is_header(row), is_header, signs
        )
    else:
        raise no_vertices(sheet.where, known)

    fractions = [name for name, cells in table.sample.items() if _are_fractions(cells)]
    try:
        frame = read_frame(table, [n for n in table.names if n not in fractions], fractions)
    except InputError:  # A word among numbers matters only in a column that is used.
        frame = read_frame(table, table.names)
    account.notes += [f"{table.where}: {note}" for note in table.notes()]
    node = _node_column(table, frame, known, options)
    others = [name for name in table.names[table.indexed :] if name != node]
    account.taken.append(f"{table.where}: vertices from {node!r}")
    return VertexTable(table.where, frame[node].to_numpy(object), frame[others], sheet.separator)


def _are_fractions(cells: Sequence[str]) -> bool:
    """Whether a column holds measurements, which are quicker to read as numbers."""
    values = set(map(parse_number, filter(None, cells)))
    return (
        len(values) > 50 and all(values) and not any(v and v.is_integer() for v in list(values)[:5])
    )


def _node_column(table: Table, frame: pd.DataFrame, known: Names, options: NetworkOptions) -> str:
    """A column could serve if it tells the rows apart and names nearly as many vertices as any."""
    text = [name for name in table.names if frame[name].dtype == "category"]
    if options.node is not None:
        return choose(table.where, NODES, text, options.node)
    some_rows = frame[text].iloc[:: len(frame) // 2000 + 1].drop_duplicates()
    counts = {name: known.count(some_rows[name].unique()) for name in text}
    if not any(counts.values()):
        raise no_vertices(table.where, known)
    could = [name for name in text if counts[name] >= max(counts.values()) / 2]

    def numbers_rows(name: str) -> bool:
        cells = table.sample[name]
        return cells[0] in ("0", "1") and cells == [
            str(int(cells[0]) + i) for i in range(len(cells))
        ]

    for is_unlikely in (
        lambda name: key(name) == key(options.label or "") or CLASSES.is_named(name),
        lambda name: some_rows[name].nunique() < 0.9 * len(some_rows) and not NODES.is_named(name),
        lambda name: table.indexed and name == "column 1" and numbers_rows(name),
    ):
        could = [name for name in could if not is_unlikely(name)] or could
    found = {tuple(known.find(some_rows[name].to_numpy(object))) for name in could}
    if len(found) == 1 or (len(table.names) == 2 and not any(map(NODES.is_named, could))):
        return could[0]
    # Beside another column that could serve, an `id` that only numbers the rows is not plain.
    counter = any(words(name) == "id" and numbers_rows(name) for name in could)
    role = Role(NODES.what, NODES.option, "node|vertex") if counter else NODES
    return choose(table.where, role, could)
