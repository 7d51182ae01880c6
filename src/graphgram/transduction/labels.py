"""Labels as scikit-learn's semi-supervised estimators take them: −1 means unlabelled."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from graphgram.errors import InputError
from graphgram.transduction.inputs import places_by_name


@dataclass(frozen=True)
class Labels:
    """The labelled `vertices`, ascending, and the place of each one's class in `classes`."""

    vertices: np.ndarray
    codes: np.ndarray
    classes: np.ndarray

    @property
    def signs(self) -> np.ndarray:
        """A row of ±1 for each class against the rest; for two classes, only the second's."""
        signs = np.where(self.codes == np.arange(len(self.classes))[:, None], 1.0, -1.0)
        return signs[1:] if len(self.classes) == 2 else signs

    @property
    def shares(self) -> np.ndarray:
        """Each class's share of the labels. A class that has none counts as having one."""
        counts = np.maximum(np.bincount(self.codes, minlength=len(self.classes)), 1)
        return counts / counts.sum()

    def subset(self, kept: np.ndarray) -> "Labels":
        return Labels(self.vertices[kept], self.codes[kept], self.classes)

    def decode(self, codes: np.ndarray) -> np.ndarray:
        """The classes that `codes` stand for, with −1 left as it is."""
        kind = self.classes.dtype.kind
        dtype = self.classes.dtype if kind in "if" else np.int64 if kind in "ub" else object
        decoded = self.classes.astype(dtype)[codes]
        decoded[codes < 0] = -1
        return decoded


def as_labels(y: Any, n: int, names: Any = None) -> Labels:
    """Check one label a vertex. None, NaN, pandas' NA and "" mean unlabelled too.

    A dict or a Series is matched to the vertices' `names`, and may leave the unlabelled out.
    """
    places = places_by_name(y, n, names, "labels")
    if places is not None:
        values, y = list(y.values()) if isinstance(y, Mapping) else y.tolist(), [None] * n
        for place, value in zip(places, values, strict=True):
            y[place] = value.item() if isinstance(value, np.generic) else value
    y = np.asarray(y, dtype=None if hasattr(y, "dtype") else object)
    if y.shape != (n,):
        raise InputError(
            f"the graph has {n} vertices, but the labels have shape {y.shape}. "
            "Give one label for each vertex, with -1 for the unlabelled."
        )
    if y.dtype.kind in "if":
        vertices = np.flatnonzero((y != -1) & (y == y))
    else:
        vertices = np.flatnonzero([not _unlabelled(label) for label in y])
    given = y[vertices].tolist()
    if not given:
        raise InputError("no vertex is labelled (-1 means unlabelled). Label two classes or more.")
    if len({isinstance(label, str) for label in given}) > 1:
        raise InputError("the labels mix text and numbers")
    if any(isinstance(label, float) and not label.is_integer() for label in given):
        raise InputError("the labels are continuous, but they must name classes")
    classes, codes = np.unique(given, return_inverse=True)
    if len(classes) == 1:
        advice = "Label two classes or more."
        if len(given) < n and classes[0] == 1:
            advice = "-1 means unlabelled, so if your classes are -1 and +1, call them 0 and 1."
        raise InputError(f"only one class, {given[0]!r}, is labelled. {advice}")
    return Labels(vertices, codes, classes)


def _unlabelled(label: Any) -> bool:
    if isinstance(label, str):
        return label in ("-1", "")
    if isinstance(label, Real | np.bool_):
        return bool(label == -1 or label != label)
    return label is None or repr(label) == "<NA>"
