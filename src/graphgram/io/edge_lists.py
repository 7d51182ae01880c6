"""Edge lists in delimited text or a workbook. Names stay text, so `007` is not `7`."""

import re
import unicodedata
from array import array
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import islice

from graphgram.errors import InputError
from graphgram.io.archives import Member
from graphgram.io.classes import key, number
from graphgram.io.tabular import Row, Table, open_table

_END = r"(node|vertex|id|name|label)*"
_TAIL = re.compile(rf"{_END}(source|src|from|tail|start|origin|sender|citing){_END}")
_HEAD = re.compile(rf"{_END}(target|tgt|dst|dest|destination|to|head|end|receiver|cited){_END}")
_WEIGHTS = ("weight", "weights", "edgeweight", "w", "value", "strength")
_NO_WEIGHT = ("", "na", "nan", "null", "none")
_NETWORKX_LINE = re.compile(r"([^\s,;]+)\s+([^\s,;]+)\s+\{(.*)\}")
_HEADER_ROWS = 30
SPREADSHEET_ERROR = re.compile(r"#(N/A|NAME\?|(DIV/0|NULL|NUM|REF|VALUE)!)")


@dataclass
class EdgeList:
    """Vertices are numbered in the order in which they first appear."""

    names: list[str] = field(default_factory=list)
    tails: "array[int]" = field(default_factory=lambda: array("q"))
    heads: "array[int]" = field(default_factory=lambda: array("q"))
    weights: "array[float]" = field(default_factory=lambda: array("d"))
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Layout:
    """The line on which the edges start, and their columns. `width` is the most cells allowed."""

    start: int
    width: int
    tail: int = 0
    head: int = 1
    weight: int | None = None
    header: Row | None = None


def read_edge_list(member: Member) -> EdgeList:
    table = _without_comments(_networkx_table(member) or open_table(member, _has_header))
    if not table.sample:
        raise InputError(f"{table.where}: has no edges")
    layout = _layout(table)
    edges, place = EdgeList(), dict[str, int]()
    for row in table.rows():
        if row.line < layout.start or (layout.header and row.cells == layout.header.cells):
            continue
        tail, head = row.cell(layout.tail), row.cell(layout.head)
        if not tail or not head or any(map(SPREADSHEET_ERROR.fullmatch, (tail, head))):
            raise InputError(f"{_place(table, row)}: an edge needs two vertices")
        if len(row.cells) > layout.width:
            raise InputError(
                f"{_place(table, row)}: {len(row.cells)} cells, not {layout.width}. "
                "Give one edge a line, and put quotes around a name that holds the separator."
            )
        edges.tails.append(place.setdefault(tail, len(place)))
        edges.heads.append(place.setdefault(head, len(place)))
        edges.weights.append(1.0 if layout.weight is None else _weight(table, row, layout.weight))
    if not place:
        raise InputError(f"{table.where}: has no edges")
    edges.names = list(place)
    _join_numbers(edges)
    edges.notes += _doubts(layout, edges)
    return edges


def spelling(name: str) -> str:
    """A name without case or repeated blanks, and a whole number without a program's format.

    Leading zeros stay, and so does `1.000`, which could be either 1 or 1000.
    """
    if name.isascii() and name.isdigit():
        return name
    name = " ".join(unicodedata.normalize("NFKC", name).split()).casefold()
    if re.fullmatch(r"[1-9]\d{0,2}[.,]000", name):
        return name
    if re.fullmatch(r"[1-9]\d{0,2}([., ]\d{3})+", name):
        return re.sub(r"\D", "", name)
    if re.fullmatch(r"\d(\.\d{1,20})?e\+[01]\d", name) and Decimal(name) % 1 == 0:
        return str(int(Decimal(name)))
    return re.sub(r"^(\d+)[.,]0+$", r"\1", name)


