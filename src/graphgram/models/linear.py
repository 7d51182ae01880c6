"""Format 1: the SVM that `select` chose, as a weight for each feature of one kernel."""

import hashlib
from typing import Any

import numpy as np

from graphgram.graphs import Graphs
from graphgram.kernels import identify
from graphgram.kernels.base import GraphKernel
from graphgram.search.classifier import KernelClassifier


def _feature_check(kernel: GraphKernel) -> str:
    """A digest of one fixed graph's feature keys, which changes if the kernel's hashing does."""
    probe = Graphs.from_edges([4], [(0, 1), (1, 2), (2, 0), (2, 3)], list("CCNO"), list("1121"))
    return hashlib.sha256(kernel.hashed_features(probe)[1].astype("<u8").tobytes()).hexdigest()


def to_arrays(fitted: KernelClassifier) -> tuple[dict[str, Any], dict[str, Any]]:
    kernel, parameters = identify(fitted.kernel)
    description = {
        "kernel": kernel,
        "parameters": parameters,
        "C": fitted.C,
        "classes": fitted.classes_,
        "input": getattr(fitted, "input_", None),
        "node_labels": getattr(fitted, "node_labels_", None) or [],
        "feature_check": _feature_check(fitted.kernel),
    }
    arrays = {"keys": fitted.keys_, "weights": fitted.weights_, "intercept": fitted.intercept_}
    return description, arrays


def from_arrays(
    description: dict[str, Any], arrays: dict[str, Any], kernels: dict[str, type[GraphKernel]]
) -> KernelClassifier:
    kernel = kernels[description["kernel"]](**description["parameters"])
    if _feature_check(kernel) != description["feature_check"]:
        raise ValueError("its features are not those that this version computes")
    fitted: Any = KernelClassifier(kernel, description["C"])
    fitted.classes_ = np.array(description["classes"])
    fitted.keys_, fitted.weights_ = arrays["keys"], arrays["weights"]
    fitted.intercept_ = arrays["intercept"]
    fitted.input_, fitted.node_labels_ = description["input"], list(description["node_labels"])
    columns = 1 if len(fitted.classes_) == 2 else len(fitted.classes_)
    if (*fitted.weights_.shape, *fitted.intercept_.shape) != (len(fitted.keys_), columns, columns):
        raise ValueError("the weights do not fit the classes")
    return fitted
