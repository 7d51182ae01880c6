"""The method `auto` as a scikit-learn estimator."""

from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any, Self

import numpy as np

from graphgram.errors import InputError
from graphgram.graphs.network import Network
from graphgram.transduction.auto.feature_tables import COMPONENTS, MAX_ENTRIES
from graphgram.transduction.auto.model import Model
from graphgram.transduction.auto.signals import Inputs
from graphgram.transduction.auto.weighing import MANY_LABELS
from graphgram.transduction.base import FOLDS, Transducer, credit, folds
from graphgram.transduction.fill import leaders
from graphgram.transduction.inputs import as_features, as_networks, is_several
from graphgram.transduction.labels import Labels, as_labels
from graphgram.transduction.memory import MAX_GIGABYTES, require_gigabytes


class VertexClassifier(Transducer):
    """Label a network's vertices by whatever works on it: edges, weights, directions, features.

    `fit(X, y, features=None)` takes a dense or sparse adjacency matrix, a networkx graph, or a list
    of them on the same vertices. `y` has a label for each vertex, where −1 means unlabelled, and
    `features` a row of numbers. A dict, Series or DataFrame is matched to a networkx graph by name.

    Parameters
    ----------
    class_weight : None, "balanced", or a dict from class to weight
        Multiplies each class's probability. "balanced" makes all classes equally likely at first.
    weight : the edge attribute of a networkx graph that holds the weights, or None to use none.
    folds : the folds for the estimate of accuracy, or 0 for none. Predictions do not depend on it.
    max_gigabytes : a network that needs more memory is refused.
    random_state : the seed of the trees, and of the components of wide features.

    Attributes
    ----------
    transduction_ : each vertex's class, or −1 if it is undetermined.
    label_distributions_ : (n, classes), the probability of each of `classes_`.
    scores_ : (n,), the second class's probability less the first's; or (n, classes), as above.
    status_ : "labelled", "predicted", "filled" or "undetermined" for each vertex.
    held_out_ : for each vertex, 1 if it was predicted right with its label hidden, 0 if wrong, a
        fraction for a tie, and NaN if it was not hidden.
    held_out_accuracy_ : the mean of those, or NaN if there are none.
    signal_weights_ : each signal's share in the scores, largest first.
    notes_ : what in the input went unused.
    """

    def __init__(
        self,
        *,
        class_weight: str | Mapping[Any, float] | None = None,
        weight: str | None = "weight",
        folds: int = FOLDS,
        max_gigabytes: float = MAX_GIGABYTES,
        random_state: int = 0,
    ) -> None:
        self.class_weight = class_weight
        self.weight = weight
        self.folds = folds
        self.max_gigabytes = max_gigabytes
        self.random_state = random_state

    def fit(self, X: Any, y: Any, features: Any = None) -> Self:
        self._require()
        if not isinstance(self.folds, Integral) or self.folds < 0 or self.folds == 1:
            raise InputError(f"folds must be 0, or 2 or more, not {self.folds!r}")
        networks = as_networks(X if is_several(X) else [X], self.weight)
        if self.weight is None:
            networks = [network.unweighted() for network in networks]
        first = networks[0]
        labels = as_labels(y, first.n, first.names)
        features = as_features(first.features if features is None else features, first)
        factors = self._class_factors(labels)
        needed = _gigabytes(networks, len(labels.classes), features)
        require_gigabytes(f"labelling {first.n:,} vertices", needed, self.max_gigabytes)

        model = Model(Inputs.of(networks, features, self.random_state), labels, self.random_state)
        fit = model.predict()
        if self.class_weight != "balanced":
            factors = factors * _size_factors(labels, fit.probabilities)
        probabilities = _reweighted(fit.probabilities, factors)
        probabilities[labels.vertices] = np.eye(len(labels.classes))[labels.codes]
        best = leaders(probabilities)
        decided = (best.sum(axis=1) == 1) & (fit.connected | (features is not None))
        self._record_codes(labels, np.where(decided, probabilities.argmax(axis=1), -1), fit.filled)
        self.label_distributions_ = self.scores_ = probabilities
        if len(labels.classes) == 2:
            self.scores_ = probabilities[:, 1] - probabilities[:, 0]
        self.signal_weights_ = fit.shares
        self.held_out_ = self._held_out(model, factors)
        known = self.held_out_[~np.isnan(self.held_out_)]
        self.held_out_accuracy_ = float(known.mean()) if len(known) else np.nan
        self.notes_ = [
            f"graph {number}: {note}" if len(networks) > 1 else note
            for number, network in enumerate(networks, 1)
            for note in network.notes
        ]
        return self

    def fit_predict(self, X: Any, y: Any, features: Any = None) -> np.ndarray:
        return self.fit(X, y, features).transduction_

    def _held_out(self, model: Model, factors: np.ndarray) -> np.ndarray:
        """Each fold is hidden from a whole new fit, unless labels are many or the network large.

        Then only the weights are fitted again, on the signals that were made with a fold hidden.
        """
        inputs, labels = model.inputs, model.labels
        right = np.full(len(inputs.views.main.degrees), np.nan)
        if not self.folds:
            return right
        if inputs.is_large(labels) or len(labels.codes) >= MANY_LABELS:
            probabilities = model.cross_validate(self.folds)
            known = ~np.isnan(probabilities[:, 0])
            parts = [(model.signals.hidden.subset(known), probabilities[known])] * bool(known.any())
        else:
            parts = []
            for mask in folds(labels, self.folds):
                fit = Model(inputs, labels.subset(~mask), self.random_state).predict()
                parts.append((labels.subset(mask), fit.probabilities[labels.vertices[mask]]))
        for hidden, probabilities in parts:
            right[hidden.vertices] = credit(_reweighted(probabilities, factors), hidden.codes)
        return right

    def _class_factors(self, labels: Labels) -> np.ndarray:
        classes, given = labels.classes.tolist(), self.class_weight
        if given is None or given == "balanced":
            return 1 / labels.shares if given else np.ones(len(classes))
        if not isinstance(given, Mapping):
            raise InputError(f"class_weight must be None, 'balanced' or a dict, not {given!r}")
        for name, value in given.items():
            if name not in classes:
                raise InputError(f"class_weight names {name!r}, but the classes are {classes}")
            if not (isinstance(value, Real) and 0 < float(value) < np.inf):
                raise InputError(f"the weight of class {name!r} must be above 0, not {value!r}")
        return np.array([given.get(name, 1.0) for name in classes], dtype=float)


