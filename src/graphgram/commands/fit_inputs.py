"""What `fit` is given: its settings, a file's targets, and an account of every record."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from graphgram._utils.files import PathLike
from graphgram.commands.batches import apply_to_valid
from graphgram.errors import InputError
from graphgram.graphs import Graphs
from graphgram.graphs.targets import Targets
from graphgram.io.columns import Columns, find, key
from graphgram.io.datasets import invalid, remarks_as_notes
from graphgram.io.formats import open_source
from graphgram.io.records import Record, Source, parse
from graphgram.io.targets import read_targets
from graphgram.learning.describe import describe
from graphgram.learning.training import is_exact
from graphgram.learning.views import ATTRIBUTE_VIEWS, GRAPH_VIEWS, MOLECULE_VIEWS

MIN_ROWS = 5


@dataclass(frozen=True)
class Settings:
    """All that the model depends on, beside the data."""

    split: str | None = None  # "scaffold", "random", or a column
    strip_salts: bool = False
    kernels: Sequence[str] | None = None
    landmarks: int | None = None
    seed: int = 0


@dataclass
class Account:
    """How the file was understood, and what became of the records that are not in the model."""

    data: str
    where: str
    layout: list[str] = field(default_factory=list)
    remarks: dict[str, int] = field(default_factory=dict)
    skipped: list[tuple[int, str, str, str]] = field(default_factory=list)  # row, id, place, cause

    @property
    def notes(self) -> list[str]:
        return [*self.layout, *remarks_as_notes(Counter(self.remarks))]

    def add(self, remarks: dict[str, int], skipped: list[Any]) -> None:
        self.remarks = dict(Counter(self.remarks) + Counter(remarks))
        self.skipped += map(tuple, skipped)

    def refuse_invalid(self) -> None:
        if self.skipped:
            _, name, place, cause = min(self.skipped)
            record = Record(name, place, error=cause)
            raise invalid(Source(self.where, "", lambda: iter([record])), record)


@dataclass(frozen=True)
class Input:
    """A file whose targets have been read, and whose molecules have not."""

    source: Source
    targets: Targets  # a row for every record
    column: np.ndarray | None  # the text of the column to split by
    settings: Settings  # with that column's name as the file spells it
    errors: dict[int, str]
    account: Account

    @property
    def usable(self) -> np.ndarray:
        """The rows that have a target."""
        return np.flatnonzero(self.targets.known.any(axis=1))

    @property
    def needs_landmarks(self) -> bool:
        """Whether the user asks for them, or the exact model would be too slow or too large."""
        targets, first = self.targets[self.usable], next(self.source.raws())
        views = len(self.settings.kernels or MOLECULE_VIEWS)
        if first.attributes is not None and not self.settings.kernels:
            views = len(GRAPH_VIEWS + ATTRIBUTE_VIEWS)
        return len(targets) > (self.settings.landmarks or np.inf) or not is_exact(targets, views)

    def raws(self) -> Iterator[tuple[int, Record]]:
        """The `usable` rows with their unparsed records. The others go into the account."""
        usable, blank, count = np.asarray(self.targets.known.any(axis=1)), 0, 0
        for row, raw in zip(range(len(usable)), self.source.raws(), strict=False):
            count += 1
            if usable[row]:
                yield row, raw
            elif cause := raw.error or self.errors.get(row):
                self.account.skipped.append((row, raw.id, raw.place, cause))
            else:
                blank += 1
        if count < len(usable):
            raise InputError(f"{self.source.where}: the file changed while it was being read")
        if blank:
            self.account.layout.append(f"Records with no target, which are left out: {blank:,}.")


def read_input(data: PathLike, columns: Columns, settings: Settings) -> Input:
    split = settings.split
    if split is not None and split.lower() in ("random", "scaffold"):
        settings, split = replace(settings, split=split.lower()), None
    columns = replace(columns, split=split)
    source = open_source(data, columns, training=True)
    if settings.strip_salts and source.kind != "molecules":
        raise InputError(f"{source.where}: holds no SMILES or SDF, so there are no salts to strip")
    if (first := next(source.raws(), None)) is None:
        raise InputError(f"{source.where}: holds no graphs")
    found = read_targets(source, columns)
    layout = [*source.notes, *found.notes]
    if split in first.fields or (split and key(split) in map(key, first.fields)):
        settings = replace(settings, split=find(source.where, first.fields, str(split)))
    elif settings.split is None and "split" in map(key, first.fields):
        layout.append(
            "The column 'split' is not used. To test on its test rows, add --split split."
        )
    account = Account(str(data), source.where, layout)
    check_targets(account, found.targets)
    return Input(source, found.targets, found.split, settings, found.errors, account)


def check_targets(account: Account, targets: Targets) -> None:
    where, why = account.where, ""
    if account.skipped:
        _, _, place, cause = min(account.skipped)
        why = f". Invalid records: {len(account.skipped):,} ({place}: {cause})"
    for name, values, classes in zip(targets.names, targets.values.T, targets.classes, strict=True):
        known = values[~np.isnan(values)]
        if len(known) < MIN_ROWS:
            raise InputError(
                f"{where}: {name!r} has {len(known)} usable values, "
                f"and a model needs {MIN_ROWS}{why}"
            )
        if known.min() == known.max():
            what = f"value, {known[0]:g}" if classes is None else f"class, {classes[int(known[0])]}"
            raise InputError(f"{where}: in {name!r} there is only one {what}: nothing to learn")


def described(
    numbered: list[tuple[int, Record]], strip_salts: bool, account: Account
) -> tuple[Graphs, np.ndarray]:
    """Parse these rows' records. Returns the valid graphs, and their places in the list."""
    records = [parse(raw) for _, raw in numbered]
    parts = apply_to_valid(partial(describe, strip_salts=strip_salts), records)
    account.add(
        Counter(remark for record in records if not record.error for remark in record.remarks),
        [
            (row, record.id, record.place, record.error)
            for (row, _), record in zip(numbered, records, strict=True)
            if record.error
        ],
    )
    graphs = parts[0] if len(parts) == 1 else Graphs.concatenate(parts)
    return graphs, np.flatnonzero([not record.error for record in records])
