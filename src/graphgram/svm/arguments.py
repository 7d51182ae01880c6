"""Check what a caller hands to the solvers."""

from typing import Any

import numpy as np

from graphgram.complexity.gram import row_labels
from graphgram.errors import InputError
from graphgram.graphs.targets import Targets


def signs(y: Any, n: int) -> np.ndarray:
    """+1 for the greater of the two classes, and −1 for the other."""
    targets = Targets.of_classes(row_labels(y, n))
    if not targets.known.all():
        raise InputError(f"label number {targets.known.argmin() + 1} is missing")
    codes = targets.codes()
    if codes.max() != 1:
        raise InputError(f"an SVM path needs two classes, and the labels have {codes.max() + 1}")
    return 2.0 * codes - 1


def penalties(Cs: Any) -> np.ndarray:
    values = np.atleast_1d(np.asarray(Cs, dtype=float))
    if values.ndim != 1 or not len(values) or not (np.isfinite(values) & (values > 0)).all():
        raise InputError(f"Cs must be a list of positive, finite numbers, not {Cs!r}")
    return values


def weights(sample_weight: Any, y: np.ndarray) -> np.ndarray:
    if sample_weight is None:
        return np.ones(len(y))
    values = np.asarray(sample_weight, dtype=float)
    if values.shape != y.shape or not (np.isfinite(values) & (values >= 0)).all():
        raise InputError(f"sample_weight must be {len(y)} finite numbers, none of them negative")
    if len(np.unique(y[values > 0])) < 2:
        raise InputError("sample_weight leaves one of the two classes without any weight")
    return values
