"""Delimited text and workbooks as rows of text, before any is taken for a header."""

import csv
import io
import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from typing import Any, NamedTuple

from graphgram._utils.files import PathLike
from graphgram.errors import InputError
from graphgram.io.archives import MAX_LINE, Member, only_member

SUFFIXES = (".csv", ".tsv", ".xlsx", ".smi", ".smiles", ".cxsmiles", ".txt")
SAMPLE = 200  # rows, from which a layout is told
MAX_COLUMNS = 50_000

_INVISIBLE = {0: None, 0xFEFF: None, 0x200B: None, 0xA0: " "}
_MARKUP = re.compile(r"(```\w*|sep=.)\s*")  # a Markdown fence, or Excel's hint at the separator

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))


class Row(NamedTuple):
    """Cells are stripped, and empty ones at the end are left off."""

    line: int
    cells: list[str]
    width: int = 0  # cells as written
    blanks: int = 0  # blank rows just above

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Sheet:
    """`rows()` streams every row that is not blank, titles and header included."""

    where: str
    rows: Callable[[], Iterator[Row]]
    separator: str = ""  # " " for any run of blanks, "" for a workbook or a single column
    text: Member | None = None  # the file, if `rows` is no more than its lines cut apart

    @cached_property
    def sample(self) -> list[Row]:
        return list(islice(self.rows(), SAMPLE))


def clean(cell: str) -> str:
    """A cell without surrounding blanks and invisible marks, and with its accents composed."""
    return unicodedata.normalize("NFC", cell.translate(_INVISIBLE)).strip()


def make_row(line: int, cells: list[str], blanks: int = 0) -> Row:
    joined, width = "".join(cells), len(cells)
    cells = list(map(str.strip if joined.isascii() and "\0" not in joined else clean, cells))
    while cells and not cells[-1]:
        cells.pop()
    return Row(line, cells, width, blanks)


def _cut(where: str, lines: Iterable[tuple[int, str]], separator: str) -> Iterator[Row]:
    taken: list[tuple[int, str]] = []  # the lines of one row

    def feed() -> Iterator[str]:
        for number, line in lines:
            if taken or (line.strip(separator + " ") and not _MARKUP.fullmatch(line)):
                line = line.replace("\t", " ").strip() if separator == " " else line
                taken.append((number, line + "\n"))
                yield taken[-1][1]

    reader = partial(csv.reader, delimiter=separator or "\x1f", skipinitialspace=True)
    last = 0
    try:
        for cells in reader(feed()):
            start, text = taken[0]
            if len(taken) > 1:  # Without this, a stray quote would swallow the rows below it.
                list(reader((line for _, line in taken), strict=True))
            if len(cells) > MAX_COLUMNS:
                raise csv.Error(f"past the limit of {MAX_COLUMNS:,} columns")
            row = make_row(start, cells, start - last - 1)
            if row.cells or text == '""\n':  # which is how a single column says "missing"
                last = taken[-1][0]
                yield row if row.cells else row._replace(cells=[""])
            taken.clear()
    except csv.Error as error:
        cause = "a quote is never closed" if len(taken) > 1 else error
        raise InputError(f"{where}, line {taken[0][0]}: {cause}") from error


def _separator(member: Member) -> str:
    """Of tab, semicolon, comma and bar, the one that cuts most lines alike. Failing all, blanks."""
    lines = [(number, line[:20_000]) for number, line in islice(member.lines(), SAMPLE)]
    if lines and (hint := re.fullmatch(r'sep=([^"\w])', lines[0][1])):
        return hint[1]
    lines = [line for line in lines if not line[1].startswith(("#", "%"))] or lines
    cut, alike = {}, {}
    for separator in "\t;,| ":
        widths = list[int]()
        with suppress(InputError):
            widths.extend(row.width for row in _cut("", lines, separator))
        if len(widths) > 1 and 1 < widths[0] == widths[1] - 1:  # R's header lacks the row names.
            widths[0] += 1
        counts = Counter(width for width in widths if width > 1)
        cut[separator] = counts.total() / (len(widths) or 1)
        alike[separator] = max(counts.values(), default=0) / (len(widths) or 1)
    if cut["\t"] == 1:
        return "\t"
    if alike[" "] == 1 and not any(re.search(r"(?<!\d),|,(?!\d)", line) for _, line in lines):
        cut[","] = 0  # They are decimal commas.
    if likely := [separator for separator in "\t;,|" if cut[separator] >= 0.5]:
        return max(likely, key=alike.__getitem__)
    if member.suffix not in (".csv", ".tsv") or cut[" "] >= 0.9:
        return " "
    best = max("\t;,|", key=alike.__getitem__)
    return best if cut[best] else ""


def _cell_text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        value = int(value)
    if type(value) is int and re.fullmatch("0+", cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))  # 7, shown as 007
    return "" if value is None else str(value)


@contextmanager
def _workbook_errors(where: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # openpyxl lets through whatever a damaged part happens to cause.
        raise InputError(f"{where}: not a readable .xlsx workbook ({error})") from error


def _workbook_rows(where: str, sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs record a wrong size.
    last = 0
    with _workbook_errors(where):
        for line, cells in enumerate(sheet.rows, 1):
            if (row := make_row(line, list(map(_cell_text, cells)), line - last - 1)).cells:
                last = line
                yield row


def _workbook(member: Member) -> dict[str, Sheet]:
    import openpyxl

    with _workbook_errors(member.where), warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(io.BytesIO(member.read()), read_only=True, data_only=True)
    sheets = {}
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            where = f"{member.where}, sheet {sheet.title!r}"
            sheets[sheet.title] = Sheet(where, partial(_workbook_rows, where, sheet))
    return sheets


def _is_binary(head: str) -> bool:
    kinds = map(unicodedata.category, "".join(head.split()))
    odd = sum(kind in ("Cc", "Cn", "Co") for kind in kinds) + head.count("\ufffd")
    return odd > max(4, len(head) / 50)


def open_sheet(
    source: PathLike | Member,
    suits: Callable[[Sheet], bool] = lambda sheet: True,
    separator: str | None = None,
    name: str | None = None,
) -> Sheet:
    """A delimited text file, or of a workbook's sheets the one that is named or that `suits`."""
    member = source if isinstance(source, Member) else only_member(source, SUFFIXES)
    where, start = member.where, member.read(4)
    if start == b"\xd0\xcf\x11\xe0":
        raise InputError(f"{where}: an old .xls or a locked workbook. Save it as .xlsx.")
    if start == b"PK\x03\x04":
        sheets = _workbook(member)
    elif _is_binary(member.text(4096)):
        raise InputError(f"{where}: a binary file, where a table was expected")
    else:
        mark = _separator(member) if separator is None else separator
        sheets = {"": Sheet(where, lambda: _cut(where, member.lines(True), mark), mark, member)}
    titles = [title for title, sheet in sheets.items() if sheet.sample]
    if not titles:
        raise InputError(f"{where}: the file is empty")
    if name is not None and titles != [""]:
        found = [title for title in titles if title.casefold() == name.casefold()]
    else:
        found = titles if len(titles) == 1 else [one for one in titles if suits(sheets[one])]
    if len(found) != 1:
        listed = ", ".join(f"sheet {title!r}" for title in found or titles)
        raise InputError(f"{where}: the table could be any of {listed}. Name one with --sheet.")
    return sheets[found[0]]
