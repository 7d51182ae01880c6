"""The transduction tables, from the studies' rows alone."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from graphgram._utils.files import PathLike
from graphgram.errors import InputError
from graphgram.papers.pipeline.results import read_result
from graphgram.papers.shivanna.plan import NEED_FEATURES
from graphgram.report.tables import write_table

MEAN = "(mean)"

_BASELINES = ("ls", "laplacian", "normalized-laplacian", "label-spreading")
_OURS = "The experiment is ours, not the paper's."
_ACCURACY = {
    "dataset": "Data set",
    "n": "n",
    "labelled": "Labels",
    "draws": "Draws",
    "method": "Method",
    "accuracy": "Accuracy %",
    "standard_error": "s.e.",
    "difference": "Difference",
    "difference_error": "s.e. of it",
    "best_baseline": "From",
}
_PERCENT = {"accuracy": ".1f", "standard_error": ".1f", "difference": ".1f"}
_FORMATS = _PERCENT | {"difference_error": ".1f", "weight": ".2f", "weight_iip": ".2f"}
_PAIRED = (
    "All methods see the same draws of labels, and an undetermined vertex counts as a guess. The "
    "difference is paired by draw, from the baseline with the best mean on that data set, which "
    "hindsight flatters. Standard errors are over draws. The (mean) rows are over the data sets on "
    "which every method for graphs ran."
)


def read_rows(paths: Iterable[PathLike]) -> pd.DataFrame:
    """The rows of one study, or of several that are shown together."""
    tables = [table for table in map(read_result, paths) if len(table)]
    if not tables:
        raise InputError(
            "setting `transduction.methods`: none of them runs on these data sets, which lack "
            "features or have more vertices than `transduction.small`"
        )
    return pd.concat(tables, ignore_index=True)


def compare(rows: pd.DataFrame, is_baseline: Callable[[str], bool]) -> pd.DataFrame:
    """A row for each data set and method: accuracy, and its paired lead over the best baseline."""
    table = []
    for dataset, part in rows.groupby("dataset", sort=False):
        methods = list(part["method"].unique())
        by_draw = 100 * part.pivot(index="draw", columns="method", values="accuracy")
        baselines = by_draw[list(filter(is_baseline, methods))].mean().round(9)
        best = baselines.idxmax() if len(baselines) else None
        sizes = {key: part[key].iloc[0] for key in ("n", "labelled")} | {"draws": len(by_draw)}
        for method in methods:
            lead = by_draw[method] - (by_draw[best] if best else np.nan)
            means = part[part["method"] == method].filter(["weight", "weight_iip", "undetermined"])
            table.append(
                {"dataset": dataset, **sizes, "method": method}
                | _statistics(by_draw[method], lead)
                | {"best_baseline": best, **means.mean()}
            )
    return _with_means(pd.DataFrame(table))


def _statistics(accuracy: pd.Series, lead: pd.Series) -> dict[str, Any]:
    return {
        "accuracy": accuracy.mean(),
        "standard_error": accuracy.sem(),
        "difference": lead.mean(),
        "difference_error": lead.sem(),
    }


def _with_means(table: pd.DataFrame) -> pd.DataFrame:
    """Add each method's mean over the data sets on which every method for graphs was run."""
    shared = table[~table["method"].str.startswith("only ")]
    on_graphs = ~shared["method"].isin(NEED_FEATURES)
    counts = on_graphs.groupby(shared["dataset"]).transform("sum")
    shared = shared[counts == counts.max()]
    means = [
        {"dataset": MEAN, "method": method} | _statistics(part["accuracy"], part["difference"])
        for method, part in shared.groupby("method", sort=False)
        if len(part) == shared["dataset"].nunique() > 1
    ]
    table = pd.concat([table, pd.DataFrame(means)], ignore_index=True) if means else table
    return table.astype(dict.fromkeys(("n", "labelled", "draws"), "Int64")).round(6)


def best_so_far(steps: pd.DataFrame) -> pd.DataFrame:
    """The kernel that IIP would return at each step: its `accuracy`, and its `excess`.

    The excess is Theorem 5's f*_T − f*, as a share of f*.
    """
    runs = [steps["dataset"], steps["draw"]]
    best = steps["objective"].groupby(runs).cummin()
    accuracy = steps["accuracy"].where(best != best.groupby(runs).shift()).ffill()
    return steps.assign(accuracy=accuracy, excess=(best / steps["optimum"] - 1).clip(lower=1e-6))


