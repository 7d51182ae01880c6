"""The report of `graphgram fit`."""

from pathlib import Path

import numpy as np
import pandas as pd

from graphgram._utils.files import PathLike
from graphgram.learning.evaluation import Evaluation, Tested
from graphgram.report import drawings, fit_text
from graphgram.report.fit_columns import caption, clipped
from graphgram.report.fit_results import results
from graphgram.report.fit_text import Summary
from graphgram.report.html import Block, Drawing, Facts, Fold, Gallery, Section, Table, write_page

_WORST = 8  # errors drawn for one target. Each of several gets half as many.
_TARGETS_DRAWN = 12
_CONFLICTS_DRAWN = 12
_LISTED = 200  # skipped records

_WHAT_IT_TESTS = {
    "scaffold": "A scaffold is a molecule's rings and the chains between them. No held-out "
    "molecule had its scaffold in training, so the figures say how the model does on new "
    "series. Molecules with no ring count as one scaffold.",
    "random": "A held-out row may have close analogues in training. So the figures hold for more "
    "of the same kind, and are likely to flatter the model on anything else.",
    "test rows": "The model that predicted them was fitted to the other rows alone.",
    "groups": "Rows with one value in that column were held out together, so the figures say how "
    "the model does on a new group.",
}


def _held_out(summary: Summary, found: Evaluation, tested: list[Tested]) -> Section:
    method, folds = summary["split_method"], found.split.folds[found.held]
    rows = []
    for fold in np.unique(folds):
        row = {"Fold": fold + 1, "Rows": (folds == fold).sum()}
        if method in ("scaffold", "groups"):
            groups = set(found.split.groups[found.held[folds == fold]])
            if method == "groups" and len(groups) == 1:
                row["Group"] = groups.pop()
            else:
                row["Scaffolds" if method == "scaffold" else "Groups"] = len(groups)
        similarity = found.predictions.similarity[folds == fold]
        row["Median similarity to the nearest in training"] = f"{np.median(similarity):.2f}"
        if len(tested) == 1 and (own := tested[0].folds == fold).any():
            one = tested[0]
            if one.classes is None:
                row["RMSE"] = fit_text.figure_text("rmse", np.sqrt(np.mean(one.errors[own] ** 2)))
            else:
                row["Accuracy"] = f"{np.mean(one.answers[own].argmax(1) == one.truth[own]):.1%}"
        rows.append(row)
    blocks: list[Block] = [
        f"{fit_text.split_text(summary)} {_WHAT_IT_TESTS[method]} Duplicates were kept together.",
        *found.split.notes,
        Table(pd.DataFrame(rows), "held_out.tsv has each row's fold and prediction."),
    ]
    return Section("What was held out", blocks)


def _kernels(summary: Summary, titles: dict[str, str]) -> Section:
    targets = summary["targets"]
    shares = pd.DataFrame({label: target["kernel_weights"] for label, target in targets.items()})
    mean = shares.mean(axis=1).sort_values(ascending=False, kind="stable")
    table = pd.DataFrame({"What is compared": mean.index.map(titles), "Kernel": mean.index})
    table["Share"] = [f"{share:.0%}" for share in mean]
    table[""] = ["█" * round(20 * share) for share in mean]
    noise = np.mean([target["noise_share"] for target in targets.values()])
    blocks: list[Block] = [
        f"A kernel is one way to say how alike two {fit_text.noun(summary)}s are. The model weighs "
        "several by how well they account for the data. Kernels that overlap can stand in for "
        "each other, so read the shares as a rough guide.",
        Table(
            table,
            f"Each kernel's share of what the model explains{', on average' * (len(targets) > 1)}. "
            f"It puts {noise:.0%} of the variance down to noise.",
        ),
    ]
    if len(targets) > 1:
        each = shares.loc[mean.index].T.map("{:.0%}".format)
        blocks.append(Fold("The shares for each target", [Table(each.reset_index(names="Target"))]))
    return Section("What the model relies on", blocks)


def _value_text(value: float, classes: np.ndarray | None) -> str:
    return f"{value:z.4g}" if classes is None else str(classes[int(value)])


def _worst(found: Evaluation, target: int, one: Tested, count: int) -> list[Drawing]:
    order = np.argsort(-one.errors, kind="stable")
    if one.classes is not None:
        order = order[(one.answers.argmax(axis=1) != one.truth)[order]]
    places, answers = one.places[order[:count]], found.predictions
    return [
        Drawing(
            drawings.draw(graph),
            f"Measured: {_value_text(truth, one.classes)}\n"
            + caption(answers, target, place, one.classes),
            clipped(found.ids[place]),
        )
        for graph, place, truth in zip(
            found.fetch(found.held[places]), places, one.truth[order[:count]], strict=True
        )
    ]


