"""`VertexClassifier` and its peers on the same draws of labels."""

import time
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.metrics import roc_auc_score

from graphgram.graphs.network import Network, as_network
from graphgram.io.network_data import read_networks
from graphgram.io.network_options import NetworkOptions
from graphgram.papers.beyond.peers import peers
from graphgram.transduction.auto import VertexClassifier

DRAWS = 10
NAMES = ("cora", "polblogs", "chameleon_filtered", "minesweeper", "blocks")


@dataclass(frozen=True)
class Task:
    """`splits` has the masks of the vertices that are labelled and of those that are scored."""

    name: str
    labels: str
    network: Network
    y: np.ndarray
    features: Any
    splits: list[tuple[np.ndarray, np.ndarray]]
    metric: str = "accuracy"


def run(name: str, folder: Path, draws: int = DRAWS) -> pd.DataFrame:
    """The columns are network, labels, metric, draw, method, value (in percent) and seconds."""
    return pd.concat(map(score, tasks(name, folder, draws)), ignore_index=True)


def tasks(name: str, folder: Path, draws: int = DRAWS) -> Iterator[Task]:
    """Those of one of `NAMES`, whose file is in `folder`."""
    if name == "blocks":
        network, y = weighted_blocks()
        for count in (3, 20):
            splits = _draws(y, count, draws)
            yield Task("Block model with weights", f"{count} a class", network, y, None, splits)
    elif name in ("cora", "polblogs"):
        yield from _with_few_labels(folder / f"{name}.zip", draws)
    else:
        with np.load(folder / f"{name}.npz") as file:
            y, edges, features = file["node_labels"], file["edges"], file["node_features"]
            splits = list(zip(file["train_masks"], file["test_masks"], strict=True))[:draws]
        metric = "AUROC" if name == "minesweeper" else "accuracy"
        network = Network.from_arcs(len(y), *edges.T)
        yield Task(name, "its splits", network, y, features, splits, metric)


def _with_few_labels(file: Path, draws: int) -> Iterator[Task]:
    """Without features, only the largest component is kept, as GraphLearning needs it."""
    if file.stem == "cora":
        name, read = "Cora", read_networks([file], file, own_features=True)
        y, splits = read.codes, _draws(read.codes, 20, draws)
        yield Task("Cora with features", "20 a class", read.networks[0], y, read.features, splits)
    else:
        name, read = "polblogs", read_networks([file], file, NetworkOptions(label="value"))
    (whole,) = read.networks
    kept = whole.components == np.bincount(whole.components).argmax()
    arcs = whole.adjacency if whole.arcs is None else whole.arcs
    network, y = as_network(arcs[kept][:, kept]), read.codes[kept]
    for count in (1, 3, 20):
        yield Task(name, f"{count} a class", network, y, None, _draws(y, count, draws))


def weighted_blocks(n: int = 1500, classes: int = 3) -> tuple[Network, np.ndarray]:
    """Edges fall at random, 30 to a vertex. Those within a class weigh five times as much."""
    random = np.random.default_rng(0)
    y = random.integers(classes, size=n)
    plain = Network.from_arcs(n, *random.integers(n, size=(2, 15 * n)))
    means = np.where(y[plain.rows] == y[plain.cols], 5.0, 1.0)
    return as_network(plain.matrix(random.gamma(4, means / 4), diagonal=0)), y


def _draws(y: np.ndarray, count: int, draws: int) -> list[tuple[np.ndarray, np.ndarray]]:
    splits = []
    for seed in range(draws):
        order, shown = np.random.default_rng(seed).permutation(len(y)), np.zeros(len(y), dtype=bool)
        for code in np.unique(y):
            shown[order[y[order] == code][:count]] = True
        splits.append((shown, ~shown))
    return splits


def score(task: Task) -> pd.DataFrame:
    """The peers get the symmetric weights, as neither takes features."""
    weights = sparse.csr_matrix(task.network.weights)

    def auto(_: Any, shown: np.ndarray) -> np.ndarray:
        model: Any = VertexClassifier(folds=0).fit(task.network, shown, task.features)
        return model.label_distributions_

    rows = []
    methods = {"auto": auto} | peers()
    if task.network.weighted:  # Ten draws on the block model would take it many minutes.
        methods.pop("GraphLearning poisson_mbo", None)
    for method, fit in methods.items():
        for draw, (labelled, scored) in enumerate(task.splits):
            shown = np.where(labelled, task.y, -1)
            start = time.process_time()
            with warnings.catch_warnings(action="ignore"):
                scores = fit(weights, shown)
            seconds = time.process_time() - start
            scores, truth = np.nan_to_num(scores[scored]), task.y[scored]
            if task.metric == "AUROC":
                value = roc_auc_score(truth, scores[:, 1] - scores[:, 0])
            else:
                value = np.mean(scores.argmax(axis=1) == truth)
            rows.append((task.name, task.labels, task.metric, draw, method, 100 * value, seconds))
    columns = ["network", "labels", "metric", "draw", "method", "value", "seconds"]
    return pd.DataFrame(rows, columns=columns)
