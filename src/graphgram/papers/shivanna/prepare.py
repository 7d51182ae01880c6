"""From a data set's files to its graphs."""

import io
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from sklearn import datasets
from sklearn.preprocessing import StandardScaler

from graphgram.errors import InputError
from graphgram.graphs.network import Network, as_network
from graphgram.io.archives import members, plain_member
from graphgram.io.network_data import read_networks
from graphgram.io.network_options import NetworkOptions
from graphgram.papers.datasets import registry
from graphgram.papers.shivanna.data import Data
from graphgram.papers.shivanna.plan import LIBSVM, Source, source_of
from graphgram.transduction.features import feature_graph

Views = tuple[dict[str, np.ndarray], np.ndarray]

_BUNDLED = {"iris": "load_iris", "wine": "load_wine", "wdbc": "load_breast_cancer"}


def prepare(recipe: Mapping[str, Any], paths: Sequence[str]) -> Data:
    """`recipe` is `Plan.recipe`'s. `paths` are the registry's files, or graphs and then labels."""
    name = recipe["name"]
    if "own" in recipe:
        return _read(name, paths[:-1], paths[-1], recipe["own"].get("label"))
    source = source_of(name)
    # A data set and its copy with a noise graph share their sample.
    rng = np.random.default_rng([recipe["seed"], zlib.crc32(name.removesuffix("-noise").encode())])
    if source.family == "complete":
        n = source.n or 0
        return Data(name, {name: as_network(np.ones((n, n)))}, rng.permutation(n) % 2)
    if source.is_network:
        data = _cora(paths[0]) if name == "cora" else _read(name, paths, paths[0], "value")
        _check_count(name, len(data.y), paths)
        return data

    views, y = _features(source, paths)
    rows = np.flatnonzero(np.isin(y, source.digits or y))
    rows = np.sort(rng.permutation(rows)[: recipe["max_vertices"]])
    views = {view: X[rows] for view, X in views.items()}
    if source.family not in ("digits", "quadrants", "mnist"):  # Pixels share one scale already.
        views = {view: StandardScaler().fit_transform(X) for view, X in views.items()}
    if source.noise:
        views["noise"] = rng.standard_normal((len(rows), 10))
    graphs = {
        view: as_network(feature_graph(X, recipe["graph"], neighbours=recipe["neighbours"]))
        for view, X in views.items()
    }
    features = next(iter(views.values())) if len(views) == 1 else None
    return Data(name, graphs, np.unique(y[rows], return_inverse=True)[1], features)


def _read(name: str, graphs: Sequence[str], labels: str, column: str | None) -> Data:
    found = read_networks(graphs, labels, NetworkOptions(label=column))
    for note in found.notes:
        print(f"note: {note}")
    if np.sum(found.codes >= 0) <= len(found.classes):
        raise InputError(f"{labels}: an experiment hides labels, so it needs more than one a class")
    names = [Path(path).name for path in graphs]
    names = [f"{one} ({k})" if names.count(one) > 1 else one for k, one in enumerate(names, 1)]
    return Data(name, dict(zip(names, found.networks, strict=True)), found.codes)


def _cora(path: str) -> Data:
    text = {one.basename: one.text() for one in members(path) if one.basename.startswith("cora.")}
    papers = [line.split() for line in text["cora.content"].splitlines()]
    place = {paper[0]: i for i, paper in enumerate(papers)}
    ends = [place[paper] for paper in text["cora.cites"].split()]
    y = np.unique([paper[-1] for paper in papers], return_inverse=True)[1]
    return Data("cora", {"citations": Network.from_arcs(len(y), ends[::2], ends[1::2])}, y)


def _features(source: Source, paths: Sequence[str]) -> Views:
    family = source.family
    if family in _BUNDLED:
        X, y = getattr(datasets, _BUNDLED[family])(return_X_y=True)
        return {family: X}, y
    if family in ("digits", "quadrants"):
        X, y = datasets.load_digits(return_X_y=True)
        return (_quadrants(X.reshape(-1, 8, 8)) if family == "quadrants" else {family: X}), y
    contents = [plain_member(path).read() for path in paths]
    if family in LIBSVM:
        X, y = datasets.load_svmlight_file(io.BytesIO(contents[0]))
        # The first column of breast-cancer is the sample's number.
        views = {family: X.toarray()[:, int(family == "breast-cancer") :]}
    elif family == "mnist":
        y = np.frombuffer(contents[1], np.uint8, offset=8)
        views = {family: np.frombuffer(contents[0], np.uint8, offset=16).reshape(len(y), -1)}
    else:
        names = [Path(path).name.removeprefix("mfeat-") for path in paths]
        views = {n: np.loadtxt(io.BytesIO(c)) for n, c in zip(names, contents, strict=True)}
        y = np.arange(2000) // 200
    for X in views.values():
        _check_count(family, len(X), paths)
    return views, y


def _quadrants(images: np.ndarray) -> dict[str, np.ndarray]:
    return {
        f"{vertical} {horizontal}": images[:, i : i + 4, j : j + 4].reshape(len(images), -1)
        for i, vertical in ((0, "top"), (4, "bottom"))
        for j, horizontal in ((0, "left"), (4, "right"))
    }


def _check_count(family: str, count: int, paths: Sequence[str]) -> None:
    if count != (expected := registry.lookup(family).n):
        raise InputError(
            f"{paths[0]}: has {count} records, not {expected}. Delete it and run again."
        )
