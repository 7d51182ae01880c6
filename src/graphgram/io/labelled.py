"""A whole file of graphs with their classes, checked, and what was noticed on the way."""

import warnings
from collections import Counter
from dataclasses import dataclass
from itertools import islice

import numpy as np

from graphgram._utils.files import PathLike
from graphgram.errors import InputError
from graphgram.graphs import Graphs
from graphgram.io import classes
from graphgram.io.formats import open_source
from graphgram.io.records import Record, Source, collect

MAX_GRAPHS = 25_000  # for choosing a kernel, which holds a dense Gram matrix


@dataclass(frozen=True)
class Labelled:
    graphs: Graphs
    y: np.ndarray
    kind: str  # from `Source.kind_given`
    label: str  # the column that `y` came from
    skipped: list[Record]
    layout: tuple[str, ...]  # how the file was understood
    remarks: list[str]  # what was unusual in its graphs

    @property
    def notes(self) -> list[str]:
        return [*self.layout, *self.remarks]


def remarks_as_notes(remarks: Counter[str]) -> list[str]:
    return [f"{n:,} graph{'s' * (n != 1)} {remark}." for remark, n in remarks.items()]


def _take(source: Source, limit: int | None, skip_invalid: bool) -> list[Record]:
    if limit is not None and sum(1 for _ in islice(source.unparsed(), limit + 1)) > limit:
        raise InputError(
            f"{source.where}: more than the limit of {limit:,} graphs. Choose the kernel on a "
            "sample of them: `graphgram predict` takes any number."
        )
    records = []
    for record in source.records:
        if record.error and not skip_invalid:
            raise _invalid(source, record)
        records.append(record)
    if not records:
        raise InputError(f"{source.where}: holds no graphs")
    return records


def _invalid(source: Source, record: Record) -> InputError:
    return InputError(
        f"{source.where}, {record.place}: {record.error}. Mend it, or leave such records out "
        "with --skip-invalid (in Python or the workflow's config, `skip_invalid`)."
    )


def _classes(where: str, records: list[Record], wanted: str | None) -> tuple[str, list[str]]:
    names = dict.fromkeys(name for record in records for name in record.fields)
    columns = {name: [record.fields.get(name, "") for record in records] for name in names}
    name = classes.choose_column(where, columns, wanted)
    labels = classes.tidy(columns[name])
    if reason := classes.why_not_classes(labels):
        raise InputError(f"{where}: the column {name!r} {reason}.")
    return name, labels


def read_labelled(
    path: PathLike,
    *,
    label: str | None = None,
    smiles: str | None = None,
    id_column: str | None = None,
    skip_invalid: bool = False,
    limit: int | None = None,
) -> Labelled:
    source = open_source(path, smiles, id_column)
    records = _take(source, limit, skip_invalid)
    valid = [record for record in records if not record.error]
    if not valid:
        first = records[0]
        raise InputError(f"{source.where}: no valid graph ({first.place}: {first.error})")
    name, labels = _classes(source.where, valid, label)
    for record, text in zip(valid, labels, strict=True):
        if not text:
            found = record.fields.get(name, "")
            record.error = f"the class is missing ({name!r} is {repr(found) if found else 'empty'})"
            if not skip_invalid:
                raise _invalid(source, record)
    valid = [record for record in valid if not record.error]
    remarks = Counter(remark for record in valid for remark in record.remarks)
    return Labelled(
        collect(valid),
        classes.as_array(list(filter(None, labels))),
        source.kind_given(remarks, len(valid)),
        name,
        [record for record in records if record.error],
        source.notes,
        remarks_as_notes(remarks),
    )


def read_graphs(
    path: PathLike,
    *,
    label: str | None = None,
    smiles: str | None = None,
    skip_invalid: bool = False,
) -> tuple[Graphs, np.ndarray]:
    """Read graphs and their classes from a TU, gSpan, SMILES or SDF file.

    `label` and `smiles` name the columns where the file leaves a doubt. An invalid record raises
    `InputError`, or with `skip_invalid` is left out with a warning. The classes are integers if
    all are whole numbers, and text otherwise.
    """
    data = read_labelled(path, label=label, smiles=smiles, skip_invalid=skip_invalid)
    for note in data.remarks:
        warnings.warn(f"{path}: {note}", stacklevel=2)
    for record in data.skipped:
        warnings.warn(f"{path}, {record.place}: skipped: {record.error}", stacklevel=2)
    return data.graphs, data.y
