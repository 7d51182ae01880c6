"""What else is known of each vertex, as a sparse matrix of numbers. A class is never part of it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from graphgram.errors import InputError
from graphgram.io.archives import Member
from graphgram.io.array_networks import FEATURES, choose_array, read_arrays, real_matrix
from graphgram.io.classes import is_split, tidy
from graphgram.io.columns import find, key, words
from graphgram.io.network_options import Account, some
from graphgram.io.values import is_gap, parse_numbers
from graphgram.io.vertex_tables import NODES, VertexTable, content_rows

Features = tuple[sparse.csr_array, list[str]]

_ANSWERS = {"class", "classes", "label", "labels", "target", "truth", "prediction", "outcome"}


def _rows_only(where: str, names: Sequence[str] | None, lines: Sequence[int]) -> VertexTable:
    named = np.array(names, object) if names else None
    return VertexTable(where, named, pd.DataFrame(index=lines))


def content_features(member: Member) -> tuple[VertexTable, sparse.csr_array]:
    """The vertices of a `.content` file, and what stands between each and its class."""
    lines, names, columns, values, width = [], [], [], [], 0
    for line, cells in content_rows(member):
        width = width or len(cells)
        try:
            if len(cells) != width or width < 3:
                raise ValueError(f"{len(cells)} cells, not {max(width, 3)}")
            columns.append([i for i, cell in enumerate(cells[1:-1]) if cell != "0"])
            values += [float(cells[i + 1]) for i in columns[-1]]
        except ValueError as error:
            raise InputError(
                f"{member.where}, line {line}: expected a vertex, numbers and a class ({error})"
            ) from error
        lines.append(line)
        names.append(cells[0].strip())
    if not names:
        raise InputError(f"{member.where}: the file is empty")
    starts = np.cumsum([0, *map(len, columns)])
    parts = values, np.concatenate(columns).astype(int), starts
    return _rows_only(member.where, names, lines), sparse.csr_array(parts, (len(names), width - 2))


def array_features(member: Member) -> tuple[VertexTable, sparse.csr_array]:
    arrays = read_arrays(member)
    name = choose_array(member.where, arrays, FEATURES, "features")
    matrix = real_matrix(member.where, arrays[name])
    return _rows_only(member.where, None, [0] * matrix.shape[0]), matrix


def placed_matrix(where: str, matrix: sparse.csr_array, vertices: np.ndarray, n: int) -> Features:
    """Row i moved to `vertices[i]`. Other vertices get zeros, and a gap its column's median."""
    rows = sparse.csr_array(
        (np.ones(len(vertices)), (vertices, np.arange(len(vertices)))), (n, len(vertices))
    )
    with np.errstate(over="ignore"):
        matrix = matrix.astype(np.float32, copy=False)
    if np.isinf(matrix.data).any():
        raise InputError(f"{where}: a feature is infinite, or past 3e38")
    if np.isnan(matrix.data).any():
        by_column = matrix.tocsc()
        for j in np.unique(matrix.indices[np.isnan(matrix.data)]):
            stored = by_column.data[by_column.indptr[j] : by_column.indptr[j + 1]]
            stored[np.isnan(stored)] = _median(np.r_[stored, np.zeros(len(vertices) - len(stored))])
        matrix = by_column.tocsr()
    return rows.astype(np.float32) @ matrix, [f"feature {j + 1}" for j in range(matrix.shape[1])]


def _median(values: np.ndarray) -> float:
    known = values[~np.isnan(values)]
    return float(np.median(known)) if len(known) else 0.0


def _numbers(table: VertexTable, name: str) -> np.ndarray | None:
    """A column's numbers with NaN for a gap, or None if it holds categories."""
    column = table.columns[name]
    if column.dtype.kind == "f":
        return column.to_numpy()
    codes, cells = pd.factorize(column)
    bare = [cell.removesuffix("%") for cell in cells]
    values = parse_numbers(f"{table.where}, in {name!r}", bare, table.separator)
    numbers = np.array([values.get(cell, np.nan) for cell in bare], dtype=float)
    numbers[[cell.endswith("%") for cell in cells]] /= 100
    strays = np.array([cell not in values and not is_gap(cell) for cell in bare], dtype=bool)
    if not values or strays[codes].mean() > 0.2 or (strays.any() and len(values) < 10):
        return None
    if strays.any():
        row = int(strays[codes].argmax())
        raise InputError(
            f"{table.place(row)}: {name!r} is {column.iloc[row][:60]!r} among numbers. "
            "Leave an unknown value empty, or choose other columns with --feature."
        )
    return numbers[codes]


