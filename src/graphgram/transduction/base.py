"""What every transductive method shares: its inputs, cross-validation, and its predictions."""

from collections.abc import Callable, Sequence
from numbers import Integral, Real
from typing import Any, TypeVar

import numpy as np
from sklearn.base import BaseEstimator

from graphgram.errors import InputError
from graphgram.graphs.network import Network
from graphgram.transduction.fill import harmonic_fill, leaders
from graphgram.transduction.labels import Labels

Setting = TypeVar("Setting")

FOLDS = 3


class Transducer(BaseEstimator):
    """Labels the vertices of the graph that it is fitted on, and no others."""

    def fit_predict(self, X: Any, y: Any) -> np.ndarray:
        return self.fit(X, y).transduction_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.sparse = tags.target_tags.required = True
        return tags

    def _record(self, labels: Labels, scores: np.ndarray, fill_along: Sequence[Network]) -> None:
        filled = np.zeros(len(scores), dtype=bool)
        for network in fill_along:
            scores, newly = harmonic_fill(network, scores, labels.vertices)
            filled |= newly
        best = leaders(scores)
        codes = np.where(best.sum(axis=1) == 1, best.argmax(axis=1), -1)
        self._record_codes(labels, codes, filled)
        self.scores_ = scores[:, 0] if scores.shape[1] == 1 else scores

    def _record_codes(self, labels: Labels, codes: np.ndarray, filled: np.ndarray) -> None:
        status = np.where(codes < 0, "undetermined", np.where(filled, "filled", "predicted"))
        codes[labels.vertices], status[labels.vertices] = labels.codes, "labelled"
        self.classes_ = labels.classes
        self.transduction_ = labels.decode(codes)
        self.status_ = status

    def _require(self, **choices: Sequence[str]) -> None:
        """Check the named choices, and whichever of the usual numbers this estimator has."""
        params = self.get_params()
        for name, allowed in choices.items():
            if params[name] not in allowed:
                raise InputError(f"{name} must be one of {', '.join(allowed)}: {params[name]!r}")
        for name, (kind, valid, words) in _NUMBERS.items():
            if name in params and not (isinstance(params[name], kind) and valid(params[name])):
                raise InputError(f"{name} must be {words}, not {params[name]!r}")


_POSITIVE = (Real, lambda value: 0 < value < np.inf, "a finite number above 0")
_NOT_NEGATIVE = (Real, lambda value: 0 <= value < np.inf, "a finite number, 0 or more")
_FRACTION = (Real, lambda value: 0 < value < 1, "between 0 and 1")
_COUNT = (Integral, lambda value: value >= 1, "a whole number, 1 or more")
_NUMBERS: dict[str, tuple[type, Callable[[Any], bool], str]] = {
    "C": _POSITIVE,
    "alpha": _FRACTION,
    "beta": _NOT_NEGATIVE,
    "mu": _NOT_NEGATIVE,
    "tol": _FRACTION,
    "steps": _COUNT,
    "max_iter": _COUNT,
    "max_gigabytes": (Real, lambda value: value > 0, "above 0"),
}


def credit(scores: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """For each vertex, the chance of being right when ties are broken at random."""
    best = leaders(scores.reshape(len(scores), -1))
    return best[np.arange(len(best)), codes] / best.sum(axis=1)


def folds(labels: Labels, count: int = FOLDS) -> list[np.ndarray]:
    """Stratified masks of held-out labels. A class with one label is never held out."""
    order = np.random.default_rng(0).permutation(len(labels.codes))
    order = order[np.argsort(labels.codes[order], kind="stable")]
    order = order[np.bincount(labels.codes)[labels.codes[order]] > 1]
    fold = np.full(len(labels.codes), -1)
    fold[order] = np.arange(len(order)) % count
    return [fold == number for number in range(min(count, len(order)))]


def cross_validate(
    network: Network,
    labels: Labels,
    settings: Sequence[Setting],
    score: Callable[[Labels, Setting], np.ndarray],
) -> Setting:
    """The first of `settings` that best predicts labels hidden from `score`."""
    right = np.zeros(len(settings))
    truth = np.zeros(network.n, dtype=int)
    truth[labels.vertices] = labels.codes
    for hidden in folds(labels):
        shown = labels.subset(~hidden)
        for place, setting in enumerate(settings):
            scores, _ = harmonic_fill(network, score(shown, setting), shown.vertices)
            right[place] += credit(scores, truth)[labels.vertices[hidden]].sum()
    return settings[int(np.argmax(right.round(9)))]
