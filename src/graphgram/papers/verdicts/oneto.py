"""Tests of Oneto et al.'s claims. A pair is one of the paper's four kernels on one data set."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from graphgram.papers.oneto.report import statistics
from graphgram.papers.oneto.report.published import (
    PAPER_KERNELS,
    beside_published,
    kernel_title,
    published,
)
from graphgram.papers.oneto.report.trends import rcr_trends
from graphgram.papers.verdicts.claim import Finding, Lacking, count, need, span

_LARGEST_SETS = ("NCI1", "NCI109")


@dataclass(frozen=True)
class Selection:
    grid: pd.DataFrame
    preselection: pd.DataFrame
    exhaustive: pd.DataFrame
    loss: str
    epsilons: list[float]

    @cached_property
    def pairs(self) -> pd.DataFrame:
        return need(self.grid[self.grid["kernel"].isin(PAPER_KERNELS)], "the paper's kernels")

    @cached_property
    def correlations(self) -> pd.DataFrame:
        return beside_published(statistics.correlations(self.pairs, self.loss), "table1")

    @cached_property
    def trends(self) -> pd.DataFrame:
        return rcr_trends(self.pairs)

    def trend(self, parameter: str, *kernels: str) -> pd.DataFrame:
        rows = self.trends.query("parameter == @parameter and kernel in @kernels")
        return need(rows, f"several values of {parameter} for {' or '.join(kernels)}")

    def timings(self, folds: int, solver: str) -> pd.DataFrame:
        what = f"timed runs of {folds}CV on AIDS with the solver {solver}"
        if f"seconds_cv{folds}" not in self.exhaustive:
            raise Lacking(what)
        rows = statistics.timings(
            self.preselection, self.exhaustive, folds, self.loss, self.epsilons
        ).query("dataset == 'AIDS' and solver == @solver")
        return need(rows[rows["kernel"].isin(PAPER_KERNELS)], what)


def cosines(run: Selection) -> Finding:
    rows = need(run.correlations.dropna(subset="published_correlation"), "the paper's data sets")
    gaps = (rows["correlation"] - rows["published_correlation"]).abs()
    return Finding(
        f"{span(rows['correlation'], '.3f')}, at most {gaps.max():.3f} from the paper's. A "
        f"constant in the place of π scores {span(rows['constant'], '.3f')}.",
        gaps <= 0.02,
    )


def correlated(run: Selection) -> Finding:
    pearson = need(run.correlations.dropna(subset="pearson"), "errors that vary")["pearson"]
    return Finding(
        f"Pearson's coefficient is {span(pearson, '.2f')}, and at least 0.7 for "
        f"{count(pearson >= 0.7)} pairs.",
        pearson >= 0.7,
    )


def quarter(run: Selection) -> Finding:
    rows = statistics.shares_needed(run.pairs, run.loss)
    ours, random = rows["percent"], rows["percent_random"]
    return Finding(
        f"For {count(ours < 25)} pairs, with a median of {ours.median():.1f}%. A search in random "
        f"order does so for {(random < 25).sum()}, with a median of {random.median():.1f}%.",
        ours < 25,
    )


def alone(run: Selection) -> Finding:
    rows = statistics.shortlists(run.pairs, run.loss, [0])
    walks = need(rows[rows["kernel"] == "random_walk"], "η-RW")["delta"]
    return Finding(
        f"{span(walks, '.1f')} for η-RW, and below 1 on {count(walks < 1)} data sets. The mean of "
        f"all pairs is {rows['delta'].mean():.1f}.",
        walks < 1,
    )


def more_data(run: Selection) -> Finding:
    rows = statistics.shares_needed(run.pairs, run.loss, within=1e-9)
    large = rows["dataset"].isin(_LARGEST_SETS)
    on_large, on_others = (
        need(part, "NCI1 or NCI109 beside another data set").groupby("kernel")["percent"].mean()
        for part in (rows[large], rows[~large])
    )
    return Finding(
        f"Δ = 0 takes a mean {on_large.mean():.0f}% of the grid there, and {on_others.mean():.0f}% "
        f"on the other sets. It takes less there for {count(on_large < on_others)} kernels.",
        on_large < on_others,
    )


def rises(run: Selection, parameter: str, kernels: list[str]) -> Finding:
    rows = run.trend(parameter, *kernels)
    rising, steps, falling = rows[["rising", "steps", "falling"]].sum()
    return Finding(
        f"It rises in {rising} of {steps} steps, and falls in {falling or 'none'}.",
        (rows["rising"] > 0) & (rows["falling"] == 0),
    )


def levels_off(run: Selection) -> Finding:
    rows = need(run.trend("η", "random_walk").dropna(subset="early"), "four values of η for η-RW")
    rise = rows["last"] - rows["first"]
    return Finding(
        f"It rises by {span(rise, '.2f')} in all, and {span(1 - rows['early'], '.0%')} of that "
        "comes after the first two steps.",
        [*rise.between(0, 0.1), *(rows["early"] >= 0.8)],
    )


def linear(run: Selection) -> Finding:
    rows = need(run.trend("d", "nspdk").dropna(subset="early"), "four values of d for NSPDK")
    rising = rises(run, "d", ["nspdk"])
    return Finding(
        f"{rising.ours} A line has an R² of {span(rows['linearity'], '.2f')}, and the first two "
        f"steps make {span(rows['early'], '.0%')} of the rise.",
        [*rising.passes, *(rows["linearity"] >= 0.98)],
    )


def poorest(run: Selection) -> Finding:
    best = run.correlations.pivot(index="dataset", columns="kernel", values="best_accuracy")
    best = need(best.reindex(columns=PAPER_KERNELS).dropna(), "one of the paper's four kernels")
    worst = best["random_walk"] < best.drop(columns="random_walk").min(axis=1)
    exceptions = "" if worst.all() else f", and not on {', '.join(worst.index[~worst])}"
    return Finding(f"It has the worst accuracy on {count(worst)} data sets{exceptions}.", worst)


def _speedups(rows: pd.DataFrame) -> pd.Series:
    """Each kernel's speed-up at the least ε that gives Δ < 1."""
    whole = rows[rows["method"] == "exhaustive"].set_index("kernel")["seconds"]
    close = rows.query("method == 'preselection' and delta < 1").sort_values("epsilon")
    return (whole / close.groupby("kernel")["seconds"].first()).dropna()


