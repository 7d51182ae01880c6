"""Two figures of our own, over all data sets: π against the error, and Δ against ε."""

import math
from collections.abc import Sequence

import pandas as pd
from matplotlib.figure import Figure

from graphgram.papers.oneto.report import statistics
from graphgram.papers.oneto.report.figures import kernel_series
from graphgram.papers.oneto.report.published import kernel_title
from graphgram.report import style

_GUIDES = {
    "delta": "π",
    "delta_random": "Random",
    "delta_train": "Training error",
    "delta_alignment": "Alignment",
}


def draw_pi_error(grid: pd.DataFrame, loss: str) -> Figure:
    """A panel for each data set, and a dot for each configuration."""
    datasets, folds = grid["dataset"].unique(), statistics.fold_counts(grid)[0]
    columns = min(len(datasets), 3)
    rows = math.ceil(len(datasets) / columns)
    size = max(style.COLUMN[0], 2.4 * columns), 2.1 * rows + 0.6
    figure, panels = style.new_figure(rows, columns, size, squeeze=False)
    handles = {}
    for axes, dataset in zip(panels.flat, datasets, strict=False):
        parts = grid[grid["dataset"] == dataset].groupby("kernel", sort=False)
        for kernel, part in parts:
            [handles[style.plain(kernel_title(kernel))]] = axes.plot(
                part[f"pi_{loss}"],
                part[f"cv{folds}_{loss}"],
                linestyle="",
                markersize=2.2,
                markeredgewidth=0,
                zorder=2 + 1 / len(part),  # so that a large grid does not hide a small one
                rasterized=True,
                **kernel_series(kernel, grid),
            )
        axes.set(title=style.plain(dataset), xlabel="π = RCR + training error")
    for axes in panels[:, 0]:
        axes.set_ylabel(f"{folds}CV {statistics.LOSSES[loss]}")
    for axes in panels.flat[len(datasets) :]:
        axes.remove()
    figure.legend(
        handles.values(), handles, loc="outside lower center", ncols=columns + 2, markerscale=2.5
    )
    return figure


def draw_delta_epsilon(grid: pd.DataFrame, epsilons: Sequence[float]) -> Figure:
    """The mean Δ of π's shortlist and of each control's, with a panel for each loss."""
    figure, panels = style.new_figure(1, 2, style.PAGE, sharey=True)
    means = statistics.mean_controls(grid, epsilons)
    for axes, (loss, name) in zip(panels, statistics.LOSSES.items(), strict=True):
        rows = means[means["loss"] == loss]
        for index, (column, label) in enumerate(_GUIDES.items()):
            look = style.series(index) | ({"linewidth": 2, "zorder": 3} if index == 0 else {})
            axes.plot(rows[column].to_numpy(), label=label, **look)
        shares = [f"{share:.{int(share < 10)}f}%" for share in rows["percent"]]
        ticks = list(map("{:g}\n{}".format, rows["epsilon"], shares))
        axes.set_xticks(range(len(rows)), ticks, size=7)
        axes.set(title=name.capitalize(), xlabel="ε, and the shortlist's share of the grid")
        axes.grid(axis="y")
    panels[0].set_ylabel("Mean Δ in points (lower is better)")
    panels[1].legend(title="Shortlist by")
    return figure
