"""Which row of an edge list is its header, and which columns hold the edges' ends."""

import re
from collections.abc import Sequence

from graphgram.errors import InputError
from graphgram.io.columns import Role, find, key, listed, words
from graphgram.io.network_options import NetworkOptions
from graphgram.io.sheets import Row, Sheet
from graphgram.io.tables import Table, find_table, usual_width
from graphgram.io.values import parse_number

_OF = r"(node|vertex|id|name|label| )*"
SOURCE = Role(
    "the edges' sources", "--source", rf"{_OF}(source|src|from|origin|sender|citing){_OF}"
)
TARGET = Role(
    "the edges' targets",
    "--target",
    rf"{_OF}(target|tgt|dst|dest|destination|to|receiver|cited){_OF}",
)
_PAIRED = [("1", "2"), ("a", "b"), ("u", "v"), ("i", "j"), ("tail", "head"), ("start", "end")]
_NO_END = re.compile(r"(edge|interaction) .*|(.* )?(weight|score|time|timestamp|date|year|type)")


def named_ends(names: Sequence[str]) -> tuple[str, str] | None:
    sources, targets = (list(filter(role.is_named, names)) for role in (SOURCE, TARGET))
    return (sources[0], targets[0]) if sources and targets else None


def _pairs(names: Sequence[str]) -> list[tuple[str, str]]:
    """Headings that differ only as `protein1` and `protein2` or `start_id` and `end_id` do."""
    spelt = {" ".join(re.findall(r"\d+|[^\d ]+", words(name[:200]))): name for name in names}
    twins = [
        (name, spelt.get(re.sub(rf"\b{first}\b", second, text), name))
        for text, name in spelt.items()
        for first, second in _PAIRED
    ]
    return [(one, other) for one, other in twins if one != other]


