"""`graphgram predict`: stream graphs through a saved model, with a row for every record."""

import argparse
import csv
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from tqdm import tqdm

from graphgram._utils.files import atomic
from graphgram.cli import common
from graphgram.errors import InputError
from graphgram.io.formats import open_source
from graphgram.io.labelled import remarks_as_notes
from graphgram.io.records import Record, collect
from graphgram.report.tables import spreadsheet_text
from graphgram.search import outcomes
from graphgram.search.classifier import BATCH_NODES, KernelClassifier
from graphgram.search.model import load_model

_MODEL_FILES = ("model.json", "weights-*.npz", "model/*")
_UNSEEN = "with a node label that training never saw, whose features have no weight"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", type=Path, metavar="MODEL", help="the folder DIR/model that `select` wrote")
    add("data", type=Path, metavar="DATA", help="TU, gSpan, SDF, or SMILES in a table")
    add("--out", type=Path, required=True, metavar="FILE", help="id, prediction, score, status")
    common.add_column_arguments(parser)


def _batches(records: Iterator[Record]) -> Iterator[list[Record]]:
    batch, size = [], 0
    for record in records:
        batch.append(record)
        size += 1 + len(record.nodes) + len(record.edges)
        if size >= 2 * BATCH_NODES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _classify(classifier: KernelClassifier, records: list[Record]) -> list[tuple[str, str]]:
    """Each valid record's class and score. One that the kernel refuses gets an error instead."""
    if not records:
        return []
    try:
        decisions = classifier.decisions(collect(records))
    except InputError as error:
        if len(records) == 1:
            records[0].error = str(error)
            return []
        half = len(records) // 2
        return _classify(classifier, records[:half]) + _classify(classifier, records[half:])
    names = classifier.classes_[outcomes.predict(decisions)]
    return [
        (str(n), f"{score:z.6g}") for n, score in zip(names, decisions.max(axis=1), strict=True)
    ]


def _rows(classifier: KernelClassifier, batch: list[Record]) -> Iterator[list[str]]:
    answers = iter(_classify(classifier, [record for record in batch if not record.error]))
    for record in batch:
        name = " ".join(record.id.replace("\t", " ").splitlines())
        if record.error:
            yield [name, "", "", f"invalid: {record.place}: {record.error}"]
        else:
            yield [name, *next(answers), "ok"]


def run(args: argparse.Namespace) -> int:
    kept = [path for pattern in _MODEL_FILES for path in args.model.glob(pattern)]
    common.protect_inputs([args.data, args.model, *kept], [args.out])
    if args.out.is_dir():
        raise InputError(f"{args.out}: --out must name a file, and this is a folder")
    model = load_model(args.model)
    source = open_source(args.data, args.smiles, args.id)
    known, remarks = set(model.node_labels), Counter[str]()
    total = invalid = familiar = 0
    interval = 0.2 if sys.stderr.isatty() else 10
    with (
        atomic(args.out) as scratch,
        scratch.open("w", encoding="utf-8", newline="") as stream,
        tqdm(desc="predicting", unit=" graphs", delay=2, mininterval=interval) as bar,
    ):
        writer = csv.writer(stream, delimiter="\t", lineterminator="\n")
        writer.writerow(["id", "prediction", "score", "status"])
        for batch in _batches(source.records):
            writer.writerows(map(spreadsheet_text, row) for row in _rows(model.classifier, batch))
            valid = [record for record in batch if not record.error]
            remarks.update(remark for record in valid for remark in record.remarks)
            remarks.update(_UNSEEN for record in valid if not known.issuperset(record.nodes))
            familiar += sum(not known.isdisjoint(record.nodes) for record in valid)
            total, invalid = total + len(batch), invalid + len(batch) - len(valid)
            bar.update(len(batch))
        if not total:
            raise InputError(f"{source.where}: holds no graphs")
        kind = source.kind_given(remarks, total - invalid)
        if total > invalid and not familiar and kind != model.kind:
            raise InputError(
                f"{source.where}: none of its node labels is among the model's "
                f"({', '.join(model.node_labels[:8])}). Use the training file's format."
            )
    for text in (*source.notes, *remarks_as_notes(remarks)):
        common.note(text)
    if total > invalid and kind != model.kind:
        common.note(
            f"Warning: the model was trained on {model.kind} and these are {kind}. "
            "The predictions hold only if both label their vertices and edges alike."
        )
    if len(classes := model.classifier.classes_.tolist()) == 2:
        common.note(f"A positive score means {classes[1]!r}, and a negative one {classes[0]!r}.")
    print(f"Predicted {total - invalid:,} of {total:,} records ({invalid:,} invalid): {args.out}")
    return 0
