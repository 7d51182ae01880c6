"""Prepared graphs on disk: a versioned .npz of plain arrays."""

import zipfile
import zlib

import numpy as np

from graphgram._utils.files import PathLike, atomic
from graphgram.errors import InputError
from graphgram.graphs import Graphs

FORMAT_VERSION = 1

_ARRAYS = ("node_ptr", "edge_ptr", "neighbours", "node_labels", "edge_labels")


def save_graphs(path: PathLike, graphs: Graphs, y: np.ndarray) -> None:
    with atomic(path) as scratch, scratch.open("wb") as stream:
        np.savez_compressed(
            stream,
            format_version=FORMAT_VERSION,
            y=y,
            ids=graphs.ids.astype(str),
            label_codes=np.array(list(graphs.label_names), dtype=np.uint64),
            label_names=np.array(list(graphs.label_names.values()), dtype=str),
            **{name: getattr(graphs, name) for name in _ARRAYS},
        )


def load_graphs(path: PathLike) -> tuple[Graphs, np.ndarray]:
    try:
        with open(path, "rb") as stream, np.load(stream, allow_pickle=False) as stored:
            if stored["format_version"] != FORMAT_VERSION:
                raise ValueError(f"format version {stored['format_version']}")
            codes, names = stored["label_codes"].tolist(), stored["label_names"].tolist()
            graphs = Graphs(
                **{name: stored[name] for name in _ARRAYS},
                ids=stored["ids"].astype(object),
                label_names=dict(zip(codes, names, strict=True)),
            )
            return graphs, stored["y"]
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(
            f"{path}: damaged, or not prepared graphs of format version {FORMAT_VERSION} "
            f"({error}). Delete it and run again."
        ) from error
