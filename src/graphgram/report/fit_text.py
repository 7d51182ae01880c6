"""`fit`'s summary in words: the warnings, the lines for the terminal, and the methods."""

from collections.abc import Iterable
from typing import Any

from graphgram.gp.evidence import HEDGE

Summary = dict[str, Any]

# Each figure's name, its format and its meaning.
FIGURES = {
    "rmse": ("RMSE", "#.3g", "Root mean square error, in the target's units. Lower is better."),
    "mae": ("MAE", "#.3g", "Mean absolute error. A few large errors weigh less here."),
    "r2": ("R²", ".2f", "The share of the variance that is predicted. 1 is perfect."),
    "coverage": ("Coverage", ".1%", "How often the 90% interval held the measured value."),
    "accuracy": ("Accuracy", ".1%", "How often the most probable class was right."),
    "balanced_accuracy": ("Balanced accuracy", ".1%", "The mean of each class's own accuracy."),
    "auroc": ("AUROC", ".3f", "How often a member of the class outranks another. 0.5 is chance."),
    "average_precision": ("Average precision", ".3f", "How pure the top of the ranking is."),
    "brier": ("Brier score", ".3f", "The squared error of the probabilities. Lower is better."),
}

_FEW = 30  # held-out rows
_RARE = 10  # members of a class
_MAX_LINES = 30


def figure_text(name: str, value: float | None) -> str:
    if value is None:
        return "not defined"
    spec = FIGURES[name][1]
    if spec == "#.3g" and 100 <= abs(value) < 1e9:
        spec = ",.0f"
    return format(value, f"z{spec}")


def interval_text(name: str, target: Summary) -> str:
    return " to ".join(figure_text(name, end) for end in target["intervals"][name] or ())


def with_interval(name: str, target: Summary) -> str:
    interval = interval_text(name, target)
    return figure_text(name, target[name]) + (f" ({interval})" if interval else "")


def listed(names: Iterable[Any], most: int = 12) -> str:
    words = list(map(str, names))
    if len(words) > most:
        return f"{', '.join(words[:most])} and {len(words) - most:,} more"
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def noun(summary: Summary) -> str:
    return "molecule" if summary["input"] == "molecules" else "graph"


def _miscovered(target: Summary) -> bool:
    """Whether the 90% intervals fell short by much, and by more than chance."""
    ends = target["intervals"].get("coverage")
    return bool(ends) and ends[1] < 0.9 and target["coverage"] < 0.85


def warnings(summary: Summary) -> list[str]:
    checks = {
        "The model of {} is not clearly better than the trivial predictor, which never looks at "
        f"the {noun(summary)}. Do not rely on its predictions.": (
            lambda target: target["n_held_out"] and not target["better_than_trivial"]
        ),
        "No row with a value of {} could be held out, so that model is untested.": (
            lambda target: not target["n_held_out"]
        ),
        f"Fewer than {_FEW} rows of {{}} were held out, so its figures are rough.": (
            lambda target: 0 < target["n_held_out"] < _FEW
        ),
        f"A class of {{}} has fewer than {_RARE} members, too few to learn or to test well.": (
            lambda target: min(target.get("class_counts", [_RARE])) < _RARE
        ),
        "The 90% intervals of {} were too narrow for the held-out rows.": _miscovered,
    }
    found = []
    for text, applies in checks.items():
        if names := [name for name, target in summary["targets"].items() if applies(target)]:
            found.append(text.format(listed(names)))
    return found


def split_text(summary: Summary) -> str:
    """What was held out, as a sentence."""
    held, things = summary["n_held_out"], f"{noun(summary)}s"
    which = f"All {held:,}" if held == summary["n_graphs"] else f"{held:,} of the"
    if held < summary["n_graphs"]:
        which += f" {summary['n_graphs']:,}"
    folds, column = f"in {summary['n_folds']} folds", f"the column {summary['split']!r}"
    how = {
        "scaffold": f"{folds} by Bemis–Murcko scaffold",
        "random": f"{folds} at random",
        "test rows": f"as {column} says",
        "groups": f"{folds} by {column}",
    }
    return f"{which} {things} were held out {how[summary['split_method']]}."


def headline(summary: Summary) -> list[str]:
    """The result in a few lines, for the terminal."""
    lines = [split_text(summary)]
    for label, target in list(summary["targets"].items())[:_MAX_LINES]:
        main, other = ("rmse", "r2") if target["task"] == "regress" else ("auroc", "accuracy")
        parts = (
            f"{FIGURES[name][0]} {with_interval(name, target)}, "
            f"trivial {figure_text(name, target['trivial'][name])}"
            for name in (main, other)
        )
        lines.append(f"{label}: {'; '.join(parts)}")
    if (more := len(summary["targets"]) - _MAX_LINES) > 0:
        lines.append(f"The report has the other {more:,} targets.")
    return lines + [f"Warning: {text}" for text in warnings(summary)]


def methods(summary: Summary) -> str:
    """A paragraph for a paper."""
    thing, tasks = noun(summary), {target["task"] for target in summary["targets"].values()}
    kernels = len(next(iter(summary["targets"].values()))["kernel_weights"])
    names = list(summary["targets"])
    what = f"the target {names[0]!r}" if len(names) == 1 else f"each of {len(names)} targets"
    sentences = [
        f"A Gaussian process was fitted to {what} of {summary['n_graphs']:,} {thing}s with "
        f"graphgram {summary['graphgram_version']}.",
        f"Its covariance is a sum of {kernels} kernel{'s' * (kernels > 1)} between {thing}s and a "
        "noise term, with non-negative weights that maximise the restricted marginal likelihood.",
        f"The kernels' weights were then moved {HEDGE:.0%} of the way towards being equal.",
    ]
    if summary["settings"]["strip_salts"]:
        sentences.append("Salts were stripped first.")
    if summary["method"] == "landmarks":
        sentences.append(
            f"It was approximated through {summary['n_landmarks']:,} landmark {thing}s, from "
            "which the weights were learnt."
        )
    if "classify" in tasks:
        sentences.append("Class probabilities were calibrated on held-out scores.")
    if "regress" in tasks:
        sentences.append("The 90% prediction intervals are conformal, from held-out residuals.")
    unit = "scaffolds" if summary["split_method"] == "scaffold" else f"{thing}s"
    if summary["split_method"] == "groups" and summary["n_groups"] > summary["n_folds"]:
        unit = "groups"
    sentences += [
        split_text(summary),
        f"Identical {thing}s were kept together, and each fold was predicted from the others.",
        f"The 95% confidence intervals are percentiles of a bootstrap over {unit}.",
    ]
    if "classify" in tasks and summary["n_folds"] > 1:
        sentences.append("AUROC and average precision were computed within folds and averaged.")
    return " ".join([*sentences, f"The final model uses all {thing}s."])
