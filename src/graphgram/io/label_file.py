"""The classes of a matrix's rows, from a file of their own."""

from collections.abc import Sequence

import numpy as np

from graphgram._utils.files import PathLike
from graphgram.errors import InputError
from graphgram.io import classes
from graphgram.io.archives import only_member
from graphgram.io.matrices import is_npy, read_npy
from graphgram.io.tabular import Row, column_names, open_table


def _rows(path: PathLike) -> tuple[str, list[Row]]:
    member = only_member(path)
    if is_npy(member):
        where, cells = member.where, list(map(str, read_npy(member).ravel()))
    else:
        table = open_table(member)
        where, rows = table.where, list(table.rows())
        if len(rows) > 1:
            return where, rows
        cells = rows[0].cells  # all on one line
    return where, [Row(i, [cell]) for i, cell in enumerate(cells, 1)]


def _order(where: str, columns: dict[str, list[str]], ids: Sequence[str]) -> list[int] | None:
    """Where each of the matrix's rows is in the file, if a column names them."""
    if not ids or len(set(ids)) < len(ids):
        return None
    numbered = list(ids) in ([str(i + first) for i in range(len(ids))] for first in (0, 1))
    for name, cells in columns.items():
        if set(cells) == set(ids):
            place = {cell: i for i, cell in enumerate(cells)}
            return [place[one] for one in ids]
        if not numbered and len(set(cells) & set(ids)) > len(ids) / 2:
            absent = next(one for one in ids if one not in cells)
            raise InputError(f"{where}: the column {name!r} lacks the matrix's row {absent!r}")
    return None


def _starts_with_header(rows: list[Row]) -> bool:
    rest = {cell for row in rows[1:] for cell in row.cells}
    return not rest.intersection(rows[0].cells) and any(
        classes.key(cell) in ("class", "classes", "label", "labels", "target", "y", "activity")
        for cell in rows[0].cells
    )


def checked(where: str, values: Sequence[str], places: Sequence[str]) -> np.ndarray:
    """Classes as an array, if none is missing and there are at least two."""
    labels = classes.tidy(values)
    if reason := classes.why_not_classes(labels):
        raise InputError(f"{where}: the column of classes {reason}.")
    if "" in labels:
        raise InputError(f"{where}, {places[labels.index('')]}: the class is missing")
    if len(set(labels)) < 2:
        raise InputError(f"{where}: there is only one class, {labels[0]}. At least two are needed.")
    return classes.as_array(labels)


def read_labels(
    path: PathLike, n: int, ids: Sequence[str] = (), wanted: str | None = None
) -> np.ndarray:
    """The n classes: matched by `ids` if a column holds them, and otherwise in order."""
    where, rows = _rows(path)
    above, rows = rows[:-n], rows[-n:]
    if len(rows) < n or _starts_with_header(rows):
        count = len(rows) - (len(rows) == n)
        raise InputError(f"{where}: {count:,} classes for a matrix of {n:,} rows")
    width = max(len(row.cells) for row in rows)
    header = max(reversed(above), key=lambda row: sum(map(bool, row.cells)), default=None)
    names = column_names(header if header and len(header.cells) >= width else None, width)
    columns = {name: [row.cell(i) for row in rows] for i, name in enumerate(names)}
    name = classes.choose_column(where, columns, wanted)
    y = checked(where, columns[name], [f"line {row.line}" for row in rows])
    at = names.index(name)
    if extra := sum(row.cell(at) in columns[name] for row in above):
        raise InputError(
            f"{where}: {n + extra:,} rows for a matrix of {n:,} (the last is line {rows[-1].line})"
        )
    order = _order(where, columns, ids)
    return y if order is None else y[order]
