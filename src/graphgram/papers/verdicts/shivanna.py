"""Tests of Shivanna et al.'s claims, on experiments that are our own."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from graphgram.papers.shivanna.plan import ONE_GRAPH
from graphgram.papers.shivanna.report import tables
from graphgram.papers.verdicts.claim import Finding, Lacking, count, need, span
from graphgram.transduction.names import BASELINES

_COMBINED = {
    "uniform": "uniform weights",
    "vote": "a vote",
    "intersection": "the intersection",
    "union": "the union",
}


@dataclass(frozen=True)
class Transduction:
    studies: Mapping[str, pd.DataFrame]

    def rows(self, *names: str) -> pd.DataFrame:
        found = [self.studies[name] for name in names if len(self.studies.get(name, ()))]
        if not found:
            raise Lacking(f"the study {names[0]}")
        return pd.concat(found, ignore_index=True)

    @cached_property
    def headline(self) -> pd.DataFrame:
        rows = self.rows(*ONE_GRAPH)
        return rows[rows["headline"]]

    @cached_property
    def theorems(self) -> pd.DataFrame:
        return tables.theorems_table(self.rows("theorems"))


def _accuracies(rows: pd.DataFrame, *needed: str) -> pd.DataFrame:
    """Mean percent right, with a column a method, for the data sets that have the needed ones."""
    means = 100 * rows.pivot_table("accuracy", "dataset", "method", sort=False)
    if absent := [method for method in needed if method not in means]:
        raise Lacking(f"the method {absent[0]}")
    return need(means.dropna(subset=list(needed)), f"a data set with {' and '.join(needed)}")


def _listed(means: pd.Series) -> str:
    return ", ".join(f"{value:.1f}% for {name}" for name, value in means.items())


def rate(run: Transduction) -> Finding:
    rows = need(tables.iip_table(run.rows("steps")).dropna(subset="exponent"), "several steps")
    return Finding(
        f"{span(rows['exponent'], '.2f')}, once the algorithm is corrected. After "
        f"{rows['steps'].max()} steps it is within {rows['excess_last'].max():.2f}% of the "
        "certified optimum.",
        rows["exponent"] <= -0.5,
    )


def predicts(run: Transduction) -> Finding:
    rows = need(run.headline.query("method == 'spore-exact'"), "the method spore-exact")
    undetermined = rows.groupby("dataset")["undetermined"].mean()
    return Finding(
        f"The optimum leaves {span(undetermined, '.0%')} of the unlabelled vertices with no "
        "prediction.",
        undetermined < 0.5,
    )


def beats_baselines(run: Transduction) -> Finding:
    means = need(_accuracies(run.headline, "spore-iip-cv"), "two data sets", least=2)
    ours, baselines = means["spore-iip-cv"], means.filter(BASELINES).dropna(axis=1)
    if baselines.empty:
        raise Lacking("the baselines")
    leads = baselines.rsub(ours, axis=0)
    clear = leads.mean() > 2 * leads.sem()
    return Finding(
        f"A mean of {ours.mean():.1f}%, against {_listed(baselines.mean())}. It is over two "
        f"standard errors ahead of {count(clear)}.",
        clear,
    )


def several_graphs(run: Transduction) -> Finding:
    means = _accuracies(run.rows("multigraph"), "mkl-spore-iip")
    rivals = means[list(_COMBINED)].rename(columns=_COMBINED)
    rivals["the best single graph"] = means.filter(regex="^only ").max(axis=1)
    ours = means["mkl-spore-iip"].mean()
    return Finding(
        f"A mean of {ours:.1f}%, against {_listed(rivals.mean())}.", ours > rivals.mean().round(9)
    )


def theorem1(run: Transduction) -> Finding:
    bound, error = run.theorems["theorem1"], run.theorems["error_ls"]
    return Finding(
        f"For the LS kernel, fixed in advance, the bound is {span(bound, '.2f')}, beside errors of "
        f"{span(error, '.2f')}.",
        [*(bound >= error), *(bound < 1)],
    )


def theorem4(run: Transduction) -> Finding:
    rows = run.theorems[run.theorems["dataset"].str.fullmatch(r"complete-\d+")].sort_values("n")
    need(rows, "complete graphs of two sizes", least=2)
    first, last = rows.iloc[0], rows.iloc[-1]
    fall = 1 - last[["theorem4", "error_exact"]] / first[["theorem4", "error_exact"]]
    return Finding(
        f"On complete graphs with random labels, from {first['n']} to {last['n']} vertices, the "
        f"expression goes from {first['theorem4']:.2f} to {last['theorem4']:.2f}, and the error "
        f"from {first['error_exact']:.2f} to {last['error_exact']:.2f}.",
        [fall["error_exact"] >= fall["theorem4"] / 2],
    )


def theorem8(run: Transduction) -> Finding:
    return Finding("With one graph it is Theorem 4.", theorem4(run).passes)


def parameters(run: Transduction) -> Finding:
    methods = ["spore-theta", "spore", "spore-cv"]
    theirs, fixed, tuned = _accuracies(run.headline, *methods)[methods].mean()
    lead = theirs - max(fixed, tuned)
    return Finding(
        f"With our anchor they give {theirs:.1f}%, against {fixed:.1f}% for fixed values and "
        f"{tuned:.1f}% for cross-validation.",
        [lead > -2, lead >= 0],
    )


def product(run: Transduction) -> Finding:
    ratio = run.theorems["product"]
    equal = (ratio - 1).abs() <= 0.03
    ours = f"{span(ratio, '.1f')} times n, and n itself on {count(equal)} graphs."
    return Finding(ours, [equal.all()])