def iip_table(steps: pd.DataFrame) -> pd.DataFrame:
    """IIP's progress on each data set, with the exponent of a power law through its steps."""
    means = best_so_far(steps).groupby(["dataset", "step"], sort=False)
    table = []
    for dataset, part in means[["excess", "accuracy"]].mean().groupby("dataset", sort=False):
        part = part.droplevel("dataset")
        last = int(part.index.max())
        # Evenly spaced in log T, so that late steps do not outweigh early ones.
        used = np.unique(np.geomspace(1, last, 20).round().astype(int))
        slope = np.polyfit(np.log(used), np.log(part["excess"][used]), 1)[0] if last > 1 else np.nan
        row = {"dataset": dataset, "steps": last, "exponent": slope}
        for name, step in (("start", 0), ("first", 1), ("last", last)):
            row |= {f"{column}_{name}": 100 * part[column][step] for column in part}
        table.append(row)
    return pd.DataFrame(table).round(6)


def theorems_table(rows: pd.DataFrame) -> pd.DataFrame:
    table = rows.drop(columns="draw").groupby("dataset", sort=False).mean().reset_index()
    table["product"] = table["theta"] * table["theta_complement"] / table["n"]
    return table.astype({"n": int, "labelled": int}).round(6)


def write_accuracy(rows: pd.DataFrame, stem: PathLike, recorded: bool) -> None:
    write_table(
        compare(rows[rows["headline"]], lambda method: method in _BASELINES),
        stem,
        title="Transduction: SPORE and its baselines",
        note=f"{_OURS} spore is our anchored variant, with C and β as set, cross-validated (cv) or "
        "from Theorem 4 (theta). spore-iip is the paper's algorithm as set, and spore-exact the "
        "optimum of its objective. spore-iip-cv is that algorithm with its steps, C and β tuned on "
        f"the revealed labels, as the baselines are: {', '.join(_BASELINES)}. auto is our own "
        "method on the same graph, and auto-features sees the rows that the graph was made from "
        "too. svc is an untuned RBF SVM on the labelled rows alone, and largest-class names the "
        f"commonest revealed label. {_PAIRED}",
        headers=_ACCURACY,
        formats=_FORMATS,
        recorded=recorded,
    )


def write_multigraph(rows: pd.DataFrame, stem: PathLike, recorded: bool) -> None:
    write_table(
        compare(rows, lambda method: not method.startswith("mkl-")),
        stem,
        title="Transduction from several graphs",
        note=f"{_OURS} mkl-spore is our convex variant, and mkl-spore-iip the paper's method; η is "
        "the mean weight that each gave a graph. The baselines are spore with uniform weights, on "
        f"the union, on the intersection, on each graph alone, and the vote of those. {_PAIRED}",
        headers=_ACCURACY | {"weight": "η", "weight_iip": "η, iip"},
        formats=_FORMATS,
        recorded=recorded,
    )


def write_iip(rows: pd.DataFrame, stem: PathLike, recorded: bool) -> None:
    headers = {"dataset": "Data set", "steps": "T"}
    headers |= {"excess_start": "Excess % at 0", "excess_last": "at T", "exponent": "Exponent"}
    headers |= {"accuracy_start": "Accuracy % at 0", "accuracy_first": "at 1"}
    headers |= {"accuracy_last": "after T"}
    write_table(
        iip_table(rows),
        stem,
        title="The paper's algorithm, step by step",
        note=f"{_OURS} Each step stands for the best kernel so far, and step 0 is the LS kernel. "
        "The excess is its objective's over the certified optimum. The exponent is fitted to that "
        "over steps 1 to T, and the paper's rate is -0.5. Means over draws.",
        headers=headers,
        formats=dict.fromkeys(list(headers)[2:], ".1f") | {"exponent": ".2f", "excess_last": ".2f"},
        recorded=recorded,
    )


def write_theorems(rows: pd.DataFrame, stem: PathLike, recorded: bool) -> None:
    headers = {"dataset": "Data set", "n": "n", "labelled": "m", "theta": "ϑ"}
    headers |= {"theta_complement": "ϑ of complement", "product": "Product / n"}
    headers |= {"theorem1": "Theorem 1", "error_ls": "Error, LS", "theorem4": "Theorem 4"}
    headers |= {"error_exact": "Error, exact", "error_anchored": "Error, anchored"}
    write_table(
        theorems_table(rows),
        stem,
        title="Theorems 1 and 4 beside the errors",
        note=f"{_OURS} "
        "Half of the vertices are labelled, and δ is 0.05. Theorem 1 is for the LS kernel at "
        "the C that makes it least, without a term whose constant the paper leaves open. Theorem 4 "
        "is the expression inside its O, beside the errors of SPORE at its C and β. The complete "
        "graphs have random labels. Each ϑ is certified to 1%. Means over draws.",
        headers=headers,
        formats=dict.fromkeys(list(headers)[3:], ".2f"),
        recorded=recorded,
    )


WRITERS = {
    "accuracy": write_accuracy,
    "multigraph": write_multigraph,
    "steps": write_iip,
    "theorems": write_theorems,
}