def _size_factors(labels: Labels, probabilities: np.ndarray) -> np.ndarray:
    """Equally many labels in each class are a quota, and say nothing of the classes' sizes.

    With enough labels to trust the probabilities, their mean then gives the sizes.
    """
    counts = np.bincount(labels.codes)
    if counts.min() < counts.max() or counts.min() < 10 or counts.sum() > len(probabilities) / 2:
        return np.ones(len(counts))
    return np.delete(probabilities, labels.vertices, axis=0).mean(axis=0, dtype=float)


def _reweighted(probabilities: np.ndarray, factors: np.ndarray) -> np.ndarray:
    return probabilities * factors / (probabilities @ factors)[:, None]


def _gigabytes(networks: list[Network], classes: int, features: Any) -> float:
    """The views, some eight signals for each, a dozen working tables, and the features."""
    n, several = networks[0].n, len(networks) > 1
    views = [1 + several + network.weighted + network.directed for network in networks]
    edges = sum(count * len(network.rows) for count, network in zip(views, networks, strict=True))
    entries = n * classes * (16 + 8 * sum(views))
    if features is not None:
        own = n * min(features.shape[1], COMPONENTS)
        entries += 3 * own + (4 + 2 * sum(views)) * min(own, MAX_ENTRIES)
    return (40 * edges + 4 * entries) / 1e9
