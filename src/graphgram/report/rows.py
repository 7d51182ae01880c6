"""Write a table as its rows arrive, as TSV, CSV or a workbook, with text that stays text."""

import csv
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from numbers import Integral
from pathlib import Path
from typing import Any

from graphgram._utils.files import PathLike, atomic, printable
from graphgram.errors import InputError
from graphgram.report.tables import spreadsheet_text

FORMATS = ("tsv", "csv", "xlsx")

# The limits of an Excel sheet.
MAX_SHEET_ROWS = 1_048_576
MAX_SHEET_COLUMNS = 16_384
MAX_CELL_CHARACTERS = 32_767

WriteRows = Callable[[Iterable[Sequence[Any]]], None]


def format_note(path: PathLike, format: str) -> str:
    """What to tell a user whose file's name promises another format than it holds, if anything."""
    promised = Path(path).suffix.lower().removeprefix(".")
    if promised == format or promised not in FORMATS:
        return ""
    holds = {"tsv": "tab-separated", "csv": "comma-separated", "xlsx": "an Excel workbook"}[format]
    return f"{path} is {holds}, despite its name. For {promised.upper()}, add --format {promised}."


@contextmanager
def row_writer(path: PathLike, header: Sequence[str], format: str = "tsv") -> Iterator[WriteRows]:
    """Yield a function that appends rows. The file appears only if the block succeeds.

    A cell is text, a number (kept to six significant digits), or None or NaN for nothing.
    """
    if format not in FORMATS:
        raise InputError(f"the format must be one of {', '.join(FORMATS)}, not {format!r}")
    with atomic(path) as scratch:
        writer = _workbook(scratch, path) if format == "xlsx" else _delimited(scratch, format)
        with writer as write:
            write([header])
            yield write


def _field(value: Any) -> str:
    if isinstance(value, str):
        return spreadsheet_text(value)
    if value is None or math.isnan(value):
        return ""
    return str(value) if isinstance(value, Integral) else f"{value:z.6g}"


@contextmanager
def _delimited(scratch: Path, format: str) -> Iterator[WriteRows]:
    with scratch.open("w", encoding="utf-8", errors="backslashreplace", newline="") as stream:
        writer = csv.writer(stream, delimiter="," if format == "csv" else "\t", lineterminator="\n")
        yield lambda rows: writer.writerows(map(_field, row) for row in rows)


@contextmanager
def _workbook(scratch: Path, path: PathLike) -> Iterator[WriteRows]:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("graphgram")
    sheet.freeze_panes = "A2"
    written = 0

    def cell(value: Any) -> Any:
        if not isinstance(value, str):
            field = _field(value)
            return float(field) if field and math.isfinite(value) else field or None
        text = ILLEGAL_CHARACTERS_RE.sub(lambda found: ascii(found[0])[1:-1], printable(value))
        if len(text) > MAX_CELL_CHARACTERS:
            text = text[: MAX_CELL_CHARACTERS - 1] + "…"
        if not text.startswith(("=", "#")):
            return text or None
        literal = WriteOnlyCell(sheet, text)
        literal.data_type = "s"  # and not a formula or an error code
        return literal

    def write(rows: Iterable[Sequence[Any]]) -> None:
        nonlocal written
        for row in rows:
            written += 1
            if written > MAX_SHEET_ROWS or len(row) > MAX_SHEET_COLUMNS:
                raise InputError(
                    f"{path}: an Excel sheet holds at most {MAX_SHEET_ROWS:,} rows and "
                    f"{MAX_SHEET_COLUMNS:,} columns. Use --format csv."
                )
            sheet.append([cell(value) for value in row])

    try:
        yield write
    finally:
        sheet.close()
    book.save(scratch)
