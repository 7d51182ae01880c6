"""What `fit` writes: the model, held_out.tsv, summary.json and the report."""

import json
import time
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from graphgram import __version__
from graphgram._utils.files import write_text
from graphgram.commands import outputs
from graphgram.commands.fit_inputs import Account, Settings
from graphgram.commands.predictors import one_line
from graphgram.learning.evaluation import Evaluation
from graphgram.models import save_model
from graphgram.models.folder import remove_other_weights
from graphgram.report import fit_columns
from graphgram.report.fit_report import write_report
from graphgram.report.fit_text import Summary
from graphgram.report.rows import row_writer

FORMAT_VERSION = 1
FILES = ("held_out.tsv", "report.html", "summary.json")


def _target(found: Evaluation, target: int, seed: int) -> Summary:
    values, classes = found.targets.values[:, target], found.targets.classes[target]
    values = values[~np.isnan(values)]
    about: Summary = {"task": "regress", "n": len(values), "range": [values.min(), values.max()]}
    if classes is not None:
        counts = np.bincount(values.astype(int), minlength=len(classes)).tolist()
        about = {"task": "classify", "n": len(values)}
        about |= {"classes": classes.tolist(), "class_counts": counts}
    return {
        **about,
        **found.figures(target, seed),
        "kernel_weights": found.model.kernel_weights[target],
        "noise_share": found.model.noise_shares[target],
    }


def summarise(found: Evaluation, account: Account, settings: Settings) -> Summary:
    split, targets = found.split, found.targets
    return {
        "format_version": FORMAT_VERSION,
        "command": "fit",
        "graphgram_version": __version__,
        "data": account.data,
        "input": found.model.kind,
        "n_graphs": len(targets),
        "n_skipped": len(account.skipped),
        "n_duplicates": len(targets) - len(np.unique(found.identities)),
        "n_conflicting_duplicates": len(found.conflicts),
        "method": found.model.method,
        "n_landmarks": found.model.n_landmarks,
        "split": split.name,
        "split_method": split.method,
        "n_held_out": len(found.held),
        "n_folds": len(np.unique(split.folds[found.held])),
        "n_groups": None if split.method == "random" else len(set(split.groups[found.held])),
        "split_notes": split.notes,
        "targets": {n: _target(found, t, settings.seed) for t, n in enumerate(targets.names)},
        "settings": asdict(settings),
        "notes": account.notes,
        "skipped": [
            {"id": name, "place": place, "cause": cause}
            for _, name, place, cause in sorted(account.skipped)
        ],
    }


def write_held_out(path: Path, found: Evaluation) -> None:
    targets, split, answers = found.targets[found.held], found.split, found.predictions
    about: dict[str, Any] = {"id": map(one_line, found.ids), "fold": split.folds[found.held] + 1}
    if split.method in ("scaffold", "groups"):
        about["scaffold" if split.method == "scaffold" else "group"] = split.groups[found.held]
    if found.smiles is not None:
        about["smiles"] = found.smiles
    columns = list(about.values())
    for truth, classes, column in zip(
        targets.values.T, targets.classes, answers.columns, strict=True
    ):
        columns.append(truth if classes is None else fit_columns.class_names(classes, truth))
        columns += fit_columns.target_cells(column, classes)
    columns += [map(one_line, answers.nearest), answers.similarity.round(3), answers.notes]
    header = fit_columns.target_header(targets.names, targets.classes, "measured")
    with row_writer(path, [*about, *header, *fit_columns.ABOUT_THE_GRAPH]) as write:
        write(zip(*columns, strict=True))


def write_outputs(
    out: Path, found: Evaluation, account: Account, settings: Settings, start: float
) -> Summary:
    """Publish all of the files, or none. `start` is when the work began, by `time.time`."""
    summary = summarise(found, account, settings)
    summary["seconds"] = round(time.time() - start, 1)
    with outputs.staging(out) as stage:
        model_files = save_model(found.model, stage / "model")
        write_held_out(stage / "held_out.tsv", found)
        write_report(stage / "report.html", summary, found)
        write_text(stage / "summary.json", json.dumps(summary, indent=2, default=repr) + "\n")
        outputs.publish(stage, [*model_files, *(stage / name for name in FILES)], "fit")
    remove_other_weights(out / "model", model_files[0])
    return summary
