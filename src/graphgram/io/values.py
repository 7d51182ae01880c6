"""Numbers and gaps as people type them."""

import math
import re
import unicodedata
from collections.abc import Iterable

from graphgram.errors import InputError

SHEET_ERROR = r"#(?:N/A|NAME\?|(?:DIV/0|NULL|NUM|REF|VALUE)!)"

_GAP = re.compile(rf"|na|n/a|n\.a\.|<na>|nan|null|none|[-–—?]|\\n|{SHEET_ERROR}", re.IGNORECASE)
# Thousands, where they cannot be taken for decimals: 1,234.5 or 1.234,5 or 1,234,567 or 1 234
_GROUPED = re.compile(
    r"[+-]?[1-9]\d{0,2}([,.' ])\d{3}(?:(?:\1\d{3})*(?!\1)[,.]\d+|(?:\1\d{3})+|(?<=[' ]\d{3}))"
)
_NUMBER = re.compile(r"[+-]?([0-9]+([.,][0-9]*)?|[.,][0-9]+)(e[+-]?[0-9]+)?", re.IGNORECASE)
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")  # decimals or thousands
_MARKS = {",": "comma", ".": "point"}


def is_gap(text: str) -> bool:
    """Whether a cell is empty, `NA` or one of its kin, or a spreadsheet's error."""
    return bool(_GAP.fullmatch(text))


def parse_number(text: str) -> float | None:
    """The finite number that a text spells, with a decimal point or comma."""
    text = unicodedata.normalize("NFKC", text).strip().replace("−", "-")
    if grouped := _GROUPED.fullmatch(text):
        text = text.replace(grouped[1], "")
    if not _NUMBER.fullmatch(text):
        return None
    value = float(text.replace(",", "."))
    return value if math.isfinite(value) else None


def parse_numbers(where: str, cells: Iterable[str], separator: str = "") -> dict[str, float]:
    """The value of each cell of one column that is a number.

    Whether `1,234` has a decimal comma is told by the other cells, or by semicolons between cells.
    """
    parsed = ((cell, parse_number(cell)) for cell in dict.fromkeys(cells))
    values = {cell: value for cell, value in parsed if value is not None}
    if not any("," in cell for cell in values):
        return values
    unsure = dict.fromkeys(filter(_EITHER.fullmatch, values))
    decimals = set[str]()
    for cell in values.keys() - unsure:
        decimals.update(mark for mark in re.findall("[.,]", cell)[-1:] if cell.count(mark) == 1)
    if not decimals and separator == ";" and not any("." in cell for cell in unsure):
        decimals = {","}
    for cell in unsure:
        if len(decimals) != 1:
            raise InputError(
                f"{where}: {cell!r} may have a decimal mark or a thousands {_MARKS[cell[-4]]}. "
                "Save the numbers with a decimal point and no grouping."
            )
        if cell[-4] not in decimals:
            values[cell] = float(cell.replace(cell[-4], ""))
    return values
