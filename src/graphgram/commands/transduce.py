"""What `graphgram transduce` does: networks and some labels in, every vertex out."""

import json
import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from graphgram import __version__
from graphgram._utils.files import PathLike, write_text
from graphgram.commands import outputs
from graphgram.errors import InputError
from graphgram.io.network_data import NetworkData, read_networks
from graphgram.io.network_options import NetworkOptions
from graphgram.report.html import Image
from graphgram.report.transduction_report import Summary, drawing_of, write_report
from graphgram.report.transduction_table import prediction_table, write_predictions
from graphgram.transduction import assessment
from graphgram.transduction.memory import MAX_GIGABYTES
from graphgram.transduction.methods import fit_method, held_out_credit
from graphgram.transduction.names import BASELINES, METHODS

FORMAT_VERSION = 1
COMPARED = ("ls", "label-spreading", "auto")
OUTPUTS = ("predictions.tsv", "report.html", "summary.json")
STATUSES = ("labelled", "predicted", "filled", "undetermined")


def transduce(
    graphs: PathLike | Sequence[PathLike],
    labels: PathLike,
    out: PathLike,
    *,
    method: str | None = None,
    options: NetworkOptions | None = None,
    class_weight: str | Mapping[str, float] | None = None,
    weighted: bool = False,
    C: float = 1.0,
    beta: float = 1.0,
    mu: float = 1.0,
    steps: int = 10,
    folds: int = 3,
    max_gigabytes: float = MAX_GIGABYTES,
    say: Callable[[str], None] = lambda text: None,
) -> Summary:
    """Label every vertex, write `OUTPUTS` in the folder `out`, and return the summary.

    `method` is "spore" by default, or "auto" if `options` names features. `weighted` makes a
    baseline use the weights, as naming them in `options` does. `say` is told of progress and notes.
    The outputs are written as soon as the method is fitted, and again after any comparison.
    """
    graphs = [graphs] if isinstance(graphs, str | os.PathLike) else list(graphs)
    options, folder = options or NetworkOptions(), Path(out)
    method = method or ("spore" if options.features is None else "auto")
    _check(method, options, class_weight, weighted, folds)
    auto = method == "auto"
    weighted = method in BASELINES and (weighted or options.weight is not None)
    inputs = [*graphs, labels, *filter(None, [options.features])]
    outputs.protect_inputs(inputs, [folder / name for name in OUTPUTS])
    settings: dict[str, Any] = {"C": C, "beta": beta, "mu": mu, "steps": steps}

    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
        reading = replace(options, no_features=True) if weighted else options
        data = read_networks(graphs, labels, reading, own_features=auto or weighted)
        data = _with_losses(data, graphs, auto, weighted)
        for kind, sentences in ("read", data.taken), ("note", data.notes), ("unused", data.unused):
            for sentence in sentences:
                say(f"{kind}: {sentence}")
        settings |= {
            "features": data.features,
            "weighted": weighted,
            "max_gigabytes": max_gigabytes,
        }

        with outputs.staging(folder) as stage:
            say(f"Fitting {method} on {len(data.names):,} vertices")
            own = {"class_weight": _by_code(class_weight, data), "estimate_folds": folds}
            model: Any = fit_method(method, data.networks, data.codes, **own, **settings)
            summary = _summary(graphs, labels, method, data, model)
            if class_weight:
                summary["parameters"]["class_weight"] = class_weight
            table = prediction_table(data, model)
            write_predictions(table, stage / OUTPUTS[0])
            drawing = drawing_of(data, table, summary)

            def publish(names: Sequence[str]) -> None:
                _conclude(summary, [str(one.message) for one in caught or []])
                _write(stage, data, table, summary, drawing)
                outputs.publish(stage, [stage / name for name in names], "transduce")

            if auto and (row := assessment.estimate(method, model.held_out_, data.codes)):
                summary["cross_validation"].append(row)
            wanted = _comparisons(method, data, folds, summary)
            publish(OUTPUTS)
            if wanted:
                say(f"The predictions are in {folder / OUTPUTS[0]}")
                for name in wanted:
                    say(f"Cross-validating {name}")
                    summary["cross_validation"] += _cross_validated(name, data, folds, settings)
                publish(OUTPUTS[1:])
    return summary


def _check(
    method: str, options: NetworkOptions, class_weight: Any, weighted: bool, folds: int
) -> None:
    if method not in METHODS:
        raise InputError(f"the method must be one of {', '.join(METHODS)}, not {method!r}")
    if folds < 0 or folds == 1:
        raise InputError(f"--folds must be 0, or 2 or more, not {folds}")
    for flag, given in ("--features", options.features), ("--class-weight", class_weight):
        if given and method != "auto":
            raise InputError(f"{method} cannot use {flag}. Give --method auto.")
    if weighted and (options.unweighted or method.startswith("spore")):
        raise InputError("--weighted goes with neither --unweighted nor SPORE. Try --method auto.")


