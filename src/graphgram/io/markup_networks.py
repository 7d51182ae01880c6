"""GML and GraphML, in which vertices and edges carry attributes. Every value stays text."""

import html
import re
from collections.abc import Iterator
from xml.parsers import expat

import numpy as np
import pandas as pd

from graphgram.io.archives import Member
from graphgram.io.network_file import NetworkFile, Reading
from graphgram.io.vertex_names import Names

MAX_DEPTH = 100
MAX_LINE = 20_000_000  # characters, as some programs write a whole network on one line

_GML_TOKEN = re.compile(r'#.*|"[^"]*"?|[\[\]]|[^\s\[\]"]+')
_TRUTHS = {"true": "True", "1": "True", "false": "False", "0": "False"}

# A vertex or an edge. Keys that start with a blank are the format's own, and no attributes.
Item = dict[str, str]


def _text(member: Member, reading: Reading) -> str:
    text = member.text()
    if len(text) > MAX_LINE and re.search(f"(?m)^.{{{MAX_LINE + 1}}}", text):
        raise reading.error(f"a line is longer than the limit of {MAX_LINE:,} characters")
    return text


def _gml_pairs(text: str, reading: Reading) -> Iterator[tuple[list[str], str, str]]:
    """Each key and its value, which may be `[`, with the keys of the lists around them."""
    path: list[str] = []
    tokens = (token[0] for token in _GML_TOKEN.finditer(text) if token[0][0] != "#")
    for key in tokens:
        if key == "]" and path:
            path.pop()
            continue
        value = next(tokens, "]")
        if not key.isidentifier() or value == "]" or value.count('"') == 1:
            raise reading.error(f"cannot read as GML: {key[:40]!r} is not a key with a value")
        yield path, key, value
        if value == "[":
            path.append(key)
            if len(path) > MAX_DEPTH:
                raise reading.error(f"lists are nested past the limit of {MAX_DEPTH} deep")
    if path:
        raise reading.error(f"cannot read as GML: the list {path[-1]!r} is never closed")


def read_gml(member: Member, reading: Reading) -> NetworkFile:
    items: dict[str, list[Item]] = {"graph": [], "node": [], "edge": []}
    own = {"graph": ("directed",), "node": ("id",), "edge": ("source", "target")}
    for path, key, value in _gml_pairs(_text(member, reading), reading):
        place = [*path, key] if value == "[" else path
        if place not in (["graph"], ["graph", "node"], ["graph", "edge"]):
            continue
        if value == "[":
            items[key].append({})
        else:
            text = "" if value.lower() == "nan" else html.unescape(value.strip('"')).strip()
            items[path[-1]][-1][f" {key}" if key in own[path[-1]] else key] = text
    _check_one(len(items["graph"]), reading)
    directed = items["graph"][0].get(" directed", "0") != "0"
    return _network(items["node"], items["edge"], directed, ("label", "name", " id"), reading)


class _GraphML:
    """Gathers vertices and edges as expat meets them, those of nested graphs included."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.items: dict[str, list[Item]] = {"key": [], "graph": [], "node": [], "edge": []}
        self.open: list[tuple[str, Item]] = [("", {})]
        self.text: list[str] = []

    def start(self, tag: str, given: Item) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "hyperedge":
            raise self.reading.error("holds hyperedges. Save it with edges between two vertices.")
        if len(self.open) > MAX_DEPTH:
            raise self.reading.error(f"elements are nested past the limit of {MAX_DEPTH} deep")
        item = {f" {name}": value for name, value in given.items()}
        if tag in self.items and (tag != "graph" or len(self.open) == 2):
            self.items[tag].append(item)
        self.open.append((tag, item))
        self.text.clear()

    def end(self, _: str) -> None:
        tag, item = self.open.pop()
        text = "".join(self.text).strip()
        self.text.clear()
        if tag in ("data", "default"):
            self.open[-1][1][item.get(" key", " default")] = text
        elif tag == "NodeLabel":  # yEd draws the name inside a shape.
            next((i for t, i in reversed(self.open) if t == "node"), {}).setdefault("label", text)

    def named(self, kind: str) -> list[Item]:
        """The vertices or edges, with their attributes by name, and defaults filled in."""
        keys = {
            key.get(" id", ""): key
            for key in self.items["key"]
            if key.get(" for", "all") in (kind, "all")
        }
        defaults = {name: key[" default"] for name, key in keys.items() if " default" in key}
        for item in self.items[kind]:
            given = defaults | item
            item.clear()
            for name, value in given.items():
                key = keys.get(name, {})
                if key.get(" attr.type") == "boolean":
                    value = _TRUTHS.get(value.lower(), value)
                if value:
                    item[key.get(" attr.name", name)] = value
        return self.items[kind]


def read_graphml(member: Member, reading: Reading) -> NetworkFile:
    found, parser = _GraphML(reading), expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = found.start, found.end
    parser.CharacterDataHandler, parser.buffer_text = found.text.append, True
    try:
        parser.Parse(_text(member, reading).lstrip(), True)
    except expat.ExpatError as error:
        raise reading.error(f"cannot read as GraphML: {error}") from error
    _check_one(len(found.items["graph"]), reading)
    usual = "true" if found.items["graph"][0].get(" edgedefault") == "directed" else "false"
    edges = found.named("edge")
    directed = np.array([edge.get(" directed", usual) in ("true", "1") for edge in edges])
    return _network(found.named("node"), edges, directed, (" id", "name", "label"), reading)


def _check_one(graphs: int, reading: Reading) -> None:
    if graphs != 1:
        raise reading.error(
            "holds several graphs. Save each to a file of its own." if graphs else "holds no graph"
        )


def _column(items: list[Item], key: str) -> list[str]:
    return [item.get(key, "") for item in items]


def _attribute_names(items: list[Item]) -> list[str]:
    return [key for key in dict.fromkeys(key for item in items for key in item) if key[:1] != " "]


def _network(
    nodes: list[Item],
    edges: list[Item],
    directed: bool | np.ndarray,
    naming_keys: tuple[str, ...],
    reading: Reading,
) -> NetworkFile:
    """`naming_keys` are those that may name a vertex, the likeliest first."""
    namings = {key: Names(_column(nodes, key)) for key in naming_keys}
    ids = namings[" id"].index
    if len(bad := ids[ids.duplicated() | (ids == "")]):
        raise reading.error(f"two nodes have the id {bad[0]!r}" if bad[0] else "a node has no id")
    given = [edge.get(end, "") for edge in edges for end in (" source", " target")]
    ends = ids.get_indexer(pd.Index(given, dtype=object))
    if (ends < 0).any():
        raise reading.error(f"an edge leads to {given[ends.argmin()][:60]!r}, which is not a node")
    weights = None
    if name := reading.weight_name(_attribute_names(edges)):
        weights = reading.weights(pd.Series(_column(edges, name), [0] * len(edges), dtype=object))
    namings = {k: one for k, one in namings.items() if one.index.is_unique and "" not in one.index}
    network = reading.network(len(nodes), ends.reshape(-1, 2), weights, directed)
    attributes = {key: _column(nodes, key) for key in _attribute_names(nodes) if key not in namings}
    return NetworkFile(reading.where, network, list(namings.values()), attributes)
