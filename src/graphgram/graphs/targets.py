"""What is to be learnt: named columns of classes or of numbers, with gaps."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from graphgram.errors import InputError


def is_missing(values: Any) -> np.ndarray:
    """Where the values are None, NaN, `pd.NA` or empty text."""
    cells = pd.Series(np.asarray(values, dtype=object).ravel(), dtype=object)
    return (cells.fillna("") == "").to_numpy().reshape(np.shape(values))


@dataclass(frozen=True, eq=False)
class Targets:
    """A row for each graph. An index chooses rows, and keeps every class."""

    names: tuple[str, ...]
    values: np.ndarray  # float64, a column a name: a number or a place in `classes`; NaN is a gap
    classes: tuple[np.ndarray | None, ...]  # each column's, sorted; None for a column of numbers

    @classmethod
    def of_classes(cls, y: Any, name: str = "y") -> "Targets":
        cells = _column(y, name)
        known = ~is_missing(cells)
        classes, codes = np.unique(np.array(cells[known].tolist()), return_inverse=True)
        values = np.full((len(cells), 1), np.nan)
        values[known, 0] = codes
        return cls((name,), values, (classes,))

    @classmethod
    def of_numbers(cls, y: Any, name: str = "y") -> "Targets":
        cells = _column(y, name)
        try:
            values = np.where(is_missing(cells), np.nan, cells).astype(np.float64)
        except (TypeError, ValueError) as error:
            raise InputError(f"{name} must hold numbers: {error}") from None
        if np.isinf(values).any():
            raise InputError(f"{name} is infinite in row {np.isinf(values).argmax() + 1}")
        return cls((name,), values[:, None], (None,))

    @classmethod
    def join(cls, parts: Sequence["Targets"]) -> "Targets":
        """The columns of all parts, side by side."""
        return cls(
            tuple(name for part in parts for name in part.names),
            np.hstack([part.values for part in parts]),
            tuple(classes for part in parts for classes in part.classes),
        )

    @property
    def known(self) -> np.ndarray:
        """Which of `values` are not gaps."""
        return ~np.isnan(self.values)

    def codes(self, column: int = 0) -> np.ndarray:
        """Each row's place among a column's classes, and -1 for a gap."""
        return np.nan_to_num(self.values[:, column], nan=-1).astype(np.int64)

    def column(self, column: int) -> "Targets":
        return Targets((self.names[column],), self.values[:, [column]], (self.classes[column],))

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: Any) -> "Targets":
        return Targets(self.names, np.atleast_2d(self.values[rows]), self.classes)


def _column(y: Any, name: str) -> np.ndarray:
    cells = np.asarray(y, dtype=object)
    if cells.ndim != 1:
        raise InputError(f"{name} must be one column, but has the shape {cells.shape}")
    return cells
