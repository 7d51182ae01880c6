"""Precomputed Gram matrices: .npy, delimited text, and LIBSVM's precomputed format."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import dropwhile
from tokenize import TokenError

import numpy as np
from numpy.lib import format as npy

from graphgram._utils.files import PathLike
from graphgram.errors import InputError
from graphgram.io.archives import Member, only_member
from graphgram.io.records import MAX_GRAPHS
from graphgram.io.sheets import Row, Sheet, open_sheet
from graphgram.io.values import SHEET_ERROR, parse_number

_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True)
class Matrix:
    """A square matrix of finite numbers, with any row names and classes that its file holds."""

    values: np.ndarray
    ids: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)


def _check_size(where: str, n: int) -> None:
    if n > MAX_GRAPHS:
        raise InputError(f"{where}: past the limit of {MAX_GRAPHS:,} rows. Score a sample of them.")


def is_npy(member: Member) -> bool:
    return member.suffix == ".npy" or member.read(6) == npy.MAGIC_PREFIX


def read_npy(member: Member) -> np.ndarray:
    try:
        with member.open() as stream:
            first = npy.read_magic(stream) == (1, 0)
            shape = (npy.read_array_header_1_0 if first else npy.read_array_header_2_0)(stream)[0]
        _check_size(member.where, max(shape, default=0))
        with member.open() as stream:
            return npy.read_array(stream, allow_pickle=False)
    except InputError:
        raise
    except (ValueError, EOFError, TokenError) as error:
        raise InputError(
            f"{member.where}: not a whole .npy file of plain values ({error})"
        ) from error


def _libsvm(member: Member) -> Matrix:
    """Lines of `class 0:serial 1:K(i,1) 2:K(i,2) ...`, where the serial numbers the row."""
    n = sum(1 for _, line in member.lines() if line.partition("#")[0].strip())
    _check_size(member.where, n)
    values, labels = np.zeros((n, n)), [""] * n
    for at, line in member.lines():
        if not (words := line.partition("#")[0].split()):
            continue
        place = f"{member.where}, line {at}"
        try:
            pairs = np.array([word.split(":") for word in words[1:]], dtype=float)
            (zero, serial), (columns, entries) = pairs[0], pairs[1:].T
        except (ValueError, IndexError) as error:
            raise InputError(f"{place}: expected `class 0:row 1:value 2:value ...`") from error
        if zero != 0 or not np.isin([serial, *columns], np.arange(1, n + 1)).all():
            raise InputError(
                f"{place}: rows and columns must count from 1 to {n}, the number of lines, "
                "after `0:row`. Give the square matrix of the training set."
            )
        if labels[int(serial) - 1]:
            raise InputError(f"{place}: row {serial:g} is given twice")
        labels[int(serial) - 1] = words[0]
        values[int(serial) - 1, columns.astype(int) - 1] = entries
    return Matrix(values, labels=labels)


def _is_numeric(row: Row) -> bool:
    rest = row.cells[1:]
    numbers = sum(parse_number(cell) is not None or cell.lower() in ("nan", "inf") for cell in rest)
    return (
        numbers > 0
        and numbers >= len(rest) / 2
        and not re.match(f"(?!{SHEET_ERROR})#", row.cells[0])
    )


def _numbers(where: str, row: Row, skip: int, commas: dict[bool, str]) -> np.ndarray:
    """`commas` gathers a place where a comma may mark thousands (True), and where it cannot."""
    try:
        return np.array(row.cells[skip:], dtype=float)
    except ValueError:
        for column, cell in enumerate(row.cells[skip:], skip + 1):
            place = f"{where}, line {row.line}, column {column}: {cell[:30]!r}"
            if parse_number(cell) is None:
                raise InputError(f"{place} is not a finite number") from None
            if "," in cell:
                commas.setdefault(bool(_THOUSANDS.fullmatch(cell)), place)
        return np.array([parse_number(cell) for cell in row.cells[skip:]])


def _delimited(sheet: Sheet) -> Matrix:
    """Whether there is a header, or a column of names, follows from the shape."""
    rows = dropwhile(lambda row: not _is_numeric(row), sheet.rows())
    if (first := next(rows, None)) is None:
        raise InputError(f"{sheet.where}: holds no matrix of numbers")
    _check_size(sheet.where, len(first.cells) - 1)
    widths, starts = Counter([len(first.cells)]), list[str]()
    for row in rows:
        _check_size(sheet.where, len(starts))
        widths[len(row.cells)] += 1
        starts.append(row.cells[0])
    height, width = widths.total(), max(widths, key=lambda one: (widths[one], one))
    # Numbers as column names repeat the row names, after a corner that is no number.
    columns = first.cells if parse_number(first.cells[0]) is not None else first.cells[1:]
    whole = all(cell.isdecimal() or parse_number(cell) is None for cell in starts)
    header = height == width + 1 or (whole and columns == starts)
    n = height - header
    named = all(parse_number(cell) is None for cell in starts)
    if not n or width - n not in ((1,) if named and starts else (0, 1)):
        raise InputError(
            f"{sheet.where}: a Gram matrix is square, but this has {height} rows of "
            f"{width - named} numbers, from line {first.line} on"
        )
    values, ids, commas = np.empty((n, n)), [], dict[bool, str]()
    for i, row in enumerate(row for row in sheet.rows() if row.line >= first.line + header):
        if len(row.cells) != width:
            raise InputError(f"{sheet.where}, line {row.line}: {len(row.cells)} cells, not {width}")
        values[i] = _numbers(sheet.where, row, width - n, commas)
        ids += row.cells[: width - n]
    if True in commas and False not in commas:
        raise InputError(
            f"{commas[True]} may have a decimal comma or a thousands comma. "
            "Save the numbers with a decimal point and no grouping."
        )
    if header and not ids and not np.array_equal(values, values.T) and _is_row(first, values):
        raise InputError(f"{sheet.where}: a Gram matrix is square, but this is {height} × {width}")
    above = [first] if header else [row for row in sheet.sample if row.line < first.line]
    titles = above[-1].cells if above else []
    if titles[-n:] != ids and sorted(titles[-n:]) == sorted(ids):
        raise InputError(f"{sheet.where}: the columns are not in the order of the rows")
    if not ids and len(titles) == n:
        ids = titles
    return Matrix(values, ids)


def _is_row(first: Row, values: np.ndarray) -> bool:
    """Whether what was taken for a header belongs to the matrix, which then has a row too many."""
    numbers = np.array([parse_number(cell) for cell in first.cells], dtype=float)
    return len(numbers) == len(values) and np.allclose(numbers[1:], values[:-1, 0])


def read_matrix(path: PathLike) -> Matrix:
    member = only_member(path)
    if is_npy(member):
        values = read_npy(member)
        if (
            values.dtype.kind not in "biuf"
            or values.shape != values.shape[:1] * 2
            or not values.ndim
        ):
            raise InputError(
                f"{member.where}: a Gram matrix is square and real, "
                f"but this has the shape {values.shape} and the type {values.dtype}"
            )
        matrix = Matrix(np.ascontiguousarray(values, dtype=float))
    elif re.search(r"^[ \t]*\S+[ \t]+\d+:\S+[ \t]+\d+:", member.text(4096), re.MULTILINE):
        matrix = _libsvm(member)
    else:
        matrix = _delimited(open_sheet(member))
    if not (finite := np.isfinite(matrix.values)).all():
        i, j = np.unravel_index(finite.argmin(), finite.shape)
        raise InputError(
            f"{member.where}: row {i + 1}, column {j + 1} is {matrix.values[i, j]}, "
            "and a Gram matrix must be finite"
        )
    return matrix
