"""The first step of a fit in shards: cut the file into pieces, with no molecule parsed yet."""

import hashlib
import math
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from graphgram import __version__
from graphgram.commands import shard_files
from graphgram.commands.fit_inputs import Account, Input, Settings
from graphgram.errors import InputError
from graphgram.graphs.targets import Targets
from graphgram.learning import splits
from graphgram.learning.hashed_splits import thinned
from graphgram.learning.landmarks import choose_landmarks, default_count

FORMAT_VERSION = 1
BATCH = 2000  # rows. Shards that are multiples of this give the same sums, whatever their size.
MAX_SHARD = 50_000  # by default

_SHARDS = 20  # by default. Each leaves a file of 8 bytes for every pair of landmarks.


class Line(NamedTuple):
    """One line of a shard."""

    row: int  # among all of the file's records
    record: dict[str, Any]
    values: list[float]  # of the targets
    fold: int = splits.NEVER  # These two are set only if a column states the split.
    group: str = ""


@dataclass(frozen=True)
class Plan:
    """What every later step knows of the fit. The steps' files are all in `folder`."""

    folder: Path
    settings: Settings
    account: Account
    names: list[str]  # of the targets
    classes: list[list[Any] | None]
    landmarks: int
    shard_sizes: list[int]
    column_method: str | None  # of a split by a column, with its notes
    column_notes: list[str]
    digest: str = ""  # of the data and the settings. A result with another is out of date.

    @classmethod
    def read(cls, folder: Path) -> "Plan":
        [stored] = shard_files.read_lines(folder / "plan.json")
        if stored.pop("format_version") != FORMAT_VERSION:
            raise InputError(f"{folder}: written by another version of graphgram. Remove it.")
        skipped = list(map(tuple, stored["account"].pop("skipped")))
        account = Account(**stored["account"], skipped=skipped)
        return cls(
            folder, **stored | {"settings": Settings(**stored["settings"]), "account": account}
        )

    def shard_file(self, shard: int) -> Path:
        return self.folder / f"shard-{shard}.jsonl"

    def sums_file(self, shard: int) -> Path:
        return self.folder / f"sums-{shard}.npz"

    @property
    def candidates_file(self) -> Path:
        """The lines from which the landmarks are chosen."""
        return self.folder / "candidates.jsonl"

    @property
    def basis_file(self) -> Path:
        return self.folder / "basis.npz"

    def targets(self, values: Any) -> Targets:
        classes = tuple(None if known is None else np.array(known) for known in self.classes)
        values = np.array(values, dtype=np.float64).reshape(-1, len(self.names))
        return Targets(tuple(self.names), values, classes)


def read_shard(path: Path, only: Iterable[int] | None = None) -> Iterator[Line]:
    return (Line(*cells) for cells in shard_files.read_lines(path, only))


def split_input(given: Input, folder: Path, shard_size: int | None = None) -> Plan:
    """Write plan.json, candidates.jsonl, and shard-0.jsonl and so on, to `folder`."""
    settings, usable = given.settings, given.usable
    targets, split = given.targets[usable], None
    if given.column is not None:
        split = splits.by_column(str(settings.split), given.column[usable], targets, settings.seed)
        split = thinned(split, settings.seed)
    size = shard_size or min(MAX_SHARD, BATCH * math.ceil(len(usable) / _SHARDS / BATCH))
    plan = Plan(
        folder,
        settings,
        given.account,
        list(targets.names),
        [None if classes is None else classes.tolist() for classes in targets.classes],
        settings.landmarks or default_count(targets),
        np.diff([*range(0, len(usable), size), len(usable)]).tolist(),
        split.method if split else None,
        split.notes if split else [],
    )
    wanted = set(choose_landmarks(targets, plan.landmarks, settings.seed).tolist())
    candidates: list[Line] = []

    def lines() -> Iterator[Line]:
        for i, (row, raw) in enumerate(given.raws()):
            stated = (int(split.folds[i]), split.groups[i]) if split else ()
            line = Line(row, shard_files.record_to_plain(raw), targets.values[i].tolist(), *stated)
            if i in wanted:
                candidates.append(line)
            yield line

    about = [__version__, asdict(settings), plan.names, plan.classes, plan.shard_sizes]
    digest = hashlib.sha256(shard_files.to_json(about).encode())
    for shard, run in enumerate(shard_files.runs(lines(), size)):
        shard_files.write_lines(plan.shard_file(shard), run)
        with plan.shard_file(shard).open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    shard_files.write_lines(plan.candidates_file, candidates)
    plan = replace(plan, digest=digest.hexdigest())
    stored = {name: value for name, value in asdict(plan).items() if name != "folder"}
    shard_files.write_lines(folder / "plan.json", [{"format_version": FORMAT_VERSION} | stored])
    return plan
