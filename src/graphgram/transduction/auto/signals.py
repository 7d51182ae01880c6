"""All the signals of a network, for every vertex and for labelled vertices that were hidden."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from graphgram.graphs.network import Network
from graphgram.transduction.auto.diffusion import steps_from
from graphgram.transduction.auto.feature_tables import OWN, embed, feature_tables, whiten
from graphgram.transduction.auto.label_signals import by_go_between, label_signals
from graphgram.transduction.auto.ridge import Ridge
from graphgram.transduction.auto.scores import size
from graphgram.transduction.auto.views import Views
from graphgram.transduction.base import folds
from graphgram.transduction.labels import Labels

# Multiplications in one sweep over all views, past which fewer sweeps and folds are run.
LARGE = 2_000_000
MAX_RIDGE_ROWS = 20_000
# Columns of each table of features that the trees see.
NARROW = 16
MAX_PATHS = 32


@dataclass(frozen=True)
class Inputs:
    """What no label enters, and so is made once for all folds."""

    views: Views
    tables: dict[str, np.ndarray]
    whitened: np.ndarray | None

    @classmethod
    def of(cls, networks: Sequence[Network], features: Any, seed: int) -> "Inputs":
        views = Views.of(networks)
        if features is None:
            return cls(views, {}, None)
        tables = feature_tables(views, embed(features, seed))
        return cls(views, tables, whiten(tables[OWN]))

    def is_large(self, labels: Labels) -> bool:
        entries = sum(view.matrix.nnz + len(view.degrees) for view in self.views.symmetric)
        return entries * len(labels.classes) > LARGE

    @property
    def plain_widths(self) -> dict[str, int]:
        """What the columns of `plain` hold, in order."""
        leading = {name: min(NARROW, table.shape[1]) for name, table in self.tables.items()}
        return {"degrees": self.views.log_degrees.shape[1]} | leading

    def plain(self, rows: np.ndarray | slice) -> np.ndarray:
        """The degrees and the leading features."""
        leading = [table[rows, :NARROW] for table in self.tables.values()]
        return np.hstack([self.views.log_degrees[rows], *leading])


@dataclass(frozen=True)
class Signals:
    """Scores by signal, then vertex, then class.

    `everywhere` is made from all the labels. `held_out` has a row for each of the labels `hidden`,
    made without that label. `paths` and `held_out_paths` are the same for `by_go_between`.
    `reached` marks the vertices near enough for a label to spread to.
    """

    names: list[str]
    everywhere: list[np.ndarray]
    held_out: np.ndarray
    paths: np.ndarray
    held_out_paths: np.ndarray
    hidden: Labels
    reached: np.ndarray

    def at(self, rows: np.ndarray | slice) -> np.ndarray:
        return np.array([signal[rows] for signal in self.everywhere])


def gather(inputs: Inputs, labels: Labels) -> Signals:
    large, classes = inputs.is_large(labels), len(labels.classes)
    least, most = (12, 90) if large else (40, 300)
    steps = steps_from(inputs.views.main, labels.vertices, most // 3)
    sweeps = max(least, 3 * int(np.quantile(steps[steps >= 0], 0.99)))
    masks = _hidden_folds(labels, large)
    hidden = np.flatnonzero(np.any([np.zeros(len(labels.codes)), *masks], axis=0))

    everywhere = dict(label_signals(inputs.views, labels, sweeps, slice(None), inputs.whitened))
    held_out = {name: np.zeros((len(hidden), classes), dtype=np.float32) for name in everywhere}
    own = inputs.tables.get(OWN, np.zeros((len(steps), 0), dtype=np.float32))
    kinds = own[:, : min(NARROW, MAX_PATHS // (classes - 1))]
    paths = by_go_between(inputs.views.main, labels, kinds)
    held_out_paths = np.zeros((len(hidden), paths.shape[1]), dtype=np.float32)
    for mask in masks:
        shown, rows = labels.subset(~mask), labels.vertices[mask]
        held_out_paths[mask[hidden]] = by_go_between(inputs.views.main, shown, kinds, rows)
        for name, scores in label_signals(inputs.views, shown, sweeps, rows, inputs.whitened):
            held_out[name][mask[hidden]] = scores

    others = np.random.default_rng(0).permutation(np.delete(np.arange(len(labels.codes)), hidden))
    used = np.concatenate([hidden, others])[: max(MAX_RIDGE_ROWS, len(hidden))]
    among_used = [mask[used] for mask in masks]
    for name, table in inputs.tables.items():
        ridge = Ridge(table[labels.vertices[used]], labels.codes[used], classes, among_used)
        scores = ridge.scores(table)
        if len(hidden) < 3 * classes:  # Too few held-out scores to set the scale.
            scores /= max(size(scores), 1e-6)
        everywhere[name], held_out[name] = scores, ridge.held_out[: len(hidden)]
    return Signals(
        list(everywhere),
        list(everywhere.values()),
        np.array(list(held_out.values())),
        paths,
        held_out_paths,
        labels.subset(hidden),
        steps >= 0,
    )


def _hidden_folds(labels: Labels, large: bool) -> list[np.ndarray]:
    """Ten folds, or four on a large network. With many labels, the first few are enough."""
    count, enough = (4, 2000) if large else (10, 10_000)
    masks = folds(labels, max(count, len(labels.codes) // 5000))
    before = np.cumsum([0, *(mask.sum() for mask in masks)])
    return [mask for mask, rows in zip(masks, before, strict=False) if rows < enough]
