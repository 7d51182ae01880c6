"""The report of `graphgram select`, drawn from its summary and its grid."""

from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from graphgram._utils.files import PathLike
from graphgram.kernels import as_kernel, setting_text
from graphgram.kernels.parameters import column
from graphgram.report import style
from graphgram.report.html import Block, Facts, Image, Notice, Section, Table, write_page

_LISTED = 200  # skipped records; summary.json has them all
_GRID_COLUMNS = {
    **{"C": "C", "rcr": "RCR", "train_ramp": "Training loss", "pi": "π"},
    **{"cv_accuracy": "CV accuracy", "cv_balanced_accuracy": "CV balanced"},
    "converged": "Converged",
}

Summary = dict[str, Any]


def _name(choice: dict[str, Any]) -> str:
    """Such as `NSPDK, η = 2, d = 5, C = 10`."""
    kernel = as_kernel(choice["kernel"])
    searched = {name: choice["parameters"][name] for name in kernel.search_grid}
    return f"{kernel.title}, {setting_text(kernel, searched | {'C': choice['C']})}"


def _caveats(summary: Summary) -> list[str]:
    """What the figures do not cover, and the command that does."""
    molecules, ignored = summary["input"] == "molecules", summary["ignored"]
    unlike = "molecules with new scaffolds" if molecules else "graphs unlike these"
    found = [f"The folds are random, so expect a lower accuracy on {unlike}."]
    if ignored:
        found.append(f"The chosen kernel ignores the input's {' and '.join(ignored)}.")
    held = "holds out whole scaffolds" if molecules else "can hold out groups that you name"
    return [*found, f"For a model to publish, use `graphgram fit`, which {held}."]


def _warnings(summary: Summary) -> list[str]:
    found = []
    majority, weighted = summary["majority_accuracy"], summary["settings"]["class_weight"]
    if majority > 0.8 and not weighted:
        found.append(
            "The classes are imbalanced, so accuracy says little. Read the balanced accuracy and "
            "AUROC, and try --class-weight balanced."
        )
    elif summary["estimated_accuracy_interval"][0] <= majority and not weighted:
        found.append("The accuracy is not clearly above that of always naming the largest class.")
    if not summary["model_converged"]:
        found.append("The saved model's SVM did not converge within its budget.")
    if summary["n_unconverged"]:
        found.append(
            f"Configurations with a fit that did not converge: {summary['n_unconverged']}."
        )
    return found


def headline(summary: Summary) -> list[str]:
    """The result in a few lines, for the terminal."""
    low, high = summary["estimated_accuracy_interval"]
    return [
        f"Best: {_name(summary['best'])}",
        f"Accuracy on unseen graphs: {summary['estimated_accuracy']:.1%} "
        f"({low:.1%} to {high:.1%}); largest class alone: {summary['majority_accuracy']:.1%}",
        f"Balanced accuracy: {summary['estimated_balanced_accuracy']:.1%}; "
        f"AUROC: {summary['estimated_auroc']:.3f}",
        f"The winner's own cross-validation: {summary['selection_accuracy']:.1%} (optimistic)",
        *_warnings(summary),
        *_caveats(summary),
    ]


def _result(summary: Summary) -> Section:
    low, high = summary["estimated_accuracy_interval"]
    folds = summary["settings"]["folds"]
    method = (
        f"The whole search was repeated {folds} times, each time without one fold of the graphs, "
        "and its winner was tested on that fold."
        if summary["estimate_method"] == "nested"
        else f"{summary['n_tested']:,} graphs were set aside before the search, to test its winner."
    )
    names = list(map(str, summary["classes"]))
    confusion = pd.DataFrame(summary["confusion_matrix"], columns=[f"Called {n}" for n in names])
    confusion.insert(0, "True class", names)
    facts = {
        "Best configuration": _name(summary["best"]),
        "Accuracy on unseen graphs": (
            f"{summary['estimated_accuracy']:.1%} (about {low:.1%} to {high:.1%}, at 95%)"
        ),
        "Always naming the largest class": f"{summary['majority_accuracy']:.1%}",
        "Balanced accuracy on unseen graphs": f"{summary['estimated_balanced_accuracy']:.1%}",
        "AUROC on unseen graphs": f"{summary['estimated_auroc']:.3f}",
        "The winner's own cross-validation": f"{summary['selection_accuracy']:.1%} (optimistic)",
    }
    explanation = (
        f"{method} Quote those figures: the winner's own is the best of many, and so tends to "
        "flatter it. The saved model was then fitted to all of the graphs."
    )
    return Section(
        "Result",
        [
            *map(Notice, _warnings(summary)),
            Facts(facts),
            explanation,
            Notice(" ".join(_caveats(summary))),
            Table(confusion, "Predictions for unseen graphs."),
        ],
    )


