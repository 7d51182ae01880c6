"""The columns in which `predict` and held_out.tsv give a model's answers."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from graphgram.learning.predictions import Column, Predictions

ABOUT_THE_GRAPH = ("nearest", "similarity", "note")


def target_header(names: Sequence[str], classes: Sequence[Any], *first: str) -> list[str]:
    """Each target's columns, after those in `first`. Several targets put their names in front."""
    header = []
    for name, known in zip(names, classes, strict=True):
        own = ["sd", "lower", "upper"]
        if known is not None:
            own = ["score", *(f"probability_{one}" for one in known)]
        prefix = f"{name}." if len(names) > 1 else ""
        header += [prefix + column for column in (*first, "prediction", *own)]
    return header


def class_names(classes: np.ndarray, codes: np.ndarray) -> list[str]:
    """The classes at these places, and "" for NaN."""
    names = np.array([*map(str, classes), ""], dtype=object)
    return names[np.nan_to_num(codes, nan=-1).astype(int)].tolist()


def target_cells(column: Any, classes: np.ndarray | None) -> list[Sequence[Any]]:
    """One target's columns, in the order of `target_header`."""
    if classes is None:
        return [column.mean, column.sd, column.lower, column.upper]
    codes = np.where(np.isnan(column.score), np.nan, column.probabilities.argmax(axis=1))
    return [class_names(classes, codes), column.score, *column.probabilities.T]


def clipped(name: str) -> str:
    """An id for a caption. Some files have a whole SMILES or a systematic name for one."""
    return name if len(name) <= 60 else name[:59] + "…"


def caption(found: Predictions, target: int, row: int, classes: np.ndarray | None) -> str:
    """The lines under a drawing: the prediction, and the nearest training graph."""
    return (
        f"Predicted: {_answer(found.columns[target], row, classes)}\n"
        f"Nearest: {clipped(found.nearest[row])} ({found.similarity[row]:.2f})"
    )


def _answer(column: Column, row: int, classes: np.ndarray | None) -> str:
    """One prediction for people: "4.21 (3.5 to 4.92)", or "active (93%)"."""
    cells = [cells[row] for cells in target_cells(column, classes)]
    if classes is None:
        return f"{cells[0]:z.3g} ({cells[2]:z.3g} to {cells[3]:z.3g})"
    return f"{cells[0]} ({min(max(cells[2:]), 0.999):.1%})"
