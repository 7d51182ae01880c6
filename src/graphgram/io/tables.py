"""The one reader of tables: a header, then a record or a counted reason for every line."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice, takewhile

from graphgram.errors import InputError
from graphgram.io.sheets import SAMPLE, Row, Sheet
from graphgram.io.values import SHEET_ERROR, parse_number


@dataclass(frozen=True)
class Table:
    """The records of a sheet from line `start` on, with a distinct name for each column."""

    sheet: Sheet
    header: Row | None
    start: int
    names: list[str]
    comment: str  # a pattern for the start of a comment line, or ""
    skipped: Counter[str] = field(default_factory=Counter)  # in the last whole pass, by reason

    @classmethod
    def under(
        cls,
        sheet: Sheet,
        header: Row | None,
        start: int,
        comments: str = "",
        row_names: bool | None = None,
    ) -> "Table":
        """`comments` are the signs that start one. Under a header, `#name,...` is a record.

        `row_names` says whether the header leaves out the first column, if the caller knows.
        """
        titles = list(header.cells) if header else []
        comment = f"(?!{SHEET_ERROR})[{comments}]" if comments else ""
        if titles and comment and re.match(comment, titles[0]):
            titles[:1] = filter(None, [titles[0].lstrip(comments + " ")])
        elif titles and comment:
            comment += rf"(?=\s|[^\n{re.escape(sheet.separator or chr(9))}]*$)"
        table = cls(sheet, header, start, [], comment)
        rows = [row for row in sheet.sample if row.line >= start and not table._reason(row)]
        if header and (_has_row_names(titles, header, rows) if row_names is None else row_names):
            titles.insert(0, "")
        width = max((len(row.cells) for row in rows), default=0)
        if header and sheet.separator:
            spare = header.width - len(header.cells)
            # A column that the header lacks is on every row, and is not the end of a number.
            whole = all(len(row.cells) == width and not row.cells[-1].isdigit() for row in rows)
            width = width if whole and sheet.separator != " " else min(width, spare + len(titles))
        names: dict[str, None] = {}
        for number, title in enumerate(titles + [""] * (width - len(titles)), 1):
            name = " ".join(title.split()) or f"column {number}"
            names[f"{name} (column {number})" if name in names else name] = None
        return replace(table, names=list(names))

    @property
    def where(self) -> str:
        return self.sheet.where

    @property
    def indexed(self) -> bool:
        """Whether the first column is a data frame's row names, which the header leaves out."""
        return self.header is not None and self.names[0] == "column 1"

    def _reason(self, row: Row) -> str:
        if row.line < self.start:
            return "above the table"
        if self.header and row.cells == self.header.cells:
            return "repeating the header"
        if self.comment and re.match(self.comment, (self.sheet.separator or "\t").join(row.cells)):
            return "of comment"
        return "left blank" if row.cells == [""] and len(self.names) > 1 else ""

    def rows(self) -> Iterator[Row]:
        skipped = Counter[str]()
        for row in self.sheet.rows():
            if row.blanks and row.line > self.start:
                skipped["left blank"] += row.blanks
            if not (reason := self._reason(row)):
                yield row
            elif row != self.header:
                skipped[reason] += 1
        self.skipped.clear()
        self.skipped.update(skipped)

    def fault(self, row: Row) -> str:
        """Why a row does not fit. No text holds a tab by accident, so such rows may run on."""
        tabs = self.sheet.separator == "\t" and self.header and len(self.names) > 1
        if len(row.cells) <= len(self.names) or tabs:
            return ""
        return (
            f"{len(row.cells)} cells in a table of {len(self.names)} columns "
            "(a text that holds the separator needs quotes)"
        )

    def checked_rows(self) -> Iterator[Row]:
        for row in self.rows():
            if fault := self.fault(row):
                raise InputError(f"{self.where}, line {row.line}: {fault}")
            yield row

    def columns(self, rows: Iterable[Row] | None = None) -> dict[str, list[str]]:
        rows = list(self.checked_rows() if rows is None else rows)
        return {name: [row.cell(i) for row in rows] for i, name in enumerate(self.names)}

    @cached_property
    def sample(self) -> dict[str, list[str]]:
        return self.columns(islice(self.rows(), SAMPLE))

    def notes(self) -> list[str]:
        counts = [f"{n:,} line{'s' * (n != 1)} {reason}" for reason, n in self.skipped.items()]
        return [f"Passed over {', '.join(counts)}."] if counts else []


def usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(len(row.cells) for row in rows)
    return max(widths, key=lambda width: (widths[width], -width), default=0)


def is_numbered(row: Row) -> bool:
    """Whether a row is pandas' header for an index and columns without names."""
    return len(row.cells) > 1 and row.cells == ["", *map(str, range(len(row.cells) - 1))]


def _has_row_names(titles: list[str], header: Row, rows: list[Row]) -> bool:
    """R writes a distinct name before each row, and nothing above it."""
    longer = [row for row in rows if row.width == len(titles) + 1]
    return (
        bool(titles and titles[0])
        and header.width == len(header.cells)
        and len({row.cells[0] for row in longer}) > 0.9 * len(rows)
        and any(len(row.cells) == row.width for row in longer)
    )


def _is_like(row: Row, below: list[Row]) -> bool:
    """Whether a row shares a value, digits aside, or a numeric column with the data."""
    numbered = row.cells == [str(i) for i in range(len(row.cells))]  # by pandas, as a header
    if numbered or len(row.cells) != usual_width(below):
        return False
    for column, text in enumerate(row.cells):
        others = [other.cell(column) for other in below]
        numeric = sum(parse_number(other) is not None for other in others) > len(others) / 2
        alike = re.sub(r"\d+", "0", text) in (re.sub(r"\d+", "0", other) for other in others)
        if text and (alike or (numeric and parse_number(text) is not None)):
            return True
    return False


def find_table(
    sheet: Sheet,
    is_data: Callable[[Row], bool],
    is_header: Callable[[Row], bool],
    comments: str = "",
) -> Table:
    """The table of a sheet, whose header is never below the first row that `is_data`.

    The header is the row that names a role, or else a full row that is unlike the data. Without
    one, the records start at the first row that is as wide as the data, valid or not. A lone
    phrase in a column of single words is still a title.
    """

    def is_comment(row: Row) -> bool:
        return bool(comments and re.match(f"(?!{SHEET_ERROR})[{comments}]", row.cells[0]))

    rows = [row for row in sheet.sample if not is_comment(row)]
    first = next((row for row in rows if is_data(row)), sheet.sample[-1])
    below = [row for row in rows if row.line >= first.line]
    width = usual_width(below)
    above = [row for row in sheet.sample if row.line <= first.line]
    headers = list(filter(is_header, above)) or list(filter(is_numbered, above))
    headers = [row for row in headers if len(row.cells) >= min(2, width - (row.width == 1))]
    headers = [row for row in headers if not is_comment(row) or 0 <= len(row.cells) - width <= 1]
    unsure = rows[: len(rows) - len(below)]  # titles, a header, or records that are not valid
    if not headers:
        unlike = takewhile(lambda row: not _is_like(row, below), unsure)
        headers = [row for row in unlike if row.cell(width - 1) or row.width == width - 1 > 1]
    if not headers:
        phrases = any(" " in row.cells[0] for row in below)
        full = (row for row in unsure if row.width >= width)
        records = (row for row in full if phrases or row.cells[1:] or " " not in row.cells[0])
        return Table.under(sheet, None, next(records, first).line, comments)
    header = min(
        reversed(headers),
        key=lambda row: (is_comment(row), abs(len(row.cells) - width), row.cells.count("")),
    )
    header = next(row for row in headers if row.cells == header.cells)
    return Table.under(sheet, header, header.line + 1, comments)
