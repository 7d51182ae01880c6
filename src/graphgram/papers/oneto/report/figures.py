"""Figures 2 to 8 of Oneto et al., for one data set."""

from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from graphgram.papers.oneto.report.published import kernel_title, labels, setting_of, symbols
from graphgram.report import style
from graphgram.report.tables import cell_text

_KERNEL_ORDER = ("wl", "nspdk", "odd_st", "random_walk", "shortest_path", "wl_oa")


def kernel_series(kernel: str, grid: pd.DataFrame) -> dict[str, Any]:
    """The kernel's colour and marker, the same in every figure."""
    return style.series(list(dict.fromkeys([*_KERNEL_ORDER, *grid["kernel"]])).index(kernel))


def draw_lrc(curve: pd.DataFrame, dataset: str) -> Figure:
    """Figure 2: LRC(r) under the GRC. The shaded share of the rectangle is the RCR."""
    figure, axes = style.new_figure()
    first = curve.iloc[0]
    axes.axhline(first["grc"], color=style.COLOURS[1], linestyle="--", label="GRC")
    axes.plot(curve["r"], curve["lrc"], color=style.COLOURS[0], label="LRC(r)")
    axes.fill_between(curve["r"], curve["lrc"], color=style.COLOURS[0], alpha=0.12, linewidth=0)
    axes.set(xlim=(0, 1), ylim=(0, 1.08 * first["grc"] or 1))
    axes.set(xlabel="r, the largest empirical square loss", ylabel="Rademacher complexity")
    axes.set_title(f"{style.plain(dataset)}: {kernel_title(first['kernel'])}, {setting_of(curve)}")
    axes.legend(loc="lower right")
    return figure


def _depth(kernel: str, rows: pd.DataFrame) -> tuple[str, str] | None:
    """The column and the symbol of the kernel's depth, if the rows give it one."""
    name, used = labels(kernel).depth or "", symbols(kernel, rows)
    return (name, style.plain(used[name])) if name in used else None


def draw_rcr_by_depth(grid: pd.DataFrame, dataset: str) -> Figure:
    """Figures 3 and 4: each kernel's RCR against its depth, averaged over its other parameters."""
    figure, axes = style.new_figure()
    depths = []
    for kernel, rows in grid.groupby("kernel", sort=False):
        look, label = kernel_series(kernel, grid), style.plain(kernel_title(kernel))
        if depth := _depth(kernel, rows):
            axes.plot(rows.groupby(depth[0])["rcr"].mean(), label=label, **look)
            depths.append(depth[1])
        else:
            axes.axhline(rows["rcr"].mean(), color=look["color"], linestyle=":", label=label)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    xlabel = " or ".join(dict.fromkeys(depths)) or "Depth"
    axes.set(xlabel=xlabel, ylabel="RCR", title=style.plain(dataset))
    axes.legend(loc="upper center", bbox_to_anchor=(0.45, -0.2), ncols=3, columnspacing=1)
    return figure


def draw_rcr_by_parameter(grid: pd.DataFrame, dataset: str, kernel: str, parameter: str) -> Figure:
    """Figures 5 to 8: a kernel's RCR against one parameter, with a line for each depth."""
    figure, axes = style.new_figure()
    rows, named = grid[grid["kernel"] == kernel], labels(kernel).symbols
    name = parameter if parameter in named else f"param_{parameter}"
    lines, depth = {"": rows}, _depth(kernel, rows)
    if depth and depth[0] != name:
        lines = {f"{depth[1]} = {value:g}": part for value, part in rows.groupby(depth[0])}
    colours = mpl.colormaps["viridis"](np.linspace(0, 0.85, len(lines)))
    values = rows[name].convert_dtypes()
    for index, (label, part) in enumerate(lines.items()):
        curve = part.groupby(name)["rcr"].mean()
        if not pd.api.types.is_any_real_numeric_dtype(values):
            curve.index = [style.plain(cell_text(value)) for value in curve.index]
        axes.plot(
            curve.index, curve, label=label, **style.series(index) | {"color": colours[index]}
        )
    if pd.api.types.is_integer_dtype(values):
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.set(xlabel=style.plain(named[name]), ylabel="RCR")
    axes.set_title(style.plain(f"{dataset}: {kernel_title(kernel)}"))
    if "" not in lines:
        figure.legend(loc="outside right center", reverse=True)
    return figure
