"""The classes of a matrix's rows, from a file of their own."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from graphgram._utils.files import PathLike
from graphgram.errors import InputError
from graphgram.io import classes
from graphgram.io.archives import only_member
from graphgram.io.columns import CLASSES, choose_id, find
from graphgram.io.matrices import is_npy, read_npy
from graphgram.io.sheets import SAMPLE, Row, Sheet, open_sheet
from graphgram.io.tables import Table, is_numbered, usual_width


def _table(path: PathLike, n: int) -> Table:
    """The last n rows are the records, so whatever is above them is a title or the header."""
    member = only_member(path)
    if is_npy(member):
        where, cells = member.where, list(map(str, read_npy(member).ravel()))
    else:
        sheet = open_sheet(member)
        where, rows = sheet.where, list(islice(sheet.rows(), n + SAMPLE))
        cells = rows[0].cells if len(rows) == 1 else []  # all on one line
    if cells or is_npy(member):
        rows = [Row(i, [cell], 1) for i, cell in enumerate(cells, 1)]
        sheet = Sheet(where, lambda: iter(rows))
    above, records = rows[:-n], rows[-n:]
    below = {cell for row in records[1:] for cell in row.cells}
    top = records[0] if records else Row(0, [])
    named = below.isdisjoint(top.cells) and any(map(CLASSES.is_named, top.cells))
    if len(records) < n or (named and not above) or is_numbered(top):
        count = len(records) - (len(records) == n)
        raise InputError(f"{where}: {count:,} classes for a matrix of {n:,} rows")
    if len(above) == SAMPLE:
        count = sum(1 for _ in sheet.rows())
        raise InputError(f"{where}: {count:,} rows for a matrix of {n:,}")
    width = usual_width(records)
    above = [row for row in above if is_numbered(row) or row.cells[-1] not in below]
    header = next((row for row in reversed(above) if len(row.cells) >= width - 1), None)
    table = Table.under(sheet, header, records[0].line)
    return table if len(table.names) >= width else Table.under(sheet, None, records[0].line)


def _counts(cells: Sequence[str]) -> bool:
    """Whether the cells only number the rows."""
    return any(list(cells) == [str(i + first) for i in range(len(cells))] for first in (0, 1))


def _names_column(columns: dict[str, list[str]], ids: Sequence[str]) -> str | None:
    """The column that holds the matrix's row names, or that should."""
    if len(set(ids)) < max(len(ids), 1):
        return None
    if same := next((name for name, cells in columns.items() if set(cells) == set(ids)), None):
        return same
    if _counts(ids):  # Then only another numbering of the rows, out of order, is a doubt.
        shuffled = (name for name, cells in columns.items() if not _counts(cells))
        return next((x for x in shuffled if _counts(sorted(columns[x], key="{:>9}".format))), None)
    for name, cells in columns.items():
        if len(set(cells) & set(ids)) > len(ids) / 2:
            return name
    first, cells = next(iter(columns.items()), ("", []))
    unnamed = len(set(cells)) == len(ids) and not _counts(cells) and "." not in "".join(cells)
    return choose_id(columns, ids) or (first if unnamed else None)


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
    path: PathLike,
    n: int,
    ids: Sequence[str] = (),
    wanted: str | None = None,
    id_column: str | None = None,
    notes: list[str] | None = None,
) -> np.ndarray:
    """The n classes: matched by name if both files name the rows, and otherwise in order."""
    table = _table(path, n)
    where, rows = table.where, list(table.checked_rows())
    if len(rows) != n:
        raise InputError(f"{where}: {len(rows):,} classes for a matrix of {n:,} rows")
    columns = table.columns(rows)
    name = classes.choose_classes(where, columns, wanted)
    above = [row for row in table.sheet.sample if row.line < table.start and not is_numbered(row)]
    if extra := sum(
        row.cell(table.names.index(name)) in set(columns[name]) - {""} for row in above
    ):
        raise InputError(f"{where}: {n + extra:,} rows for a matrix of {n:,}")
    y = checked(where, columns.pop(name), [f"line {row.line}" for row in rows])
    by = _names_column(columns, ids) if id_column is None else find(where, columns, id_column)
    if by is not None:
        if len(set(ids)) < n:
            raise InputError(f"{where}: the matrix has no distinct row names to match with {by!r}")
        place = {cell: i for i, cell in enumerate(columns[by])}
        if absent := [one for one in ids if one not in place]:
            raise InputError(
                f"{where}: the column {by!r} lacks the matrix's row {absent[0]!r}. Mend the names, "
                "name their column with --id, or remove it to take the classes in order."
            )
        y = y[[place[one] for one in ids]]
    if notes is not None:
        how = "in order" if by is None else f"matched to the rows by {by!r}"
        notes += [f"{where}: the classes are read from {name!r}, {how}.", *table.notes()]
    return y
