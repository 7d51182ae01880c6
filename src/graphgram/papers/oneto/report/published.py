"""The paper's names and values, to stand beside ours."""

from functools import cache
from typing import NamedTuple

import pandas as pd

from graphgram.errors import InputError
from graphgram.papers.layout import workflow_root
from graphgram.report.tables import cell_text

FORMAT_VERSION = 1
PAPER_KERNELS = ["wl", "random_walk", "odd_st", "nspdk"]
_KEYS = ("dataset", "kernel", "method", "epsilon")


class Labels(NamedTuple):
    title: str
    symbols: dict[str, str]  # by the parameter's column, with the depth first
    depth: str | None  # its column


# The notation of the paper's own tables and figures, which are drawn without loading the kernels.
NOTATION = {
    "wl": Labels("WL", {"eta": "η"}, "eta"),
    "shortest_path": Labels("Shortest path", {}, None),
    "random_walk": Labels("η-RW", {"eta": "η"}, "eta"),
    "odd_st": Labels("ODD_ST", {"eta": "η", "omega": "ω"}, "eta"),
    "nspdk": Labels("NSPDK", {"eta": "η", "d": "d"}, "eta"),
}


@cache
def labels(kernel: str) -> Labels:
    if kernel in NOTATION:
        return NOTATION[kernel]
    from graphgram.kernels import as_kernel
    from graphgram.kernels.parameters import column

    one = as_kernel(kernel)
    depth = one.depth_name()
    found = {column(name): one.symbol(name) for name in one.declared()}
    return Labels(one.title, found, depth and column(depth))


def kernel_title(kernel: str) -> str:
    return labels(kernel).title


def symbols(kernel: str, table: pd.DataFrame) -> dict[str, str]:
    """Those of the kernel's symbols whose column in the table is filled."""
    found = labels(kernel).symbols
    return {name: found[name] for name in found if name in table and table[name].notna().any()}


def setting_of(rows: pd.DataFrame) -> str:
    """The parameters of the first row, such as `η = 2, d = 5`."""
    first = rows.iloc[0]
    named = symbols(first["kernel"], rows)
    return ", ".join(f"{symbol} = {cell_text(first[name], 'g')}" for name, symbol in named.items())


def published(table: str) -> pd.DataFrame:
    """A table of published values, from resources/published/."""
    path = workflow_root() / "resources" / "published" / f"{table}.tsv"
    frame = pd.read_csv(path, sep="\t")
    if (frame.pop("format_version") != FORMAT_VERSION).any():
        raise InputError(f"{path}: expected format_version {FORMAT_VERSION}")
    return frame


def beside_published(ours: pd.DataFrame, table: str) -> pd.DataFrame:
    """Our rows, with each of the paper's values in a column named `published_` and its own name."""
    theirs = published(table)
    keys = [key for key in _KEYS if key in theirs]
    theirs = theirs.rename(columns=lambda name: name if name in keys else f"published_{name}")
    return ours.merge(theirs, on=keys, how="left")
