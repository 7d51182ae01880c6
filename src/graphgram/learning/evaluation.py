"""A model together with its held-out predictions: all that a summary or a report is made from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from graphgram.graphs import Graphs
from graphgram.graphs.targets import Targets
from graphgram.learning import metrics
from graphgram.learning.model import Model
from graphgram.learning.predictions import Predictions
from graphgram.learning.splits import Split


@dataclass(frozen=True)
class Tested:
    """The held-out rows of one target."""

    name: str
    classes: np.ndarray | None
    places: np.ndarray  # among all held-out rows
    truth: np.ndarray  # numbers, or places in `classes`
    answers: np.ndarray  # the prediction, lower and upper; or each class's probability
    folds: np.ndarray
    similarity: np.ndarray  # to the nearest training graph

    @property
    def errors(self) -> np.ndarray:
        """The distance from the truth, or the probability given to the wrong classes."""
        if self.classes is None:
            return np.abs(self.answers[:, 0] - self.truth)
        return 1 - self.answers[np.arange(len(self.truth)), self.truth.astype(int)]


@dataclass(frozen=True)
class Conflict:
    """Duplicates that disagree on a target."""

    rows: np.ndarray
    target: int


@dataclass(frozen=True)
class Evaluation:
    model: Model
    # A row for each graph that the model was trained on:
    targets: Targets
    split: Split
    identities: np.ndarray  # numbers, equal for duplicates
    fetch: Callable[[np.ndarray], Graphs]  # the graphs of a few rows
    # A row for each graph that was held out, in the same order:
    ids: np.ndarray
    smiles: np.ndarray | None
    predictions: Predictions

    @cached_property
    def held(self) -> np.ndarray:
        """The rows that were held out."""
        return np.flatnonzero(self.split.folds >= 0)

    def _answers(self, target: int) -> np.ndarray:
        column: Any = self.predictions.columns[target]
        if self.targets.classes[target] is None:
            return np.column_stack([column.mean, column.lower, column.upper])
        return column.probabilities

    def tested(self, target: int) -> Tested:
        truth, answers = self.targets.values[self.held, target], self._answers(target)
        places = np.flatnonzero(np.isfinite(truth + answers.sum(axis=1)))
        return Tested(
            self.targets.names[target],
            self.targets.classes[target],
            places,
            truth[places],
            answers[places],
            self.split.folds[self.held[places]],
            self.predictions.similarity[places],
        )

    def figures(self, target: int, seed: int) -> dict[str, Any]:
        column, split = self.targets.column(target), self.split
        return metrics.assess(column, self._answers(target), split.folds, split.units, seed)

    @cached_property
    def conflicts(self) -> list[Conflict]:
        """Each set of duplicates that disagrees, with the widest disagreements first."""
        rows = np.flatnonzero(pd.Series(self.identities).duplicated(keep=False))
        sets = pd.DataFrame(self.targets.values[rows]).groupby(self.identities[rows], sort=False)
        spread = (sets.max() - sets.min()).fillna(0)
        for target, classes in enumerate(self.targets.classes):
            if classes is None:
                spread[target] /= np.nanstd(self.targets.values[:, target]) or 1
            else:
                spread[target] = np.sign(spread[target])
        widest = spread.max(axis=1).sort_values(ascending=False, kind="stable")
        targets, members = spread.idxmax(axis=1).to_dict(), sets.indices
        return [Conflict(rows[members[key]], targets[key]) for key in widest.index[widest > 0]]
