"""π-preselection behind scikit-learn's interface for searches."""

import warnings
from collections.abc import Iterable
from dataclasses import replace
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.stats import rankdata
from sklearn import get_config
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import get_scorer
from sklearn.model_selection import check_cv
from sklearn.utils import _safe_indexing
from sklearn.utils.metadata_routing import MetadataRouter, MethodMapping, process_routing
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from graphgram.errors import InputError
from graphgram.graphs import Graphs
from graphgram.graphs.convert import as_graphs, warn_of_attributes
from graphgram.search import fitting, grid, outcomes
from graphgram.search.classifier import KernelClassifier
from graphgram.search.engine import Judge, Row, Search, best
from graphgram.search.fitting import Split
from graphgram.search.journal import progress_bar
from graphgram.svm import Fits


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

    `kernel` is a `GraphKernel`, its name or its dotted path. `param_grid` is a dict of lists, or a
    list of such dicts, over "C", the kernel's parameters, and "kernel" itself. Left out, they are
    those of `graphgram select`. `cv`, `scoring` (one metric), `refit`, `verbose` and the routing of
    metadata to `cv` and `scoring` are as in `GridSearchCV`, and `class_weight` as in `SVC`.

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
        refit: Any = True,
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

    def fit(self, X: Any, y: Any, groups: Any = None, **params: Any) -> Self:
        """`X` is `Graphs`, or a list of networkx graphs, RDKit molecules or GraKeL inputs."""
        epsilon = np.inf if self.epsilon is None else self.epsilon
        if not (isinstance(epsilon, Real) and float(epsilon) >= 0):
            raise InputError(f"epsilon must be None or at least 0, not {self.epsilon!r}")
        if not (self.scoring is None or isinstance(self.scoring, str) or callable(self.scoring)):
            raise InputError(f"scoring must be one metric's name or a scorer, not {self.scoring!r}")
        for_cv, for_scorer = self._routed("fit", params, groups)
        if isinstance(X, Iterable) and not hasattr(X, "__getitem__"):
            X = list(X)
        graphs = as_graphs(X)
        if graphs is X:  # `as_graphs` has warned for any other input
            warn_of_attributes(graphs)
        self.classes_, codes = outcomes.encode(y, len(graphs))
        self.scorer_ = get_scorer(self.scoring or "accuracy")
        points = grid.points(self.kernel, self.param_grid)
        candidates, places = grid.candidates(self.kernel, points)
        splits = self._splits(X, y, codes, for_cv)
        by_code = outcomes.weights_by_code(self.class_weight, self.classes_)
        progress = progress_bar if self.verbose else None
        search = Search(graphs, codes, candidates, by_code, progress=progress)
        judge = self._judge(X, y, graphs, for_scorer)
        [table] = search.run([(np.arange(len(codes)), splits)], float(epsilon), judge)
        if unsolved := int((~table["converged"]).sum()):
            message = f"{unsolved} configurations did not converge: see cv_results_['converged']"
            warnings.warn(message, ConvergenceWarning, stacklevel=2)

        self.n_splits_ = len(splits)
        self.cv_results_ = _cv_results(table.loc[places], points)
        if callable(self.refit):
            self.best_index_ = self.refit(self.cv_results_)
            if not isinstance(self.best_index_, Integral):
                raise TypeError(f"refit must return an integer, not {self.best_index_!r}")
            if self.best_index_ not in range(len(points)):
                raise IndexError(f"refit returned {self.best_index_}, which is out of range")
            vars(self).pop("best_score_", None)
        else:
            self.best_index_ = places.index(best(table, "mean_test_score"))
            self.best_score_ = float(self.cv_results_["mean_test_score"][self.best_index_])
        self.best_params_ = points[self.best_index_]
        if self.refit:
            winner, C = grid.configurations(candidates)[places[self.best_index_]]
            self.best_estimator_ = KernelClassifier(winner.build(), C, self.class_weight)
            self.best_estimator_.fit(graphs, y)
        return self

    def get_metadata_routing(self) -> MetadataRouter:
        """`fit` passes metadata to `cv` and `scoring`, and `score` to `scoring`."""
        scorer = get_scorer(self.scoring or "accuracy")
        scores = MethodMapping().add(caller="fit", callee="score")
        router = MetadataRouter(owner=type(self).__name__)
        router.add(scorer=scorer, method_mapping=scores.add(caller="score", callee="score"))
        splits = MethodMapping().add(caller="fit", callee="split")
        return router.add(splitter=self.cv, method_mapping=splits)

    def _routed(self, method: str, params: Row, groups: Any = None) -> tuple[Row, Row]:
        """The metadata for the splitter, and that for the scorer."""
        if get_config()["enable_metadata_routing"]:
            given = {"groups": groups, **params}
            routed = process_routing(
                self, method, **{k: v for k, v in given.items() if v is not None}
            )
            return routed["splitter"].get("split", {}), routed["scorer"]["score"]
        if params:
            raise TypeError(f"{method} takes {', '.join(params)} only with metadata routing")
        return {"groups": groups}, {}

    def _splits(self, X: Any, y: Any, codes: np.ndarray, params: Row) -> list[Split]:
        everything = np.arange(len(codes))
        pairs = check_cv(self.cv, codes, classifier=True).split(X, y, **params)
        splits = [(everything[train], everything[test]) for train, test in pairs]
        if not splits:
            raise InputError("cv gives no folds")
        for train, _ in splits:
            if len(absent := np.setdiff1d(codes, codes[train])):
                raise InputError(
                    f"the class {self.classes_[absent[0]]} is missing from a training fold: "
                    "it needs more graphs, or a stratified `cv`"
                )
        return splits

    def _judge(self, X: Any, y: Any, graphs: Graphs, params: Row) -> Judge:
        """scikit-learn's own scorers need only the decision values, which the search has. Any other
        is given a fitted `KernelClassifier` and the held-out part of X.
        """
        codes, decided = np.searchsorted(self.classes_, y), _Decided(self.classes_)
        metric = None if params else outcomes.METRICS.get(str(self.scoring or "accuracy"))
        by_graph = [k for k, v in params.items() if hasattr(v, "__len__") and len(v) == len(codes)]

        def score(candidate: grid.Candidate, C: float, split: Split, fit: Fits) -> float:
            train, test = np.unique(split[0]), split[1]
            decisions = fitting.denoised(fit.decisions[test], C)
            if metric:
                return metric(codes[test], decisions)
            held = params | {name: _safe_indexing(params[name], test) for name in by_graph}
            if type(self.scorer_) is type(get_scorer("accuracy")):
                return self.scorer_(decided, decisions, _safe_indexing(y, test), **held)
            model = KernelClassifier(candidate.build(), C, self.class_weight)
            model._adopt(graphs[train], self.classes_, replace(fit, coef=fit.coef[train]))
            return self.scorer_(model, _safe_indexing(X, test), _safe_indexing(y, test), **held)

        def judge(candidate: grid.Candidate, C: float, splits: list[Split], fits: Fits) -> Row:
            scores = [score(candidate, C, split, fits.at(k)) for k, split in enumerate(splits)]
            if not isinstance(scores[0], Real):
                raise InputError(f"scoring must give one number, not {scores[0]!r}")
            row = {f"split{k}_test_score": float(value) for k, value in enumerate(scores)}
            return row | {"mean_test_score": np.mean(scores), "std_test_score": np.std(scores)}

        return judge

    @available_if(_refits)
    def decision_function(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "best_estimator_")
        return self.best_estimator_.decision_function(X)

    @available_if(_refits)
    def predict(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "best_estimator_")
        return self.best_estimator_.predict(X)

    @available_if(_refits)
    def score(self, X: Any, y: Any, **params: Any) -> float:
        """The metric `scoring` of the best estimator."""
        check_is_fitted(self, "best_estimator_")
        return float(self.scorer_(self.best_estimator_, X, y, **self._routed("score", params)[1]))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        return tags


def _cv_results(table: pd.DataFrame, points: list[dict[str, Any]]) -> dict[str, Any]:
    columns: dict[str, Any] = {"params": points}
    for name in sorted({name for point in points for name in point}):
        values = np.fromiter((point.get(name) for point in points), dtype=object)
        columns[f"param_{name}"] = np.ma.array(values, mask=[name not in one for one in points])
    losses = (-table["mean_test_score"].round(12)).fillna(np.inf)
    table = table.assign(rank_test_score=rankdata(losses, method="min").astype(np.int32))
    names = [
        *table.filter(like="_test_score"),
        "rcr",
        "train_ramp",
        "pi",
        "shortlisted",
        "converged",
    ]
    return columns | {name: table[name].to_numpy(copy=True) for name in names}