def _copies(column: pd.Series, rows: np.ndarray, labels: np.ndarray) -> bool:
    """Whether a column spells out the classes of `rows`. A few digits may do so by chance."""
    texts = np.array(tidy(list(map(str, column.iloc[rows].tolist()))), dtype=object)
    filled = texts[texts != ""]
    telling = len(filled) >= 20 or not all(map(str.isdigit, filled))
    return telling and len(set(filled)) > 1 and np.array_equal(filled, labels[texts != ""])


def _chosen(
    table: VertexTable, wanted: Sequence[str], label: str, labels: np.ndarray, account: Account
) -> list[str]:
    """The columns that the user names, or all that are neither classes nor bookkeeping."""
    frame = table.columns
    if wanted:
        chosen = list(dict.fromkeys(find(table.where, frame, name) for name in wanted))
        if key(label) in map(key, chosen):
            raise InputError(f"{table.where}: {label!r} holds the classes, so it is no feature")
        if others := [name for name in frame if name not in chosen and key(name) != key(label)]:
            account.unused.append(f"{table.where}: {some(others)} (see --feature)")
        return chosen
    names = [name for name in frame if key(name) != key(label)]
    rows = np.flatnonzero(labels != "")
    rows = rows[:: len(rows) // 200 + 1]
    suspects = [
        name
        for name in names
        if _ANSWERS.intersection(words(name).split())
        or NODES.is_named(name)
        or (key(name) == "y" and "x" not in map(key, names))
        or is_split(name, list(map(str, frame[name][:200])))
        or _copies(frame[name], rows, labels[rows])
    ]
    if suspects:
        account.unused.append(
            f"{table.where}: {some(suspects)}, as classes, names or a split (see --feature)"
        )
    return [name for name in names if name not in suspects]


def table_features(
    table: VertexTable,
    vertices: np.ndarray,
    labels: np.ndarray,
    label: str,
    wanted: Sequence[str],
    account: Account,
) -> Features:
    """Numbers as they are, with the median for a gap, and a column for each category.

    `labels` has the class of each vertex or "", and `label` is the name of their column.
    """
    n, blocks, names, gaps, unique = len(labels), [], [], 0, []
    for name in _chosen(table, wanted, label, labels[vertices], account):
        if (numbers := _numbers(table, name)) is not None:
            if np.nanmax(np.abs(numbers), initial=0) > np.finfo(np.float32).max:
                raise InputError(f"{table.where}: {name!r} holds a number past 3e38")
            values = np.full(n, _median(numbers), dtype=np.float32)
            known = ~np.isnan(numbers)
            values[vertices[known]] = numbers[known]
            gaps += int((~known).sum())
            blocks.append(sparse.csc_array(values[:, None]))
            names.append(name)
            continue
        cells = np.array(tidy(table.columns[name].tolist()), dtype=object)
        known = cells != ""
        codes, kinds = pd.factorize(cells[known], sort=True)
        if len(kinds) > max(2, 0.9 * len(codes)) or not len(kinds):
            unique.append(name)
            continue
        ones = np.ones(len(codes), dtype=np.float32)
        blocks.append(sparse.csc_array((ones, (vertices[known], codes)), (n, len(kinds))))
        names += [f"{name}={kind}" for kind in kinds]
    if unique:
        account.unused.append(f"{table.where}: {some(unique)}, in which hardly any text repeats")
    if not blocks:
        raise InputError(f"{table.where}: has no column that could be a feature")
    if gaps:
        account.notes.append(f"{table.where}: gaps filled with their column's median: {gaps}")
    return sparse.hstack(blocks, format="csc").tocsr(), names
