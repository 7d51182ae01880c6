"""The method `auto` against scikit-network and GraphLearning, and on a million vertices.

The accuracy protocol is that of the workflow's target `beyond`. The peers are optional:

    pip install scikit-network==0.33.5 graphlearning==1.7.5
"""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import Row, apart, timed
from graphgram.papers.beyond.networks import DRAWS, NAMES, score, tasks
from graphgram.papers.beyond.peers import INSTALL, peers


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
    for task in (task for name in NAMES for task in tasks(name, data, 1 if quick else DRAWS)):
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
