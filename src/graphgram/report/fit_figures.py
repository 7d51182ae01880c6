"""The figures of `fit`'s report: held-out predictions against the truth."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from graphgram.learning.evaluation import Tested
from graphgram.report import style

MAX_PANELS = 24

_GUIDE: dict[str, Any] = {"color": "0.6", "linewidth": 0.8, "linestyle": "--", "zorder": 0}
_MAX_POINTS = 5000
_NAMED_CLASSES = 6  # With more, the curves cannot be told apart, and a table has the figures.


def short(text: object, length: int = 26) -> str:
    text = str(text)
    return style.plain(text if len(text) <= length else text[: length - 1] + "…")


def _scatter(axes: Any, one: Tested) -> None:
    step = math.ceil(len(one.truth) / _MAX_POINTS)
    x, y = one.truth[::step], one.answers[::step, 0]
    ends = [min(x.min(), y.min()), max(x.max(), y.max())]
    axes.plot(ends, ends, **_GUIDE)
    axes.plot(x, y, "o", markersize=2.5, markeredgewidth=0, alpha=np.clip(300 / len(x), 0.25, 0.8))


def _mean_roc(one: Tested, positive: int) -> tuple[np.ndarray, np.ndarray]:
    """The mean of the folds' curves, weighted so that its area is the AUROC."""
    grid, curves, pairs = np.linspace(0, 1, 501), [], []
    for fold in np.unique(one.folds):
        scores = one.answers[one.folds == fold, positive]
        hit = one.truth[one.folds == fold] == positive
        if hit.any() and not hit.all():
            level = np.unique(-scores, return_inverse=True)[1]
            hits, misses = (np.r_[0, np.bincount(level, side).cumsum()] for side in (hit, ~hit))
            curves.append(np.interp(grid, misses / misses[-1], hits / hits[-1]))
            pairs.append(hits[-1] * misses[-1])
    if not curves:
        return grid[:0], grid[:0]
    return np.r_[0, grid], np.r_[0, np.average(curves, axis=0, weights=pairs)]


def _roc(axes: Any, one: Tested) -> None:
    assert one.classes is not None
    count = len(one.classes)
    axes.plot([0, 1], [0, 1], **_GUIDE)
    look = {"color": style.COLOURS[0], "alpha": 0.5} if count > _NAMED_CLASSES else {}
    turns = [1] if count == 2 else range(count)
    lines = [axes.plot(*_mean_roc(one, positive), **look)[0] for positive in turns]
    if 2 < count <= _NAMED_CLASSES:
        axes.legend(lines, [short(name, 16) for name in one.classes], loc="lower right")


def _bins(values: np.ndarray, most: int, least: int) -> list[np.ndarray]:
    """The rows in rising order of value, in at `most` equal bins of at `least` so many rows."""
    count = np.clip(len(values) // least, 1, most)
    return np.array_split(np.argsort(values, kind="stable"), count)


def _calibration(axes: Any, one: Tested) -> None:
    called = np.ones(len(one.truth), int) if one.answers.shape[1] == 2 else one.answers.argmax(1)
    said, happened = one.answers[np.arange(len(called)), called], one.truth == called
    bins = _bins(said, 10, 20)
    n = np.array([len(rows) for rows in bins])
    x, y = np.array([[said[rows].mean(), happened[rows].mean()] for rows in bins]).T
    middle = (y * n + 1.92) / (n + 3.84)  # Wilson's 95% interval
    half = 1.96 * np.sqrt(y * (1 - y) * n + 0.96) / (n + 3.84)
    top = 1.0 if (middle + half).max() > 0.7 else max((middle + half).max(), x.max())
    axes.plot([0, top], [0, top], **_GUIDE)
    axes.vlines(x, middle - half, middle + half, linewidth=0.8, alpha=0.6)
    axes.plot(x, y, "o-")


def _by_similarity(axes: Any, one: Tested) -> None:
    bins = _bins(one.similarity, 6, 60)
    if one.classes is None:
        errors, label = one.errors, "Mean absolute error"
    else:
        errors, label = 100.0 * (one.answers.argmax(axis=1) != one.truth), "Wrong class (%)"
    x, y = np.array([[one.similarity[rows].mean(), errors[rows].mean()] for rows in bins]).T
    half = np.array([1.96 * errors[rows].std() / np.sqrt(len(rows)) for rows in bins])
    axes.vlines(x, y - half, y + half, linewidth=0.8, alpha=0.6)
    axes.plot(x, y, "o-", clip_on=False)
    axes.set(xlabel="Similarity to the nearest in training", ylabel=label)
    axes.set(xlim=(0, 1), ylim=(0, 1.1 * max(y + half) or 1))


def one_target(one: Tested) -> Figure:
    if one.classes is None:
        figure, (left, right) = style.new_figure(1, 2, size=(6.2, 3.1))
        _scatter(left, one)
        left.set(xlabel=f"Measured {short(one.name, 36)}", ylabel="Predicted")
    else:
        figure, (left, middle, right) = style.new_figure(1, 3, size=(7.6, 2.7))
        _roc(left, one)
        left.set(xlabel="False positive rate", ylabel="True positive rate")
        _calibration(middle, one)
        what = short(one.classes[1], 16) if len(one.classes) == 2 else "the predicted class"
        middle.set(xlabel=f"Probability of {what}", ylabel="Observed frequency")
    _by_similarity(right, one)
    return figure


def _grid(tested: Sequence[Tested], draw: Callable[[Any, Tested], None], x: str, y: str) -> Figure:
    tested = tested[:MAX_PANELS]
    across = min(len(tested), 4 if len(tested) <= 8 else 6)
    down, side = math.ceil(len(tested) / across), min(2.4, 8.2 / across)
    size = (side * across + 0.3, side * down + 0.5)
    figure, panels = style.new_figure(down, across, size=size, squeeze=False)
    for axes, one in zip(panels.flat, tested, strict=False):
        draw(axes, one)
        axes.set_title(short(one.name, int(12 * side)), size=8)
        axes.locator_params(nbins=3)
    for axes in panels.flat[len(tested) :]:
        axes.remove()
    figure.supxlabel(x, size=8)
    figure.supylabel(y, size=8)
    return figure


def scatter_grid(tested: Sequence[Tested]) -> Figure:
    return _grid(tested, _scatter, "Measured", "Predicted")


def roc_grid(tested: Sequence[Tested]) -> Figure:
    return _grid(tested, _roc, "False positive rate", "True positive rate")


def calibration_grid(tested: Sequence[Tested]) -> Figure:
    return _grid(tested, _calibration, "Predicted probability", "Observed frequency")
