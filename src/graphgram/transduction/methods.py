"""Methods by the names that the command line, the settings and the tables use."""

from typing import Any

import numpy as np

from graphgram.errors import InputError
from graphgram.graphs.network import Network, union
from graphgram.transduction.auto import VertexClassifier
from graphgram.transduction.base import Transducer, credit, folds
from graphgram.transduction.baselines import BASELINES, GraphBaseline
from graphgram.transduction.labels import as_labels
from graphgram.transduction.spore import MklSpore, Spore

_SPORE = {
    "spore": {},
    "spore-cv": {"tuning": "cv"},
    "spore-theta": {"tuning": "theta"},
    "spore-iip": {"method": "spore-iip"},
    "spore-exact": {"method": "spore-exact"},
}


def fit_method(
    name: str,
    networks: list[Network],
    y: np.ndarray,
    *,
    features: Any = None,
    class_weight: Any = None,
    weighted: bool = False,
    estimate_folds: int = 0,
    **options: Any,
) -> Transducer:
    """`options` are `Spore`'s. Baselines tune themselves, and see the union of several graphs.

    `weighted` is for the baselines, and the other named arguments are for `auto`.
    """
    limit = {key: options[key] for key in options.keys() & {"max_gigabytes"}}
    if name == "auto":
        auto = VertexClassifier(class_weight=class_weight, folds=estimate_folds, **limit)
        return auto.fit(networks, y, features)
    if name in BASELINES:
        baseline = GraphBaseline(name, tuning="cv", weight="weight" if weighted else None, **limit)
        if len(networks) == 1:
            return baseline.fit(networks[0], y)
        return baseline.fit(
            sum(one.weights for one in networks) if weighted else union(networks), y
        )
    options = {**options, **_SPORE[name]}
    if len(networks) == 1:
        return Spore(**options).fit(networks[0], y)
    if name in ("spore-theta", "spore-exact"):
        raise InputError(f"the method {name} takes a single graph")
    return MklSpore(**options).fit(networks, y)


def held_out_credit(
    name: str, networks: list[Network], y: np.ndarray, count: int, **options: Any
) -> np.ndarray:
    """For each vertex, the chance that a fit without its label gets it right; else NaN.

    Any tuning is repeated inside each of the `count` folds, so it does not see that label either.
    """
    labels = as_labels(y, len(y))
    right = np.full(len(y), np.nan)
    for hidden in folds(labels, count):
        vertices, shown = labels.vertices[hidden], y.copy()
        shown[vertices] = -1
        scores = fit_method(name, networks, shown, **options).scores_
        right[vertices] = credit(scores, np.maximum(y, 0))[vertices]
    return right
