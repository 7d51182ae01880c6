"""SD files: molecule blocks, each followed by its fields and a `$$$$` line."""

import re
from collections.abc import Iterator

from graphgram.io import chemistry, classes
from graphgram.io.archives import Member
from graphgram.io.records import Record, Source

_COUNTS = re.compile(r"[ \d]{6}.*V[23]000", re.IGNORECASE)
_FIELD = re.compile(r">[^<]*<(.*)>")


def _blocks(member: Member) -> Iterator[tuple[int, list[str]]]:
    """The lines of each record, and the number of the first."""
    start, lines = 1, []
    with member.open_text() as stream:
        for number, line in enumerate(stream, 1):
            if line.strip() != "$$$$":
                lines.append(line.rstrip("\n"))
                continue
            yield start, lines
            start, lines = number + 1, []
    if any(map(str.strip, lines)):
        yield start, lines


def _fields(lines: list[str]) -> dict[str, str]:
    values: dict[str, list[str]] = {}
    current: list[str] = []
    for line in lines:
        if match := _FIELD.match(line):
            current = values[match[1].strip()] = []
        else:
            current.append(line)
    return {name: " ".join(" ".join(value).split()) for name, value in values.items()}


def _record(start: int, lines: list[str], position: int, id_field: str | None) -> Record:
    # The three header lines may be blank, so they are found from the counts line below them.
    counts = next((i for i, line in enumerate(lines) if _COUNTS.match(line)), 3)
    title = next(filter(None, map(str.strip, lines[: max(counts - 2, 0)][::-1])), "")
    ends = [i for i, line in enumerate(lines) if line.split() == ["M", "END"]]
    fields = _fields(lines[ends[0] + 1 :]) if ends else {}
    field = classes.id_name(fields, id_field) if id_field or not title else None
    name = fields[field] if field else title
    record = Record(name or str(position), f"line {start} (molecule {position})", fields)
    if id_field and not field:
        record.error = f"the molecule has no field {id_field!r}"
    elif not ends:
        record.error = "the molecule is cut short: it has no `M  END` line"
    elif len(ends) > 1:
        record.error = "two molecules have no `$$$$` line between them"
    else:
        chemistry.from_mol_block(record, "\n".join(["", "", "", *lines[counts : ends[0] + 1], ""]))
    return record


def open_sdf(member: Member, id_field: str | None = None) -> Source:
    records = (
        _record(start, lines, position, id_field)
        for position, (start, lines) in enumerate(_blocks(member), 1)
    )
    return Source(member.where, "molecules", records, lambda: _blocks(member))
