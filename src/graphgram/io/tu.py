"""The TU Dortmund format: NAME_A.txt, NAME_graph_indicator.txt and their label files."""

import warnings
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from graphgram.errors import InputError
from graphgram.io.archives import Member
from graphgram.io.records import MAX_EDGES, MAX_NODES, TOO_LARGE, Record, Source

PARTS: tuple[str, ...] = ("A", "graph_indicator", "graph_labels", "node_labels", "edge_labels")
PARTS += ("node_attributes", "graph_attributes")

_EXPECTED = {1: "one whole number", 2: "two vertex numbers"}


def part_name(member: Member) -> tuple[str, str] | None:
    """The data set and the part that a file's name says it holds."""
    for part in PARTS:
        if member.name.lower().endswith(ending := f"_{part}.txt".lower()):
            return member.name[: -len(ending)], part
    return None


def find_parts(where: str, found: list[Member]) -> dict[str, Member]:
    """The parts of the one TU data set among the files; empty if there is none."""
    sets: dict[str, dict[str, Member]] = {}
    for member in found:
        if named := part_name(member):
            sets.setdefault(named[0], {})[named[1]] = member
    sets = {name: parts for name, parts in sets.items() if len(parts) > 1}
    if len(sets) > 1:
        raise InputError(f"{where}: holds several TU data sets ({', '.join(sets)}). Give one.")
    for name, parts in sets.items():
        for needed in PARTS[:2]:
            if needed not in parts:
                raise InputError(f"{where}: the TU data set lacks {name}_{needed}.txt")
        return parts
    return {}


def _numbers(member: Member, kind: type, width: int | None = None) -> np.ndarray:
    """A row for each line that is not blank."""

    def load(text: str) -> np.ndarray | None:
        lines = text.replace(",", " ").replace(";", " ").split("\n")
        with warnings.catch_warnings(action="ignore"), suppress(ValueError, OverflowError):
            table: np.ndarray = np.loadtxt(lines, dtype=kind, ndmin=2, comments=None)
            return table.reshape(len(table), width or table.shape[1])
        return None

    tables = list[np.ndarray]()
    width = width or len(next(member.lines(), (0, ""))[1].replace(",", " ").split()) or 1
    for start, block in member.blocks():
        if (table := load(block)) is None:
            line, text = next(x for x in enumerate(block.split("\n"), start) if load(x[1]) is None)
            expected = f"{width} number(s)" if kind is float else _EXPECTED[width]
            raise InputError(
                f"{member.where}, line {line}: expected {expected}, found {text[:60]!r}"
            )
        tables.append(table)
    return np.concatenate([np.empty((0, width), kind), *tables])


def _labels(member: Member | None, count: int, what: str) -> np.ndarray | None:
    if member is None:
        return None
    blocks = (block.replace(" ", "").replace("\t", "") for _, block in member.blocks())
    lines = "".join(blocks).split("\n")
    filled = [line for line in lines if line]
    if len(filled) == count:
        return np.array(filled, dtype=object)
    if what == "graphs" and len(lines) >= count and not any(lines[count:]):
        return np.array(lines[:count], dtype=object)  # A blank line is a missing class.
    raise InputError(f"{member.where}: {len(filled):,} labels for {count:,} {what}")


def _fields(parts: dict[str, Member], count: int) -> list[dict[str, str]]:
    fields: list[dict[str, str]] = [{} for _ in range(count)]
    if (classes := _labels(parts.get("graph_labels"), count, "graphs")) is not None:
        fields = [{"class": label} for label in classes]
    if (lines := _labels(parts.get("graph_attributes"), count, "graphs")) is not None:
        for record, line in zip(fields, lines, strict=True):
            for number, value in enumerate(line.split(","), 1):
                record[f"attribute {number}"] = value
    return fields


def _groups(owners: np.ndarray, count: int) -> list[np.ndarray]:
    order = np.argsort(owners, kind="stable")
    return np.split(order, np.searchsorted(owners[order], np.arange(1, count)))


def _owners(member: Member) -> np.ndarray:
    """Each vertex's graph, from 0."""
    owners = _numbers(member, np.int64, 1)[:, 0] - 1
    if not len(owners):
        raise InputError(f"{member.where}: the file is empty")
    if len(wrong := np.flatnonzero((owners < 0) | (owners >= len(owners)))):
        raise InputError(
            f"{member.where}, line {wrong[0] + 1}: graphs count from 1 without gaps, "
            f"but this one is {owners[wrong[0]] + 1}"
        )
    return owners


def _records(parts: dict[str, Member]) -> Iterator[Record]:
    owners = _owners(parts["graph_indicator"])
    count = int(owners.max()) + 1
    arcs = _numbers(parts["A"], np.int64, 2) - 1
    fields = _fields(parts, count)
    member = parts.get("node_attributes")
    attributes = None if member is None else _numbers(member, float)
    if member and attributes is not None and len(attributes) != len(owners):
        raise InputError(f"{member.where}: {len(attributes):,} rows for {len(owners):,} vertices")
    node_labels = _labels(parts.get("node_labels"), len(owners), "vertices")
    edge_labels = _labels(parts.get("edge_labels"), len(arcs), "edges")

    exists = (arcs >= 0) & (arcs < len(owners))
    ends = np.where(exists, owners[np.where(exists, arcs, 0)], -1)
    if len(lost := np.flatnonzero(~exists.any(axis=1))):
        raise InputError(
            f"{parts['A'].where}, line {lost[0] + 1}: an edge between missing vertices "
            f"(there are {len(owners):,}, counted from 1)"
        )
    arc_groups = _groups(ends.max(axis=1), count)
    for g, (nodes, rows) in enumerate(zip(_groups(owners, count), arc_groups, strict=True)):
        record = Record(str(g + 1), f"graph {g + 1}", fields[g])
        record.attributes = None if attributes is None else attributes[nodes]
        if len(stray := rows[ends[rows, 0] != ends[rows, 1]]):
            u, v = arcs[stray[0]] + 1
            cause = "joins two graphs" if exists[stray[0]].all() else "ends at a missing vertex"
            record.error = f"the edge {u}, {v} on line {stray[0] + 1} of {parts['A'].name} {cause}"
        elif len(nodes) > MAX_NODES or len(rows) > 2 * MAX_EDGES:
            record.error = TOO_LARGE
        else:
            _fill(record, nodes, arcs[rows], None if edge_labels is None else edge_labels[rows])
            if node_labels is None:
                record.label_by_degree()
            else:
                record.nodes = node_labels[nodes].tolist()
        yield record.checked()


def _fill(record: Record, nodes: np.ndarray, arcs: np.ndarray, labels: np.ndarray | None) -> None:
    """Give the record its edges, each once, although the format lists both directions."""
    pairs = np.sort(np.searchsorted(nodes, arcs), axis=1)
    once = np.unique(pairs[:, 0] * len(nodes) + pairs[:, 1], return_index=True)[1]
    record.nodes = [""] * len(nodes)
    record.edges = [(u, v) for u, v in pairs[once].tolist()]
    record.edge_labels = [] if labels is None else labels[once].tolist()


def open_tu(where: str, parts: dict[str, Member]) -> Source:
    return Source(where, "graphs", lambda: _records(parts))