def _errors(found: Evaluation, tested: list[Tested]) -> Section:
    blocks: list[Block] = [
        "These are worth checking against their source. A large error with a close neighbour in "
        "training is often a wrong record, or a small change with a large effect. The brackets "
        "hold the 90% interval or the probability, and the neighbour's similarity from 0 to 1."
    ]
    for target, one in enumerate(tested[:_TARGETS_DRAWN]):
        pictures = _worst(found, target, one, _WORST if len(tested) == 1 else _WORST // 2)
        shown: Block = Gallery(pictures, drawings.WIDTH) if pictures else "None was wrong."
        blocks.append(shown if len(tested) == 1 else Fold(one.name, [shown], open=not target))
    if len(tested) > _TARGETS_DRAWN:
        blocks.append(f"These are the first {_TARGETS_DRAWN} targets. held_out.tsv has them all.")
    return Section("The worst errors", blocks)


def _duplicates(summary: Summary, found: Evaluation) -> Section:
    thing, count = fit_text.noun(summary), len(found.conflicts)
    if not summary["n_duplicates"]:
        return Section("Duplicates", [f"No {thing} occurs twice."])
    text = f"Rows that repeat an earlier {thing}: {summary['n_duplicates']:,}. "
    if not count:
        return Section("Duplicates", [text + "They all agree with it."])
    text += (
        f"{thing.capitalize()}s whose rows disagree: {count:,}. All of the rows were used, and no "
        "model can get them all right."
    )
    pictures = []
    for conflict in found.conflicts[:_CONFLICTS_DRAWN]:
        target = found.targets.column(conflict.target)
        rows = conflict.rows[target.known[conflict.rows, 0]]
        values = target.values[rows, 0]
        shown = np.unique([*range(min(3, len(rows))), values.argmin(), values.argmax()])
        graphs = found.fetch(rows[shown])
        lines = [
            f"{clipped(name)}: {_value_text(value, target.classes[0])}"
            for name, value in zip(graphs.ids, values[shown], strict=True)
        ]
        lines += [f"and {len(rows) - len(shown):,} more"] * (len(rows) > len(shown))
        pictures.append(Drawing(drawings.draw(graphs[0]), "\n".join(lines), target.names[0]))
    if count > _CONFLICTS_DRAWN:
        text += f" These {_CONFLICTS_DRAWN} disagree the most."
    return Section("Duplicates", [text, Gallery(pictures, drawings.WIDTH)])


def _data(summary: Summary) -> Section:
    facts = {
        "File": summary["data"],
        f"{fit_text.noun(summary).capitalize()}s": f"{summary['n_graphs']:,}",
        "Skipped records": f"{summary['n_skipped']:,}",
        "Seed": str(summary["settings"]["seed"]),
        "Time": f"{summary['seconds']:g} s",
    }
    rows = []
    for label, target in summary["targets"].items():
        if target["task"] == "regress":
            values = "from {:z.4g} to {:z.4g}".format(*target["range"])
        else:
            counts = zip(target["classes"], target["class_counts"], strict=True)
            values = fit_text.listed((f"{name} ({count:,})" for name, count in counts), 20)
        rows.append({"Target": label, "Rows": target["n"], "Values": values})
    blocks: list[Block] = [Facts(facts), Table(pd.DataFrame(rows)), *summary["notes"]]
    if summary["skipped"]:
        skipped = pd.DataFrame(summary["skipped"][:_LISTED]).rename(columns=str.capitalize)
        blocks.append(
            Table(skipped, f"Skipped records, up to {_LISTED}. summary.json has them all.")
        )
    return Section("Data", blocks)


def write_report(path: PathLike, summary: Summary, found: Evaluation) -> None:
    labels = list(summary["targets"])
    tested = [found.tested(target) for target in range(len(labels))]
    origin = (
        "This method is graphgram's own. It is not that of Oneto et al. or of Shivanna et al., "
        "whose papers graphgram also reproduces, so please do not cite them for it."
    )
    sections = [
        results(summary, tested),
        _held_out(summary, found, tested),
        _kernels(summary, found.model.kernel_titles),
        _errors(found, tested),
        _duplicates(summary, found),
        Section("Methods", [fit_text.methods(summary), origin]),
        _data(summary),
    ]
    what = fit_text.listed(labels) if len(labels) <= 2 else f"{len(labels)} targets"
    write_page(
        path, f"A model of {what} from {Path(summary['data']).name}", sections, command="fit"
    )
