"""The paper's names and values, to stand beside ours."""

import pandas as pd

from graphgram.errors import InputError
from graphgram.papers.layout import workflow_root

FORMAT_VERSION = 1
_KEYS = ("dataset", "kernel", "method", "epsilon")
_TITLES = {
    "wl": "WL",
    "shortest_path": "Shortest path",
    "random_walk": "η-RW",
    "odd_st": "ODD_ST",
    "nspdk": "NSPDK",
    "wl_oa": "WL-OA",
}


def kernel_title(kernel: str) -> str:
    return _TITLES.get(kernel, kernel)


def published(table: str) -> pd.DataFrame:
    """One of the paper's tables, from resources/published/."""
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
