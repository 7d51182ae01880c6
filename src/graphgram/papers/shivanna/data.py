"""The graphs of a data set, with their true classes, and their form on disk."""

import zipfile
import zlib
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from graphgram._utils.files import PathLike, atomic
from graphgram.errors import InputError
from graphgram.graphs.network import Network

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Data:
    """`y` numbers the classes from 0, and is −1 where even the truth is unknown.

    `features` has the rows that a single graph was made from, if it was.
    """

    name: str
    graphs: dict[str, Network]
    y: np.ndarray
    features: np.ndarray | None = None

    @property
    def networks(self) -> list[Network]:
        return list(self.graphs.values())

    def two_class(self) -> "Data":
        """The first class against the rest, if there are more than two."""
        return replace(self, y=np.minimum(self.y, 1))


def save_data(path: PathLike, data: Data) -> None:
    optional: dict[str, Any] = {} if data.features is None else {"features": data.features}
    with atomic(path) as scratch, scratch.open("wb") as stream:
        np.savez_compressed(
            stream,
            format_version=FORMAT_VERSION,
            name=data.name,
            graphs=list(data.graphs),
            y=data.y,
            edges=np.hstack([[network.rows, network.cols] for network in data.networks]),
            counts=[len(network.rows) for network in data.networks],
            **optional,
        )


def load_data(path: PathLike) -> Data:
    try:
        with open(path, "rb") as stream, np.load(stream, allow_pickle=False) as stored:
            if stored["format_version"] != FORMAT_VERSION:
                raise ValueError(f"format version {stored['format_version']}")
            y = stored["y"]
            edges = np.split(stored["edges"], np.cumsum(stored["counts"])[:-1], axis=1)
            networks = [Network(len(y), rows, cols) for rows, cols in edges]
            graphs = dict(zip(stored["graphs"].tolist(), networks, strict=True))
            return Data(str(stored["name"]), graphs, y, stored.get("features"))
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(
            f"{path}: damaged, or not prepared networks of format version {FORMAT_VERSION} "
            f"({error}). Delete it and run again."
        ) from error
