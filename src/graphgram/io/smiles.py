"""Tables with a column of SMILES, and .smi files: a SMILES, any CXSMILES block, and a name."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from graphgram.errors import InputError
from graphgram.io.archives import Member
from graphgram.io.classes import looks_like_classes
from graphgram.io.columns import CLASSES, Columns, Role, choose, choose_id, find, key, listed
from graphgram.io.records import Record, Source, parse
from graphgram.io.sheets import SAMPLE, Row, Sheet, make_row, open_sheet
from graphgram.io.tables import Table, find_table
from graphgram.io.values import SHEET_ERROR, parse_number

_ROLE = Role("the SMILES", "--smiles", "(canonical ?|isomeric ?)?smiles|smile|smi")
_SMI = (".smi", ".smiles", ".cxsmiles")
_SMILES = re.compile(
    r"(\[[^\] ]*\]|Br|Cl|[BCNOPSFIbcnops*])(\[[^\] ]*\]|Br|Cl|[BCNOPSFIbcnops]|[^\w ]|\d)*+( \|.*)?"
)
_FIRST = re.compile(r"\s*([^\s,;|]*(?:[ \t]+\|[^\s|][^|]*\|(?!\S))?)( *[\t,;|])?")


def _holding(sheet: Sheet) -> list[int]:
    """The columns that are mostly SMILES. Codes such as CI or N are, but yield to longer ones."""
    rows, longest = sheet.sample[1:] or sheet.sample, {}
    for column in range(max(len(row.cells) for row in rows)):
        cells = [row.cell(column) for row in rows if row.cell(column)]
        likely = list(filter(_SMILES.fullmatch, cells))
        if likely and len(likely) >= (len(cells) - 1) / 2:
            # Identifiers such as C001 or N7 use the same symbols, but leave their rings open.
            tried = [parse(Record("", "", text=text, notation="smiles")) for text in likely[:10]]
            valid = [len(record.text) for record in tried if not record.error]
            if len(valid) >= len(tried) / 2:
                longest[column] = max(valid)
    return [column for column in longest if longest[column] > 2] or list(longest)


def _smi_sheet(member: Member) -> Sheet:
    """What follows the first SMILES separates the cells, so a comma in a name is no separator."""
    lines = (text for _, text in islice(member.lines(), SAMPLE) if not text.startswith("#"))
    marks = Counter((_FIRST.findall(text)[0][1] or " ")[-1] for text in lines if " " in text)
    sheet = open_sheet(member)
    if (separator := max(marks, key=marks.__getitem__, default="")) not in ("\t", " "):
        return sheet

    def rows() -> Iterator[Row]:
        for line, text in member.lines():
            first = _FIRST.findall(text)[0][0]
            rest = text.lstrip()[len(first) :]
            cells = rest.split() if separator == " " or "\t" not in rest else rest.split("\t")[1:]
            if (row := make_row(line, [" ".join(first.split()), *cells])).cells:
                yield row

    return Sheet(member.where, rows, separator)


def _table(member: Member, chosen: Columns) -> tuple[Table, int]:
    """The table, and its column of SMILES."""
    is_smi = member.suffix in _SMI
    if is_smi:
        sheet = _smi_sheet(member)
    else:
        sheet = open_sheet(member, lambda one: bool(_holding(one)), name=chosen.sheet)
    holding = _holding(sheet) or [0] * is_smi

    def names_them(cell: str) -> bool:
        name = key(cell)
        return _ROLE.is_named(cell) or name.endswith("smiles") or name == key(chosen.smiles or "\n")

    def is_data(row: Row) -> bool:
        return any(_SMILES.fullmatch(row.cell(column)) for column in holding)

    def is_header(row: Row) -> bool:
        if comments and row.cells[0].startswith("#"):
            return names_them(row.cells[0][1:] or row.cell(1))
        return any(map(names_them, row.cells))

    comments = "#" if holding == [0] and (is_smi or sheet.separator == " ") else ""
    table = find_table(sheet, is_data, is_header, comments)
    header = table.header
    if header and is_header(header):
        # The name stands above the SMILES, or one to the left if R has left out the row names.
        above = any(names_them(header.cell(column)) for column in holding)
        left = any(column and names_them(header.cell(column - 1)) for column in holding)
        shifted = left and not above and sheet.sample[-1].width > len(header.cells)
        table = Table.under(
            sheet, header, table.start, comments, shifted if left or above else None
        )
    elif is_smi:
        table = Table.under(sheet, None, 1, comments)  # The format has no titles.
    elif header and not table.indexed and holding and not header.cell(holding[0]):
        start = next(row.line for row in sheet.sample if row.width == header.width)
        table = Table.under(sheet, None, start)  # That was a record without a SMILES.
    if comments:
        table = replace(table, comment=f"(?!{SHEET_ERROR})#")
    elif table.names[:1] == ["PUBCHEM_RESULT_TAG"]:
        table = replace(table, comment="RESULT_")  # These rows describe the columns.
    names = [name for i, name in enumerate(table.names) if i in holding or names_them(name)]
    if not names and chosen.smiles is None:
        row = max(sheet.sample[:20], key=lambda row: len(row.cells))
        raise InputError(
            f"{sheet.where}: no column holds SMILES (line {row.line} has {listed(row.cells)}). "
            "graphgram reads TU, gSpan, SDF, and SMILES in a table."
        )
    names = names if chosen.smiles is None else table.names
    name = choose(
        sheet.where, _ROLE, names, chosen.smiles, lambda n: table.names.index(n) in holding
    )
    return table, table.names.index(name)


def _columns_of_words(rows: Sequence[Row], smiles: int, training: bool) -> int:
    """How many columns there are between blanks, with no header to say so.

    A name runs to the end of the line, unless the last word is needed or is plainly a target.
    """
    width, count = Counter(len(row.cells) for row in rows).most_common(1)[0]
    if smiles or width <= 2:
        return max(width, smiles + 1, 2)
    last = [row.cells[-1] for row in rows]
    numbers = [number for number in map(parse_number, last) if number is not None]
    target = len(numbers) == len(rows) and (
        looks_like_classes(last) or not all(map(float.is_integer, numbers))
    )
    named = len({tuple(row.cells[1:-1]) for row in rows}) > len(rows) / 2
    if not (training or (target and named)):
        return 2
    return width if count >= 0.9 * len(rows) else 3


def _joined(row: Row, width: int, column: int) -> Row:
    """With the words of a name, which the blanks have cut, in one cell again."""
    cells, stop = row.cells, column + 1 + len(row.cells) - width
    if len(cells) <= width:
        return row
    return row._replace(cells=[*cells[:column], " ".join(cells[column:stop]), *cells[stop:]])


def _id_column(
    table: Table, rows: Sequence[Row], smiles: int, chosen: Columns, training: bool
) -> tuple[str | None, bool]:
    """The column of identifiers, if there is one, and whether it is certain to be no target."""
    columns = table.columns(rows)
    if chosen.id is not None:
        return find(table.where, columns, chosen.id), True
    structures = columns.pop(table.names[smiles])
    taken = {key(name) for name in (*chosen.labels, chosen.split) if name}
    others = {name: cells for name, cells in columns.items() if key(name) not in taken}
    if named := choose_id(others, structures):
        return named, True
    for name, cells in others.items() if len(columns) > training else ():
        numbers = [number for number in map(parse_number, cells) if number is not None]
        first = name == table.names[0]
        counts = training and chosen.task != "classify" and not first and bool(numbers)
        could = all(map(float.is_integer, numbers)) and not counts and not CLASSES.is_named(name)
        if could and choose_id({"id": cells}, structures):
            return name, first and len(rows) > 3
    plain = (name for name, cells in others.items() if key(name) == "id" and len(set(cells)) > 1)
    return next(plain, None), True


def open_smiles(member: Member, chosen: Columns, training: bool) -> Source:
    table, smiles = _table(member, chosen)
    if not (sample := list(islice(table.rows(), SAMPLE))):
        raise InputError(f"{table.where}: a header, but no rows below it")
    blanks = table.sheet.separator == " " and not table.indexed
    if blanks and not table.header:
        width = _columns_of_words(sample, smiles, training)
        table = replace(table, names=[f"column {i + 1}" for i in range(width)])
    names = table.names
    others = [name for name in names if name != names[smiles]]
    name_at = names.index(next((n for n in others if "name" in key(n)), (others or names)[0]))

    def aligned(row: Row) -> Row:
        return _joined(row, len(names), name_at) if blanks and others else row

    sample = list(map(aligned, sample))
    id_column, certain = _id_column(table, sample, smiles, chosen, training)
    ids = "row numbers" if id_column is None else repr(id_column)
    if id_column and len(set(table.columns(sample)[id_column])) < len(sample):
        ids += " (some of which repeat)"
    taken = f"SMILES are read from {names[smiles]!r} and ids from {ids}"
    notes = [f"{taken}, starting at line {sample[0].line}."]

    def raws() -> Iterator[Record]:
        for position, row in enumerate(map(aligned, table.rows()), 1):
            place, error = f"line {row.line}", table.fault(row)
            fields = dict(zip(names, row.cells + [""] * len(names), strict=False))
            name = str(position) if id_column is None else fields[id_column] or place
            if not (text := fields.pop(names[smiles])):
                error = error or "the SMILES is missing"
            elif training and blanks and 2 < len(row.cells) < len(names):
                error = f"only {len(row.cells)} cells for {len(names)} columns"
            if len(row.cells) > len(names) and not error:
                notes[1:] = ["Cells beyond the header's last column are not read."]
            yield Record(name, place, fields, error=error, text=text, notation="smiles")

    never = id_column if certain else None
    return Source(
        table.where, "molecules", raws, lambda: notes + table.notes(), never, table.sheet.separator
    )
