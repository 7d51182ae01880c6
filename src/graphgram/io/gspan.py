"""The gSpan format: a `t` line for each graph, then its `v` and `e` lines."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest

from graphgram.errors import InputError
from graphgram.io.archives import Member
from graphgram.io.records import MAX_LINES, TOO_LARGE, Record, Source

Line = tuple[int, list[str]]


def _header(words: list[str], position: int) -> tuple[str, str]:
    """The id and class in `t # id ID target: CLASS`, `t # N CLASS NAME`, `t # ID [CLASS]`."""
    words = " ".join(words[1:]).lstrip("#").replace("target:", " target: ").split()
    if "target:" in words:
        at = words.index("target:")
        return words[at - 1] if at else str(position), " ".join(words[at + 1 :])
    if words[:1] == ["id"]:
        words = words[1:]
    if len(words) < 2 or words[1] == "*":  # After a star comes a mined pattern's support.
        return words[0] if words else str(position), ""
    return " ".join(words[2:]) or words[0], words[1]


def _blocks(member: Member) -> Iterator[list[Line]]:
    block: list[Line] = []
    for number, line in member.lines():
        if len(block) > MAX_LINES and "t" not in line:
            continue
        words = line.split()
        if words[0] == "t" and block:
            yield block
            block = []
        if not words[0].startswith(("#", "%")) and len(block) <= MAX_LINES:
            if words[0] != "t" and not block:
                raise InputError(f"{member.where}, line {number}: expected a `t # ...` line first")
            block.append((number, words))
    if block and not (len(block) == 1 and block[0][1] == ["t", "#", "-1"]):  # the end marker
        yield block


def _add_line(record: Record, vertices: dict[str, int], words: list[str]) -> str:
    """Add a vertex or an edge. Returns what is wrong with it, if anything."""
    if words[0] == "v" and len(words) >= 2:
        if words[1] in vertices:
            return f"vertex {words[1]} is declared twice"
        vertices[words[1]] = len(vertices)
        record.nodes.append(words[2] if len(words) > 2 else "")
    elif words[0] == "e" and len(words) >= 3:
        for end in words[1:3]:
            if end not in vertices:
                return f"an edge to the missing vertex {end}"
        record.edges.append((vertices[words[1]], vertices[words[2]]))
        record.edge_labels.append(words[3] if len(words) > 3 else "")
    else:
        return f"expected `v ID LABEL` or `e FROM TO LABEL`, found {' '.join(words)[:60]!r}"
    return ""


def _record(block: list[Line], position: int) -> Record:
    name, label = _header(block[0][1], position)
    record = Record(name, f"line {block[0][0]}", {"class": label} if label else {})
    if len(block) > MAX_LINES:
        return replace(record, error=TOO_LARGE)
    vertices: dict[str, int] = {}
    for number, words in sorted(block[1:], key=lambda line: line[1][0] != "v"):
        if error := _add_line(record, vertices, words):
            record.place, record.error = f"line {number}", error
            return record
    if record.nodes and not any(record.nodes):
        record.label_by_degree()
    elif not all(record.nodes):
        record.error = "some vertices have a label and others have none"
    return record.checked()


def _records(member: Member, target: Member | None) -> Iterator[Record]:
    records = (_record(block, i) for i, block in enumerate(_blocks(member), 1))
    if target is None:
        yield from records
        return
    labels = [word for _, line in target.lines() for word in line.split()]
    for record, label in zip_longest(records, labels):
        if record is None or label is None:
            raise InputError(
                f"{target.where}: its {len(labels):,} classes are too "
                f"{'many' if record is None else 'few'} for the graphs of {member.where}"
            )
        record.fields.setdefault("class", label)
        yield record


def open_gspan(member: Member, target: Member | None = None) -> Source:
    """`target` lists the classes of graphs whose headers have none."""
    return Source(member.where, "graphs", lambda: _records(member, target))
