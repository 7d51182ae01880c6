"""A whole file of graphs with their targets, checked, and what was noticed on the way."""

import warnings
from collections import Counter
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Literal

import numpy as np

from graphgram._utils.files import PathLike
from graphgram.errors import InputError
from graphgram.graphs import Graphs
from graphgram.graphs.targets import Targets
from graphgram.io.classes import MAX_CLASSES
from graphgram.io.columns import TASKS, Columns
from graphgram.io.formats import open_source
from graphgram.io.records import MAX_GRAPHS as MAX_GRAPHS
from graphgram.io.records import Record, Source, collect
from graphgram.io.targets import MOST_CLASSES, FileTargets, read_targets


@dataclass(frozen=True)
class Dataset:
    graphs: Graphs
    targets: Targets
    split: np.ndarray | None  # the text of the column `Columns.split`
    kind: str  # from `Source.kind_given`
    skipped: list[Record]
    layout: list[str]  # how the file was understood
    remarks: list[str]  # what was unusual in its graphs

    @property
    def notes(self) -> list[str]:
        return [*self.layout, *self.remarks]

    @property
    def label(self) -> str:
        return self.targets.names[0]

    @property
    def y(self) -> np.ndarray:
        """The first target, which if it is of classes must have no gaps."""
        classes = self.targets.classes[0]
        return self.targets.values[:, 0] if classes is None else classes[self.targets.codes()]


def remarks_as_notes(remarks: Counter[str]) -> list[str]:
    return [f"{n:,} graph{'s' * (n != 1)} {remark}." for remark, n in remarks.items()]


def invalid(source: Source, record: Record) -> InputError:
    return InputError(
        f"{source.where}, {record.place}: {record.error}. Mend it, or leave such records out "
        "with --skip-invalid (in Python or the workflow's config, `skip_invalid`)."
    )


def _records(source: Source, skip_invalid: bool, limit: int | None) -> list[Record]:
    if limit is not None and sum(1 for _ in islice(source.raws(), limit + 1)) > limit:
        raise InputError(
            f"{source.where}: more than the limit of {limit:,} graphs. Choose the kernel on a "
            "sample of them, or use `graphgram fit`. `graphgram predict` takes any number."
        )
    records = []
    for record in source.records:
        if record.error and not skip_invalid:
            raise invalid(source, record)
        records.append(record)
    if not records:
        raise InputError(f"{source.where}: holds no graphs")
    if all(record.error for record in records):
        first = records[0]
        raise InputError(f"{source.where}: no valid graph ({first.place}: {first.error})")
    return records


def read_dataset(
    path: PathLike,
    chosen: Columns | None = None,
    *,
    skip_invalid: bool = False,
    limit: int | None = None,
    gaps: bool = True,
    most_classes: int = MOST_CLASSES,
    labelled: bool = True,
) -> Dataset:
    """Without `gaps`, a record must have its target. Unless `labelled`, no target is read."""
    chosen = chosen or Columns()
    source = open_source(path, chosen, training=labelled)
    records = _records(source, skip_invalid, limit)
    found = FileTargets(Targets((), np.empty((len(records), 0)), ()), None, {}, [])
    if labelled:
        found = read_targets(source, chosen, records, most_classes)
    for row in np.flatnonzero(~found.targets.known.all(axis=1)).tolist():
        record, name = records[row], found.targets.names[0]
        if not record.error and (row in found.errors or not gaps):
            cell = repr(record.fields[name]) if record.fields.get(name) else "empty"
            what = "number" if found.targets.classes[0] is None else "class"
            record.error = found.errors.get(row, f"the {what} is missing ({name!r} is {cell})")
            if not skip_invalid:
                raise invalid(source, record)
    rows = [row for row, record in enumerate(records) if not record.error]
    remarks = Counter(remark for row in rows for remark in records[row].remarks)
    return Dataset(
        collect([records[row] for row in rows]),
        found.targets[rows],
        None if found.split is None else found.split[rows],
        source.kind_given(remarks, len(rows)),
        [record for record in records if record.error],
        [*source.notes, *found.notes],
        remarks_as_notes(remarks),
    )


def read_classified(
    path: PathLike,
    chosen: Columns | None = None,
    *,
    skip_invalid: bool = False,
    limit: int | None = None,
) -> Dataset:
    """Graphs that each have one of a few classes."""
    chosen = replace(chosen or Columns(), task="classify")
    return read_dataset(
        path, chosen, skip_invalid=skip_invalid, limit=limit, gaps=False, most_classes=MAX_CLASSES
    )


def read_graphs(
    path: PathLike,
    *,
    label: str | Literal[False] | None = None,
    smiles: str | None = None,
    skip_invalid: bool = False,
    task: str = "classify",
    id: str | None = None,
    sheet: str | None = None,
) -> tuple[Graphs, Any]:
    """Read graphs and their target from a TU, gSpan, SMILES or SDF file.

    The target is an array of classes: integers if all are whole numbers, and text otherwise. With
    `task="regress"` it is an array of floats, and with `label=False` it is None.

    `label`, `smiles`, `id` and `sheet` name the columns and the sheet where the file leaves a
    doubt. An invalid record, or one without a target, raises `InputError`, or with `skip_invalid`
    is left out with a warning.
    """
    if task not in TASKS:
        raise InputError(f"task must be 'classify' or 'regress', not {task!r}")
    chosen = Columns(smiles, id, sheet, (label,) if label else (), task=task)
    labelled = label is not False
    data = read_dataset(path, chosen, skip_invalid=skip_invalid, gaps=False, labelled=labelled)
    for note in data.remarks:
        warnings.warn(f"{path}: {note}", stacklevel=2)
    for record in data.skipped:
        warnings.warn(f"{path}, {record.place}: skipped: {record.error}", stacklevel=2)
    return data.graphs, data.y if labelled else None
