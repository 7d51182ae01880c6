"""Whole columns of a large table. Plain text goes through pandas' parser, for speed alone."""

import io
import re
import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd

from graphgram.errors import InputError
from graphgram.io.sheets import clean
from graphgram.io.tables import Table
from graphgram.io.values import is_gap, parse_numbers


def _plain_integers(data: bytes) -> bool:
    """Whether no whole number is spelt in a second way, as `007`, `+7` and `-0` are."""
    chars = np.frombuffer(b"\n" + data + b"\n", np.uint8)
    zeros = np.flatnonzero(chars == ord("0"))
    before, after = chars[zeros - 1], chars[zeros + 1]
    leading = (before - ord("0") > 9) & (before != ord(".")) & (after - ord("0") <= 9)
    return not leading.any() and b"+" not in data and not (before == ord("-")).any()


def _parse_block(table: Table, start: int, block: str, text: list[int]) -> pd.DataFrame:
    """A row for each line. Raises `ValueError` where pandas and `Table.rows` might differ."""
    separator = table.sheet.separator
    if table.comment and ("#" in block or "%" in block):
        block = re.sub(rf"(?m)^ *{table.comment}.*", "", block)
    data = block.encode()
    lines = pd.RangeIndex(start, start + data.count(b"\n") + (not data.endswith(b"\n")))
    options = {
        "sep": r"\s+" if separator == " " else separator,
        "names": range(len(table.names)),
        "index_col": False,
        "keep_default_na": False,
        "na_values": [""],
        "skip_blank_lines": False,
        "skipinitialspace": True,
        "low_memory": False,
    }
    numbered = all("".join(table.sample[table.names[i]]).isdigit() for i in text)
    with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
        quick = numbered and _plain_integers(data)  # Integers are read several times faster.
        frame = pd.read_csv(io.BytesIO(data), **options) if quick else None
        if frame is None or any(frame[i].dtype.kind != "i" for i in text):
            frame = pd.read_csv(io.BytesIO(data), dtype=dict.fromkeys(text, object), **options)
    if b"\0" in data or b"```" in data:
        raise ValueError("marks that only `Table.rows` knows")
    frame = frame.set_axis(lines)  # A cell of several lines fails here.
    return frame.dropna(how="all") if frame[0].hasnans else frame


def _parsed(table: Table, text: list[int]) -> pd.DataFrame | None:
    if table.sheet.text is None or not table.sheet.separator:
        return None
    parts, end = [], table.start
    try:
        for start, block in table.sheet.text.blocks(1 << 23):
            if start < table.start:
                start, block = table.start, "".join(block.split("\n", table.start - start)[-1:])
            if block.strip():
                parts.append(_parse_block(table, start, block, text))
        frame = pd.concat(parts)
        end = frame.index[-1] + 1
    except (ValueError, IndexError, OverflowError, pd.errors.ParserWarning):
        return None
    above = sum(row.line < table.start and row != table.header for row in table.sheet.sample)
    counts = {"above the table": above, "blank or of comment": end - table.start - len(frame)}
    table.skipped.clear()
    table.skipped.update({reason: int(n) for reason, n in counts.items() if n})
    return frame


def _as_text(column: pd.Series) -> pd.Categorical:
    codes, distinct = pd.factorize(column.to_numpy(), use_na_sentinel=False)
    cells = ["" if cell != cell else str(cell) for cell in distinct.tolist()]
    if distinct.dtype.kind != "i":
        cleaned = list(map(str.strip if "".join(cells).isascii() else clean, cells))
        if cleaned != distinct.tolist():
            merged, distinct = pd.factorize(np.array(cleaned, dtype=object))
            codes, cells = merged[codes], distinct.tolist()
    categories = pd.Index(cells, dtype=object)
    return pd.Categorical.from_codes(codes, categories, validate=False)


def _as_numbers(table: Table, name: str, column: pd.Series) -> np.ndarray:
    if column.dtype.kind in "if" and not np.isinf(column).any():
        return column.to_numpy(dtype=float)
    cells = _as_text(column)
    values = parse_numbers(f"{table.where}, in {name!r}", cells.categories, table.sheet.separator)
    for cell in cells.categories:
        if cell not in values and not is_gap(cell):
            line = column.index[(cells == cell).argmax()]
            raise InputError(f"{table.where}, line {line}: {name!r} is {cell[:60]!r}, not a number")
    return np.array([values.get(cell, np.nan) for cell in cells.categories])[cells.codes]


def read_frame(table: Table, text: Sequence[str], numbers: Sequence[str] = ()) -> pd.DataFrame:
    """Columns by line number: `text` as categories, and `numbers` with NaN for a gap."""
    at = {name: table.names.index(name) for name in (*text, *numbers)}
    frame = _parsed(table, [at[name] for name in text])
    if frame is not None and table.header and table.header.cells[0] in frame[0].to_numpy():
        frame = None  # The header may be repeated.
    if frame is None:
        lines, cells = [], {i: list[str]() for i in at.values()}
        for row in table.checked_rows():
            lines.append(row.line)
            for i, column in cells.items():
                column.append(row.cell(i))
        frame = pd.DataFrame(cells, lines, dtype=object)
    columns = {name: _as_text(frame[at[name]]) for name in text}
    columns |= {name: _as_numbers(table, name, frame[at[name]]) for name in numbers}
    return pd.DataFrame(columns, frame.index)
