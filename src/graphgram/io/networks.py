"""One network from a file in any format, packed or not."""

import re
from collections.abc import Callable
from pathlib import Path

from graphgram._utils.files import PathLike
from graphgram.errors import InputError
from graphgram.io.archives import Member, only_member, plain_member
from graphgram.io.array_networks import read_array_network
from graphgram.io.edge_lists import read_edge_list
from graphgram.io.markup_networks import read_gml, read_graphml
from graphgram.io.network_file import NetworkFile, Reading
from graphgram.io.network_options import Account, NetworkOptions
from graphgram.io.pajek_sif import read_pajek, read_sif

Reader = Callable[[Member, Reading], NetworkFile]

# Of several files in an archive, the one whose suffix comes first here is the network.
SUFFIXES = (
    *(".graphml", ".gml", ".mtx", ".edgelist", ".edges", ".cites", ".csv", ".tsv", ".xlsx"),
    *(".net", ".sif", ".ncol", ".npz"),
)

_FORMATS: list[tuple[Reader, str, str]] = [
    (read_array_network, ".mtx", r"\A%%?matrixmarket"),
    (read_graphml, ".graphml", r"<graphml"),
    (read_gml, ".gml", r"^[ \t]*graph\s*\["),
    (read_pajek, ".paj", r"^\*vertices\s+\d"),
    (read_sif, ".sif", r"(?!)"),
]


def open_member(path: PathLike, suffixes: tuple[str, ...]) -> Member:
    """An .npz file is a zip archive, but one file to its user."""
    whole = Path(path).suffix.lower() == ".npz"
    return plain_member(path) if whole else only_member(path, suffixes)


def reader_of(member: Member) -> Reader:
    """The format is told by the file's suffix, or else by how it starts."""
    if member.suffix in (".npz", ".npy"):
        return read_array_network
    head = member.text(8192).lstrip()
    for reader, suffix, start in _FORMATS:
        if member.suffix == suffix or re.search(start, head, re.IGNORECASE | re.MULTILINE):
            return reader
    if re.match(r"<\?xml|<gexf|<!doctype|<html|\{|(strict )?(di)?graph .*\{", head, re.IGNORECASE):
        raise InputError(
            f"{member.where}: not an edge list, GraphML, GML, Pajek, SIF or Matrix Market. "
            "Save it as one."
        )
    return read_edge_list


def read_network(
    path: PathLike,
    options: NetworkOptions | None = None,
    account: Account | None = None,
    weighing: bool = False,
) -> NetworkFile:
    """`weighing` says that the weights' sizes will be used, so none may be in doubt."""
    member, options, account = (
        open_member(path, SUFFIXES),
        options or NetworkOptions(),
        account or Account(),
    )
    reading = Reading(member.where, options, account, weighing or options.weight is not None)
    file = reader_of(member)(member, reading)
    for note in file.network.notes:
        reading.note(note)
    return file
