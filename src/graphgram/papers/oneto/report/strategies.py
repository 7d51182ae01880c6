"""Four ways to choose a kernel, by error and time: exhaustive searches, π and the evidence."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from graphgram._utils.files import PathLike
from graphgram.papers.oneto.report import statistics
from graphgram.papers.oneto.report.published import kernel_title, setting_of
from graphgram.report import style
from graphgram.report.tables import write_table
from graphgram.search.shortlist import shortlisted

EPSILON = 0.2  # the default of `graphgram select`
_TITLES = {"pi": "π", "evidence": "Evidence"}


def _title(strategy: str) -> str:
    return _TITLES.get(strategy) or f"{strategy.removeprefix('cv')}CV"


def _matrix_keys(grid: pd.DataFrame) -> list[str]:
    """The kernel and its parameters."""
    return [c for c in grid if c in ("kernel", "eta", "d", "omega") or c.startswith("param_")]


def _costs(grid: pd.DataFrame) -> pd.DataFrame:
    """The grid with each row's `matrix`, and with `seconds` that leave out compiling code.

    A kernel's first matrix may have paid for that, so it counts no more than its costliest other.
    """
    grid = grid.assign(matrix=grid.groupby(_matrix_keys(grid), dropna=False, sort=False).ngroup())
    for _, rows in grid.groupby("kernel"):
        first, *others = rows.groupby("matrix")["seconds"].sum()
        if others and first > max(others):
            grid.loc[grid["matrix"] == rows["matrix"].min(), "seconds"] *= max(others) / first
    return grid


def _rates(grid: pd.DataFrame, pace: pd.DataFrame) -> pd.Series:
    """Each search's seconds on the evidence's clock, for one second of the grid's."""
    sampled = pd.Series(False, grid.index)
    for _, matrix in pace[_matrix_keys(pace)].iterrows():
        sampled |= (grid[matrix.dropna().index] == matrix.dropna()).all(axis=1)
    return pace.filter(like="seconds_").sum() / grid["seconds"][sampled].sum()


def _path_seconds(grid: pd.DataFrame, listed: Any) -> float:
    """The solver reaches a C through the smaller ones, so a matrix costs all up to its largest."""
    largest = grid["C"].where(listed).groupby(grid["matrix"]).transform("max")
    return grid["seconds"][grid["C"] <= largest].sum()


def _searches(grid: pd.DataFrame, rates: pd.Series, loss: str) -> Iterator[dict[str, Any]]:
    folds, total = statistics.fold_counts(grid), grid["seconds"].sum()
    main = f"cv{folds[0]}"

    def choose(strategy: str, rows: pd.DataFrame, by: str, seconds: float) -> dict[str, Any]:
        best = rows.loc[[rows[f"{by}_01"].idxmin()]]
        fit = rates["seconds_pi"] * _path_seconds(grid, grid.index == best.index[0])
        parts = kernel_title(best["kernel"].item()), setting_of(best), f"C = {best['C'].item():g}"
        return {
            "strategy": strategy,
            "error": best[f"{main}_01"].item(),
            "seconds": seconds + fit,
            "held_out": False,
            "timing": "estimated",
            "choice": ", ".join(filter(None, parts)),
        }

    for k in folds:
        yield choose(f"cv{k}", grid, f"cv{k}", rates[f"seconds_cv{k}"] * total)
    listed = shortlisted(grid["kernel"], grid[f"pi_{loss}"], EPSILON)
    seconds = rates["seconds_pi"] * total + rates[f"seconds_{main}"] * _path_seconds(grid, listed)
    yield choose("pi", grid[listed], main, seconds)


def strategies(
    grid: pd.DataFrame, evidence: pd.DataFrame, pace: pd.DataFrame, kernels: list[str], loss: str
) -> pd.DataFrame:
    """A row for each data set and strategy. `grid` must have the kernels that `pace` timed."""
    table = []
    for found in evidence.to_dict("records"):
        dataset = found["dataset"]
        costs = _costs(grid[grid["dataset"] == dataset])
        rates = _rates(costs, pace[pace["dataset"] == dataset])
        rows = list(_searches(costs[costs["kernel"].isin(kernels)], rates, loss))
        own = {"strategy": "evidence", "error": found["error"], "seconds": found["seconds"]}
        rows.append(own | {"held_out": True, "timing": "measured", "refitted": found["refitted"]})
        table += [{"dataset": dataset, "n": found["n"]} | row for row in rows]
    return pd.DataFrame(table)