def _join_numbers(edges: EdgeList) -> None:
    """Where every name is a whole number, `12.0` in one column is the `12` of the other."""
    spelt = list(map(spelling, edges.names))
    place = {name: i for i, name in enumerate(dict.fromkeys(spelt))}
    if len(place) < len(spelt) and all(map(str.isdigit, place)):
        odd = next(name for name in edges.names if name not in place)
        edges.notes.append(f"names such as {odd!r} read as {spelling(odd)!r}")
        edges.names = list(place)
        edges.tails = array("q", (place[spelt[end]] for end in edges.tails))
        edges.heads = array("q", (place[spelt[end]] for end in edges.heads))


def _place(table: Table, row: Row) -> str:
    return f"{table.where}, line {row.line} ({' | '.join(row.cells)[:60]})"


def _networkx_table(member: Member) -> Table | None:
    """networkx ends each line with a dictionary, whose commas and blanks separate no cells."""
    lines = (line.strip() for line in member.text(4096).splitlines())
    if not _NETWORKX_LINE.fullmatch(next((x for x in lines if x and x[0] != "#"), "")):
        return None

    def rows() -> Iterator[Row]:
        with member.open_text() as stream:
            for line, text in enumerate(map(str.strip, stream), 1):
                if found := _NETWORKX_LINE.fullmatch(text):
                    weight = re.search(r"'weight': (?:np\.\w+\()?([^,)]+)", found[3])
                    yield Row(line, [found[1], found[2], weight[1] if weight else "1"])
                elif text:
                    yield Row(line, text.split())

    return Table(member.where, rows, " ")


def _without_comments(table: Table) -> Table:
    """Lines that start with # or % are comments, unless names do too, as hashtags do."""
    marks = tuple(
        mark for mark in "#%" if not any(re.match(rf"{mark}\w", r.cell(1)) for r in table.sample)
    )

    def rows() -> Iterator[Row]:
        for row in table.rows():
            if not row.cells[0].startswith(marks) or SPREADSHEET_ERROR.fullmatch(row.cells[0]):
                remarks = (i for i, cell in enumerate(row.cells) if i > 1 and cell == "#")
                yield Row(row.line, row.cells[: next(remarks, None)])
            elif row.line <= _HEADER_ROWS:
                bare = Row(row.line, list(filter(None, [row.cells[0][1:], *row.cells[1:]])))
                if len(bare.cells) == len(table.sample[-1].cells) and _named_ends(bare):
                    yield bare  # A header behind a comment sign.

    return Table(table.where, rows, table.separator)


def _named_ends(row: Row) -> tuple[int, int] | None:
    """The two columns that a header calls the ends of an edge."""
    keys = list(map(key, row.cells))
    tails = [i for i, name in enumerate(keys) if _TAIL.fullmatch(name)]
    heads = [i for i, name in enumerate(keys) if _HEAD.fullmatch(name)]
    return (tails[0], heads[0]) if tails and heads else None


def _has_header(table: Table) -> bool:
    return any(map(_named_ends, table.sample[:_HEADER_ROWS]))


