"""The learner behind scikit-learn's interface."""

import warnings
from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.metrics import accuracy_score, r2_score
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_is_fitted

from graphgram.errors import InputError
from graphgram.graphs.targets import Targets, is_missing
from graphgram.kernels import identify
from graphgram.learning.model import Model
from graphgram.learning.predictions import Predictions
from graphgram.learning.storage import model_from_arrays, model_to_arrays
from graphgram.learning.training import train

_PICKLE_VERSION = 2  # of the model format, which a pickle holds too


class _GraphLearner(BaseEstimator):
    model_: Model
    _flat = True  # whether y was one column, and not a table

    def __init__(
        self,
        kernels: Sequence[Any] | None = None,
        *,
        strip_salts: bool = False,
        landmarks: int | None = None,
        random_state: int = 0,
    ) -> None:
        self.kernels = kernels
        self.strip_salts = strip_salts
        self.landmarks = landmarks
        self.random_state = random_state

    def _column(self, y: np.ndarray, name: str) -> Targets:
        raise NotImplementedError

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """`X` is a list of SMILES, RDKit molecules or networkx graphs, or `Graphs`.

        `y` is a column, or a table with a column for each target. Gaps are None, NaN or "".
        A row with twice the sample weight counts as twice as many measurements.
        """
        count = self.landmarks
        if count is not None and not (isinstance(count, Integral) and int(count) >= 10):
            raise InputError(f"landmarks must be None or a whole number from 10, not {count!r}")
        cells = _cells(y)
        names = [f"y{j}" for j in range(cells.shape[1])] if np.ndim(y) == 2 else ["y"]
        if isinstance(y, pd.DataFrame | pd.Series) and getattr(y, "name", "") is not None:
            names = list(map(str, pd.DataFrame(y).columns))
        targets = Targets.join(list(map(self._column, cells.T, names)))
        if blank := int((~targets.known.any(axis=1)).sum()):
            warnings.warn(f"{blank:,} graphs have no target, and are left out.", stacklevel=2)
        model, _ = train(
            X,
            targets,
            None,
            self.kernels,
            self.strip_salts,
            sample_weight,
            self.random_state,
            count,
        )
        if model.n_landmarks and count is None:
            warnings.warn(
                f"The exact model of {model.n_graphs:,} graphs would be too slow or too large, so "
                f"{model.n_landmarks:,} landmarks stand in for them. Set `landmarks` to choose.",
                stacklevel=2,
            )
        return self._adopt(model, flat=np.ndim(y) == 1)

    def _adopt(self, model: Model, flat: bool) -> Self:
        self.model_, self._flat = model, flat
        self.kernel_weights_ = self._by_target(model.kernel_weights)
        self.n_landmarks_ = model.n_landmarks
        return self

    def _by_target(self, items: list[Any]) -> Any:
        return items[0] if self._flat else items

    def _table(self, columns: list[Any]) -> np.ndarray:
        return columns[0] if self._flat else np.column_stack(columns)

    def _predictions(self, X: Any, coverage: float = 0.9, spread: bool = False) -> Predictions:
        check_is_fitted(self)
        return self.model_.predict(X, coverage, spread)

    def nearest(self, X: Any) -> pd.DataFrame:
        """For each graph the id of the `nearest` training graph, its `similarity`, and a `note`."""
        found = self._predictions(X)
        return pd.DataFrame(
            {"nearest": found.nearest, "similarity": found.similarity, "note": found.notes}
        )

    def explain(self, X: Any) -> list[np.ndarray]:
        """For each graph, each node's share of the prediction, with a column for each target.

        A molecule's nodes are its atoms other than hydrogen, in order. The shares are in the
        target's units, or in log odds: of `classes_[1]`, or of the predicted one of more classes.
        """
        check_is_fitted(self)
        by_target = [self.model_.explain(X, t) for t in range(len(self.model_.names))]
        return [self._table(list(shares)) for shares in zip(*by_target, strict=True)]

    def _score(self, metric: Any, X: Any, y: Any, sample_weight: Any) -> float:
        """The mean over the targets, each on the rows where it is known."""
        cells, scores = _cells(y), []
        weights = np.ones(len(cells)) if sample_weight is None else np.asarray(sample_weight)
        for truth, predicted in zip(cells.T, _cells(self.predict(X)).T, strict=True):
            if (known := ~is_missing(truth)).any():
                pair = truth[known].tolist(), predicted[known].tolist()
                scores.append(metric(*pair, sample_weight=weights[known]))
        return float(np.mean(scores))

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds the model in its stored format, and so names none of its classes."""
        state = dict(super().__getstate__())
        if model := state.get("model_"):
            kernels = [view.kernel for view in model.bank.views if view.kernel is not None]
            classes = {identify(kernel)[0]: type(kernel) for kernel in kernels}
            state["model_"] = _PICKLE_VERSION, *model_to_arrays(model), classes
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "model_" in state:
            version, *parts = state["model_"]
            if version != _PICKLE_VERSION:
                raise InputError(f"the pickle holds a model of format {version}: upgrade graphgram")
            state = {**state, "model_": model_from_arrays(*parts)}
        super().__setstate__(state)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.target_tags.multi_output = True
        return tags


class GraphRegressor(RegressorMixin, _GraphLearner):
    """Predict numbers from molecules or graphs, with intervals. See docs/learning.md.

    It is a Gaussian process on several graph kernels, weighed by its marginal likelihood.
    `kernels` replaces the default list. `strip_salts` keeps each molecule's largest organic
    fragment, made neutral. `landmarks` asks for the approximation that large data gets unasked.
    After `fit`, `kernel_weights_` has each kernel's share of the signal.
    """

    def _column(self, y: np.ndarray, name: str) -> Targets:
        return Targets.of_numbers(y, name)

    def predict(self, X: Any, return_std: bool = False) -> Any:
        """The means, and with `return_std` a new measurement's standard deviations too."""
        columns = self._predictions(X, spread=return_std).columns
        mean = self._table([column.mean for column in columns])
        return (mean, self._table([column.sd for column in columns])) if return_std else mean

    def predict_interval(self, X: Any, coverage: float = 0.9) -> tuple[np.ndarray, np.ndarray]:
        """The lower and the upper ends of intervals that hold this share of new measurements."""
        if not (isinstance(coverage, Real) and 0 < float(coverage) < 1):
            raise InputError(f"coverage must lie between 0 and 1, such as 0.9, not {coverage!r}")
        columns = self._predictions(X, coverage, spread=True).columns
        return self._table([c.lower for c in columns]), self._table([c.upper for c in columns])

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R², averaged over the targets. Gaps are left out."""
        return self._score(r2_score, X, y, sample_weight)


class GraphClassifier(ClassifierMixin, _GraphLearner):
    """Predict classes of molecules or graphs, with calibrated probabilities.

    The arguments are as in `GraphRegressor`. With several targets, `classes_`, `kernel_weights_`
    and the result of `predict_proba` are lists.
    """

    def _column(self, y: np.ndarray, name: str) -> Targets:
        try:
            kind = type_of_target(y[~is_missing(y)].tolist())
        except (TypeError, ValueError) as error:
            raise InputError(f"{name} must hold classes of one type: {error}") from error
        if kind not in ("binary", "multiclass"):
            raise InputError(f"Unknown label type: {name} is {kind}. Numbers need GraphRegressor.")
        targets = Targets.of_classes(y, name)
        if len(np.asarray(targets.classes[0])) < 2:
            raise InputError(f"{name} has only one class, and at least two are needed")
        return targets

    def _adopt(self, model: Model, flat: bool) -> Self:
        super()._adopt(model, flat)
        self.classes_ = self._by_target(list(model.classes))
        return self

    def predict_proba(self, X: Any) -> Any:
        """A column for each of `classes_`."""
        return self._by_target([column.probabilities for column in self._predictions(X).columns])

    def decision_function(self, X: Any) -> Any:
        """The log odds of `classes_[1]`, or with more classes each one's log probability."""
        columns: list[Any] = self._predictions(X).columns
        if all(column.probabilities.shape[1] == 2 for column in columns):
            return self._table([column.score for column in columns])
        return self._by_target([np.log(column.probabilities) for column in columns])

    def predict(self, X: Any) -> np.ndarray:
        pairs: Any = zip(self._predictions(X).columns, self.model_.classes, strict=True)
        chosen = [classes[column.probabilities.argmax(axis=1)] for column, classes in pairs]
        mixed_types = len({column.dtype.kind for column in chosen}) > 1
        return self._table([column.astype(object) for column in chosen] if mixed_types else chosen)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Accuracy, averaged over the targets. Gaps are left out."""
        return self._score(accuracy_score, X, y, sample_weight)


def _cells(y: Any) -> np.ndarray:
    cells = np.asarray(y, dtype=object)
    if cells.ndim not in (1, 2) or not cells.size:
        raise InputError(f"y must be a column or a table of targets, not of shape {cells.shape}")
    return cells.reshape(len(cells), -1)


def from_model(model: Model) -> GraphRegressor | GraphClassifier:
    """The fitted estimator around a model whose targets are all numbers, or all classes."""
    numbers = {classes is None for classes in model.classes}
    if len(numbers) > 1:
        raise InputError("the model has targets of both kinds: use `graphgram predict`")
    cls = GraphRegressor if numbers.pop() else GraphClassifier
    entries = [view.entry for view in model.bank.views]
    estimator = cls(entries, strip_salts=model.strip_salts, landmarks=model.n_landmarks)
    return estimator._adopt(model, flat=len(model.names) == 1)
