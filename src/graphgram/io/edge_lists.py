"""Edge lists in delimited text or a workbook, with the dialects of SNAP, KONECT and networkx."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import numpy as np
import pandas as pd

from graphgram.errors import InputError
from graphgram.io.archives import Member
from graphgram.io.columns import key
from graphgram.io.edge_columns import choose_ends, edge_table, mostly_numbers, named_ends
from graphgram.io.frames import read_frame
from graphgram.io.network_file import NetworkFile, Reading
from graphgram.io.network_options import some
from graphgram.io.sheets import Row, Sheet, make_row, open_sheet
from graphgram.io.tables import Table
from graphgram.io.values import SHEET_ERROR
from graphgram.io.vertex_names import Names

_ITEM = re.compile(r"'(\w+)': (?:np\.\w+\()?'?([^,)}']*)")  # of a dictionary, as Python prints it
_KINDS = {"directed", "undirected"}  # in the column that Gephi calls Type
_STRENGTHS = ("w", "value", "strength", "column3")


def read_edge_list(member: Member, reading: Reading) -> NetworkFile:
    options = reading.options
    table = _networkx_table(member) or edge_table(_sheet(member, options.sheet), options)
    if not any(table.sample.values()):
        raise reading.error("has no edges")
    table = _cytoscape_table(table) or table
    source, target = choose_ends(table, options)
    reading.account.taken.append(f"{table.where}: edges from {source!r} and {target!r}")
    banner = " ".join(" ".join(row.cells) for row in table.sheet.sample if row.line < table.start)
    konect = re.match(r"% ?(sym|asym|bip) (\S*)", banner) or ["", "", ""]
    others = [name for name in table.names[table.indexed :] if name not in (source, target)]
    kinds = [name for name in others if set(map(key, table.sample[name])) <= _KINDS][:1]
    others = [name for name in others if name not in kinds]
    defined = member.suffix == ".ncol" or konect[2] in ("positive", "posweighted")
    weight = reading.weight_name(others, others[0] if defined and others else None)

    frame, weights = _read(table, [source, target, *kinds], weight, others, reading)
    for note in table.notes():
        reading.account.notes.append(f"{table.where}: {note}")
    names, ends = _number(frame[source], frame[target], konect[1] == "bip", reading)
    directed: bool | np.ndarray | None = None
    if kinds:
        directed = frame[kinds[0]].map(key).to_numpy(object) == "directed"
    elif stated := konect[1] or "".join(re.findall(r"# (Directed|Undirected) graph", banner)[:1]):
        directed = stated in ("asym", "Directed")
    del frame
    doubt = "" if table.header or options.header is False else _doubt(table, names, ends)
    network = reading.network(len(names), ends, weights, directed)
    return NetworkFile(reading.where, network, [names], declared=False, doubt=doubt)


def _sheet(member: Member, name: str | None) -> Sheet:
    """Of a workbook, the sheet with sources and targets. A line of text ends at a lone `#`."""
    sheet = open_sheet(
        member, lambda one: any(named_ends(row.cells) for row in one.sample[:30]), name=name
    )
    if sheet.separator != " " or not any("#" in row.cells[2:] for row in sheet.sample):
        return sheet

    def rows() -> Iterator[Row]:
        for row in sheet.rows():
            yield make_row(row.line, row.cells[: [*row.cells, "#", "#"].index("#", 2)], row.blanks)

    return Sheet(sheet.where, rows, " ")


def _networkx_table(member: Member) -> Table | None:
    """networkx ends each line with a dictionary of attributes, which become columns."""
    lines = (x for x in member.text(4096).splitlines() if x.strip() and x.split()[0] != "#")
    start, brace, rest = next(lines, "").partition("{")
    marks = [start[-size:] for size in (3, 2, 1) if re.fullmatch(r'[^\w"]+', start[-size:])]
    if not (brace and marks and re.fullmatch(r"('.*)?\}\s*", rest)):
        return None
    mark = next((mark for mark in marks if start.count(mark) == 2), marks[-1])
    keys = dict.fromkeys(
        name for _, text in islice(member.lines(), 10_000) for name, _ in _ITEM.findall(text)
    )

    def rows() -> Iterator[Row]:
        for line, text in member.lines():
            ends, _, attributes = text.partition(mark + "{")
            values, cells = dict(_ITEM.findall(attributes)), ends.split(mark)
            if len(cells) != 2 and (attributes or not text.startswith("#")):
                raise InputError(f"{member.where}, line {line}: expected two names and {{...}}")
            yield make_row(line, cells + [values.get(name, "") for name in keys])

    header = Row(0, ["first vertex", "second vertex", *keys])
    return Table.under(Sheet(member.where, rows, mark[0]), header, 1, "#")


def _cytoscape_table(table: Table) -> Table | None:
    """Cytoscape exports no ends, but calls each edge `source (relation) target`."""
    ends = re.compile(r"(.+?) \([^()]*\) (.+)")
    called = table.sample.get("shared name", table.sample.get("name", [""]))
    if named_ends(table.names) or not all(map(ends.fullmatch, called)):
        return None
    column = table.names.index("shared name" if "shared name" in table.names else "name")

    def rows() -> Iterator[Row]:
        for row in table.checked_rows():
            found = ends.fullmatch(row.cell(column))
            yield make_row(row.line, [*(found.groups() if found else ("", "")), *row.cells])

    return Table.under(Sheet(table.where, rows), Row(0, ["source", "target", *table.names]), 1)


def _read(
    table: Table, text: list[str], weight: str | None, others: list[str], reading: Reading
) -> tuple[pd.DataFrame, np.ndarray | None]:
    """The columns and the weights. Where a column might be weights, only its signs count."""
    likely = [x for x in others if key(x) in _STRENGTHS and mostly_numbers(table.sample[x])]
    column = weight or (likely[0] if likely and not reading.options.unweighted else None)
    if column is None:
        return read_frame(table, text), None
    frame = None
    with suppress(InputError):  # Percentages and faults are dealt with below.
        frame = read_frame(table, text, [column])
    frame = read_frame(table, [*text, column]) if frame is None else frame
    weights = reading.weights(frame[column], table.sheet.separator)
    return frame, weights if weight else np.sign(weights)


def _number(
    tails: pd.Series, heads: pd.Series, two_sides: bool, reading: Reading
) -> tuple[Names, np.ndarray]:
    """Vertices in the order in which they first appear, and the two of each edge."""
    left, right = tails.cat.categories, heads.cat.categories
    for column in (tails, heads):
        texts = column.cat.categories
        bad = [
            x for x in texts.to_numpy() if not x or (x[0] == "#" and re.fullmatch(SHEET_ERROR, x))
        ]
        if bad:
            raise reading.error("an edge needs two vertices", column.isin(bad).idxmax())
    if two_sides:
        right = "right:" + right
        reading.note("each side is numbered from 1, so those of column 2 are named like 'right:1'")
    codes, distinct = pd.factorize(np.concatenate([left, right]))
    ends = np.c_[codes[tails.cat.codes], codes[len(left) :][heads.cat.codes]]
    numbers, order = pd.factorize(ends.ravel())
    names = Names(distinct[order])
    if names.are_digits:
        return names, numbers.reshape(-1, 2)
    if not names.spelt.is_unique:
        twin = names.spelt.duplicated().argmax()
        first = names.index[np.argmax(names.spelt == names.spelt[twin])]
        joined = all(map(str.isdigit, names.spelt))  # `12.0` in one column is `12` in the other.
        how = "read as one" if joined else "kept apart"
        reading.note(f"names such as {first!r} and {names.index[twin]!r} {how}")
        if joined:
            codes, distinct = pd.factorize(names.spelt)
            names, numbers = Names(distinct), codes[numbers]
    text = [name for name in names.spelt.to_numpy() if not name[:1].isdigit()]
    if 0 < len(text) <= len(names) / 5:
        odd = names.index[names.spelt.isin(text)]
        reading.note(f"names that are not numbers, as most are: {len(odd)} ({some(odd)})")
    return names, numbers.reshape(-1, 2)


def _doubt(table: Table, names: Names, ends: np.ndarray) -> str:
    """A first line of two words that never recur may be a header."""
    first = names.index[:2]
    if len(ends) < 3 or ends[1:].min() < 2 or not all(re.fullmatch(r"\D{2,}", x) for x in first):
        return ""
    return (
        f"{table.where}, line {table.start}: {some(first)} could be a header, or an edge that "
        "touches no other. Say which with --header or --no-header."
    )
