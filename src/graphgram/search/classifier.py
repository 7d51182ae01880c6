"""An SVM on one graph kernel, kept as a weight for each feature in place of its graphs."""

import warnings
from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from graphgram.graphs import Graphs
from graphgram.graphs.convert import as_graphs
from graphgram.kernels import GraphKernel, as_kernel, sweep
from graphgram.search import fitting, outcomes
from graphgram.svm import Fits
from graphgram.svm.arguments import penalties

BATCH_NODES = 20_000


def batches(graphs: Graphs) -> Iterator[np.ndarray]:
    """Runs of graphs, few enough at a time that their features take little memory."""
    groups = graphs.node_ptr[:-1] // BATCH_NODES
    yield from np.split(np.arange(len(graphs)), np.flatnonzero(np.diff(groups)) + 1)


def _feature_weights(
    kernel: GraphKernel, graphs: Graphs, coefficients: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The sorted keys of the support vectors' features, and Σ coefficient · feature for each."""
    support = np.flatnonzero(coefficients.any(axis=1))
    keys, sums = [], []
    for batch in batches(graphs[support]):
        features, found = kernel.hashed_features(graphs[support[batch]])
        keys.append(found)
        sums.append(features.T @ coefficients[support[batch]])
    distinct, place = np.unique(np.concatenate(keys), return_inverse=True)
    columns = [np.bincount(place, column, len(distinct)) for column in np.concatenate(sums).T]
    return distinct, np.column_stack(columns)


class KernelClassifier(ClassifierMixin, BaseEstimator):
    """A C-SVM on a cosine-normalised graph kernel; with more classes, each against the rest.

    After `fit`, a graph's decision values are its features with the sorted `keys_`, times
    `weights_`, plus `intercept_`. `node_labels_` and `input_` describe the training graphs.
    """

    def __init__(self, kernel: GraphKernel, C: float = 1.0, class_weight: Any = None) -> None:
        self.kernel = kernel
        self.C = C
        self.class_weight = class_weight

    def _normalised(self) -> GraphKernel:
        return self.kernel._with(normalize=True, backend="native")

    def fit(self, X: Any, y: Any) -> Self:
        graphs = as_graphs(X)
        classes, codes = outcomes.encode(y, len(graphs))
        lane = outcomes.sample_weights(outcomes.weights_by_code(self.class_weight, classes), codes)
        K = next(sweep(graphs, [as_kernel(self._normalised())], "native"))
        [fits] = fitting.along(K, codes, penalties([self.C]).tolist(), [lane])
        del K  # to make room for the features
        if not fits.converged.all():
            warnings.warn(f"the SVM did not converge at C = {self.C:g}", ConvergenceWarning, 2)
        return self._adopt(graphs, classes, fits.at(0))

    def _adopt(self, graphs: Graphs, classes: np.ndarray, fit: Fits) -> Self:
        """Become the SVM that was fitted to these graphs."""
        self.classes_, self.intercept_ = classes, fit.intercept
        self.converged_ = bool(fit.converged.all())
        self.keys_, self.weights_ = _feature_weights(self._normalised(), graphs, fit.coef)
        codes = np.unique(graphs.node_labels).tolist()
        self.node_labels_ = sorted(graphs.label_names[code] for code in codes)
        self.input_ = "molecules" if "molecule" in (graphs.graph_data or {}) else "graphs"
        return self

    def decisions(self, X: Any) -> np.ndarray:
        """A row a graph, with one column for two classes and otherwise one a class."""
        check_is_fitted(self)
        graphs, kernel = as_graphs(X), self._normalised()
        found = np.tile(self.intercept_, (len(graphs), 1))
        if len(graphs) and len(self.keys_):
            for batch in batches(graphs):
                features, keys = kernel.hashed_features(graphs[batch])
                at = np.searchsorted(self.keys_, keys).clip(max=len(self.keys_) - 1)
                found[batch] += features @ (self.weights_[at] * (self.keys_[at] == keys)[:, None])
        return found

    def decision_function(self, X: Any) -> np.ndarray:
        decisions = self.decisions(X)
        return decisions[:, 0] if decisions.shape[1] == 1 else decisions

    def predict(self, X: Any) -> np.ndarray:
        codes = outcomes.predict(self.decisions(X))
        return self.classes_[codes]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        return tags
