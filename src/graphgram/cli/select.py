"""`graphgram select`: choose a kernel and C, estimate their accuracy, and save the model."""

import argparse
import json
import math
import shutil
import time
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from graphgram import __version__
from graphgram._utils.files import write_text
from graphgram.cli import common
from graphgram.errors import InputError
from graphgram.io import classes
from graphgram.io.labelled import MAX_GRAPHS, Labelled, read_labelled
from graphgram.kernels import KERNELS
from graphgram.report.select_report import headline, write_report
from graphgram.report.tables import write_tsv
from graphgram.search import grid, outcomes
from graphgram.search.assessment import Assessment, Options, assess
from graphgram.search.classifier import KernelClassifier
from graphgram.search.model import Model, is_weights_file, save_model

FORMAT_VERSION = 1
PROGRESS = ".graphgram-progress"

_OUTPUTS = ("grid.tsv", "report.html", "summary.json")


def _kernels(text: str) -> tuple[str, ...]:
    names = tuple(dict.fromkeys(text.lower().replace(",", " ").split()))
    if not names or not set(names) <= set(KERNELS):
        raise argparse.ArgumentTypeError(f"expected some of {','.join(KERNELS)}, not {text!r}")
    return names


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", type=Path, metavar="DATA", help="TU, gSpan, SDF, or SMILES in a table")
    add("--out", type=Path, required=True, metavar="DIR", help="for the model and the report")
    add("--label", metavar="NAME", help="the column or SDF field of classes, if in doubt")
    common.add_column_arguments(parser)
    add("--skip-invalid", action="store_true", help="list invalid records and go on without them")
    add(
        "--kernels",
        type=_kernels,
        default=grid.DEFAULT_KERNELS,
        metavar="A,B",
        help=f"any of {', '.join(KERNELS)} (default: {','.join(grid.DEFAULT_KERNELS)})",
    )
    breadth = parser.add_mutually_exclusive_group()
    breadth.add_argument(
        "--epsilon",
        type=common.bounded(float, 0),
        default=grid.EPSILON,
        metavar="E",
        help="cross-validate where π is within this share of the least (default: %(default)s)",
    )
    breadth.add_argument("--exhaustive", action="store_true", help="cross-validate the whole grid")
    add("--class-weight", metavar="W", help="`balanced`, or weights such as active=5,inactive=1")
    add("--folds", type=common.bounded(int, 3), default=5, metavar="K", help="default: 5")
    add("--seed", type=common.bounded(int, 0, 2**32 - 1), default=42, help="default: 42")


def _class_weight(text: str | None, names: np.ndarray) -> Any:
    if text is None or text == "balanced":
        return text
    known = {str(name): name for name in names.tolist()}
    weights = {}
    for part in text.split(","):
        name, _, weight = (word.strip() for word in part.rpartition("="))
        if not name or classes.number(weight) is None:
            raise InputError(f"--class-weight: expected `balanced` or CLASS=WEIGHT, not {part!r}")
        weights[known.get(name, name)] = classes.number(weight)
    return weights


def _check_classes(path: Path, data: Labelled, folds: int) -> None:
    names, counts = np.unique(data.y, return_counts=True)
    where = f"{path}: in {data.label!r},"
    if len(names) == 1:
        raise InputError(f"{where} there is only one class, {names[0]}. At least two are needed.")
    if counts.min() < folds:
        rare = [f"{name} has {n}" for name, n in zip(names, counts, strict=True) if n < folds]
        advice = "Add graphs, or merge or remove the class"
        if counts.min() >= 3:
            advice = f"Use --folds {counts.min()}, add graphs, or merge or remove the class"
        if len(rare) > 5:
            advice = "If the column is continuous, cut it into classes at a threshold"
        raise InputError(
            f"{where} each class needs {folds} graphs for {folds} folds, "
            f"but class {', '.join(rare[:5])}{', and so on' * (len(rare) > 5)}. {advice}."
        )


