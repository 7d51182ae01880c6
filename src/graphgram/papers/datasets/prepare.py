"""From downloaded or a user's files to the two-class problem that the workflow runs on."""

import sys
from collections.abc import Sequence

import numpy as np

from graphgram._utils.files import PathLike
from graphgram.errors import InputError
from graphgram.graphs import Graphs, label_code
from graphgram.io.columns import Columns
from graphgram.io.datasets import MAX_GRAPHS, read_classified
from graphgram.papers.datasets.registry import lookup


def without_label(graphs: Graphs, label: str) -> Graphs:
    """The graphs less every vertex with this label."""
    kept = graphs.node_labels != np.uint64(label_code(label))
    kept_before = np.concatenate([[0], np.cumsum(kept)])
    sources = np.repeat(np.arange(len(kept)), np.diff(graphs.edge_ptr))
    arcs = kept[sources] & kept[graphs.neighbours]
    degrees = np.bincount(sources[arcs], minlength=len(kept))[kept]
    return Graphs(
        kept_before[graphs.node_ptr],
        np.concatenate([[0], np.cumsum(degrees)]),
        kept_before[graphs.neighbours[arcs]],
        graphs.node_labels[kept],
        graphs.edge_labels[arcs],
        graphs.ids,
        graphs.label_names,
    )


def load_file(
    path: PathLike,
    *,
    label: str | None = None,
    smiles: str | None = None,
    skip_invalid: bool = False,
    folds: int = 10,
) -> tuple[Graphs, np.ndarray]:
    """A two-class file, with the class that sorts last as +1. Notes go to standard error."""
    chosen = Columns(smiles=smiles, labels=(label,) if label else ())
    data = read_classified(path, chosen, skip_invalid=skip_invalid, limit=MAX_GRAPHS)
    names, counts = np.unique(data.y, return_counts=True)
    if len(names) != 2:
        raise InputError(
            f"{path}: the paper's experiment needs two classes, but {data.label!r} has "
            f"{len(names)}: {', '.join(map(str, names))}."
            + (" `graphgram select` takes more." if len(names) > 2 else "")
        )
    if counts.min() < folds:
        raise InputError(
            f"{path}: class {names[counts.argmin()]} has {counts.min()} graphs, "
            f"fewer than the {folds} folds. Add graphs or use fewer folds."
        )
    notes = [f"{record.place}: skipped: {record.error}" for record in data.skipped]
    for note in [*notes, *data.notes, f"class {names[1]} is +1 and class {names[0]} is -1."]:
        print(f"{path}: {note}", file=sys.stderr)
    return data.graphs, np.where(data.y == names[1], 1, -1)


def load_dataset(name: str, paths: Sequence[PathLike]) -> tuple[Graphs, np.ndarray]:
    """A data set from its registry files, checked against the registry's counts."""
    entry = lookup(name)
    graphs, y = load_file(paths[0])
    if entry.drop_label is not None:
        graphs = without_label(graphs, entry.drop_label)
    for what, expected, found in (
        ("graphs", entry.n, len(graphs)),
        ("positive graphs", entry.positives, int((y > 0).sum())),
        ("vertices", entry.nodes, len(graphs.node_labels)),
        ("edges", entry.edges, len(graphs.neighbours) // 2),
    ):
        if expected is not None and expected != found:
            raise InputError(f"{paths[0]}: {name} should have {expected:,} {what}, not {found:,}")
    return graphs, y
