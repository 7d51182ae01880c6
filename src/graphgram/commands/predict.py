"""`graphgram predict` as one function: a row for every record of a file, as it streams past."""

from collections import Counter
from itertools import islice
from pathlib import Path

from threadpoolctl import threadpool_limits

from graphgram._utils.files import PathLike
from graphgram.commands import outputs
from graphgram.commands.batches import Note, apply_to_valid, batches, progress, silent
from graphgram.commands.predictors import FitPredictor, Predictor, Tally, open_predictor
from graphgram.commands.workers import in_order
from graphgram.errors import InputError
from graphgram.graphs import Graphs
from graphgram.io.columns import Columns, find
from graphgram.io.datasets import remarks_as_notes
from graphgram.io.formats import open_source
from graphgram.io.records import Source, collect
from graphgram.learning.structure import MAX_EXPLAINED_NODES
from graphgram.report.fit_explanations import MAX_DRAWINGS, write_explanations
from graphgram.report.rows import format_note, row_writer

_MODEL_FILES = ("model.json", "weights-*.npz", "model/*")
_UNSEEN = "with a node label that training never saw, whose features have no weight"


def check_kind(predictor: Predictor, source: Source) -> None:
    """Refuse at once a file that lacks the molecules or the attributes that the model needs."""
    if isinstance(predictor, FitPredictor) and not predictor.kind == source.kind == "molecules":
        first = list(islice((record for record in source.records if not record.error), 1))
        try:
            if first:
                predictor.model.as_trained(collect(first))
        except InputError as error:
            raise InputError(f"{source.where}: {error}") from None


def closing_notes(predictor: Predictor, source: Source, tally: Tally) -> list[str]:
    """What to say once a whole file is predicted. Raises if the predictions mean nothing."""
    if not tally.total:
        raise InputError(f"{source.where}: holds no graphs")
    valid, notes = tally.total - tally.invalid, remarks_as_notes(tally.remarks)
    if isinstance(predictor, FitPredictor):
        kind, noted = source.kind, "to treat with care, as the column `note` says"
    else:
        kind, noted = source.kind_given(tally.remarks, valid), _UNSEEN
    if tally.noted:
        notes += remarks_as_notes(Counter({noted: tally.noted}))
    if valid and predictor.node_labels and predictor.kind not in (None, kind):
        if not tally.familiar:
            raise InputError(
                f"{source.where}: none of its node labels is among the model's "
                f"({', '.join(sorted(predictor.node_labels)[:8])}). Use the training file's format."
            )
        notes.append(
            f"Warning: the model was trained on {predictor.kind} and these are {kind}. "
            "The predictions hold only if both label their vertices and edges alike."
        )
    pairs = [one.tolist() for one in predictor.classes if one is not None and len(one) == 2]
    for no, yes in dict.fromkeys(map(tuple, pairs)):
        notes.append(f"A positive score means {yes!r}, and a negative one {no!r}.")
    return notes


def _explained_target(predictor: Predictor, folder: Path, label: str | None) -> int:
    if not isinstance(predictor, FitPredictor):
        raise InputError(f"{folder}: --explain needs a model from `graphgram fit`, not `select`")
    names = predictor.model.names
    return 0 if label is None else names.index(find(str(folder), names, label))


def _explain(page: PathLike, predictor: Predictor, target: int, source: Source, valid: int) -> None:
    assert isinstance(predictor, FitPredictor)

    def accepted(graphs: Graphs) -> Graphs:
        predictor.model.predict(graphs)
        return graphs

    small = (
        one for one in source.records if not one.error and len(one.nodes) <= MAX_EXPLAINED_NODES
    )
    records = list(islice(small, MAX_DRAWINGS))
    graphs = Graphs.concatenate(apply_to_valid(accepted, records))
    write_explanations(page, predictor.model, graphs, target, valid, Path(source.where).name)


def predict(
    model: PathLike,
    data: PathLike,
    out: PathLike,
    columns: Columns | None = None,
    *,
    format: str = "tsv",
    explain: PathLike | None = None,
    explain_label: str | None = None,
    jobs: int = 1,
    note: Note = silent,
) -> Tally:
    """Write the predictions of the model in the folder `model` to the file `out`.

    docs/predict.md describes the arguments. `note` receives each message.
    """
    folder, written = Path(model), [Path(path) for path in (out, explain) if path is not None]
    kept = [path for pattern in _MODEL_FILES for path in folder.glob(pattern)]
    outputs.protect_inputs([data, folder, *kept], written)
    for path, option in zip(written, ("--out", "--explain"), strict=False):
        if path.is_dir():
            raise InputError(f"{path}: {option} must name a file, and this is a folder")
    if len({path.resolve() for path in written}) < len(written):
        raise InputError(f"{out}: --out and --explain must name two files")
    if explain is None and explain_label is not None:
        raise InputError("--explain-label needs --explain PAGE.html")
    predictor = open_predictor(folder)
    target = 0 if explain is None else _explained_target(predictor, folder, explain_label)
    source, tally = open_source(data, columns or Columns()), Tally()
    check_kind(predictor, source)
    with (
        threadpool_limits(1),  # as in a worker, so that any number of jobs rounds alike
        row_writer(out, predictor.header, format) as write,
        progress("predicting", None, 0, note) as bar,
    ):
        for rows, part in in_order(predictor.rows, batches(source.raws()), jobs):
            write(rows)
            tally.add(part)
            bar.update(part.total)
        notes = [*source.notes, *closing_notes(predictor, source, tally), format_note(out, format)]
    if explain is not None:
        _explain(explain, predictor, target, source, tally.total - tally.invalid)
        if len(predictor.classes) > 1 and explain_label is None:
            notes.append("The page explains the first target. --explain-label names another.")
    for text in filter(None, notes):
        note(text)
    return tally
