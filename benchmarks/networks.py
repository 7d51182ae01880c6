"""The method `auto` against scikit-network and GraphLearning, and on a million vertices.

`accuracy(data)` returns a row for each network, draw and method. The peers are optional:

    pip install scikit-network==0.33.5 graphlearning==1.7.5
"""

import tempfile
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.metrics import roc_auc_score

from benchmarks.harness import Row, apart, timed
from graphgram.graphs.network import Network, as_network
from graphgram.io.network_data import read_networks
from graphgram.io.network_options import NetworkOptions
from graphgram.transduction.auto import VertexClassifier

INSTALL = "pip install scikit-network==0.33.5 graphlearning==1.7.5"
DRAWS = 10
FILES = ("cora.zip", "polblogs.zip", "chameleon_filtered.npz", "minesweeper.npz")

# From the weights and the labels shown (−1 for the others), a score for each vertex and class.
Peer = Callable[[sparse.csr_matrix, np.ndarray], np.ndarray]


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


def accuracy(data: Path, draws: int = DRAWS) -> pd.DataFrame:
    """The columns are network, labels, metric, draw, method, value (in percent) and seconds."""
    return pd.concat([score(task) for task in tasks(data, draws)], ignore_index=True)


def summarise(results: pd.DataFrame) -> pd.DataFrame:
    """For each task, the mean of `auto` beside that of the peer that did best on it."""
    rows = []
    for (network, labels, metric), part in results.groupby(
        ["network", "labels", "metric"], sort=False
    ):
        means = part.groupby("method")[["value", "seconds"]].mean()
        row = {"network": network, "labels": labels, "metric": metric}
        row |= {"auto": means["value"]["auto"], "auto_seconds": means["seconds"]["auto"]}
        row["auto_sem"] = part["value"][part["method"] == "auto"].sem()
        if len(means := means.drop("auto")):
            best = means["value"].idxmax()
            row |= {"best_peer": best, "peer": means["value"][best]}
            row["peer_seconds"] = means["seconds"][best]
        rows.append(row)
    return pd.DataFrame(rows)


def tasks(data: Path, draws: int = DRAWS) -> Iterator[Task]:
    """Without features, only the largest component is kept, as GraphLearning needs it."""
    cora = read_networks([data / "cora.zip"], data / "cora.zip", own_features=True)
    splits = _draws(cora.codes, 20, draws)
    yield Task(
        "Cora with features", "20 a class", *cora.networks, cora.codes, cora.features, splits
    )

    file = data / "polblogs.zip"
    blogs = read_networks([file], file, NetworkOptions(label="value"))
    for name, read in ("Cora", cora), ("polblogs", blogs):
        (whole,) = read.networks
        kept = whole.components == np.bincount(whole.components).argmax()
        arcs = whole.adjacency if whole.arcs is None else whole.arcs
        network, y = as_network(arcs[kept][:, kept]), read.codes[kept]
        for count in (1, 3, 20):
            yield Task(name, f"{count} a class", network, y, None, _draws(y, count, draws))

    for name, metric in ("chameleon_filtered", "accuracy"), ("minesweeper", "AUROC"):
        with np.load(data / f"{name}.npz") as file:
            y, edges, features = file["node_labels"], file["edges"], file["node_features"]
            splits = list(zip(file["train_masks"], file["test_masks"], strict=True))[:draws]
        network = Network.from_arcs(len(y), *edges.T)
        yield Task(name, "its splits", network, y, features, splits, metric)

    network, y = weighted_blocks()
    for count in (3, 20):
        splits = _draws(y, count, draws)
        yield Task("Block model with weights", f"{count} a class", network, y, None, splits)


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
        model = VertexClassifier(folds=0).fit(task.network, shown, task.features)
        return model.label_distributions_

    rows = []
    for method, fit in ({"auto": auto} | peers()).items():
        for draw, (labelled, scored) in enumerate(task.splits):
            shown = np.where(labelled, task.y, -1)
            with warnings.catch_warnings(action="ignore"):
                scores, seconds = timed(lambda: fit(weights, shown))  # noqa: B023
            scores, truth = np.nan_to_num(scores[scored]), task.y[scored]
            if task.metric == "AUROC":
                value = roc_auc_score(truth, scores[:, 1] - scores[:, 0])
            else:
                value = np.mean(scores.argmax(axis=1) == truth)
            rows.append((task.name, task.labels, task.metric, draw, method, 100 * value, seconds))
    columns = ["network", "labels", "metric", "draw", "method", "value", "seconds"]
    return pd.DataFrame(rows, columns=columns)


def peers() -> dict[str, Peer]:
    """Those that are installed, with their default settings."""
    found: dict[str, Peer] = {}
    if find_spec("sknetwork"):
        for name in ("DiffusionClassifier", "PageRankClassifier", "Propagation"):
            found[f"scikit-network {name}"] = _scikit_network(name)
    if find_spec("graphlearning"):
        for name in ("laplace", "randomwalk", "poisson", "poisson_mbo"):
            found[f"GraphLearning {name}"] = _graphlearning(name)
    return found


