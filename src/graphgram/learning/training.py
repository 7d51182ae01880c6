"""Fit a model, and predict each fold of the training graphs without it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from graphgram._utils import memory
from graphgram.errors import InputError
from graphgram.gp.exact import Posterior
from graphgram.graphs.convert import as_graphs
from graphgram.graphs.targets import Targets
from graphgram.learning.bank import BATCH, Bank, mixed, nearest_outside
from graphgram.learning.basis import Basis
from graphgram.learning.describe import describe
from graphgram.learning.landmarks import choose_landmarks
from graphgram.learning.model import UNLIKE, Head, Model, familiarity, label_texts
from graphgram.learning.predictions import Column, Predictions, Raw, calibrate
from graphgram.learning.views import View, choose_views
from graphgram.learning.weighing import Rows, calibrated_by_fold, learn_weights

MAX_EXACT = 8000  # graphs
MAX_EXACT_BYTES = 3.6e9  # for the matrices, unless the machine or the job has less
MAX_REFITTED = 1000  # Up to this many graphs, each fold gets kernel weights of its own.


def is_exact(targets: Targets, n_views: int = 7) -> bool:
    """Whether the exact model fits in memory, and takes no longer than 12 targets at the limit."""
    n, numbers = len(targets), sum(classes is None for classes in targets.classes)
    room = min(MAX_EXACT_BYTES, 0.7 * memory.physical_bytes(), 0.7 * memory.granted_bytes())
    work = np.sum(targets.known.sum(axis=0) ** 3.0)
    fits = n**2 * (4 * n_views + 4 * numbers + 8) <= room
    return bool(n <= MAX_EXACT and fits and work <= 12 * MAX_EXACT**3)


def train(
    X: Any,
    targets: Targets,
    folds: np.ndarray | None = None,
    kernels: Sequence[Any] | None = None,
    strip_salts: bool = False,
    sample_weight: Any = None,
    seed: int = 0,
    landmarks: int | None = None,
) -> tuple[Model, Predictions | None]:
    """A model of all rows, and each row's prediction without its fold. Fold -1 is never held out.

    `landmarks` asks for that many. By default there are some only where `is_exact` is false.
    """
    given = Rows.of(as_graphs(X, continuous=True), targets, folds, sample_weight)
    used = np.flatnonzero(targets.known.any(axis=1) & (given.weights > 0))
    data = given if len(used) == len(given) else given[used]
    # Only their ratios count, so an interval is for a measurement of average weight.
    data = replace(data, weights=data.weights / (data.weights.mean() if len(data) else 1))
    for name, count in zip(targets.names, data.targets.known.sum(axis=0), strict=True):
        if count < 2:
            raise InputError(f"{name!r} has {count} samples with a value, and needs at least two")
    views = choose_views(data.graphs, kernels)
    if len(data) > (landmarks or np.inf) or not is_exact(data.targets, len(views)):
        pool = data[choose_landmarks(data.targets, landmarks, seed)]
        basis = Basis.learn(
            pool.graphs,
            pool.targets,
            pool.folds,
            n_rows=len(data),
            landmarks=landmarks,
            kernels=kernels,
            strip_salts=strip_salts,
            sample_weight=pool.weights,
            seed=seed,
        )
        model, held_out = basis.finish(
            basis.sums(data.graphs, data.targets, data.folds, data.weights)
        )
        used = used[data.folds >= 0]
    else:
        data = replace(data, graphs=describe(data.graphs, strip_salts))
        model, held_out = _exact(data, views, strip_salts, seed)
    return model, held_out and Predictions.placed(len(given), [(used, held_out)])


def _exact(
    data: Rows, views: Sequence[View], strip_salts: bool, seed: int
) -> tuple[Model, Predictions | None]:
    numbers = np.unique(data.folds[data.folds >= 0])
    for fold in numbers:
        if not (left := data.targets.known[data.folds != fold].sum(axis=0)).all():
            name = data.targets.names[left.argmin()]
            raise InputError(f"all the values of {name!r} are in one fold: split in another way")
    if not len(numbers) or (len(numbers) > 1 and len(data) > MAX_REFITTED):
        return _fit(data, views, strip_salts, seed)
    unsplit, parts = replace(data, folds=np.full(len(data), -1)), []
    for fold in numbers:
        rows = np.flatnonzero(data.folds == fold)
        model, _ = _fit(unsplit[data.folds != fold], views, strip_salts, seed)
        found = model.predict(data.graphs[rows])
        for column, known in zip(found.columns, data.targets.known[rows].T, strict=True):
            for values in vars(column).values():
                if values is not None:
                    values[~known] = np.nan
        parts.append((rows, found))
        del model
    return _fit(unsplit, views, strip_salts, seed)[0], Predictions.placed(len(data), parts)


def _fit(
    data: Rows, views: Sequence[View], strip_salts: bool, seed: int
) -> tuple[Model, Predictions | None]:
    """One factorisation for each target. The folds follow from it in closed form."""
    bank = Bank(views, data.graphs)
    Ks = bank.compare(data.graphs)
    heads, columns = zip(
        *(_head(Ks, data, t, seed) for t in range(len(data.targets.names))), strict=True
    )
    model = Model(
        data.targets.names,
        data.targets.classes,
        bank,
        list(heads),
        strip_salts,
        len(data),
        "exact",
        label_texts(data.graphs),
        familiarity(Ks[0], data.identities),
    )
    if (data.folds < 0).all():
        return model, None
    places, similarity = nearest_outside(Ks[0], data.folds, data.folds)
    similarity[data.folds < 0] = np.nan
    nearest = np.where(data.folds < 0, "", data.graphs.ids[places])
    notes = [UNLIKE if value < model.familiar else "" for value in similarity]
    return model, Predictions(list(columns), nearest, similarity, notes)


def _head(Ks: list[np.ndarray], data: Rows, target: int, seed: int) -> tuple[Head, Column]:
    rows, classes = data.known(target), data.targets.classes[target]
    values, folds, own = data.targets.values[rows, target], data.folds[rows], data.weights[rows]
    weights = learn_weights(Ks, data, target, seed)
    V = np.empty((len(rows), len(rows)))
    for top in range(0, len(rows), BATCH):
        V[top : top + BATCH] = mixed([K[rows[top : top + BATCH]] for K in Ks], weights)[:, rows]
    V[np.diag_indices_from(V)] += weights[-1] / own
    fit = Posterior(V, data.outputs(target, rows))
    # Each graph is left out with its copies. If all are copies of one, each is left out alone.
    groups = data.identities[rows]
    inner = Raw(*fit.held_out(groups if np.ptp(groups) else np.arange(len(rows))))
    parts = []
    if (data.folds >= 0).any():
        raw = Raw(*fit.held_out(np.where(folds < 0, -1 - np.arange(len(rows)), folds)))
        parts = calibrated_by_fold(raw, folds, inner, (values, folds, own), classes)
    predictor = fit.predictor(weights[:-1].sum(), weights[-1], with_variance=classes is None)
    head = Head(weights, rows, predictor, calibrate(inner, values, classes, own))
    return head, Column.placed(len(data), [(rows[at], column) for at, column in parts])
