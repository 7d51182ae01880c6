"""`graphgram select`: choose a kernel and C, estimate their accuracy, and save the model."""

import json
import math
import shutil
import time
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning

from graphgram import __version__
from graphgram._utils.files import PathLike, write_text
from graphgram.commands import outputs
from graphgram.commands.batches import announcing_compilation
from graphgram.errors import InputError
from graphgram.graphs import Graphs
from graphgram.graphs.molecules import rdkit
from graphgram.io.columns import Columns
from graphgram.io.datasets import MAX_GRAPHS, Dataset, read_classified
from graphgram.kernels import GraphKernel
from graphgram.models import save_model
from graphgram.models.folder import remove_other_weights
from graphgram.report.select_report import write_report
from graphgram.report.tables import write_tsv
from graphgram.search import grid, outcomes
from graphgram.search.assessment import Assessment, Options, assess
from graphgram.search.classifier import KernelClassifier
from graphgram.search.journal import Progress

FORMAT_VERSION = 1
PROGRESS = ".graphgram-progress"

_OUTPUTS = ("grid.tsv", "report.html", "summary.json")


class Selection(NamedTuple):
    summary: dict[str, Any]  # as in summary.json
    table: pd.DataFrame  # as in grid.tsv
    model: KernelClassifier


def _check_classes(path: PathLike, data: Dataset, folds: int) -> None:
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


def _has_stereo(binary: bytes) -> bool:
    molecule = rdkit().Chem.Mol(binary)
    rdkit().Chem.AssignStereochemistry(molecule)
    return any(mark in rdkit().Chem.MolToSmiles(molecule, canonical=False) for mark in "@/\\")


def _ignored(graphs: Graphs, kernel: GraphKernel) -> list[str]:
    """What these graphs hold that the kernel does not see."""
    molecules = (graphs.graph_data or {}).get("molecule", np.empty(0))
    probe = Graphs.from_edges([3], [(0, 1), (1, 2)], list("CCO"), list("12"))
    plain = replace(probe, edge_labels=np.zeros_like(probe.edge_labels))
    blind = np.array_equal(kernel.hashed_features(probe)[1], kernel.hashed_features(plain)[1])
    varied = len(np.unique(graphs.edge_labels)) > 1
    found = {
        "bond order" if len(molecules) else "edge labels": blind and varied,
        "stereochemistry": any(map(_has_stereo, molecules)),
        "node attributes": "attributes" in (graphs.node_data or {}),
    }
    return [name for name, applies in found.items() if applies]


def _describe(data: Dataset, note: Callable[[str], None]) -> dict[str, Any]:
    """Say what was read, and return the same for the summary."""
    note(f"Read {len(data.graphs):,} graphs, with classes from {data.label!r}.")
    for text in data.notes:
        note(text)
    if data.skipped:
        note(f"Skipped {len(data.skipped):,} invalid, all listed in summary.json:")
        for record in data.skipped[:20]:
            note(f"  {record.place}: {record.error}")
    names, counts = np.unique(data.y, return_counts=True)
    return {
        "label": data.label,
        "n_graphs": len(data.graphs),
        "n_skipped": len(data.skipped),
        "classes": names.tolist(),
        "class_counts": counts.tolist(),
    }


def _fit(data: Dataset, found: Assessment, class_weight: Any) -> KernelClassifier:
    model = KernelClassifier(found.winner.build(), found.C, class_weight)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # It is reported.
        model.fit(data.graphs, data.y)
    model.input_ = data.kind
    return model


def _write(result: Selection, out: Path) -> None:
    with outputs.staging(out) as stage:
        model_files = save_model(result.model, stage / "model")
        write_tsv(result.table.assign(format_version=FORMAT_VERSION), stage / "grid.tsv")
        write_report(stage / "report.html", result.summary, result.table)
        write_text(stage / "summary.json", json.dumps(result.summary, indent=2) + "\n")
        outputs.publish(stage, [*model_files, *(stage / name for name in _OUTPUTS)], "select")
    remove_other_weights(out / "model", model_files[0])
    shutil.rmtree(out / PROGRESS, ignore_errors=True)


def select(
    path: PathLike,
    out: PathLike,
    *,
    columns: Columns | None = None,
    skip_invalid: bool = False,
    kernels: Sequence[str] = grid.DEFAULT_KERNELS,
    epsilon: float | None = grid.EPSILON,
    class_weight: Any = None,
    folds: int = 5,
    seed: int = 42,
    note: Callable[[str], None] = lambda text: None,
    progress: Progress | None = None,
) -> Selection:
    """Search the graphs of a file, and write the model and the report into the folder `out`.

    `epsilon=None` cross-validates the whole grid. `class_weight` is "balanced", or maps classes to
    weights. `note` is given each remark for the user.
    """
    start, out = time.perf_counter(), Path(out)
    outputs.protect_inputs([path], [out / name for name in _OUTPUTS])
    data = read_classified(path, columns, skip_invalid=skip_invalid, limit=MAX_GRAPHS)
    _check_classes(path, data, folds)
    facts = _describe(data, note)
    classes, codes = outcomes.encode(data.y, len(data.graphs))
    if isinstance(class_weight, Mapping):  # A class may be named by its text.
        known = {str(name): name for name in classes.tolist()}
        class_weight = {known.get(name, name): weight for name, weight in class_weight.items()}
    by_code = outcomes.weights_by_code(class_weight, classes)
    options = Options(
        tuple(kernels), math.inf if epsilon is None else epsilon, folds, seed, by_code
    )
    with outputs.staging(out):
        pass  # An unwritable folder should fail now, not after the search.
    try:
        with announcing_compilation(note):
            found = assess(data.graphs, codes, options, out / PROGRESS, progress)
            note("Fitting the best configuration to all of the graphs.")
            model = _fit(data, found, class_weight)
    except KeyboardInterrupt:
        note("\nThe same command will continue from here.")
        raise
    settings = {"epsilon": epsilon, "folds": folds, "seed": seed, "class_weight": by_code}
    summary = {
        "format_version": FORMAT_VERSION,
        "graphgram_version": __version__,
        "data": str(path),
        **facts,
        "best": {"kernel": found.winner.kernel, "parameters": found.winner.setting, "C": found.C},
        **found.figures,
        "kernels": found.kernels,
        "settings": settings | {"criterion": options.criterion},
        "input": data.kind,
        "ignored": _ignored(data.graphs, model.kernel),
        "notes": data.notes,
        "skipped": [{"id": r.id, "place": r.place, "cause": r.error} for r in data.skipped],
        "model_converged": model.converged_,
        "seconds": round(time.perf_counter() - start, 1),
    }
    _write(result := Selection(summary, found.table, model), out)
    return result