def _scikit_network(name: str) -> Peer:
    from sknetwork import classification

    def fit(weights: sparse.csr_matrix, shown: np.ndarray) -> np.ndarray:
        # By default, Propagation has no limit on its rounds.
        limit = {"n_iter": 100} if name == "Propagation" else {}
        model = getattr(classification, name)(**limit).fit(weights, labels=shown)
        # Its own choice of class comes first, and the probabilities rank within it.
        return model.probs_.toarray() + np.eye(shown.max() + 2)[model.labels_][:, :-1] * 1e3

    return fit


def _graphlearning(name: str) -> Peer:
    from graphlearning import ssl

    def fit(weights: sparse.csr_matrix, shown: np.ndarray) -> np.ndarray:
        # It needs a connected graph, so it gets the largest component.
        parts = connected_components(weights)[1]
        kept, scores = parts == np.bincount(parts).argmax(), np.zeros((len(shown), shown.max() + 1))
        weights, shown = weights[kept][:, kept], shown[kept]
        vertices = np.flatnonzero(shown >= 0)
        # Poisson MBO needs the classes' sizes. Like every method, it knows only the labels'.
        sizes = np.bincount(shown[vertices]) / len(vertices) if name == "poisson_mbo" else None
        scores[kept] = getattr(ssl, name)(weights, class_priors=sizes).fit(
            vertices, shown[vertices]
        )
        return scores

    return fit


def write_blocks(folder: Path, n: int, words: bool, classes: int = 5) -> pd.Series:
    """A block model of 5n edges, 70% of them drawn within a class, with 1% of it labelled."""
    random = np.random.default_rng(0)
    y = np.arange(n) % classes
    tails, heads = random.integers(n, size=(2, 5 * n))
    within = random.random(5 * n) < 0.7
    heads[within] += y[tails[within]] - y[heads[within]]
    names = random.permutation(n)
    if words:
        names = np.array([f"v{number}" for number in names], dtype=object)
    edges = pd.DataFrame({"source": names[tails], "target": names[heads]})
    edges.to_csv(folder / "edges.csv", index=False)
    shown = random.permutation(n)[: n // 100]
    pd.DataFrame({"node": names[shown], "class": y[shown]}).to_csv(
        folder / "labels.csv", index=False
    )
    return pd.Series(y, names)


def _read_and_number(folder: Path) -> float:
    def work() -> None:
        edges = pd.read_csv(folder / "edges.csv")
        pd.factorize(pd.concat([edges["source"], edges["target"]]))

    return timed(work)[1]


def _transduce(folder: Path) -> float:
    from graphgram.commands.transduce import transduce

    files = folder / "edges.csv", folder / "labels.csv", folder / "out"
    return timed(lambda: transduce(*files, method="auto"))[1]


def scale(n: int, words: bool) -> Row:
    """From CSV to report, in a process of its own. Neither side's imports are timed."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        truth = write_blocks(folder, n, words)
        theirs, _ = apart(_read_and_number, folder)
        ours, memory = apart(_transduce, folder)
        found = pd.read_csv(folder / "out/predictions.tsv", sep="\t", index_col="node")
    right = (found["prediction"] == truth[found.index]).mean()
    note = f"{ours / theirs:.1f} times pandas' time, {memory}, accuracy {right:.1%}"
    kind = "words" if words else "numbers"
    work = f"auto: {n:,} vertices named by {kind} and {5 * n:,} edges, from CSV to report"
    return Row(work, ours, "pandas reads the edges and numbers the names", theirs, note)


def run(data: Path, quick: bool) -> Iterator[Row]:
    missing = "" if len(peers()) == 7 else f"; for all the peers: {INSTALL}"
    for task in tasks(data, 1 if quick else DRAWS):
        row = summarise(score(task)).iloc[0]
        note = f"{row['metric']} {row['auto']:.1f}"
        note += f" against {row['peer']:.1f}" if "peer" in row else ""
        work, peer = f"auto: {task.name}, {task.labels}", row.get("best_peer", "")
        yield Row(work, row["auto_seconds"], peer, row.get("peer_seconds"), note + missing)
    yield from scale_rows(20_000 if quick else 1_000_000)


def scale_rows(n: int) -> Iterator[Row]:
    """pandas reads names that are numbers several times faster, so both kinds are timed."""
    scale(60_000, words=False)  # So that no row pays for compiling.
    for words in (False, True):
        tenth, whole = scale(n // 10, words), scale(n, words)
        yield tenth
        growth = f", {whole.seconds / tenth.seconds:.1f} times the time of a tenth"
        yield replace(whole, note=whole.note + growth)
