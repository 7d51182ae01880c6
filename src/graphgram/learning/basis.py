"""A fit on landmarks, in three steps that can be jobs: the basis, each shard's sums, the model."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add
from typing import Any

import numpy as np

from graphgram.errors import InputError
from graphgram.gp import sparse
from graphgram.graphs import Graphs, label_code
from graphgram.graphs.targets import Targets
from graphgram.kernels import limits
from graphgram.learning import landmarks as choosing
from graphgram.learning.bank import Bank
from graphgram.learning.describe import describe
from graphgram.learning.landmark_fit import TargetFit
from graphgram.learning.model import UNLIKE, Model, familiarity, label_texts
from graphgram.learning.predictions import Predictions
from graphgram.learning.storage import bank_from_arrays, bank_to_arrays, targets_from, targets_to
from graphgram.learning.sums import Kept, Sums
from graphgram.learning.views import choose_views
from graphgram.learning.weighing import Rows

CALIBRATING_ROWS = 10_000  # at most, and at most a fifth of all
_ROWS_AT_ONCE = 2000


@dataclass(frozen=True, eq=False)
class Basis:
    """The landmarks, with the kernels' weights and all else that every shard must agree on."""

    bank: Bank
    targets: Targets  # with no rows
    weights: np.ndarray  # a row a target, the noise last
    folds: np.ndarray  # of the landmarks
    calibrates: np.ndarray  # whether each landmark is among the rows that calibrate
    calibrating_share: float
    strip_salts: bool

    @classmethod
    def learn(
        cls,
        graphs: Graphs,
        targets: Targets,
        folds: np.ndarray | None,
        *,
        n_rows: int,
        landmarks: int | None = None,
        kernels: Sequence[Any] | None = None,
        strip_salts: bool = False,
        sample_weight: Any = None,
        seed: int = 0,
    ) -> "Basis":
        """From the candidates that `choose_landmarks` names among `n_rows` rows."""
        count = landmarks or choosing.default_count(targets)
        if count > choosing.MAX_LANDMARKS:
            raise InputError(
                f"{count:,} landmarks are past the limit of {choosing.MAX_LANDMARKS:,}"
            )
        limits.check_matrix(count, count, 8 + 2 * len(targets.names), "Use fewer landmarks.")
        data = Rows.of(describe(graphs, strip_salts), targets, folds, sample_weight)
        if len(np.unique(data.folds[data.folds >= 0])) == 1 and (data.folds < 0).sum() >= count:
            data = data[data.folds < 0]  # One set of test rows can be kept out of every choice.
        views = choose_views(data.graphs, kernels)
        weights = choosing.shared_weights(views, data, seed)
        data = data[choosing.among_candidates(views, data, _shares(weights), count, seed)]
        share = min(0.2, CALIBRATING_ROWS / n_rows)
        bank, calibrates = Bank(views, data.graphs), _calibrating(data.graphs, share)
        return cls(bank, targets[:0], weights, data.folds, calibrates, share, strip_salts)

    def sums(
        self, graphs: Graphs, targets: Targets, folds: np.ndarray | None, sample_weight: Any = None
    ) -> Sums:
        """Of any number of rows. Those with a fold take 4 bytes a landmark each."""
        data = Rows.of(graphs, targets, folds, sample_weight)
        tops = range(0, max(len(data), 1), _ROWS_AT_ONCE)
        return reduce(add, (self._sums(data[top : top + _ROWS_AT_ONCE]) for top in tops))

    def _sums(self, data: Rows) -> Sums:
        if not len(data):
            return Sums(0, {}, [], [])
        graphs = describe(data.graphs, self.strip_salts)
        apart = data.folds, self.folds
        B, nearest, similarity = self.bank.blend(graphs, _shares(self.weights), apart)
        totals = {"left": sparse.normal_equations(B, B[:, :0], data.weights)[0]}
        for t, known in enumerate(data.targets.known.T):
            Y = data.outputs(t, np.flatnonzero(known)) * data.weights[known, None]
            totals[f"right_{t}"] = np.vstack([B[known].T @ Y, Y.sum(axis=0)])
            if not known.all():
                gaps = B[~known], B[~known, :0], data.weights[~known]
                totals[f"gaps_{t}"] = sparse.normal_equations(*gaps)[0]
        calibrates = _calibrating(graphs, self.calibrating_share)
        rows = Kept(
            B, data.targets.values, data.weights, data.folds, calibrates, nearest, similarity
        )
        kept = Kept(*(array[calibrates | (data.folds >= 0)] for array in rows))
        return Sums(len(data), totals, [kept], label_texts(graphs))

    def finish(self, sums: Sums) -> tuple[Model, Predictions | None]:
        """The model, and a prediction for each row that has a fold, in order."""
        # B stays in its parts, as a joined copy would double the memory.
        rest = map(np.concatenate, zip(*(part[1:] for part in sums.kept), strict=True))
        kept, own = Kept(np.empty(0), *rest), np.arange(len(self.folds))
        K = self.bank.blend(self.bank.graphs, _shares(self.weights))[0]
        targets = zip(self.targets.names, self.targets.classes, self.weights, strict=True)
        fits = [TargetFit(sums, kept, K, t, *target) for t, target in enumerate(targets)]
        heads, columns = zip(*(fit.run(self.folds, self.calibrates) for fit in fits), strict=True)
        model = Model(
            self.targets.names,
            self.targets.classes,
            self.bank,
            list(heads),
            self.strip_salts,
            sums.n,
            "landmarks",
            sums.node_labels,
            familiarity(self.bank.similarities[0].compare(self.bank.graphs), own),
        )
        if not (held := kept.folds >= 0).any():
            return model, None
        notes = [UNLIKE if value < model.familiar else "" for value in kept.similarity]
        nearest = self.bank.graphs.ids[kept.nearest]
        return model, Predictions(list(columns), nearest, kept.similarity, notes)[held]

    def to_arrays(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        description, arrays = bank_to_arrays(self.bank)
        description["targets"] = targets_to(self.targets.names, self.targets.classes)
        description |= {"share": self.calibrating_share, "strip_salts": self.strip_salts}
        own = {"weights": self.weights, "folds": self.folds, "calibrates": self.calibrates}
        return description, arrays | own

    @classmethod
    def from_arrays(cls, description: Any, arrays: Any, kernels: Any) -> "Basis":
        names, classes = targets_from(description["targets"])
        return cls(
            bank_from_arrays(description, arrays, kernels),
            Targets(names, np.empty((0, len(names))), classes),
            arrays["weights"],
            arrays["folds"],
            arrays["calibrates"],
            description["share"],
            description["strip_salts"],
        )


def _shares(weights: np.ndarray) -> np.ndarray:
    return weights[0] / weights[0, :-1].sum()


def _calibrating(graphs: Graphs, share: float) -> np.ndarray:
    """A random share of the graphs, decided by each alone, so that duplicates stay together."""
    codes = [label_code(text) for text in (graphs.graph_data or {})["identity"]]
    return np.array(codes, dtype=np.float64) < share * 2.0**64