def _layout(table: Table) -> _Layout:
    sample = table.sample
    widths = Counter(len(row.cells) for row in sample[len(sample) // 2 :])
    width = max(2, widths.most_common(1)[0][0])
    named = [row for row in sample[:_HEADER_ROWS] if _named_ends(row)]
    if named:
        header = min(named, key=lambda row: abs(len(row.cells) - width))
        return _under(header, *_named_ends(header) or (0, 1))
    _refuse_matrix(table, width)
    numeric = [None not in map(number, (row.cell(0), row.cell(1))) for row in sample]
    if sum(numeric) > len(sample) / 2:
        first = numeric.index(True)
        while first and _broken_edge(sample[first - 1], width):
            first -= 1
        header_row = sample[first - 1] if first else None
    else:
        first = next((i for i, row in enumerate(sample) if len(row.cells) in (width, 2)), 0)
        header_row = sample[first] if _heads_text(sample[first], sample[first + 1 :]) else None
        first += header_row is not None
    if header_row and len(header_row.cells) == width:
        skip = int(width > 2 and not header_row.cells[0])  # The row numbers of a data frame.
        return _under(header_row, skip, skip + 1)
    weights = [number(row.cell(2)) for row in sample[first:] if row.cell(2)]
    weighted = sum(weight is not None for weight in weights) > len(weights) / 2
    return _Layout(sample[first].line, width, weight=2 if weighted else None)


def _broken_edge(row: Row, width: int) -> bool:
    """Whether a row above numbered edges is one of them, and so no title or header."""
    if row.cells[:3] == ["", "0", "1"]:  # A data frame whose columns have no names.
        return False
    return number(row.cell(0)) is not None or (
        len(row.cells) == width and number(row.cell(1)) is not None
    )


def _under(header: Row, tail: int, head: int) -> _Layout:
    keys = list(map(key, header.cells))
    weight = next((keys.index(name) for name in _WEIGHTS if name in keys), None)
    return _Layout(header.line + 1, len(keys), tail, head, weight, header)


def _heads_text(row: Row, below: list[Row]) -> bool:
    """Whether a row with no usual column name is a header, in a file whose names are text."""
    used = {cell for other in below for cell in other.cells[:2]}
    if not below or used.intersection(row.cells[:2]):
        return False
    over_numbers = row.cell(2) and number(row.cell(2)) is None and number(below[0].cell(2))
    first, second = key(row.cell(0)), key(row.cell(1))
    # user1 and user2 head a file unless the names below are of that kind too.
    stem = first[:-1]
    paired = second[:-1] == stem and first[-1:] + second[-1:] in ("12", "ab", "uv", "ij")
    alike = any(key(name)[: len(stem)] == stem and len(name) < len(stem) + 4 for name in used)
    return bool(over_numbers or not row.cells[0] or (paired and not alike))


def _refuse_matrix(table: Table, width: int) -> None:
    body = table.sample[-min(len(table.sample) - 1, 20) :]
    if width < 4 or any(number(cell) is None for row in body for cell in row.cells[1:]):
        return
    if abs(sum(1 for _ in islice(table.rows(), width + 2)) - width) <= 1 and (
        width > 5 or sum(number(cell) == 0 for row in body for cell in row.cells) >= width
    ):
        raise InputError(
            f"{table.where}: looks like an adjacency matrix, not an edge list. Save it as Matrix "
            "Market (scipy.io.mmwrite), or name two columns `source` and `target`."
        )


def _weight(table: Table, row: Row, column: int) -> float:
    """Only a weight's sign is used, so it does not matter what a comma in it means."""
    text = row.cell(column)
    weight = number(text)
    if weight is None and re.fullmatch(r"\d[\d.,'\s]*%?", text):
        weight = float(re.sub(r"\D", "", text)[:15])
    if weight is None and key(text) not in _NO_WEIGHT:
        raise InputError(
            f"{_place(table, row)}: the weight {text!r} is not a number. If this line is a header, "
            "name its columns `source`, `target` and `weight`."
        )
    if weight is not None and weight < 0:
        raise InputError(
            f"{_place(table, row)}: a negative weight. An edge says that two vertices are alike, "
            "so remove such edges."
        )
    return 1.0 if weight is None else weight


def _doubts(layout: _Layout, edges: EdgeList) -> list[str]:
    """Notes on what was read in one way, and might have been meant in another."""
    notes = []
    if layout.header and not _named_ends(layout.header):
        ends = layout.header.cell(layout.tail), layout.header.cell(layout.head)
        notes.append(f"columns {ends[0]!r} and {ends[1]!r} taken as the edges' ends")
    alone = all(end > 1 for ends in (edges.tails, edges.heads) for end in islice(ends, 1, None))
    if not layout.header and alone and len(edges.tails) > 1 and number(edges.names[0]) is None:
        notes.append(
            f"line {layout.start} ({', '.join(edges.names[:2])}) read as an edge; if it is a "
            "header, name the columns `source` and `target`"
        )
    words = [name for name in edges.names if not name.isdigit() and number(name) is None]
    if 0 < len(words) <= len(edges.names) / 5:
        listed = ", ".join(map(repr, words[:5]))
        notes.append(f"names that are not numbers, as most are: {len(words)} ({listed})")
    first_spelt: dict[str, str] = {}
    for name in edges.names:
        if (other := first_spelt.setdefault(spelling(name), name)) != name:
            notes.append(f"names such as {other!r} and {name!r} kept apart")
            break
    return notes
