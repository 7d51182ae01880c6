"""SD files: molecule blocks, each followed by its fields and a `$$$$` line."""

import re
from collections.abc import Iterator
from itertools import islice

from graphgram.io.archives import Member
from graphgram.io.columns import Columns, choose_id, find
from graphgram.io.records import MAX_LINES, TOO_LARGE, Record, Source, fields_as_columns
from graphgram.io.sheets import SAMPLE

_COUNTS = re.compile(r"[ \d]{6}.*V[23]000", re.IGNORECASE)
_END = re.compile(r"\s*M\s+END\s*")


def _blocks(member: Member) -> Iterator[tuple[int, list[str]]]:
    """The lines of each record, and the number of the first."""
    start, lines = 1, list[str]()
    for number, line in member.lines(blank=True):
        if line.strip() == "$$$$":
            yield start, lines
            start, lines = number + 1, []
        elif len(lines) <= MAX_LINES:
            lines.append(line)
    if any(map(str.strip, lines)):
        yield start, lines


def _fields(lines: list[str]) -> dict[str, str]:
    """A field is a `>` line and a value down to a blank line, so `>10 <uM>` can be a value."""
    values: dict[str, list[str]] = {}
    current, inside = list[str](), False
    for line in lines:
        if line.startswith(">") and (not inside or re.match(r">\s*<.*>", line)):
            name = line.partition("<")[2].rpartition(">")[0] or "".join(line[1:].split()[:1])
            current = values[name.strip()] = []
        else:
            current.append(line)
        inside = bool(line.strip() and values)
    return {name: " ".join(" ".join(value).split()) for name, value in values.items()}


def _titled(member: Member) -> Iterator[Record]:
    for position, (start, lines) in enumerate(_blocks(member), 1):
        # The three header lines may be blank, so they are found from the counts line below them.
        counts = next((i for i, line in enumerate(lines) if _COUNTS.match(line)), 3)
        title = next(filter(None, map(str.strip, lines[: max(counts - 2, 0)][::-1])), "")
        ends = [i for i, line in enumerate(lines) if "END" in line and _END.fullmatch(line)]
        record = Record(title, f"line {start} (molecule {position})", notation="mol")
        if len(lines) > MAX_LINES:
            record.error = TOO_LARGE
        elif not ends:
            record.error = "the molecule is cut short: it has no `M  END` line"
        elif len(ends) > 1:
            record.error = "two molecules have no `$$$$` line between them"
        else:
            record.text = "\n".join(["", "", "", *lines[counts : ends[0] + 1], ""])
            record.fields = _fields(lines[ends[0] + 1 :])
        yield record


def open_sdf(member: Member, chosen: Columns) -> Source:
    sample = list(islice(_titled(member), SAMPLE))
    columns = fields_as_columns(sample)
    titles = [record.id for record in sample if record.id]
    by_title = chosen.id is None and (len(set(titles)) > 1 or len(titles) == 1)
    if chosen.id is None:
        field = choose_id(columns, [record.text for record in sample])
    else:
        field = find(member.where, columns, chosen.id)

    def raws() -> Iterator[Record]:
        for position, record in enumerate(_titled(member), 1):
            if not (by_title and record.id):
                record.id = record.fields.get(field or "\n") or str(position)
            yield record

    ids = "the titles" if by_title else repr(field) if field else "the molecules' numbers"
    return Source(member.where, "molecules", raws, lambda: [f"Ids are read from {ids}."], field)