def _summary(
    args: argparse.Namespace, data: Labelled, found: Assessment, options: Options
) -> dict[str, Any]:
    names, counts = np.unique(data.y, return_counts=True)
    return {
        "format_version": FORMAT_VERSION,
        "graphgram_version": __version__,
        "data": str(args.data),
        "label": data.label,
        "n_graphs": len(data.graphs),
        "n_skipped": len(data.skipped),
        "classes": names.tolist(),
        "class_counts": counts.tolist(),
        "best": {"kernel": found.winner.kernel, "parameters": found.winner.setting, "C": found.C},
        **found.figures,
        "kernels": found.kernels,
        "settings": {
            "epsilon": None if args.exhaustive else args.epsilon,
            "folds": args.folds,
            "seed": args.seed,
            "class_weight": options.class_weight,
            "criterion": options.criterion,
        },
        "notes": data.notes,
        "skipped": [{"id": r.id, "place": r.place, "cause": r.error} for r in data.skipped],
    }


def _read(args: argparse.Namespace) -> Labelled:
    data = read_labelled(
        args.data,
        label=args.label,
        smiles=args.smiles,
        id_column=args.id,
        skip_invalid=args.skip_invalid,
        limit=MAX_GRAPHS,
    )
    _check_classes(args.data, data, args.folds)
    common.note(f"Read {len(data.graphs):,} graphs, with classes from {data.label!r}.")
    for text in data.notes:
        common.note(text)
    if data.skipped:
        common.note(f"Skipped {len(data.skipped):,} invalid, all listed in summary.json:")
        for record in data.skipped[:20]:
            common.note(f"  {record.place}: {record.error}")
    return data


def _fit(data: Labelled, found: Assessment, class_weight: Any) -> Model:
    classifier = KernelClassifier(found.winner.build(), found.C, class_weight)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # It is reported.
        classifier.fit(data.graphs, data.y)
    names = data.graphs.label_names
    seen = sorted(names[code] for code in np.unique(data.graphs.node_labels).tolist())
    return Model(classifier, data.kind, seen)


def run(args: argparse.Namespace) -> int:
    start = time.perf_counter()
    common.protect_inputs([args.data], [args.out / name for name in _OUTPUTS])
    data = _read(args)
    names, codes = np.unique(data.y, return_inverse=True)
    class_weight = _class_weight(args.class_weight, names)
    epsilon = math.inf if args.exhaustive else args.epsilon
    by_code = outcomes.weights_by_code(class_weight, names)
    options = Options(args.kernels, epsilon, args.folds, args.seed, by_code)
    with common.staging(args.out):
        pass  # An unwritable folder should fail now, not after the search.
    try:
        found = assess(data.graphs, codes, options, args.out / PROGRESS, verbose=True)
        common.note("Fitting the best configuration to all of the graphs.")
        model = _fit(data, found, class_weight)
    except KeyboardInterrupt:
        common.note("\nThe same command will continue from here.")
        raise
    summary = _summary(args, data, found, options)
    summary["model_converged"] = model.classifier.converged_
    summary["seconds"] = round(time.perf_counter() - start, 1)
    with common.staging(args.out) as stage:
        model_files = save_model(model, stage / "model")
        write_tsv(found.table.assign(format_version=FORMAT_VERSION), stage / "grid.tsv")
        write_report(stage / "report.html", summary, found.table)
        write_text(stage / "summary.json", json.dumps(summary, indent=2) + "\n")
        common.publish(stage, [*model_files, *(stage / name for name in _OUTPUTS)])
    for old in (args.out / "model").iterdir():
        if is_weights_file(old.name) and old.name != model_files[0].name:
            old.unlink()
    shutil.rmtree(args.out / PROGRESS, ignore_errors=True)
    print(*headline(summary), f"Report: {args.out / 'report.html'}", sep="\n")
    return 0