def edge_table(sheet: Sheet, options: NetworkOptions) -> Table:
    """Lines that start with # or % are comments, unless names do too, as hashtags do."""
    sample = sheet.sample
    signs = "".join(sign for sign in "#%" if not _starts_names(sign, sample))
    body = sample[len(sample) // 2 :]
    width = max(2, usual_width(body))
    if options.header is not None:
        return stated_table(sheet, options.header, signs)
    numeric = [i for i in range(min(width, 50)) if mostly_numbers([r.cell(i) for r in body])]
    wanted = {key(name) for name in (options.source, options.target, options.weight) if name}

    def recurs(row: Row, name: str) -> bool:
        others = (other.cells[:50] for other in sample if other.cells != row.cells)
        return any(re.fullmatch(name, cell) for cells in others for cell in cells)

    def names_ends(row: Row) -> bool:
        cells = [cell for cell in row.cells[:50] if parse_number(cell) is None]
        return bool(named_ends(cells) or wanted.intersection(map(key, cells)))

    named = next(filter(names_ends, sample[:30]), None)

    def is_header(row: Row) -> bool:
        if named or not (pairs := _pairs(row.cells[:50])) or len(sample) < 2:
            return names_ends(row)
        # `user1,user2` is an edge if other names are of that kind.
        kind = rf"{re.escape(pairs[0][0][:-1])}(\d+|\w)|{re.escape(pairs[0][1])}"
        return all(parse_number(cell) is None for cell in row.cells) and not recurs(row, kind)

    def is_data(row: Row) -> bool:
        if named and row.line < named.line:  # A title, unless its words are vertices elsewhere.
            return len(row.cells) == width and any(
                recurs(row, re.escape(cell)) for cell in row.cells[:2] if cell
            )
        above_numbers = any(row.cell(i) and parse_number(row.cell(i)) is None for i in numeric)
        full = len(row.cells) >= width or len(row.cells) == 2 < width <= 3
        return full and bool(row.cells[0]) and not above_numbers and not is_header(row)

    table = find_table(sheet, is_data, is_header, signs)
    if table.header is None and 0 in numeric:  # A lone text above numbered edges is a title.
        rows = (r for r in table.rows() if r.cells[1:] or parse_number(r.cells[0]) is not None)
        return Table.under(sheet, None, next(rows, sample[0]).line, signs)
    return table


def _starts_names(sign: str, sample: list[Row]) -> bool:
    """Whether a sign starts a name in column 2, or one in column 1 that meets a vertex."""
    plain = [row for row in sample if not row.cells[0].startswith(sign)]
    vertices, width = {cell for row in plain for cell in row.cells[:2]}, usual_width(plain)
    tagged = (row for row in sample if re.match(rf"{sign}[^\W\d]", row.cells[0]))
    return any(re.match(rf"{sign}\w", row.cell(1)) for row in sample) or any(
        len(row.cells) == width and row.cell(1) in vertices for row in tagged
    )


def stated_table(sheet: Sheet, has_header: bool, comments: str) -> Table:
    """The table from the first row that is about as wide as the rest, which the user has judged."""
    if not has_header:
        return Table.under(sheet, None, 1, comments)
    width = usual_width(sheet.sample[len(sheet.sample) // 2 :])
    rows = [row for row in sheet.sample if len(row.cells) >= min(width, max(2, width - 1))]
    top = next((row for row in rows if row.cells[0] not in ("#", "%")), sheet.sample[0])
    return Table.under(sheet, top, top.line + 1, comments)


def mostly_numbers(cells: Sequence[str]) -> bool:
    filled = [cell.removesuffix("%") for cell in cells if cell]
    return sum(parse_number(cell) is not None for cell in filled) > len(filled) / 2


def _overlap(one: Sequence[str], other: Sequence[str]) -> float:
    return len(set(one) & set(other)) / max(len({*one, *other}), 1)


def _first_two_serve(first: list[str], second: list[str], third: list[str]) -> bool:
    """Not if the first numbers the rows, or if the first two share no names and the third does."""
    shared, rival = _overlap(first, second), _overlap(second, third)
    if len(first) < 3 or any(re.fullmatch(r"-?\d*[.,]\d*[1-9]\d*", cell) for cell in third):
        return True
    if counts_up(first):  # as it does along a path, where the second never repeats either
        return len(set(third)) < 3 or (
            len(set(second)) == len(second) and shared >= max(0.5, rival)
        )
    return shared > 0 or len(first) < 5 or max(_overlap(first, third), rival) < 0.2


def counts_up(cells: Sequence[str]) -> bool:
    first = int(cells[0]) if cells and cells[0].isdecimal() and len(cells[0]) < 19 else 0
    return all(cell == str(number) for number, cell in enumerate(cells, first))


def choose_ends(table: Table, options: NetworkOptions) -> tuple[str, str]:
    """The columns that the user names, or the header does, or else the first two that could be."""
    where, names = table.where, table.names[table.indexed and len(table.names) > 2 :]
    if len(names) < 2:
        raise InputError(f"{where}: an edge needs two vertices, and this has one column")
    if options.source or options.target:
        source, target = (
            find(where, table.names, wanted or next(filter(role.is_named, names), role.option[2:]))
            for role, wanted in ((SOURCE, options.source), (TARGET, options.target))
        )
        if source == target:
            raise InputError(f"{where}: --source and --target both name {source!r}")
        return source, target
    if ends := named_ends(names):
        return ends
    _refuse_matrix(table)
    could = [name for name in names if not _NO_END.fullmatch(words(name))]
    could = could if len(could) > 1 else names
    pairs = _pairs([name for name in could if not re.fullmatch(r"column \d+", name)])
    if len(could) == 2 or (pairs and set(pairs[0]) == set(names[:2])):
        return could[0], could[1]
    if len(pairs) == 1:
        return pairs[0]
    if not pairs and _first_two_serve(*(table.sample[name] for name in could[:3])):
        return could[0], could[1]
    candidates = [name for pair in pairs for name in pair] or could
    raise InputError(
        f"{where}: the edges' ends could be any two of {listed(candidates)}. "
        "Name them with --source and --target."
    )


def _refuse_matrix(table: Table) -> None:
    columns = list(table.sample.values())[1:]
    width, height = len(table.names), len(columns[0])
    values = [parse_number(cell) for column in columns[:200] for cell in column[-20:]]
    square = abs(height - min(width, 200)) <= 1
    if square and width >= 4 and None not in values and (width > 5 or values.count(0) >= width):
        raise InputError(
            f"{table.where}: looks like an adjacency matrix, not an edge list. Save it as Matrix "
            "Market (scipy.io.mmwrite), or name the edges' ends with --source and --target."
        )
