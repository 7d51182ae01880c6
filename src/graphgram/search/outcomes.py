"""Classes as codes 0, 1, ..., and what decision values say about them.

Decision values have a last axis of one for two classes, where positive means class 1. With more
classes it has one entry a class, each against the rest.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score
from sklearn.utils.multiclass import type_of_target

from graphgram.errors import InputError
from graphgram.graphs.targets import Targets, is_missing

Weights = str | list[float] | None  # of the classes: "balanced", or one for each code


def encode(y: Any, n: int) -> tuple[np.ndarray, np.ndarray]:
    """The sorted classes, and each graph's code."""
    y = np.asarray(y)
    if y.shape != (n,):
        raise InputError(f"there are {n} graphs, but y has the shape {y.shape}")
    if is_missing(y).any():
        raise InputError("y has a missing class")
    if type_of_target(y) not in ("binary", "multiclass"):
        raise InputError(f"y must hold classes, but is {type_of_target(y)}")
    targets = Targets.of_classes(y)
    if not targets.codes().any():
        raise InputError("y has only one class, and at least two are needed")
    return np.asarray(targets.classes[0], y.dtype), targets.codes()


def signs(codes: np.ndarray, n_classes: int) -> list[np.ndarray]:
    """The ±1 targets of each two-class problem."""
    return [
        np.where(codes == code, 1, -1) for code in ([1] if n_classes == 2 else range(n_classes))
    ]


def weights_by_code(class_weight: Any, classes: np.ndarray) -> Weights:
    """scikit-learn's `class_weight`, checked, with a mapping turned into a weight for each code."""
    if class_weight is None or class_weight == "balanced":
        return class_weight
    if not isinstance(class_weight, Mapping):
        raise InputError(f"class_weight must be None, 'balanced' or a dict, not {class_weight!r}")
    for name, weight in class_weight.items():
        if name not in classes.tolist():
            listed = ", ".join(map(str, classes))
            raise InputError(f"a weight is given for {name!r}, but the classes are {listed}")
        if not 0 < weight < np.inf:
            raise InputError(f"the weight of the class {name!r} must be a positive number")
    return [float(class_weight.get(name, 1)) for name in classes.tolist()]


def sample_weights(by_code: Weights, codes: np.ndarray) -> np.ndarray:
    if by_code is None:
        return np.ones(len(codes))
    if by_code == "balanced":
        counts = np.bincount(codes)
        return len(codes) / (np.count_nonzero(counts) * counts[codes])
    return np.asarray(by_code)[codes]


def predict(decisions: np.ndarray) -> np.ndarray:
    if decisions.shape[-1] == 1:
        return (decisions[..., 0] > 0).astype(np.int64)
    return decisions.argmax(axis=-1)


def ramp_loss(codes: np.ndarray, decisions: np.ndarray, weights: np.ndarray | None) -> float:
    """Oneto et al.'s eq. 10, clipped to [0, 1].

    With more classes the margin is half the true class's lead over the next, which for two classes
    is y·f.
    """
    if decisions.shape[-1] == 1:
        margins = np.where(codes, decisions[:, 0], -decisions[:, 0])
    else:
        true = codes[:, None] == np.arange(decisions.shape[1])
        margins = (decisions[true] - np.where(true, -np.inf, decisions).max(axis=1)) / 2
    return float(np.average(np.clip((1 - margins) / 2, 0, 1), weights=weights))


def losses(codes: np.ndarray, decisions: np.ndarray, weights: Any = None) -> dict[str, float]:
    """The mean ramp loss and 0/1 error."""
    errors = np.average(predict(decisions) != codes, weights=weights)
    return {"ramp": ramp_loss(codes, decisions, weights), "01": float(errors)}


def accuracy(codes: np.ndarray, decisions: np.ndarray) -> float:
    return float((predict(decisions) == codes).mean())


def balanced_accuracy(codes: np.ndarray, decisions: np.ndarray) -> float:
    counts = np.bincount(codes)
    right = np.bincount(codes, predict(decisions) == codes)
    return float((right[counts > 0] / counts[counts > 0]).mean())


def auroc(codes: np.ndarray, decisions: np.ndarray) -> float:
    """With more than two classes, the mean over each against the rest."""
    targets = signs(codes, max(decisions.shape[1], 2))
    return float(np.mean([roc_auc_score(y, f) for y, f in zip(targets, decisions.T, strict=True)]))


METRICS = {"accuracy": accuracy, "balanced_accuracy": balanced_accuracy}