def _figure(grid: pd.DataFrame, criterion: str) -> Figure:
    figure, (left, right) = style.new_figure(1, 2, size=style.PAGE)
    for index, (kernel, rows) in enumerate(grid.groupby("kernel", sort=False)):
        look = {**style.series(index), "linestyle": "none"}
        listed, rest = rows[rows["shortlisted"]], rows[~rows["shortlisted"]]
        left.plot(rest["rcr"], rest["train_ramp"], markerfacecolor="none", alpha=0.5, **look)
        left.plot(listed["rcr"], listed["train_ramp"], label=as_kernel(kernel).title, **look)
        right.plot(listed["pi"], 100 * listed[f"cv_{criterion}"], **look)
    best = grid[grid["best"]]
    ring = {"markersize": 9, "markerfacecolor": "none", "label": "Winner"}
    right.plot(best["pi"], 100 * best[f"cv_{criterion}"], "ko", **ring)
    left.set(xlabel="Complexity (RCR)", ylabel="Training loss (ramp)")
    right.set(xlabel="π = RCR + training loss", ylabel=f"CV {criterion.replace('_', ' ')} (%)")
    figure.legend(loc="outside upper center", ncols=7)
    return figure


def _search(summary: Summary, grid: pd.DataFrame) -> Section:
    settings = summary["settings"]
    criterion, epsilon = settings["criterion"], settings["epsilon"]
    words = criterion.replace("_", " ")
    kernels = pd.DataFrame(
        {
            "Each kernel's best": _name(row),
            f"CV {words}": f"{row[f'selection_{criterion}']:.1%}",
            "On unseen graphs": f"{row[f'estimated_{criterion}']:.1%}",
        }
        for row in summary["kernels"]
    )
    top = grid[grid["shortlisted"]].sort_values([f"cv_{criterion}", "pi"], ascending=[False, True])
    used = {name: as_kernel(name) for name in grid["kernel"].unique()}
    symbols = {column(name): k.symbol(name) for k in used.values() for name in k.search_grid}
    headings = {"kernel": "Kernel", **symbols, **_GRID_COLUMNS}
    top = top.assign(kernel=[used[name].title for name in top["kernel"]]).head(10)
    top = top[[name for name in top if name in headings]].dropna(axis=1, how="all")
    top = top.rename(columns=headings)
    formats = dict.fromkeys(["RCR", "Training loss", "π"], ".3f")
    formats |= dict.fromkeys(["CV accuracy", "CV balanced"], ".1%")
    which = (
        "all"
        if epsilon is None
        else f"those with π within {epsilon * 100:g}% of their kernel's least"
    )
    return Section(
        "Search",
        [
            f"Of {summary['n_configurations']} configurations, {summary['n_shortlisted']} were "
            f"cross-validated (CV): {which}. The highest {words} won.",
            Table(kernels, "Differences that are small beside the interval above may be chance."),
            Image(
                _figure(grid, criterion),
                "Left: every configuration, filled if cross-validated. Right: their results.",
            ),
            Table(top, "The leading configurations. grid.tsv has them all.", formats),
        ],
    )


def _data(summary: Summary) -> Section:
    counts = zip(summary["classes"], summary["class_counts"], strict=True)
    facts = {
        "File": summary["data"],
        "Graphs": f"{summary['n_graphs']:,}",
        f"Classes ({summary['label']})": "; ".join(f"{name}: {count:,}" for name, count in counts),
        "Skipped records": f"{summary['n_skipped']:,}",
        "Duplicate graphs": f"{summary['n_duplicates']:,}",
    }
    blocks: list[Block] = [Facts(facts), *summary["notes"]]
    if summary["n_duplicates"]:
        rest = summary["estimated_accuracy_without_duplicates"]
        blocks.append(
            Notice(
                "A duplicate can be tested after its twin was trained on, which inflates accuracy. "
                + ("" if rest is None else f"On graphs that have no twin it is {rest:.1%}. ")
                + f"Sets of duplicates that disagree on their class: "
                f"{summary['n_conflicting_duplicates']:,}."
            )
        )
    if summary["skipped"]:
        skipped = pd.DataFrame(summary["skipped"][:_LISTED]).rename(columns=str.capitalize)
        blocks.append(
            Table(skipped, f"Skipped records, up to {_LISTED}. summary.json has them all.")
        )
    return Section("Data", blocks)


def write_report(path: PathLike, summary: Summary, grid: pd.DataFrame) -> None:
    settings = summary["settings"]
    weights = settings["class_weight"] or "none"
    if isinstance(weights, list):
        weights = "; ".join(f"{c}: {w:g}" for c, w in zip(summary["classes"], weights, strict=True))
    run = {
        "Folds": settings["folds"],
        "Seed": str(settings["seed"]),
        "Class weights": weights,
        "Time": f"{summary['seconds']:g} s",
        "graphgram": summary["graphgram_version"],
    }
    sections = [
        _result(summary),
        _search(summary, grid),
        _data(summary),
        Section("Run", [Facts(run)]),
    ]
    write_page(
        path, f"Kernel selection for {Path(summary['data']).name}", sections, command="select"
    )
