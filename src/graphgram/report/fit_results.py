"""The first section of `fit`'s report: how well the held-out rows were predicted."""

import numpy as np
import pandas as pd

from graphgram.learning import metrics
from graphgram.learning.evaluation import Tested
from graphgram.report import fit_figures, fit_text
from graphgram.report.fit_text import FIGURES, Summary, figure_text, with_interval
from graphgram.report.html import Block, Facts, Fold, Image, Notice, Section, Table

_SIMILARITY = "Right: how the error depends on the likeness to the training set."
_CALIBRATION = "on the dashed line, they can be taken at their word."
_BARS = "The bars are 95% intervals."
_MAX_CONFUSED = 20  # classes


def _by_class(one: Tested) -> list[Block]:
    assert one.classes is not None
    names, codes, ones = (
        list(map(str, one.classes)),
        one.truth.astype(int),
        np.ones((1, len(one.truth))),
    )
    counts = np.zeros((len(names), len(names)), dtype=int)
    np.add.at(counts, (codes, one.answers.argmax(axis=1)), 1)
    with np.errstate(invalid="ignore"):
        scores = {
            "Class": names,
            "Held out": counts.sum(axis=1),
            "Recall": counts.diagonal() / counts.sum(axis=1),
            "Precision": counts.diagonal() / counts.sum(axis=0),
            "AUROC": [
                metrics.ranking(ones, codes == code, column, one.folds)[0][0]
                for code, column in enumerate(one.answers.T)
            ],
        }
    caption = (
        "Each class. Recall is the share of its members that were found, and precision the share "
        "of the calls for it that were right."
    )
    formats = {"Recall": ".1%", "Precision": ".1%", "AUROC": ".3f"}
    blocks: list[Block] = [Table(pd.DataFrame(scores), caption, formats)]
    if len(names) <= _MAX_CONFUSED:
        confusion = pd.DataFrame(counts, columns=[f"Called {name}" for name in names])
        confusion.insert(0, "True class", names)
        blocks.append(Table(confusion, "What each class was taken for."))
    return blocks


def _one_target(target: Summary, one: Tested) -> list[Block]:
    table = pd.DataFrame(
        {
            "Figure": FIGURES[name][0],
            "Model": figure_text(name, target[name]),
            "95% interval": fit_text.interval_text(name, target),
            "Trivial": figure_text(name, trivial),
            "Meaning": FIGURES[name][2],
        }
        for name, trivial in target["trivial"].items()
    )
    if not len(one.truth):
        return [Table(table)]
    figure = fit_figures.one_target(one)
    if one.classes is None:
        caption = f"Left: a perfect model's points lie on the dashed line. {_SIMILARITY} {_BARS}"
        return [Table(table), Image(figure, caption)]
    ranked = "each class against the rest"
    if len(one.classes) == 2:
        ranked = f"{one.name} = {one.classes[1]} as the positive class"
    caption = (
        f"Left: the ROC curve, with {ranked}. The dashed line is chance. Middle: if the "
        f"probabilities lie {_CALIBRATION} {_SIMILARITY} {_BARS}"
    )
    return [
        Table(table, f"The ranking is judged with {ranked}."),
        Image(figure, caption),
        *_by_class(one),
    ]


def _table(targets: dict[str, Summary]) -> Table:
    rows = []
    for label, target in targets.items():
        row = {"Target": label, "Held out": target["n_held_out"]}
        for name, trivial in target["trivial"].items():
            main = name in ("rmse", "r2", "auroc", "average_precision")
            row[FIGURES[name][0]] = (
                with_interval(name, target) if main else figure_text(name, target[name])
            )
            if name in ("rmse", "average_precision", "accuracy", "brier"):
                row[f"{FIGURES[name][0]}, trivial"] = figure_text(name, trivial)
        rows.append(row)
    return Table(pd.DataFrame(rows), "The brackets hold 95% intervals. summary.json has them all.")


def _many_targets(targets: dict[str, Summary], tested: list[Tested]) -> list[Block]:
    blocks: list[Block] = []
    for task in ("regress", "classify"):
        if not (own := {name: one for name, one in targets.items() if one["task"] == task}):
            continue
        blocks.append(_table(own))
        names = next(iter(own.values()))["trivial"]
        blocks.append(
            Fold("What the figures mean", [Facts({FIGURES[n][0]: FIGURES[n][2] for n in names})])
        )
        drawn = [one for one in tested if one.name in own and len(one.truth)]
        first = f" The first {fit_figures.MAX_PANELS} targets." * (
            len(drawn) > fit_figures.MAX_PANELS
        )
        if drawn and task == "regress":
            caption = f"A perfect model's points lie on the dashed line.{first}"
            blocks.append(Image(fit_figures.scatter_grid(drawn), caption))
        elif drawn:
            caption = (
                "ROC curves. Of two classes, the positive one is that which sorts last. The dashed "
                f"line is chance.{first}"
            )
            blocks.append(Image(fit_figures.roc_grid(drawn), caption))
            caption = f"Calibration. If the probabilities lie {_CALIBRATION} {_BARS}{first}"
            blocks.append(Image(fit_figures.calibration_grid(drawn), caption))
    return blocks


def results(summary: Summary, tested: list[Tested]) -> Section:
    targets, thing = summary["targets"], fit_text.noun(summary)
    guesses = {"regress": "mean", "classify": "class frequencies"}
    guess = " or ".join(dict.fromkeys(guesses[target["task"]] for target in targets.values()))
    blocks: list[Block] = [
        *map(Notice, fit_text.warnings(summary)),
        f"{fit_text.split_text(summary)} Every figure here is of predictions that were made "
        f"without the {thing} or its fold. The trivial predictor never looks at the {thing}: it "
        f"answers with the {guess} of the other folds.",
    ]
    if len(tested) == 1:
        return Section("Result", blocks + _one_target(targets[tested[0].name], tested[0]))
    return Section("Result", blocks + _many_targets(targets, tested))
