"""The report of `graphgram transduce`."""

import warnings
from typing import Any

import pandas as pd

from graphgram._utils.files import PathLike
from graphgram.graphs.network import union
from graphgram.io.vertex_labels import LabelledNetworks
from graphgram.report.html import Block, Facts, Image, Notice, Section, Table, write_page
from graphgram.report.transduction_drawing import draw_network, drawn_vertices

_FEW_LABELS = 30
_STATUSES = (
    "Labelled vertices keep their class. Predicted ones were scored by the method. Filled ones got "
    "no score from it, usually because no neighbour is labelled, and take the mean of their "
    "neighbours' scores. Undetermined ones have no path to a label, or are tied between classes."
)


def write_report(
    path: PathLike, data: LabelledNetworks, predictions: pd.DataFrame, summary: dict[str, Any]
) -> None:
    sections = [
        Section("Network", [_drawing(data, predictions, summary), _STATUSES]),
        Section("Predictions", _predictions(data, predictions)),
        Section("How far to trust them", _accuracy(summary)),
        Section("Inputs and method", _inputs(summary)),
    ]
    counts = ", ".join(f"{count:,} {name}" for name, count in summary["statuses"].items() if count)
    intro: list[Block] = [f"{summary['n_vertices']:,} vertices: {counts}."]
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        write_page(path, "Vertex labels", sections, [*intro, *map(Notice, summary["warnings"])])


def _drawing(data: LabelledNetworks, predictions: pd.DataFrame, summary: dict[str, Any]) -> Image:
    weights = [graph["weight"] for graph in summary["graphs"]]
    used = [network for network, weight in zip(data.networks, weights, strict=True) if weight != 0]
    whole = union(used)
    vertices = drawn_vertices(whole, data.codes >= 0)
    caption = "The union of the graphs." if len(data.networks) > 1 else "The network."
    if len(used) < len(weights):
        caption = "The edges of the graphs that got a weight above 0."
    if len(vertices) < whole.n:
        caption += f" Only {len(vertices):,} vertices are drawn, around a well-connected one."
    figure = draw_network(whole.induced(vertices)[0], predictions.iloc[vertices], data.classes)
    return Image(figure, caption)


def _predictions(data: LabelledNetworks, predictions: pd.DataFrame) -> list[Block]:
    counts = pd.crosstab(predictions["prediction"], predictions["status"])
    counts = counts.reindex(data.classes, columns=["labelled", "predicted", "filled"], fill_value=0)
    blocks: list[Block] = [Table(counts.rename_axis("class").reset_index(), "Vertices by class.")]
    open_rows = predictions[predictions["status"].isin(["predicted", "filled"])]
    if len(open_rows):
        closest = open_rows.sort_values("score", key=abs, kind="stable").head(10)
        meaning = "the best class's lead over the next"
        if len(data.classes) == 2:
            meaning = f"positive for {data.classes[1]}"
        caption = f"The closest calls. The score is {meaning}, and is not a probability."
        blocks.append(Table(closest, caption, {"score": ".2g"}))
    return blocks


def _accuracy(summary: dict[str, Any]) -> list[Block]:
    if not summary["cross_validation"]:
        return ["Accuracy was not estimated. That needs --folds above 0 and two labels in a class."]
    rows = pd.DataFrame(summary["cross_validation"])
    held_out, majority = rows["held_out"][0], rows["majority_accuracy"][0]
    table = rows[["method", "accuracy", "balanced_accuracy"]]
    table = table.rename(columns={"balanced_accuracy": "balanced accuracy"})
    caption = (
        f"Cross-validation on {held_out:,} labelled vertices. Always naming the largest class "
        f"would score {majority:.3f}. An undetermined vertex counts as a guess."
    )
    blocks: list[Block] = [
        Table(table, caption, dict.fromkeys(table.columns[1:], ".3f")),
        "These figures carry over to the other vertices only if the labelled ones are typical. "
        "Every method here assumes that an edge tends to join vertices of one class.",
    ]
    if held_out < _FEW_LABELS:
        blocks.append(Notice(f"With only {held_out} labels, these figures are very rough."))
    if rows["accuracy"][0] <= majority:
        blocks.append(Notice(f"{rows['method'][0]} did no better than naming the largest class."))
    return blocks


def _inputs(summary: dict[str, Any]) -> list[Block]:
    graphs = pd.DataFrame(summary["graphs"]).dropna(axis=1).rename(columns={"n_edges": "edges"})
    facts = {"Labels": summary["labels"], "Method": summary["method"], **summary["parameters"]}
    if summary["gap"] is not None:
        facts |= {"Objective": summary["objective"], "Certified gap": f"{summary['gap']:.1e}"}
    blocks: list[Block] = [Table(graphs, formats={"weight": ".3f"}), *summary["notes"]]
    blocks.append(Facts(facts | {"graphgram": summary["graphgram"]}))
    if summary["parameters"].get("mu"):
        blocks.append(
            "This is SPORE (Shivanna et al.) with an anchor to the LS kernel, of weight mu. The "
            "anchor is graphgram's addition: without it the optimum determines no prediction."
        )
    return blocks
