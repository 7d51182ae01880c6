"""From signals to probabilities: a weighted sum, and trees where they do better."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import dijkstra
from scipy.special import softmax

from graphgram.transduction.auto import label_signals as from_labels
from graphgram.transduction.auto.feature_tables import AROUND, OWN
from graphgram.transduction.auto.joint import Joint
from graphgram.transduction.auto.scores import size
from graphgram.transduction.auto.signals import Inputs, gather
from graphgram.transduction.auto.trees import Trees
from graphgram.transduction.auto.views import View
from graphgram.transduction.auto.weighing import weigh
from graphgram.transduction.base import folds
from graphgram.transduction.labels import Labels

JOINT, PATHS = "joint", "labels two steps away, by the features between"
# Labels a class from which the joint signal is fitted.
JOINT_FROM = 10
BLOCK = 20_000


@dataclass(frozen=True)
class Fit:
    """`shares` is each signal's part in the scores."""

    probabilities: np.ndarray
    shares: dict[str, float]
    connected: np.ndarray
    filled: np.ndarray


class Model:
    """The weights of the signals, learnt on labels that were hidden from them."""

    def __init__(self, inputs: Inputs, labels: Labels, seed: int) -> None:
        self.inputs, self.labels = inputs, labels
        self.signals = signals = gather(inputs, labels)
        codes, classes = signals.hidden.codes, len(labels.classes)
        self.names, self.held_out = signals.names, signals.held_out
        table = self._table(signals.held_out, signals.held_out_paths, signals.hidden.vertices)

        self.joint = None
        if len(codes) >= JOINT_FROM * classes:
            self.joint = Joint(table, codes, classes, folds(signals.hidden, 5))
            self.names = [*self.names, JOINT]
            self.held_out = np.concatenate([self.held_out, self.joint.held_out[None]])

        self.defaults = [
            (probability, np.array([default.get(name, 0.0) for name in self.names]))
            for probability, default in _defaults(inputs)
        ]
        self.weights = weigh(self.held_out, codes, self.defaults, labels.shares)
        linear = softmax(self.weights.log_odds(self.held_out), axis=1)
        self.trees = Trees(table, linear, codes, inputs.is_large(labels), seed)

    def predict(self) -> Fit:
        main, labels = self.inputs.views.main, self.labels
        n = len(main.degrees)
        blocks = [self._block(slice(start, start + BLOCK)) for start in range(0, n, BLOCK)]
        probabilities = np.concatenate(blocks)
        connected = np.isin(main.components, main.components[labels.vertices])
        filled = np.zeros(n, dtype=bool)
        if self.inputs.tables:
            if len(apart := np.flatnonzero(~self.signals.reached)):
                probabilities[apart] = self._by_features(apart)
        else:
            probabilities[~connected] = labels.shares
            if (filled := connected & ~self.signals.reached).any():
                nearest = _nearest(main, labels.vertices)[filled]
                probabilities[filled] = (
                    labels.shares + np.eye(len(labels.classes))[labels.codes][nearest]
                ) / 2
        return Fit(probabilities, self._shares(), connected, filled)

    def cross_validate(self, count: int) -> np.ndarray:
        """Probabilities for `signals.hidden`, each from weights and trees fitted without it.

        NaN for a label that is alone in its class.
        """
        hidden = self.signals.hidden
        linear = np.full(self.held_out.shape[1:], np.nan)
        for mask in folds(hidden, count):
            shown = self.held_out[:, ~mask]
            weights = weigh(shown, hidden.codes[~mask], self.defaults, self.labels.shares)
            linear[mask] = softmax(weights.log_odds(self.held_out[:, mask]), axis=1)
        return self.trees.mix_out_of_bag(linear)

    def _table(
        self, signals: np.ndarray, paths: np.ndarray, rows: np.ndarray | slice
    ) -> np.ndarray:
        """The signals from labels, the degrees and the leading features, side by side."""
        count = len(signals) - len(self.inputs.tables)
        return np.hstack([*signals[:count], paths, self.inputs.plain(rows)])

    def _block(self, rows: slice) -> np.ndarray:
        signals = self.signals.at(rows)
        table = self._table(signals, self.signals.paths[rows], rows)
        if self.joint is not None:
            signals = np.concatenate([signals, self.joint.scores(table)[None]])
        return self.trees.mix(table, softmax(self.weights.log_odds(signals), axis=1))

    def _by_features(self, rows: np.ndarray) -> np.ndarray:
        """With weights of their own, as beside good signals from labels features get little."""
        names = list(self.inputs.tables)
        places = [self.names.index(name) for name in names]
        defaults = [(0.5, 2.5 * np.array([name == one for name in names])) for one in (AROUND, OWN)]
        codes = self.signals.hidden.codes
        weights = weigh(self.held_out[places], codes, defaults, self.labels.shares)
        signals = np.array([self.signals.everywhere[place][rows] for place in places])
        return softmax(weights.log_odds(signals), axis=1)

    def _shares(self) -> dict[str, float]:
        """The parts of the joint signal and of the trees go to the signals that they draw on."""
        classes, tables = len(self.labels.classes), self.inputs.tables
        widths = {name: classes for name in self.signals.names if name not in tables}
        widths |= {PATHS: self.signals.paths.shape[1]} | self.inputs.plain_widths
        columns = np.repeat(list(widths), list(widths.values())).tolist()
        sample = self.held_out if self.held_out.size else self.signals.at(slice(BLOCK))
        parts = np.abs(self.weights.weights) * [size(signal) for signal in sample]
        shares = Counter(dict(zip(self.names, parts / (parts.sum() or 1.0), strict=True)))

        def hand_on(share: float, importances: np.ndarray) -> None:
            for name, part in zip(columns, importances / (importances.sum() or 1.0), strict=True):
                shares[name] += share * part

        if self.joint is not None:
            hand_on(shares.pop(JOINT), self.joint.importances)
        if self.trees.share:
            importances = self.trees.forest.feature_importances_[classes:]
            own = self.trees.share * importances.sum()  # The rest is drawn from the weighted sum.
            shares = Counter({name: (1 - own) * share for name, share in shares.items()})
            hand_on(own, importances)
        return {name: float(share) for name, share in shares.most_common() if share > 0}


def _defaults(inputs: Inputs) -> list[tuple[float, dict[str, float]]]:
    """Kinds of network, each with its prior odds and the weights that suit it.

    The first is used as it stands when no label can be hidden.
    """

    def alike(view: View, strength: float = 1.0) -> dict[str, float]:
        weights = {from_labels.FAR: 0.25, from_labels.ALIKE: 2.25, from_labels.COMPONENT: 1.0}
        return {view.title(name): strength * weight for name, weight in weights.items()}

    main, *others = inputs.views.symmetric
    defaults = [(1.0, alike(main))]
    if inputs.tables:
        both = alike(main, 0.4) | {AROUND: 2.5, from_labels.WITH_FEATURES: 0.5}
        defaults = [(1.0, both), (0.3, alike(main)), (0.05, {OWN: 2.5})]
    defaults += [(0.3, alike(view)) for view in others]
    return [*defaults, (0.03, {from_labels.PATTERN: 2.0}), (0.03, {})]


def _nearest(view: View, vertices: np.ndarray) -> np.ndarray:
    """For each vertex, the place in ascending `vertices` of the one fewest steps away."""
    found = dijkstra(
        view.matrix, indices=vertices, unweighted=True, min_only=True, return_predecessors=True
    )
    return np.searchsorted(vertices, found[2])
