"""Pajek's .net and Cytoscape's SIF, in which a line can hold several edges."""

import re
from array import array
from itertools import dropwhile

import numpy as np
import pandas as pd

from graphgram.io.archives import Member
from graphgram.io.network_file import MAX_VERTICES, NetworkFile, Reading
from graphgram.io.network_options import some
from graphgram.io.values import parse_number
from graphgram.io.vertex_names import Names

_WORD = re.compile(r'"([^"]*)"|(\S+)')
_SECTIONS = ("*network", "*vertices", "*edges", "*arcs", "*edgeslist", "*arcslist", "*matrix")


def read_sif(member: Member, reading: Reading) -> NetworkFile:
    """Lines of a vertex, a relation and any number of targets, or of a vertex alone."""
    separator = "\t" if any("\t" in text.strip() for _, text in member.lines()) else None
    place: dict[str, int] = {}
    ends, relations = array("q"), dict[str, None]()
    for line, text in member.lines():
        source, *rest = (cell.strip() for cell in text.strip().split(separator))
        if len(rest) == 1:
            raise reading.error("a line of SIF is a vertex, a relation and its targets", line)
        relations.update(dict.fromkeys(rest[:1]))
        tail = place.setdefault(source, len(place))
        for target in filter(None, rest[1:]):
            ends.extend((tail, place.setdefault(target, len(place))))
    if len(relations) > 1:
        reading.account.unused.append(f"{reading.where}: the kinds of relation, {some(relations)}")
    network = reading.network(len(place), np.array(ends).reshape(-1, 2), None, None)
    return NetworkFile(reading.where, network, [Names(list(place))], declared=False)


def read_pajek(member: Member, reading: Reading) -> NetworkFile:
    section, n, row = "", 0, 0
    labels: dict[int, str] = {}
    attributes: dict[str, dict[int, str]] = {}
    edges: list[tuple[int, int, int, bool, str]] = []  # line, tail, head, directed, weight

    def whole(word: str, most: int, line: int) -> int:
        if not (word.isdecimal() and len(word) < 10 and 1 <= int(word) <= most):
            raise reading.error(f"{word[:40]!r} is not a number from 1 to {most:,}", line)
        return int(word)

    for line, text in member.lines():
        first, *rest = [quoted or bare for quoted, bare in _WORD.findall(text)] or ["%"]
        second, third = (*rest, "", "")[:2]
        if first.startswith("%"):
            continue
        if first.startswith("*"):
            section, row = first.lower(), 0
            if section not in _SECTIONS or (section == "*vertices" and n):
                raise reading.error(f"{first[:40]!r} is no part of one network. Remove it.", line)
            n = whole(second, MAX_VERTICES, line) if section == "*vertices" else n
        elif not n:
            raise reading.error("a Pajek network starts with *Vertices and their number", line)
        elif section == "*vertices":
            labels[vertex := whole(first, n, line)] = second
            # After the coordinates and any shape come names and values.
            pairs = list(dropwhile(lambda word: parse_number(word) is not None, rest[1:]))
            for name, value in zip(
                pairs[len(pairs) % 2 :: 2], pairs[len(pairs) % 2 + 1 :: 2], strict=True
            ):
                attributes.setdefault(name, {})[vertex] = value
        elif section == "*matrix":
            row += 1
            if len(rest) + 1 != n or row > n:
                raise reading.error(f"the matrix must have {n} rows of {n} numbers", line)
            cells = enumerate([first, *rest], 1)
            edges += [(line, row, head, True, cell) for head, cell in cells if cell != "0"]
        else:
            listed, tail = section.endswith("list"), whole(first, n, line)
            weight = "1" if listed or parse_number(third) is None else third
            for head in rest if listed else [second]:
                edges.append((line, tail, whole(head, n, line), "arcs" in section, weight))

    table = pd.DataFrame(edges, columns=["line", "tail", "head", "directed", "weight"])
    weights = None
    if reading.weight_name(["weight"] if (table["weight"] != "1").any() else []):
        weights = reading.weights(table.set_index("line")["weight"])
    ends = table[["tail", "head"]].to_numpy(int) - 1
    network = reading.network(n, ends, weights, table["directed"].to_numpy(bool))
    named = Names([labels.get(i) or str(i) for i in range(1, n + 1)])
    namings = [named] if named.index.is_unique else []
    if len(attributes) * n > MAX_VERTICES:
        raise reading.error(f"its vertices have {len(attributes):,} kinds of attribute, too many")
    columns = {k: [cells.get(i, "") for i in range(1, n + 1)] for k, cells in attributes.items()}
    return NetworkFile(reading.where, network, [*namings, Names.numbered(n, 1)], columns)
