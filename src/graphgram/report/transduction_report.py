"""The report of `graphgram transduce`, and the sentences that the console shares with it."""

import warnings
from typing import Any

import pandas as pd

from graphgram._utils.files import PathLike
from graphgram.graphs.network import union
from graphgram.io.network_data import NetworkData
from graphgram.report.html import Block, Facts, Image, Notice, Section, Table, write_page
from graphgram.report.transduction_drawing import draw_network, drawn_vertices

Summary = dict[str, Any]

_FEW_LABELS = 30
_STATUSES = (
    "Labelled vertices keep their class. Predicted ones were scored by the method. Filled ones got "
    "no score from it, usually because no neighbour is labelled, and take the mean of their "
    "neighbours' scores. Undetermined ones have no path to a label, or are tied between classes."
)
_AUTO_STATUSES = (
    "Labelled vertices keep their class. Predicted ones were scored by the method. Filled ones lie "
    "very far from every label, and take the class of the nearest. Undetermined ones have neither "
    "features nor a path to a label, or are tied between classes."
)


def write_report(
    path: PathLike, data: NetworkData, predictions: pd.DataFrame, summary: Summary, drawing: Image
) -> None:
    auto = summary["method"] == "auto"
    sections = [
        Section("Network", [drawing, _AUTO_STATUSES if auto else _STATUSES]),
        Section("Predictions", _predictions(data, predictions, auto)),
        Section("How far to trust them", _accuracy(summary)),
        Section("What they rest on", _signals(summary)),
        Section("Inputs and method", _inputs(summary)),
    ]
    counts = ", ".join(f"{count:,} {name}" for name, count in summary["statuses"].items() if count)
    intro: list[Block] = [f"{summary['n_vertices']:,} vertices: {counts}."]
    if summary["estimated_accuracy"] is not None:
        own = summary["cross_validation"][0]
        intro.append(
            f"With their labels hidden, {own['accuracy']:.1%} of {own['held_out']:,} vertices were "
            f"predicted right. Always naming the largest class gets {own['majority_accuracy']:.1%}."
        )
    intro += map(Notice, filter(None, [*summary["warnings"], summary["advice"]]))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        write_page(path, "Vertex labels", sections, intro, command="transduce")


def drawing_of(data: NetworkData, predictions: pd.DataFrame, summary: Summary) -> Image:
    weights = [graph["weight"] for graph in summary["graphs"]]
    used = [network for network, weight in zip(data.networks, weights, strict=True) if weight != 0]
    whole = used[0] if len(used) == 1 else union(used)
    vertices = drawn_vertices(whole, data.codes >= 0)
    caption = "The union of the graphs." if len(data.networks) > 1 else "The network."
    if len(used) < len(weights):
        caption = "The edges of the graphs that got a weight above 0."
    if len(vertices) < whole.n:
        caption += (
            f" Only {len(vertices):,} vertices are drawn, around a well-connected one, and the "
            "legend counts only those."
        )
    figure = draw_network(whole.induced(vertices)[0], predictions.iloc[vertices], data.classes)
    return Image(figure, caption)


def alikeness_sentences(summary: Summary) -> list[str]:
    """For each network, whether its edges join vertices of one class."""
    sentences = []
    for graph in summary["graphs"]:
        if not (found := graph["alikeness"]):
            continue
        same, chance, edges = found["same_class"], found["by_chance"], found["edges"]
        margin = max(2 * (chance * (1 - chance) / edges) ** 0.5, 0.05 * (1 - chance))
        verdict = "are no more alike than strangers"
        if abs(same - chance) > margin:
            verdict = "are alike" if same > chance else "tend to differ"
        where = f" in {graph['file']}" if len(summary["graphs"]) > 1 else ""
        counted = f"the {edges:,} edges between labelled vertices join one class"
        if found["basis"] == "predictions":
            # Predictions are made from neighbours, and so cannot show that neighbours are alike.
            sentences.append(
                f"Too few edges{where} join labelled vertices to tell how alike neighbours are. "
                f"As predicted, {same:.0%} join one class, against {chance:.0%} by chance."
            )
        else:
            sentences.append(
                f"Neighbours{where} {verdict}: {same:.0%} of {counted}, "
                f"against {chance:.0%} by chance."
            )
    return sentences