def summary(table: pd.DataFrame) -> pd.DataFrame:
    """Each strategy's mean error and total time, and how they stand to the first strategy's."""
    means = table.groupby("strategy", sort=False).agg({"error": "mean", "seconds": "sum"})
    first = means.iloc[0]
    means["difference"] = 100 * (means["error"] - first["error"])
    means["time_share"] = means["seconds"] / first["seconds"]
    return means.reset_index()


def write_strategies(table: pd.DataFrame, stem: PathLike, loss: str, recorded: bool) -> None:
    """Write `stem` and `stem`_summary."""
    main, closed = _title(table["strategy"][0]), table["dataset"][table["refitted"].eq(False)]
    note = (
        f"The error is 0/1, on the folds of {main}. Cross-validation takes the configuration of "
        f"all kernels with the least error. π does so by {main} on each kernel's shortlist, at "
        f"ε = {EPSILON} under the {statistics.LOSSES[loss]}. These choose on the graphs that then "
        "measure them, so their errors are optimistic. The evidence is our own learner, that of "
        "graphgram fit, which weighs kernels of its own by their marginal likelihood. Its error is "
        "held out, though its defaults were developed with the paper's data sets in view."
    )
    if len(closed):
        note += (
            f" On {', '.join(closed)} the folds are left out in closed form, so the kernels' few "
            "weights have seen all graphs."
        )
    note += (
        " The seconds are CPU time to choose and fit once, kernels included. The evidence's are "
        "measured. The others are estimates for the same machine: its job times each search on the "
        "middle matrix of the two largest grids, and the grid's own times scale that up."
    )
    formats = {"error": ".2%", "seconds": ",.1f", "difference": ".2f", "time_share": ".1%"}
    write_table(
        table.assign(name=table["strategy"].map(_title)),
        stem,
        title="Strategies: which way to choose a kernel?",
        note=note,
        headers={"dataset": "Data set", "name": "Strategy", "error": "Error"}
        | {"seconds": "CPU seconds", "timing": "Time is", "choice": "Choice"},
        formats=formats,
        recorded=recorded,
    )
    means = summary(table)
    write_table(
        means.assign(name=means["strategy"].map(_title)),
        f"{stem}_summary",
        title="Strategies over all data sets",
        note="Only the evidence's error is held out, and only its time is measured whole.",
        headers={"name": "Strategy", "error": "Mean error", "difference": f"Points above {main}"}
        | {"seconds": "CPU seconds in all", "time_share": f"Share of {main}'s time"},
        formats=formats,
        recorded=recorded,
    )


def draw_strategies(table: pd.DataFrame) -> Figure:
    """Error against time, with a colour a strategy and a line through each data set's."""
    figure, axes = style.new_figure(size=(5.4, 3.6))
    looks = {name: style.series(i) for i, name in enumerate(table["strategy"].unique())}
    for dataset, rows in table.groupby("dataset", sort=False):
        rows = rows.sort_values("seconds")
        points = np.column_stack([rows["seconds"], 100 * rows["error"]])
        axes.plot(*points.T, color="0.75", linewidth=0.8)
        place = {"xytext": (6, 0), "textcoords": "offset points", "va": "center"}
        axes.annotate(style.plain(dataset), points[-1], size=7, **place)
        for strategy, point in zip(rows["strategy"], points, strict=True):
            face = {} if strategy == "evidence" else {"markerfacecolor": "none"}
            axes.plot(*point, markersize=5, **looks[strategy], **face)
    axes.set_xscale("log")
    axes.set_xlim(right=4 * table["seconds"].max())
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter("")
    axes.set(xlabel="CPU seconds to choose and fit once", ylabel="Error in %")
    handles = [
        Line2D([], [], label=f"{_title(name)}, optimistic", markerfacecolor="none", ls="", **look)
        for name, look in looks.items()
        if name != "evidence"
    ]
    handles.append(Line2D([], [], label="Evidence (ours), held out", ls="", **looks["evidence"]))
    figure.legend(handles=handles, loc="outside upper center", ncols=4, markerscale=1.4)
    return figure
