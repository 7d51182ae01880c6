"""`graphgram transduce`: networks and some labels in, every vertex out."""

import argparse
import json
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphgram import __version__
from graphgram._utils.files import write_text
from graphgram.cli import common
from graphgram.errors import InputError
from graphgram.transduction.memory import MAX_GIGABYTES

if TYPE_CHECKING:
    import pandas as pd

    from graphgram.io.vertex_labels import LabelledNetworks

FORMAT_VERSION = 1
METHODS = (
    *("spore", "spore-cv", "spore-theta", "spore-iip", "spore-exact"),
    *("ls", "laplacian", "normalized-laplacian", "label-spreading"),
)
COMPARED = ("ls", "label-spreading")
OUTPUTS = ("predictions.tsv", "report.html", "summary.json")
STATUSES = ("labelled", "predicted", "filled", "undetermined")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("graphs", nargs="+", metavar="GRAPH", help="an edge list, GraphML, GML or Matrix Market")
    add("--labels", required=True, metavar="FILE", help="a table of vertices and their classes")
    add("--out", required=True, type=Path, metavar="DIR", help="the folder for the results")
    add("--label", metavar="NAME", help="the column of classes, if there could be several")
    add(
        "--method",
        choices=METHODS,
        default="spore",
        metavar="NAME",
        help=f"one of {', '.join(METHODS)} (default: spore)",
    )
    add("--C", type=float, default=1.0, help="SPORE's cost of errors (default: 1)")
    add("--beta", type=float, default=1.0, help="SPORE's weight on the spectrum (default: 1)")
    add("--mu", type=float, default=1.0, help="SPORE's weight on the anchor (default: 1)")
    add("--steps", type=int, default=10, metavar="T", help="steps of spore-iip (default: 10)")
    add(
        "--folds",
        type=int,
        default=3,
        metavar="K",
        help="folds for the estimate of accuracy, or 0 for none (default: 3)",
    )
    add(
        "--max-gigabytes",
        type=float,
        default=MAX_GIGABYTES,
        metavar="GB",
        help=f"refuse a graph that needs more memory (default: {MAX_GIGABYTES:g})",
    )


def run(args: argparse.Namespace) -> int:
    from graphgram.io.vertex_labels import read_labelled_networks

    if args.folds < 0 or args.folds == 1:
        raise InputError(f"--folds must be 0, or 2 or more, not {args.folds}")
    inputs = [Path(name) for name in (*args.graphs, args.labels)]
    common.protect_inputs(inputs, [args.out / name for name in OUTPUTS])
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
        data = read_labelled_networks(args.graphs, args.labels, args.label)
        for note in data.notes:
            common.note(f"note: {note}")
        with common.staging(args.out) as stage:
            model, summary = _fit(args, data)
            summary["warnings"] = list(dict.fromkeys(str(one.message) for one in caught or []))
            _write(stage, data, _predictions(data, model), summary)
    for caution in summary["warnings"]:
        common.note(f"warning: {caution}")
    print(", ".join(f"{count:,} {status}" for status, count in summary["statuses"].items()))
    for row in summary["cross_validation"]:
        print(f"{row['method']}: accuracy {row['accuracy']:.3f} on {row['held_out']} hidden labels")
    print(f"Wrote {', '.join(OUTPUTS)} to {args.out}")
    return 0


def _fit(args: argparse.Namespace, data: "LabelledNetworks") -> tuple[Any, dict[str, Any]]:
    from graphgram.transduction.methods import fit_method

    options = {name: getattr(args, name) for name in ("C", "beta", "mu", "steps", "max_gigabytes")}
    common.note(f"Fitting {args.method} on {len(data.names):,} vertices")
    model = fit_method(args.method, data.networks, data.codes, **options)
    return model, _summary(args, data, model, _estimates(args, data, options))


def _write(
    stage: Path, data: "LabelledNetworks", predictions: "pd.DataFrame", summary: dict[str, Any]
) -> None:
    from graphgram.report.tables import write_tsv
    from graphgram.report.transduction_report import write_report

    write_report(stage / "report.html", data, predictions, summary)
    write_tsv(predictions, stage / "predictions.tsv")
    write_text(stage / "summary.json", json.dumps(summary, indent=2, ensure_ascii=False) + "\n")
    common.publish(stage, [stage / name for name in OUTPUTS])


def _estimates(
    args: argparse.Namespace, data: "LabelledNetworks", options: dict[str, Any]
) -> list[dict[str, Any]]:
    """Cross-validation over the labelled vertices, for the method and the sparse baselines."""
    import numpy as np

    from graphgram.transduction.methods import held_out_credit

    rows = []
    for method in dict.fromkeys([args.method, *COMPARED] if args.folds else []):
        common.note(f"Cross-validating {method}")
        try:
            right = held_out_credit(method, data.networks, data.codes, args.folds, **options)
        except InputError as error:  # A baseline may need more memory than the chosen method.
            warnings.warn(f"{method} was not cross-validated: {error}", stacklevel=1)
            continue
        codes, right = data.codes[~np.isnan(right)], right[~np.isnan(right)]
        if len(right):
            recalls = [right[codes == code].mean() for code in np.unique(codes)]
            rows.append(
                {
                    "method": method,
                    "held_out": len(right),
                    "accuracy": float(right.mean()),
                    "balanced_accuracy": float(np.mean(recalls)),
                    "majority_accuracy": float(np.bincount(codes).max() / len(codes)),
                }
            )
    return rows


def _predictions(data: "LabelledNetworks", model: Any) -> "pd.DataFrame":
    """With more than two classes, the score is the best class's lead over the next."""
    import numpy as np
    import pandas as pd

    scores = model.scores_
    if scores.ndim == 2:
        scores = np.diff(np.sort(scores, axis=1)[:, -2:], axis=1)[:, 0]
    return pd.DataFrame(
        {
            "node": data.names,
            "prediction": np.array([*data.classes, ""], dtype=object)[model.transduction_],
            "score": np.where(model.transduction_ < 0, np.nan, scores.round(9) + 0.0),
            "status": model.status_,
        }
    )


def _summary(
    args: argparse.Namespace, data: "LabelledNetworks", model: Any, estimates: list[dict[str, Any]]
) -> dict[str, Any]:
    fitted = {name: getattr(model, f"{name}_", None) for name in ("C", "beta", "alpha")}
    if args.method in ("spore", "spore-cv", "spore-theta"):
        fitted["mu"] = model.mu
    if args.method == "spore-iip":
        fitted["steps"] = model.steps
    weights = getattr(model, "weights_", [None] * len(data.networks))
    own = [row["accuracy"] for row in estimates if row["method"] == args.method]
    return {
        "format_version": FORMAT_VERSION,
        "graphgram": __version__,
        "n_vertices": len(data.names),
        "graphs": [
            {"file": file, "n_edges": len(network.rows), "weight": weight}
            for file, network, weight in zip(args.graphs, data.networks, weights, strict=True)
        ],
        "labels": args.labels,
        "classes": data.classes,
        "statuses": {status: int((model.status_ == status).sum()) for status in STATUSES},
        "method": args.method,
        "parameters": {name: value for name, value in fitted.items() if value is not None},
        "objective": getattr(model, "objective_", None),
        "gap": getattr(model, "gap_", None),
        "estimated_accuracy": own[0] if own else None,
        "cross_validation": estimates,
        "notes": data.notes,
    }