def _predictions(data: NetworkData, predictions: pd.DataFrame, auto: bool) -> list[Block]:
    statuses = ["labelled", "predicted", "filled"]
    counts = (
        predictions.groupby(["prediction", "status"], observed=True).size().unstack(fill_value=0)
    )
    counts = counts.reindex(data.classes, columns=statuses, fill_value=0)
    blocks: list[Block] = [Table(counts.rename_axis("class").reset_index(), "Vertices by class.")]
    margins = predictions["score"][predictions["status"].isin(statuses[1:])].abs()
    if len(margins):
        closest = predictions.loc[margins.nsmallest(10).index]
        meaning = "the best class's lead over the next"
        if len(data.classes) == 2:
            meaning = f"positive for {data.classes[1]}"
        caption = f"The closest calls. The score is {meaning}, and is not a probability."
        shown = closest.iloc[:, :4]
        if auto:
            caption = "The closest calls, with the predicted class's lead over the next."
            lead, probability = closest["score"].abs(), closest.iloc[:, 4:].max(axis=1)
            shown = closest.iloc[:, :2].assign(probability=probability, lead=lead)
        blocks.append(Table(shown, caption, {"score": ".2g", "probability": ".3f", "lead": ".3f"}))
    return blocks


def _accuracy(summary: Summary) -> list[Block]:
    if not summary["cross_validation"]:
        return ["Accuracy was not estimated. That needs --folds above 0 and two labels in a class."]
    rows = pd.DataFrame(summary["cross_validation"])
    held_out, majority = rows["held_out"][0], rows["majority_accuracy"][0]
    table = rows[["method", "held_out", "accuracy", "balanced_accuracy"]]
    table.columns = ["method", "hidden labels", "accuracy", "balanced accuracy"]
    caption = (
        f"Cross-validation on labelled vertices. Always naming the largest class would score "
        f"{majority:.3f}. Balanced accuracy is the mean over the classes. An undetermined vertex "
        "counts as a guess."
    )
    blocks: list[Block] = [
        Table(table, caption, dict.fromkeys(table.columns[2:], ".3f") | {"hidden labels": ",.0f"}),
        "These figures carry over to the other vertices only if the labelled ones are typical. "
        "Every method but auto assumes that an edge tends to join vertices of one class.",
    ]
    if summary["not_compared"]:
        blocks.append(f"Not compared, to save time: {', '.join(summary['not_compared'])}.")
    if held_out < _FEW_LABELS:
        blocks.append(Notice(f"With only {held_out} labels, these figures are very rough."))
    return blocks


def _signals(summary: Summary) -> list[Block]:
    blocks: list[Block] = [*alikeness_sentences(summary)] or ["No edge joins two known classes."]
    if shares := summary["signals"]:
        rows = [(name, share) for name, share in shares.items() if share >= 0.02]
        table = pd.DataFrame(rows, columns=["signal", "share"])
        caption = (
            "The signals that have 2% or more of the weight. They overlap, so one can stand in "
            "for another. Where neighbours differ, a neighbour's class counts against that class."
        )
        blocks.append(Table(table, caption, {"share": ".0%"}))
    return [*blocks, *(f"Not used: {sentence}" for sentence in summary["unused"])]


def _inputs(summary: Summary) -> list[Block]:
    graphs = pd.DataFrame(summary["graphs"])[["file", "n_edges", "weight"]].dropna(axis=1)
    graphs = graphs.rename(columns={"n_edges": "edges"})
    if len(graphs) > 1:
        graphs.insert(0, "network", range(1, len(graphs) + 1))
    facts = {"Labels": summary["labels"], "Method": summary["method"], **summary["parameters"]}
    if summary["gap"] is not None:
        facts |= {"Objective": summary["objective"], "Certified gap": f"{summary['gap']:.1e}"}
    blocks: list[Block] = [Table(graphs, formats={"weight": ".3f", "edges": ",.0f"})]
    blocks += [*summary["taken"], *summary["notes"]]
    blocks.append(Facts(facts | {"graphgram": summary["graphgram"]}))
    if summary["parameters"].get("mu"):
        blocks.append(
            "This is SPORE (Shivanna et al.) with an anchor to the LS kernel, of weight mu. The "
            "anchor is graphgram's addition: without it the optimum determines no prediction."
        )
    if summary["method"] == "auto":
        blocks.append(
            "auto is graphgram's own method, and is in neither paper. It makes many signals from "
            "the labels, edges and features, and weighs each on labels that were hidden from it."
        )
    return blocks
