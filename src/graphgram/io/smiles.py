"""Tables with a column of SMILES, which is found by its name or its content."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

from graphgram.errors import InputError
from graphgram.io import chemistry, classes
from graphgram.io.archives import Member
from graphgram.io.chemistry import looks_like_smiles
from graphgram.io.classes import key
from graphgram.io.records import Record, Source
from graphgram.io.tabular import Row, Table, column_names, open_table

_NAMES = ("smiles", "smile", "smi", "canonical_smiles", "isomeric_smiles")


@dataclass(frozen=True)
class _Layout:
    names: list[str]
    smiles: int
    id: int | None
    fields: list[int]  # the columns that may hold classes
    spill: int | None  # in a file cut at blanks, the column whose text may hold blanks


def _by_content(rows: list[Row]) -> list[int]:
    """The columns that are mostly SMILES. Codes such as CI or N are, but yield to longer ones."""
    found = {}
    for column in range(max(len(row.cells) for row in rows)):
        cells = [row.cell(column) for row in rows[1:] or rows if row.cell(column)]
        likely = list(filter(looks_like_smiles, cells))
        if likely and len(likely) >= (len(cells) - 1) / 2:
            # Identifiers such as C001 or N7 use the same symbols, but leave their rings open.
            parsed = [t for t in likely[:20] if not chemistry.from_smiles(Record("", ""), t).error]
            if len(parsed) >= len(likely[:20]) / 2:
                found[column] = max(map(len, parsed))
    return [column for column, longest in found.items() if longest > 2] or list(found)


def _by_name(rows: list[Row], names: tuple[str, ...]) -> list[int]:
    for row in rows:
        if found := [i for i, cell in enumerate(row.cells) if key(cell) in map(key, names)]:
            return found
    return []


def _smiles_column(table: Table, wanted: str | None) -> int:
    rows = table.sample
    widest = max(rows[:20], key=lambda row: len(row.cells))
    if wanted is not None:
        unnamed = Row(0, column_names(None, len(widest.cells)))
        found = _by_name([*rows, unnamed], (wanted,))
    else:
        by_content, by_name = _by_content(rows), _by_name(rows, _NAMES)
        found = [column for column in by_content if column in by_name] or by_content or by_name
    if not found:
        raise InputError(
            f"{table.where}: "
            + (f"no column is named {wanted!r}" if wanted else "no column holds SMILES")
            + f" (line {widest.line} has {', '.join(repr(c[:30]) for c in widest.cells[:12])})."
            + ("" if wanted else " graphgram reads TU, gSpan, SDF, and SMILES in a table.")
        )
    if len(found) > 1:
        header, _ = table.split(lambda row: looks_like_smiles(row.cell(found[0])), _NAMES)
        names = column_names(header, len(widest.cells) + found[-1])
        raise InputError(
            f"{table.where}: the SMILES could be in any of "
            f"{', '.join(repr(names[column]) for column in found)}. "
            "Name one with --smiles (in Python or the workflow's config, `smiles`)."
        )
    return found[0]


def _width(table: Table, header: Row | None, rows: list[Row]) -> int:
    if header is not None and table.separator == " ":
        return len(header.cells)
    widths = Counter(len(row.cells) for row in rows)
    usual = max(widths, key=lambda width: (widths[width], -width))
    if table.separator == " " and usual > 2:
        last = [row.cells[-1] for row in rows]
        if not classes.looks_like_classes(last) and classes.number(last[0]) is None:
            return 2  # a SMILES, then a name of several words
    return usual if header is not None or table.separator == " " else max(widths)


def _identifies(name: str, cells: list[str]) -> bool:
    numbers = (classes.number(cell) or 0.0 for cell in cells)
    distinct = len(set(cells) - {""}) >= 0.75 * len(cells)
    return distinct and all(map(float.is_integer, numbers)) and not classes.has_class_name(name)


def _layout(
    table: Table, header: Row | None, rows: list[Row], smiles: int, id_column: str | None
) -> _Layout:
    names = column_names(header, max(_width(table, header, rows), smiles + 1))
    others = [column for column in range(len(names)) if column != smiles]
    named = classes.id_name(names if id_column else [names[i] for i in others], id_column)
    if id_column and not named:
        raise InputError(
            f"{table.where}: no column is named {id_column!r}. "
            f"It has {', '.join(map(repr, names))}."
        )
    spill = None
    if table.separator == " " and others:
        spill = names.index(named) if named else others[0]
    if named:
        at = names.index(named)
        return _Layout(names, smiles, at, [column for column in others if column != at], spill)
    rows = [_gather(row, len(names), spill) for row in rows]
    ids = (i for i in others if _identifies(names[i], [row.cell(i) for row in rows]))
    return _Layout(names, smiles, next(ids, None), others, spill)


def _gather(row: Row, width: int, spill: int | None) -> Row:
    """Join the words of a name that the blanks have cut."""
    if spill is None or len(row.cells) <= width:
        return row
    stop = spill + 1 + len(row.cells) - width
    return Row(row.line, [*row.cells[:spill], " ".join(row.cells[spill:stop]), *row.cells[stop:]])


def _records(rows: Iterator[Row], layout: _Layout) -> Iterator[Record]:
    width = len(layout.names)
    for position, row in enumerate(rows, 1):
        row = _gather(row, width, layout.spill)
        name = str(position) if layout.id is None else row.cell(layout.id) or f"line {row.line}"
        fields = {layout.names[column]: row.cell(column) for column in layout.fields}
        record = Record(name, f"line {row.line}", fields)
        if len(row.cells) > width:
            record.error = (
                f"{len(row.cells)} cells in a table of {width} columns "
                "(a text that holds the separator needs quotes)"
            )
            yield record
        else:
            yield chemistry.from_smiles(record, row.cell(layout.smiles))


def open_smiles(member: Member, smiles: str | None = None, id_column: str | None = None) -> Source:
    table = open_table(member, lambda sheet: bool(_by_content(sheet.sample)))
    column = _smiles_column(table, smiles)
    known = (*_NAMES, smiles) if smiles else _NAMES
    header, rows = table.split(lambda row: looks_like_smiles(row.cell(column)), known)
    if member.suffix in (".smi", ".smiles") and not (header and _by_name([header], known)):
        header, rows = None, table.rows()  # This format seldom has a header, and never a title.
    has_comments = column == 0 and (table.separator == " " or member.suffix in (".smi", ".smiles"))
    if has_comments and header and header.cells[0] == "#":
        header = Row(header.line, header.cells[1:])

    def is_record(row: Row) -> bool:
        return not (has_comments and classes.starts_comment(row.cells[0]))

    rows = filter(is_record, rows)
    first = list(islice(rows, 200))
    if not first:
        raise InputError(f"{table.where}: a header, but no rows below it")
    layout = _layout(table, header, first, column, id_column)
    ids = "row numbers" if layout.id is None else repr(layout.names[layout.id])
    note = (
        f"SMILES are read from {layout.names[column]!r} and ids from {ids}, "
        f"starting at line {first[0].line}."
    )
    return Source(
        table.where,
        "molecules",
        _records(chain(first, rows), layout),
        lambda: (row for row in table.rows() if row.line >= first[0].line and is_record(row)),
        (note,),
    )
