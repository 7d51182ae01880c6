"""π-preselection behind scikit-learn's interface for searches."""

import warnings
from numbers import Real
from typing import Any, Self

import numpy as np
from scipy.stats import rankdata
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import get_scorer
from sklearn.model_selection import check_cv
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from graphgram.errors import InputError
from graphgram.graphs.convert import as_graphs
from graphgram.search import grid, outcomes
from graphgram.search.classifier import KernelClassifier
from graphgram.search.engine import Metric, Result, Search, Trial


class _Decided(ClassifierMixin, BaseEstimator):
    """Lets a scikit-learn scorer score decision values that are already known."""

    def __init__(self, classes_: np.ndarray) -> None:
        self.classes_ = classes_

    def decision_function(self, decisions: np.ndarray) -> np.ndarray:
        return decisions[:, 0] if decisions.shape[1] == 1 else decisions

    def predict(self, decisions: np.ndarray) -> np.ndarray:
        return self.classes_[outcomes.predict(decisions)]


def _refits(search: "PreselectionSearchCV") -> bool:
    return bool(search.refit)


class PreselectionSearchCV(ClassifierMixin, BaseEstimator):
    """Choose a graph kernel and an SVM's C, cross-validating only where π is low.

    π is a configuration's Rademacher complexity ratio plus its training error (Oneto et al.).
    Each kernel's shortlist is its configurations with π ≤ (1 + `epsilon`)·min π; `epsilon=None`
    cross-validates all. Gram matrices are always cosine-normalised.

    `kernel` is an object from `graphgram.kernels` or its name. `param_grid` is a dict of lists, or
    a list of such dicts, over "C", the kernel's parameters, and "kernel" itself. Left out, they
    are those of `graphgram select`. `cv`, `scoring` (one metric), `refit` and `verbose` are as in
    `GridSearchCV`, and `class_weight` as in `SVC`.

    After `fit` there are `best_params_`, `best_score_`, `best_index_`, `best_estimator_`,
    `n_splits_`, `scorer_`, `classes_` and `cv_results_`. In the last, test scores are NaN off the
    shortlist, and `rcr`, `train_ramp`, `pi`, `shortlisted` and `converged` are added.
    """

    classes_: np.ndarray
    scorer_: Any
    best_estimator_: KernelClassifier

    def __init__(
        self,
        kernel: Any = None,
        param_grid: Any = None,
        *,
        epsilon: float | None = grid.EPSILON,
        cv: Any = 5,
        scoring: Any = None,
        class_weight: Any = None,
        refit: bool = True,
        verbose: int = 0,
    ) -> None:
        self.kernel = kernel
        self.param_grid = param_grid
        self.epsilon = epsilon
        self.cv = cv
        self.scoring = scoring
        self.class_weight = class_weight
        self.refit = refit
        self.verbose = verbose

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """`X` is `Graphs`, or a list of networkx graphs, RDKit molecules or GraKeL inputs."""
        epsilon = np.inf if self.epsilon is None else self.epsilon
        if not (isinstance(epsilon, Real) and float(epsilon) >= 0):
            raise InputError(f"epsilon must be None or at least 0, not {self.epsilon!r}")
        if not (self.scoring is None or isinstance(self.scoring, str) or callable(self.scoring)):
            raise InputError(f"scoring must be one metric's name or a scorer, not {self.scoring!r}")
        graphs = as_graphs(X)
        self.classes_, codes = outcomes.encode(y, len(graphs))
        self.scorer_ = get_scorer(self.scoring or "accuracy")
        points = grid.points(self.kernel, self.param_grid)
        candidates, places = grid.candidates(self.kernel, points)
        trial = self._trial(codes, groups)
        [result] = Search(
            graphs,
            codes,
            candidates,
            [trial],
            float(epsilon),
            {"score": self._metric()},
            outcomes.weights_by_code(self.class_weight, self.classes_),
            verbose=bool(self.verbose),
        ).run()
        if unsolved := int((~result.table["converged"]).sum()):
            message = f"{unsolved} configurations did not converge: see cv_results_['converged']"
            warnings.warn(message, ConvergenceWarning, stacklevel=2)

        best = result.best("score")
        self.n_splits_ = len(trial.splits)
        self.cv_results_ = _cv_results(result, points, places)
        self.best_index_ = places.index(best)
        self.best_params_ = points[self.best_index_]
        self.best_score_ = float(self.cv_results_["mean_test_score"][self.best_index_])
        if self.refit:
            winner, C = grid.configurations(candidates)[best]
            self.best_estimator_ = KernelClassifier(winner.build(), C, self.class_weight)
            self.best_estimator_.fit(graphs, y)
        return self

    def _trial(self, codes: np.ndarray, groups: Any) -> Trial:
        everything = np.arange(len(codes))
        splitter = check_cv(self.cv, codes, classifier=True)
        splits = [
            (everything[train], everything[test])
            for train, test in splitter.split(everything, codes, groups)
        ]
        for train, _ in splits:
            if len(absent := np.setdiff1d(codes, codes[train])):
                raise InputError(
                    f"the class {self.classes_[absent[0]]} is missing from a training fold: "
                    "it needs more graphs, or a stratified `cv`"
                )
        return Trial(everything, splits, everything[:0])

    def _metric(self) -> Metric:
        if (name := self.scoring or "accuracy") in outcomes.METRICS:
            return outcomes.METRICS[name]
        decided = _Decided(self.classes_)
        return lambda codes, decisions: self.scorer_(decided, decisions, self.classes_[codes])

    @available_if(_refits)
    def decision_function(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "best_estimator_")
        return self.best_estimator_.decision_function(X)

    @available_if(_refits)
    def predict(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "best_estimator_")
        return self.best_estimator_.predict(X)

    @available_if(_refits)
    def score(self, X: Any, y: Any) -> float:
        """The metric `scoring` of the best estimator."""
        check_is_fitted(self, "best_estimator_")
        return float(self.scorer_(self.best_estimator_, X, y))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        return tags


def _cv_results(result: Result, points: list[dict[str, Any]], places: list[int]) -> dict[str, Any]:
    scores = result.scores["score"][places]
    means = scores.mean(axis=1)
    columns: dict[str, Any] = {"params": points}
    for name in sorted({name for point in points for name in point}):
        values = np.fromiter((point.get(name) for point in points), dtype=object)
        columns[f"param_{name}"] = np.ma.array(values, mask=[name not in one for one in points])
    columns |= {f"split{k}_test_score": split for k, split in enumerate(scores.T)}
    columns["mean_test_score"], columns["std_test_score"] = means, scores.std(axis=1)
    losses = np.nan_to_num(-means.round(12), nan=np.inf)
    columns["rank_test_score"] = rankdata(losses, method="min").astype(np.int32)
    for name in ("rcr", "train_ramp", "pi", "shortlisted", "converged"):
        columns[name] = result.table[name].to_numpy()[places]
    return columns
