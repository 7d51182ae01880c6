"""The page of `predict --explain`: each atom's or node's share of a prediction."""

import numpy as np
import pandas as pd

from graphgram._utils.files import PathLike
from graphgram.graphs import Graphs
from graphgram.learning.model import Model
from graphgram.learning.structure import MAX_EXPLAINED_NODES
from graphgram.report import drawings
from graphgram.report.fit_columns import caption, clipped
from graphgram.report.html import Block, Drawing, Fold, Gallery, Section, Table, write_page

MAX_DRAWINGS = 100

_LISTED = 5  # of each graph's nodes


def _key(model: Model, target: int, part: str) -> str:
    name, classes = model.names[target], model.classes[target]
    if classes is None:
        return (
            f"Orange {part}s raise the predicted {name}, and blue ones lower it. The shares add up "
            f"to the prediction less the model's baseline, {model.baseline(target):z.3g}. The "
            "brackets hold the 90% interval."
        )
    if len(classes) == 2:
        return (
            f"Orange {part}s speak for {name} = {classes[1]}, and blue ones for {classes[0]}. The "
            f"shares add up to the log odds of {classes[1]} less the model's baseline, "
            f"{model.baseline(target):z.3g}. The brackets hold the predicted class's probability."
        )
    return (
        f"Orange {part}s speak for the predicted class, and blue ones against it. The shares are "
        "in log odds. The brackets hold the predicted class's probability."
    )


def _largest(graph: Graphs, shares: np.ndarray) -> str:
    order = np.argsort(-np.abs(shares), kind="stable")[:_LISTED]
    labels = (graph.label_names.get(code, "") for code in graph.node_labels[order].tolist())
    return ", ".join(
        f"{node + 1} ({label}) {shares[node]:+z.2g}"
        for node, label in zip(order, labels, strict=True)
    )


def write_explanations(
    path: PathLike, model: Model, graphs: Graphs, target: int, total: int, source: str
) -> None:
    """Draw `graphs`, which are the first of the `total` that were predicted."""
    part = "atom" if model.kind == "molecules" else "node"
    shown = (
        f"These are the first {len(graphs):,} of the {total:,} records that were predicted. "
        f"Any with more than {MAX_EXPLAINED_NODES:,} {part}s is left out."
    )
    intro: list[Block] = [
        _key(model, target, part),
        f"A share shows what the model has learnt to associate with that {part} and its "
        "surroundings. It does not prove a cause.",
        *[shown] * (len(graphs) < total),
    ]
    sections = []
    if len(graphs):
        found, shares = model.predict(graphs), model.explain(graphs, target)
        scale = float(np.quantile([np.abs(one).max() for one in shares], 0.75)) or 1.0
        pictures = []
        for row, graph in enumerate(graphs):
            text = f"{caption(found, target, row, model.classes[target])}\n{found.notes[row]}"
            picture = drawings.draw(graph, shares[row] / scale)
            pictures.append(Drawing(picture, text.strip(), clipped(graph.ids[0])))
        table = {
            "Id": graphs.ids,
            "Sum": [one.sum() for one in shares],
            f"Largest: the {part}'s number, label and share": list(map(_largest, graphs, shares)),
        }
        blocks: list[Block] = [
            Gallery([Drawing(drawings.colour_bar(scale), f"One {part}'s share")], drawings.WIDTH),
            Gallery(pictures, drawings.WIDTH),
            Fold("The shares as numbers", [Table(pd.DataFrame(table), formats={"Sum": ".3g"})]),
        ]
        sections.append(Section(f"Shares of {model.names[target]}", blocks))
    write_page(path, f"Why these predictions for {source}", sections, intro, command="predict")
