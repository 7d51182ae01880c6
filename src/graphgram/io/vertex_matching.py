"""Which vertex each row of labels or features stands for."""

import re

import numpy as np
import pandas as pd

from graphgram.errors import InputError
from graphgram.io.network_file import NetworkFile
from graphgram.io.network_options import Account, some
from graphgram.io.values import SHEET_ERROR
from graphgram.io.vertex_names import Names
from graphgram.io.vertex_tables import VertexTable, no_vertices


def _in_order(table: VertexTable, names: Names, file: NetworkFile) -> np.ndarray:
    """The vertices of rows that have no names: an array's, or those of a single column."""
    n, lines = len(table.columns), table.columns.index
    if any(lines[:1]):
        if file.declared and n == file.network.n:
            return np.arange(n)
        raise InputError(
            f"{table.where}: give two columns, the vertex and its label. A single column does only "
            "for a network that lists its vertices, as GraphML and Matrix Market do, with a line "
            "for each in order and NA for the unlabelled."
        )
    vertices = names.find(Names.numbered(n, 0).index)
    if file.declared and n == file.network.n and (vertices < 0).any():
        return np.arange(n)
    if len(pd.unique(vertices[vertices >= 0])) < len(names) or (file.declared and n > len(names)):
        raise InputError(
            f"{table.where}: its {n:,} rows stand for the vertices 0 to {n - 1}, but the network "
            f"has {len(names):,}, which start {some(names.index, 3)}. Give a table with names."
        )
    return vertices


def match_rows(
    table: VertexTable, names: Names, files: list[NetworkFile], account: Account
) -> tuple[Names, np.ndarray]:
    """Each row's vertex, or −1 if it names none. A name that edge lists lack is a new vertex."""
    if (given := table.names) is None:
        vertices = _in_order(table, names, files[0])
        given = Names.numbered(len(vertices), 0).index.to_numpy()
    else:
        vertices = names.find(given)
    rows = np.flatnonzero((vertices < 0) & (given != ""))
    if not len(rows):
        return names, vertices
    new, declared = pd.unique(given[rows]), all(file.declared for file in files)
    if (vertices >= 0).sum() < min((given != "").sum(), len(names)) / 2 and not declared:
        raise no_vertices(table.where, names)
    # A spreadsheet drops leading zeros, and so turns every `007` into a stranger.
    unpadded = len(new) > 1 and all(map(str.isdigit, new))
    unpadded = unpadded and {x.lstrip("0") for x in new} <= {x.lstrip("0") for x in names.index}
    for row in rows:
        if declared or unpadded or re.fullmatch(rf"(?i:total|sum):?|{SHEET_ERROR}", given[row]):
            raise InputError(
                f"{table.place(row)}: {given[row][:60]!r} is not a vertex of {files[0].where}, "
                f"whose vertices start {some(names.index, 3)}"
            )
    account.notes.append(
        f"{table.where}: names that no edge has, taken as isolated vertices: "
        f"{len(new)} ({some(new)})"
    )
    names = names.plus(new)
    vertices[rows] = names.find(given[rows])
    return names, vertices
