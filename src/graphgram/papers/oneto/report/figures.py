"""Figures 2 to 8 of Oneto et al., for one data set."""

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from graphgram.papers.oneto.report.published import kernel_title
from graphgram.report import style

_KERNEL_ORDER = ("wl", "nspdk", "odd_st", "random_walk", "shortest_path", "wl_oa")


def draw_lrc(curve: pd.DataFrame, dataset: str) -> Figure:
    """Figure 2: LRC(r) under the GRC. The shaded share of the rectangle is the RCR."""
    figure, axes = style.new_figure()
    first = curve.iloc[0]
    axes.axhline(first["grc"], color=style.COLOURS[1], linestyle="--", label="GRC")
    axes.plot(curve["r"], curve["lrc"], color=style.COLOURS[0], label="LRC(r)")
    axes.fill_between(curve["r"], curve["lrc"], color=style.COLOURS[0], alpha=0.12, linewidth=0)
    axes.set(xlim=(0, 1), ylim=(0, 1.08 * first["grc"] or 1))
    axes.set(xlabel="r, the largest empirical square loss", ylabel="Rademacher complexity")
    axes.set_title(f"{style.plain(dataset)}: {kernel_title(first['kernel'])}, η = {first['eta']:g}")
    axes.legend(loc="lower right")
    return figure


def draw_rcr_by_depth(grid: pd.DataFrame, dataset: str) -> Figure:
    """Figures 3 and 4: each kernel's RCR against η, averaged over its other parameters."""
    figure, axes = style.new_figure()
    order = list(dict.fromkeys([*_KERNEL_ORDER, *grid["kernel"]]))
    for kernel, rows in grid.groupby("kernel", sort=False):
        look, label = style.series(order.index(kernel)), kernel_title(kernel)
        if rows["eta"].isna().all():
            axes.axhline(rows["rcr"].mean(), color=look["color"], linestyle=":", label=label)
        else:
            axes.plot(rows.groupby("eta")["rcr"].mean(), label=label, **look)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.set(xlabel="η", ylabel="RCR", title=style.plain(dataset))
    axes.legend(loc="upper center", bbox_to_anchor=(0.45, -0.2), ncols=3, columnspacing=1)
    return figure


def draw_rcr_by_parameter(grid: pd.DataFrame, dataset: str, kernel: str, parameter: str) -> Figure:
    """Figures 5 to 8: a kernel's RCR against d or ω, with a line for each η."""
    figure, axes = style.new_figure()
    depths = grid[grid["kernel"] == kernel].groupby("eta")
    colours = mpl.colormaps["viridis"](np.linspace(0, 0.85, depths.ngroups))
    for index, (eta, rows) in enumerate(depths):
        look = style.series(index) | {"color": colours[index]}
        axes.plot(rows.groupby(parameter)["rcr"].mean(), label=f"η = {eta:g}", **look)
    if parameter == "d":
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.set(xlabel="ω" if parameter == "omega" else parameter, ylabel="RCR")
    axes.set_title(f"{style.plain(dataset)}: {kernel_title(kernel)}")
    figure.legend(loc="outside right center", reverse=True)
    return figure
