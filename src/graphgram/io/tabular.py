"""The one reader of delimited text and workbooks. Every cell stays text."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from typing import Any, NamedTuple

from graphgram._utils.files import PathLike
from graphgram.errors import InputError
from graphgram.io.archives import Member, only_member
from graphgram.io.classes import key, number

SUFFIXES = (".csv", ".tsv", ".xlsx", ".smi", ".smiles", ".txt")

_SAMPLE_ROWS = 200
_SEPARATORS = "\t;,|"
_INVISIBLE = re.compile("[\0\ufeff\u200b]")


class Row(NamedTuple):
    """Cells are stripped, and the last one is not empty."""

    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    """`rows()` streams every row that is not blank, titles and header included."""

    where: str
    rows: Callable[[], Iterator[Row]]
    separator: str = ""  # " " for any run of blanks, "" for a workbook or a single column

    @cached_property
    def sample(self) -> list[Row]:
        return list(islice(self.rows(), _SAMPLE_ROWS))

    def split(
        self, is_data: Callable[[Row], bool], names: Collection[str] = ()
    ) -> tuple[Row | None, Iterator[Row]]:
        """The header, if there is one, and the records below it.

        Above the first row that `is_data`, the header is the row with one of the column `names`
        (in any case or spacing), or else the fullest. Titles above it are left out. All rows
        below it are kept, valid or not, so that none is lost unseen.
        """
        first = next((i for i, row in enumerate(self.sample) if is_data(row)), 1)
        above, below = self.sample[:first], self.sample[first:]
        known = set(map(key, names))
        named = [row for row in above if known.intersection(map(key, row.cells))]
        if not named:  # A broken first record is neither a title nor a header.
            first = next((i for i, row in enumerate(above) if _resembles(row, below)), first)
            above = [row for row in above[:first] if _can_be_header(row, below)]
        if not above:
            return None, islice(self.rows(), first, None)
        header = max(reversed(named or above), key=lambda row: sum(map(bool, row.cells)))
        return header, (row for row in self.rows() if row.line > header.line)


def _width(rows: list[Row]) -> int:
    return Counter(len(row.cells) for row in rows).most_common(1)[0][0] if rows else 0


def _can_be_header(row: Row, below: list[Row]) -> bool:
    return len(row.cells) >= _width(below)


def _resembles(row: Row, below: list[Row]) -> bool:
    """Whether a row is as wide as the data, and shares a value or a numeric column with them."""
    if not below or len(row.cells) != _width(below):
        return False
    for column, text in enumerate(row.cells):
        others = [other.cell(column) for other in below]
        numeric = sum(number(other) is not None for other in others) > len(others) / 2
        if text and (text in others or (numeric and number(text) is not None)):
            return True
    return False


def column_names(header: Row | None, width: int) -> list[str]:
    """A distinct name for each column: `column 2` where the header gives none."""
    names: list[str] = []
    for column in range(max(width, len(header.cells) if header else 0)):
        name = " ".join(header.cell(column).split()) if header else ""
        if name in names:
            name = f"{name} (column {column + 1})"
        names.append(name or f"column {column + 1}")
    return names


def _rows(numbered: Iterable[tuple[int, list[str]]]) -> Iterator[Row]:
    for line, cells in numbered:
        if not (joined := "".join(cells)).isascii() or "\0" in joined:
            cells = [_INVISIBLE.sub("", cell).replace("\xa0", " ") for cell in cells]
            cells = [unicodedata.normalize("NFC", cell) for cell in cells]
        cells = [cell.strip() for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(line, cells)


def _is_markup(line: str) -> bool:
    """A Markdown code fence, or Excel's hint at the separator."""
    return len(line) < 16 and bool(re.fullmatch(r"(```\w*|sep=.)\s*", line))


