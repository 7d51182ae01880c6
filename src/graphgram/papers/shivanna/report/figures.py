"""The transduction figures, from the studies' rows alone."""

import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, ScalarFormatter

from graphgram.papers.shivanna.report.tables import best_so_far
from graphgram.report.style import PAGE, new_figure, plain, series

# A method keeps its colour from figure to figure.
_METHODS = (
    *("spore", "ls", "label-spreading", "laplacian", "normalized-laplacian"),
    *("spore-iip", "eigendecomposition", "theta"),
    *("spore-cv", "spore-theta", "spore-exact"),
)
_LOOKS: dict[str, dict[str, Any]] = {method: series(k) for k, method in enumerate(_METHODS)} | {
    "spore-iip-cv": series(5) | {"linewidth": 2},
    "auto": series(6),
    "auto-features": series(6) | {"linestyle": "--"},
    "svc": series(7) | {"linestyle": "--"},
    "largest-class": series(7) | {"linestyle": ":", "marker": ""},
}
_NAMES = {"theta": "ϑ, to 1%", "eigendecomposition": "one eigendecomposition"}


def _mean_and_error(axes: Any, rows: pd.DataFrame, x: str, **style: Any) -> None:
    accuracy = (100 * rows["accuracy"]).groupby(rows[x])
    mean, error = accuracy.mean(), accuracy.sem().fillna(0)
    axes.errorbar(mean.index, mean, error, elinewidth=0.6, **style)


def draw_fractions(rows: pd.DataFrame) -> Figure:
    """Accuracy against the labelled fraction, in a panel for each data set that has a curve."""
    counts = rows.groupby(["dataset", "method"])["fraction"].transform("nunique")
    rows = rows[counts == counts.max()].assign(percent=100 * rows["fraction"])
    datasets = list(rows["dataset"].unique())
    columns = len(datasets) if len(datasets) <= 4 else 3 if len(datasets) in (5, 6, 9) else 4
    lines = math.ceil(len(datasets) / columns)
    size = (max(4.0, min(PAGE[0], 2.4 * columns)), 0.8 + 1.7 * lines)
    figure, grid = new_figure(lines, columns, size, squeeze=False)
    for axes, dataset in zip(grid.flat, datasets, strict=False):
        for method, part in rows[rows["dataset"] == dataset].groupby("method", sort=False):
            style = _LOOKS[method] | {"zorder": 2 + method.startswith("spore")}
            _mean_and_error(axes, part, "percent", label=method, **style)
        axes.set_title(plain(dataset))
        axes.set_xticks(rows["percent"].unique().round(6))
    for axes in grid.flat[len(datasets) :]:
        axes.set_axis_off()
    for axes in grid.flat[max(0, len(datasets) - columns) : len(datasets)]:
        axes.set_xlabel("Labelled vertices (%)")
    for axes in grid[:, 0]:
        axes.set_ylabel("Accuracy (%)")
    handles = grid[0, 0].get_legend_handles_labels()
    figure.legend(*handles, loc="outside upper center", ncols=5 if columns > 2 else 3)
    return figure


def draw_steps(rows: pd.DataFrame) -> Figure:
    """IIP's objective and accuracy against its steps, with the paper's rate."""
    figure, (left, right) = new_figure(1, 2, PAGE)
    rows = best_so_far(rows)
    for index, (dataset, part) in enumerate(rows.groupby("dataset", sort=False)):
        means = part.groupby("step")[["excess", "accuracy"]].mean()
        marked = np.unique(np.geomspace(1, len(means), 8).astype(int)) - 1
        style = {"label": plain(dataset), "markevery": list(marked), **series(index)}
        left.plot(means.index, means["excess"], **style)
        right.plot(means.index, 100 * means["accuracy"], **style)
    steps = np.arange(1, rows["step"].max() + 1)
    start = rows[rows["step"] == 1].groupby("dataset")["excess"].mean().max()
    left.plot(steps, start / np.sqrt(steps), "k--", linewidth=0.9, label="slope of 1/√T")
    left.set(yscale="log", ylabel="Best objective so far / optimum − 1")
    right.set(ylabel="Accuracy of that kernel (%)")
    for axes in (left, right):
        axes.set_xscale("symlog", linthresh=1, linscale=0.3)
        axes.xaxis.set_major_formatter(ScalarFormatter())
        axes.set(xlabel="Step T (0 is the LS kernel)", xlim=(-0.2, None))
    left.legend()
    return figure


def draw_anchor(rows: pd.DataFrame) -> Figure:
    """Accuracy against μ. The paper's objective, μ = 0, stands apart from the logarithmic scale."""
    figure, axes = new_figure(size=(3.5, 3.0))
    for index, (dataset, part) in enumerate(rows.groupby("dataset", sort=False)):
        _mean_and_error(axes, part[part["mu"] > 0], "mu", label=plain(dataset), **series(index))
        _mean_and_error(axes, part[part["mu"] == 0], "mu", **series(index))
    smallest = rows["mu"][rows["mu"] > 0].min() if rows["mu"].any() else 1.0
    axes.set_xscale("symlog", linthresh=smallest)
    axes.set(xlabel="μ (0 is the paper's objective)", ylabel="Accuracy (%)")
    axes.set_xlim(-0.4 * smallest, 2 * max(smallest, rows["mu"].max()))
    figure.legend(loc="outside upper center", ncols=2)
    return figure


def draw_timing(rows: pd.DataFrame) -> Figure:
    figure, axes = new_figure(size=(3.5, 3.1))
    for method, part in rows.groupby("method", sort=False):
        label, style = _NAMES.get(method, method), _LOOKS[method]
        axes.plot(part["n"], part["seconds"], label=label, **style)
    axes.set(xscale="log", yscale="log", xlabel="Vertices n", ylabel="CPU seconds")
    axes.set_xticks(rows["n"].unique(), [str(n) for n in rows["n"].unique()])
    axes.xaxis.set_minor_formatter(NullFormatter())
    figure.legend(loc="outside upper center", ncols=2)
    return figure


DRAWERS = {
    "accuracy": draw_fractions,
    "steps": draw_steps,
    "anchor": draw_anchor,
    "timing": draw_timing,
}