def faster(run: Selection, folds: int, solver: str) -> Finding:
    both = pd.DataFrame(
        {
            "ours": _speedups(run.timings(folds, solver)),
            "theirs": _speedups(published("table3" if folds == 10 else "table4")),
        }
    ).dropna()
    rows = need(both[both["theirs"] > 1], "a timed shortlist with Δ < 1 where the paper gains")
    kernels = ", ".join(map(kernel_title, both.index))
    return Finding(
        f"A speed-up of {span(both['ours'], '.1f')}, for {kernels}.",
        [*(rows["ours"] > 1), *(rows["ours"] >= rows["theirs"] / 2)],
    )


def times(run: Selection) -> Finding:
    seconds = run.timings(10, "path").query("method == 'exhaustive'")["seconds"].sum()
    return Finding(f"{seconds:,.0f} s, with other software and hardware.")


def bounds(run: Selection) -> Finding:
    rows = statistics.bounds(run.grid)
    matrices, overall, local = rows[["matrices", "global_below_1", "local_below_1"]].sum()
    return Finding(
        f"Of {matrices} matrices, {overall or 'none'} have a global and {local or 'none'} a local "
        f"bound below 1. The least are {rows['bound_global'].min():.2f} and "
        f"{rows['bound_local'].min():.2f}.",
        [*(rows["bound_global"] < 1), *(rows["bound_local"] < 1)],
    )


def controls(run: Selection) -> Finding:
    rows = statistics.mean_controls(run.pairs).query("percent < 100")
    need(rows, "a shortlist that is smaller than the grid")
    best = rows["delta"] < rows.filter(like="delta_").min(axis=1) - statistics.TIE
    ramp = rows["loss"] == "ramp"
    return Finding(
        f"It is the best guide at {count(best[ramp])} values of ε under the ramp loss, and at "
        f"{count(best[~ramp])} under the 0/1 error.",
        best,
    )