def _split_lines(where: str, lines: Iterable[str], sep: str) -> Iterator[tuple[int, list[str]]]:
    taken: list[str] = []

    def feed() -> Iterator[str]:
        for line in lines:
            line = "\n" if _is_markup(line) else line
            taken.append(line.replace("\t", " ") if sep == " " else line)
            yield taken[-1]

    reader = partial(csv.reader, delimiter=sep or "\x1f", skipinitialspace=True)
    start = 1
    try:
        for cells in reader(feed()):
            if len(taken) > 1:  # Without this, a stray quote would swallow the rows below it.
                list(reader(taken, strict=True))
            yield start, cells
            start += len(taken)
            taken.clear()
    except csv.Error as error:
        cause = "a quote is never closed" if len(taken) > 1 else str(error)
        raise InputError(f"{where}, line {start}: {cause}") from error


def _separator(member: Member) -> str:
    """The separator that cuts most lines into the same number of cells."""
    with member.open_text() as stream:
        lines = list(islice(filter(str.strip, stream), _SAMPLE_ROWS))
    if lines and (hint := re.fullmatch(r"sep=(.)\n", lines[0])):
        return hint[1]
    lines = [line for line in lines if not line.startswith(("#", "%"))] or lines

    def shares(separator: str) -> tuple[float, float]:
        widths: list[int] = []
        with suppress(InputError):
            widths.extend(len(cells) for _, cells in _split_lines("", lines, separator) if cells)
        cut = Counter(width for width in widths if width > 1)
        return max(cut.values(), default=0) / (len(widths) or 1), cut.total() / (len(widths) or 1)

    found = {separator: shares(separator) for separator in _SEPARATORS}
    likely = [separator for separator in _SEPARATORS if found[separator][1] >= 0.5]
    if likely:
        return max(likely, key=lambda separator: found[separator][0])
    if member.suffix not in (".csv", ".tsv") or shares(" ")[1] >= 0.9:
        return " "
    best = max(_SEPARATORS, key=lambda separator: found[separator])
    return best if found[best][1] else ""


def _text_rows(member: Member, separator: str) -> Iterator[Row]:
    with member.open_text() as stream:
        yield from _rows(_split_lines(member.where, stream, separator))


def _cell_text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        value = int(value)
    if type(value) is int and re.fullmatch("0+", cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))  # 7, shown as 007
    return "" if value is None else str(value)


def _sheet_rows(where: str, sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs record a wrong size.
    try:
        yield from _rows((i, list(map(_cell_text, row))) for i, row in enumerate(sheet.rows, 1))
    except (zipfile.BadZipFile, SyntaxError, ValueError) as error:
        raise InputError(f"{where}: the workbook is damaged ({error})") from error


def _sheets(member: Member) -> list[Table]:
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(member.read()), read_only=True, data_only=True)
    except (zipfile.BadZipFile, KeyError, OSError, SyntaxError, ValueError) as error:
        raise InputError(f"{member.where}: not a readable .xlsx workbook ({error})") from error
    tables = []
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            where = f"{member.where}, sheet {sheet.title!r}"
            tables.append(Table(where, partial(_sheet_rows, where, sheet)))
    return tables


def open_table(
    source: PathLike | Member, suits: Callable[[Table], bool] = lambda table: True
) -> Table:
    """A delimited text file or a workbook. Of several sheets, the one that `suits`."""
    member = source if isinstance(source, Member) else only_member(source, SUFFIXES)
    start = member.read(4)
    if start == b"\xd0\xcf\x11\xe0":
        raise InputError(f"{member.where}: an old .xls or a locked workbook. Save it as .xlsx.")
    if start == b"PK\x03\x04":
        tables = _sheets(member)
    elif len(re.findall("[\0-\x08\ufffd]", head := member.text(4096))) > max(4, len(head) / 50):
        raise InputError(f"{member.where}: a binary file, where a table was expected")
    else:
        separator = _separator(member)
        tables = [Table(member.where, partial(_text_rows, member, separator), separator)]
    tables = [table for table in tables if table.sample]
    if not tables:
        raise InputError(f"{member.where}: the file is empty")
    if len(tables) > 1 and len(tables := list(filter(suits, tables)) or tables) > 1:
        sheets = ", ".join(table.where.removeprefix(f"{member.where}, ") for table in tables)
        raise InputError(f"{member.where}: the table could be any of {sheets}. Save one alone.")
    return tables[0]
