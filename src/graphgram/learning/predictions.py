"""What a model says of some graphs, and how a target's raw fit is calibrated to say it."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

import numpy as np
from scipy.special import logsumexp

from graphgram.gp import calibration


@dataclass(frozen=True)
class Column:
    """One target. Numbers have the first four fields, and classes the last two."""

    mean: np.ndarray | None = None
    sd: np.ndarray | None = None
    lower: np.ndarray | None = None
    upper: np.ndarray | None = None
    probabilities: np.ndarray | None = None
    score: np.ndarray | None = None  # log odds: of the second of two classes, or else of the best

    @classmethod
    def placed(cls, n: int, parts: Sequence[tuple[np.ndarray, "Column"]]) -> "Column":
        """n rows, with each part at its own rows, and NaN elsewhere."""
        whole: dict[str, np.ndarray] = {}
        for rows, part in parts:
            for name in (field.name for field in fields(cls)):
                if (values := getattr(part, name)) is not None:
                    if name not in whole:
                        whole[name] = np.full((n, *values.shape[1:]), np.nan)
                    whole[name][rows] = values
        return cls(**whole)


@dataclass(frozen=True)
class Predictions:
    columns: list[Column]
    nearest: np.ndarray  # the id of the most similar training graph
    similarity: np.ndarray
    notes: list[str]

    def __getitem__(self, rows: Any) -> "Predictions":
        """Some rows, by a mask or their numbers."""
        columns = [
            Column(**{name: a[rows] for name, a in vars(column).items() if a is not None})
            for column in self.columns
        ]
        notes = np.array(self.notes, dtype=object)[rows].tolist()
        return Predictions(columns, self.nearest[rows], self.similarity[rows], notes)

    @classmethod
    def placed(cls, n: int, parts: Sequence[tuple[np.ndarray, "Predictions"]]) -> "Predictions":
        """n rows, with each part at its own rows, and blanks elsewhere."""
        nearest, notes = np.full((2, n), "", dtype=object)
        similarity = np.full(n, np.nan)
        for rows, part in parts:
            nearest[rows], similarity[rows], notes[rows] = part.nearest, part.similarity, part.notes
        columns = [
            Column.placed(n, [(rows, part.columns[t]) for rows, part in parts])
            for t in range(len(parts[0][1].columns))
        ]
        return cls(columns, nearest, similarity, notes.tolist())


class Raw(NamedTuple):
    """A Gaussian process's means, a column for each of its outputs, and standard deviations."""

    mean: np.ndarray
    sd: np.ndarray

    def rows(self, chosen: np.ndarray) -> "Raw":
        return Raw(self.mean[chosen], self.sd[chosen])


def outputs(values: np.ndarray, classes: np.ndarray | None) -> np.ndarray:
    """What the Gaussian process is fitted to, for one column of `Targets.values`."""
    return values[:, None] if classes is None else calibration.indicators(values, len(classes))


def calibrate(
    raw: Raw, values: np.ndarray, classes: np.ndarray | None, weights: np.ndarray
) -> np.ndarray:
    """From held-out rows: a softmax's parameters, or for numbers the sorted |residual| / sd."""
    if classes is None:
        return np.sort(np.abs(values - raw.mean[:, 0]) / raw.sd)
    return calibration.fit_softmax(raw.mean, values, len(classes), weights)


def calibrated(
    raw: Raw, parameters: np.ndarray, classes: np.ndarray | None, coverage: float = 0.9
) -> Column:
    if classes is None:
        mean, half = raw.mean[:, 0], calibration.half_width(parameters, coverage) * raw.sd
        # One made-up score of 1 keeps a few small residuals from shrinking the deviation to 0.
        sd = raw.sd * np.sqrt(np.mean(np.append(parameters, 1) ** 2))
        return Column(mean, sd, mean - half, mean + half)
    logs = calibration.log_probabilities(raw.mean, parameters)
    if len(classes) == 2:
        return Column(probabilities=np.exp(logs), score=logs[:, 1] - logs[:, 0])
    ranked = np.sort(logs, axis=1)
    score = ranked[:, -1] - logsumexp(ranked[:, :-1], axis=1)
    return Column(probabilities=np.exp(logs), score=score)
