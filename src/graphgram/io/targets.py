"""Which fields of a file's records are the targets, and whether they are classes or numbers."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from graphgram.errors import InputError
from graphgram.graphs.targets import Targets
from graphgram.io import classes
from graphgram.io.columns import CLASSES, Columns, Role, choose, find, listed, words
from graphgram.io.records import Record, Source, fields_as_columns
from graphgram.io.values import is_gap, parse_number, parse_numbers

MOST_CLASSES = 1_000

_SAMPLE = 25_000  # records, from which the columns are chosen
_TARGET = Role("the target", CLASSES.option, CLASSES.headers)
_CENSORED = re.compile(r"(?:[<>]{1,2}=?|[≤≥])\s*[-+−]?[.,]?\d")


@dataclass(frozen=True)
class FileTargets:
    """A row for each record. Those with `errors`, or that are invalid, are all gaps."""

    targets: Targets
    split: np.ndarray | None
    errors: dict[int, str]
    notes: list[str]


def _numbers_among(cells: Iterable[str]) -> list[float]:
    """The distinct numbers, if most of the distinct cells are numbers. A bound is NaN."""
    distinct = [cell for cell in set(cells) if not is_gap(cell)]
    numbers = [number for number in map(parse_number, distinct) if number is not None]
    bounds = [np.nan for cell in distinct if _CENSORED.match(cell)]
    return numbers + bounds if numbers and len(numbers + bounds) > len(distinct) / 2 else []


def _numbers_the_rows(name: str, cells: Sequence[str]) -> bool:
    """Whether a column counts up by one, or is the unnamed index that pandas and R write."""
    if len(cells) < 5 or not all(cell.isdecimal() and len(cell) < 19 for cell in cells):
        return False
    unnamed = words(name) in ("column 1", "unnamed 0") and len(set(cells)) == len(cells)
    return unnamed or bool((np.diff(list(map(int, cells))) == 1).all())


def _names(source: Source, columns: Mapping[str, list[str]], chosen: Columns) -> list[str]:
    where, task = source.where, chosen.task
    split = chosen.split and find(where, columns, chosen.split)
    if chosen.labels and columns:
        names = list(dict.fromkeys(find(where, columns, label) for label in chosen.labels))
        if split in names:
            raise InputError(f"{where}: {split!r} cannot be both a target and the split")
        return names
    names = [name for name in columns if name not in (split, source.id_column)]
    names = [name for name in names if not classes.is_split(name, columns[name])]
    if not names:
        raise InputError(f"{where}: no graph has a class or any other target")
    names = [
        name
        for name in names
        if _TARGET.is_named(name) or not _numbers_the_rows(name, columns[name])
    ] or names
    if task == "regress" and source.kind == "graphs":
        names = [name for name in names if name != "class"] or names

    def could(name: str) -> bool:
        cells = columns[name] if task == "classify" and not chosen.all_labels else None
        cells = cells or list(filter(None, columns[name]))
        return (task != "classify" and len(_numbers_among(cells)) > 1) or (
            task != "regress" and classes.looks_like_classes(classes.tidy(cells))
        )

    if chosen.all_labels:
        return list(filter(could, names)) or names
    return [choose(where, CLASSES if task == "classify" else _TARGET, names, could=could)]


def _task(source: Source, name: str, cells: Sequence[str]) -> str:
    numbers = set(_numbers_among(cells))
    if not all(number.is_integer() for number in numbers):
        return "regress"
    if numbers <= {0, 1} or numbers <= {-1, 1} or (source.kind == "graphs" and name == "class"):
        return "classify"
    examples = ", ".join(f"{number:.0f}" for number in sorted(numbers)[:5])
    raise InputError(
        f"{source.where}: {name!r} holds whole numbers ({examples}{', ...' * (len(numbers) > 5)}), "
        "which could be classes or amounts. Say which with --task classify or --task regress."
    )


def _relation(name: str, names: Iterable[str]) -> str | None:
    """The column that says whether a value is a bound, as ChEMBL's `Standard Relation` does."""
    pattern = rf"({re.escape(words(name).partition(' ')[0])} )?(relation|qualifier|modifier)"
    return next((other for other in names if re.fullmatch(pattern, words(other))), None)


def _as_numbers(
    source: Source, name: str, cells: Sequence[str], signs: Sequence[str], errors: dict[int, str]
) -> Targets:
    values = parse_numbers(f"{source.where}, in {name!r}", cells, source.separator)
    if not values:
        raise InputError(f"{source.where}: the column {name!r} holds no numbers")
    for row, cell in enumerate(cells):
        if signs and cell in values and _CENSORED.match(bound := signs[row].strip("'") + cell):
            cell = bound
        if cell not in values and not is_gap(cell):
            cause = "is censored: a bound, not a value" if _CENSORED.match(cell) else "is no number"
            errors.setdefault(row, f"{cell[:60]!r} in {name!r} {cause}")
    return Targets((name,), np.array([[values.get(cell, np.nan)] for cell in cells]), (None,))


def _as_classes(where: str, name: str, cells: Sequence[str], most: int) -> Targets:
    labels = classes.tidy(cells)
    if reason := classes.why_not_classes(labels, most):
        advice = " For numbers, use `graphgram fit --task regress` (in Python, `task`)."
        raise InputError(f"{where}: the column {name!r} {reason}.{advice * ('contin' in reason)}")
    spellings = list(set(labels) - {""})
    found, codes = np.unique(classes.as_array(spellings), return_inverse=True)
    code = dict(zip(spellings, codes.tolist(), strict=True))
    return Targets((name,), np.array([[code.get(one, np.nan)] for one in labels], float), (found,))


def read_targets(
    source: Source,
    chosen: Columns,
    records: Iterable[Record] | None = None,
    most_classes: int = MOST_CLASSES,
) -> FileTargets:
    """The targets of `records`, or of all of the source's, in one pass that parses no molecule."""
    stream = iter(source.raws() if records is None else records)
    head = list(islice(stream, _SAMPLE))
    columns = fields_as_columns([record for record in head if not record.error])
    names = _names(source, columns, chosen)
    split = chosen.split and find(source.where, columns, chosen.split)
    relations = {name: _relation(name, columns) for name in names}
    cells = {name: list[str]() for name in (*names, split, *relations.values()) if name is not None}
    valid = 0
    for record in chain(head, stream):
        valid += not record.error
        for name, column in cells.items():
            column.append("" if record.error else record.fields.get(name, ""))
    parts, errors, notes = [], dict[int, str](), []
    for name in names:
        if (chosen.task or _task(source, name, cells[name])) == "regress":
            signs = cells.get(relations[name] or "\n", [])
            parts.append(part := _as_numbers(source, name, cells[name], signs, errors))
        else:
            parts.append(part := _as_classes(source.where, name, cells[name], most_classes))
        what = "numbers" if part.classes[0] is None else f"{len(part.classes[0]):,} classes"
        gaps = valid - int(part.known.sum())
        notes.append(f"The target {name!r} holds {what}{f' ({gaps:,} missing)' * bool(gaps)}.")
    if chosen.all_labels and (left := [name for name in columns if name not in cells]):
        notes.append(f"Not taken as targets: {listed(left)}.")
    targets = Targets.join(parts)
    targets.values[list(errors)] = np.nan
    return FileTargets(targets, np.array(cells[split], object) if split else None, errors, notes)