def _with_losses(
    data: NetworkData, graphs: Sequence[PathLike], auto: bool, weighted: bool
) -> NetworkData:
    """With a note on each thing in the networks that the method ignores."""
    lost = [
        f"{file}: {note}" + (" (see --method auto)" if "ignored" in note else "")
        for file, network in zip(graphs, data.networks, strict=True)
        for note in network.simplified
        if not auto and (not weighted or "directions" in note)
    ]
    return replace(data, notes=[*data.notes, *lost])


def _by_code(class_weight: str | Mapping[str, float] | None, data: NetworkData) -> Any:
    if not isinstance(class_weight, Mapping):
        return class_weight
    if unknown := [name for name in class_weight if name not in data.classes]:
        raise InputError(f"--class-weight names {unknown[0]!r}, but the classes are {data.classes}")
    return {data.classes.index(name): weight for name, weight in class_weight.items()}


def _comparisons(method: str, data: NetworkData, folds: int, summary: Summary) -> list[str]:
    """The methods still to cross-validate. Those that would dwarf the fit go in the summary."""
    if not folds:
        return []
    wanted = [] if method == "auto" else [method]
    for name in [name for name in COMPARED if name != method]:
        cheap = assessment.is_affordable(name, method, data.networks, data.codes, folds)
        (wanted if cheap else summary["not_compared"]).append(name)
    return wanted


def _cross_validated(
    method: str, data: NetworkData, folds: int, settings: dict[str, Any]
) -> list[dict[str, Any]]:
    try:
        with warnings.catch_warnings():  # The report speaks of the chosen method's fit.
            warnings.filterwarnings("ignore", "Weights are ignored")
            right = held_out_credit(method, data.networks, data.codes, folds, **settings)
    except InputError as error:  # Another method may need more memory than the chosen one.
        warnings.warn(f"{method} was not cross-validated: {error}", stacklevel=1)
        return []
    row = assessment.estimate(method, right, data.codes)
    return [row] if row else []


def _conclude(summary: Summary, cautions: list[str]) -> None:
    """Fill in what follows from the cross-validation so far."""
    rows = summary["cross_validation"]
    if rows and rows[0]["method"] == summary["method"]:
        summary["estimated_accuracy"] = rows[0]["accuracy"]
        summary["advice"] = assessment.advice(rows)
        if caution := assessment.caution(rows[0], "class_weight" in summary["parameters"]):
            cautions.append(caution)
    summary["warnings"] = list(dict.fromkeys(cautions))


def _write(
    stage: Path, data: NetworkData, table: pd.DataFrame, summary: Summary, drawing: Image
) -> None:
    write_report(stage / "report.html", data, table, summary, drawing)
    write_text(stage / "summary.json", json.dumps(summary, indent=2, ensure_ascii=False) + "\n")


def _summary(
    graphs: Sequence[PathLike], labels: PathLike, method: str, data: NetworkData, model: Any
) -> Summary:
    fitted = {name: getattr(model, f"{name}_", None) for name in ("C", "beta", "alpha")}
    if method in ("spore", "spore-cv", "spore-theta"):
        fitted["mu"] = model.mu
    if method == "spore-iip":
        fitted["steps"] = model.steps
    weights = getattr(model, "weights_", [None] * len(data.networks))
    return {
        "format_version": FORMAT_VERSION,
        "graphgram": __version__,
        "n_vertices": len(data.names),
        "graphs": [
            {
                "file": str(file),
                "n_edges": len(network.rows),
                "weight": weight,
                "alikeness": assessment.alikeness(network, data.codes, model.transduction_),
            }
            for file, network, weight in zip(graphs, data.networks, weights, strict=True)
        ],
        "labels": str(labels),
        "classes": data.classes,
        "n_features": 0 if data.features is None else data.features.shape[1],
        "statuses": {status: int((model.status_ == status).sum()) for status in STATUSES},
        "method": method,
        "parameters": {name: value for name, value in fitted.items() if value is not None},
        "objective": getattr(model, "objective_", None),
        "gap": getattr(model, "gap_", None),
        "signals": getattr(model, "signal_weights_", {}),
        "estimated_accuracy": None,
        "cross_validation": [],
        "not_compared": [],
        "advice": None,
        "taken": data.taken,
        "notes": data.notes,
        "unused": data.unused,
    }
