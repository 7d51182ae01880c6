"""Solve one target from the sums of a landmark fit, and predict its held-out rows."""

from dataclasses import dataclass, replace

import numpy as np

from graphgram.errors import InputError
from graphgram.gp import sparse
from graphgram.gp.exact import Posterior, Predictor
from graphgram.learning.model import Head
from graphgram.learning.predictions import Column, Raw, calibrate, outputs
from graphgram.learning.sums import Kept, Sums
from graphgram.learning.weighing import calibrated_by_fold

RIDGES = (0.003, 0.03, 0.3)  # what the landmarks miss acts as noise: shares of the signal to try
_ROWS_AT_ONCE = 2000


@dataclass(frozen=True)
class TargetFit:
    """One target's fits: without the calibrating rows, without each fold, and with all rows.

    A fit without some rows takes their sums away, and does without the landmarks among them.
    """

    sums: Sums
    kept: Kept  # the parts of `sums.kept` joined, but for B
    K: np.ndarray  # among the landmarks, with a unit diagonal
    target: int
    name: str
    classes: np.ndarray | None
    weights: np.ndarray

    def run(
        self, landmark_folds: np.ndarray, landmark_calibrates: np.ndarray
    ) -> tuple[Head, Column]:
        kept, classes, weights = self.kept, self.classes, self.weights
        values = kept.values[:, self.target]
        known = ~np.isnan(values)
        signal = weights[:-1].sum()
        ridges = [weights[-1] / signal + share for share in RIDGES]

        rows = known & kept.calibrates
        trials = self._without(rows, landmark_calibrates, ridges)
        errors = [np.sum((outputs(values[rows], classes) - raw.mean) ** 2) for raw in trials]
        ridge, inner = ridges[np.argmin(errors)], trials[np.argmin(errors)]
        seen = values[rows], kept.folds[rows], kept.weights[rows]

        raw = Raw(np.zeros((len(values), inner.mean.shape[1])), np.ones(len(values)))
        folds = np.where(known, kept.folds, -1)
        for fold in np.unique(folds[folds >= 0]):
            [found] = self._without(folds == fold, landmark_folds == fold, [ridge])
            raw.mean[folds == fold], raw.sd[folds == fold] = found
        column = Column.placed(len(values), calibrated_by_fold(raw, folds, inner, seen, classes))

        everyone = np.arange(len(self.K))
        constant, coefficients = sparse.solve(*self._equations(), self.K, ridge, everyone)
        predictor = replace(
            self._spread(everyone), constant=constant, coefficients=coefficients / signal
        )
        calibration = calibrate(inner, seen[0], classes, seen[2])
        return Head(weights, everyone, predictor, calibration), column

    def _equations(self) -> tuple[np.ndarray, np.ndarray]:
        totals, t = self.sums.totals, self.target
        return totals["left"] - totals.get(f"gaps_{t}", 0.0), totals[f"right_{t}"]

    def _spread(self, used: np.ndarray) -> Predictor:
        """The variance is that of an exact fit to the landmarks alone, which calibration scales."""
        signal, noise = self.weights[:-1].sum(), self.weights[-1]
        V = signal * self.K[np.ix_(used, used)].astype(np.float64)
        V[np.diag_indices_from(V)] += noise + RIDGES[0] * signal
        numbers = self.classes is None
        return Posterior(V, np.zeros((len(V), 1))).predictor(signal, noise, with_variance=numbers)

    def _without(self, rows: np.ndarray, landmarks: np.ndarray, ridges: list[float]) -> list[Raw]:
        """For each ridge, the predictions for some kept rows by a fit without them."""
        parts, t = self.sums.kept, self.target
        masks = np.split(rows, np.cumsum([len(part.B) for part in parts])[:-1])
        B = np.vstack([part.B[mask] for part, mask in zip(parts, masks, strict=True)])
        classes, used = self.classes, np.flatnonzero(~landmarks)
        Y = outputs(self.kept.values[rows, t], classes)
        theirs = sparse.normal_equations(B, Y, self.kept.weights[rows])
        left, right = (all_ - own for all_, own in zip(self._equations(), theirs, strict=True))
        if left[-1, -1] < 1e-9 * self.sums.totals["left"][-1, -1] or not len(used):
            raise InputError(f"too few values of {self.name!r} are left when some are held out")
        chunks = np.array_split(B, len(B) // _ROWS_AT_ONCE + 1)
        sd = np.full(len(B), np.nan)
        if classes is None:
            spread, signal = self._spread(used), self.weights[:-1].sum()
            sd = np.concatenate([spread.sd(signal * chunk[:, used]) for chunk in chunks])
        fits = (sparse.solve(left, right, self.K, ridge, used) for ridge in ridges)
        return [Raw(np.vstack([b + chunk @ c for chunk in chunks]), sd) for b, c in fits]
