"""`graphgram fit` against Morgan counts with a forest, on the same folds and in the same run."""

import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from rdkit import Chem, rdBase
from rdkit.Chem import rdFingerprintGenerator
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

from benchmarks.harness import Row, timed
from graphgram import GraphRegressor, read_graphs, save_model
from graphgram.graphs import Graphs
from graphgram.graphs.targets import Targets
from graphgram.learning.describe import describe
from graphgram.learning.metrics import class_figures
from graphgram.learning.splits import choose_split
from graphgram.learning.training import train

TREES = 500
PEER = f"Morgan counts and {TREES} trees"
MAX_ALL_FOLDS = 2000  # With more molecules, both are tested on the first fold alone.


class Run(NamedTuple):
    cpu: float
    wall: float
    gigabytes: float  # the peak of the process and its workers together


def command(*words: Any) -> Run:
    """Run `graphgram` as a user does."""
    import psutil

    before, start, peak = resource.getrusage(resource.RUSAGE_CHILDREN), time.time(), 0
    main = "import sys; from graphgram.cli import main; sys.exit(main())"
    with psutil.Popen([sys.executable, "-c", main, *map(str, words)], stdout=sys.stderr) as process:
        while process.poll() is None:
            try:
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            except psutil.Error:
                continue
            time.sleep(0.1)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, str(words))
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return Run(sum(after[:2]) - sum(before[:2]), time.time() - start, peak / 1e9)


def morgan(graphs: Graphs) -> np.ndarray:
    generator = rdFingerprintGenerator.GetMorganGenerator(radius=2, fpSize=2048)
    with rdBase.BlockLogs():
        molecules = [Chem.Mol(binary) for binary in (graphs.graph_data or {})["molecule"]]
        for molecule in molecules:
            molecule.UpdatePropertyCache(strict=False)
        counts = [generator.GetCountFingerprintAsNumPy(molecule) for molecule in molecules]
    return np.array(counts, np.float32)


def forest(X: np.ndarray, target: Targets, folds: np.ndarray) -> np.ndarray:
    """Each held-out row's number, or its probability of the second class."""
    y, known, found = target.values[:, 0], target.known[:, 0], np.full(len(X), np.nan)
    rows = sparse.csr_matrix(X)  # The same trees, sooner.
    for fold in np.unique(folds[folds >= 0]):
        test, rest = folds == fold, (folds != fold) & known
        if target.classes[0] is None:
            trees = RandomForestRegressor(TREES, max_features=1 / 3, random_state=0)
            found[test] = trees.fit(rows[rest], y[rest]).predict(rows[test])
        else:
            trees = RandomForestClassifier(TREES, random_state=0)
            found[test] = trees.fit(rows[rest], y[rest]).predict_proba(rows[test])[:, 1]
    return found


def figures(target: Targets, found: np.ndarray, folds: np.ndarray) -> dict[str, float]:
    rows = (folds >= 0) & target.known[:, 0]
    y, found = target.values[rows, 0], found[rows]
    if target.classes[0] is None:
        return {"RMSE": np.sqrt(np.mean((y - found) ** 2))}
    chances = np.column_stack([1 - found, found])
    scores = class_figures(np.ones((1, len(y))), y.astype(int), chances, folds[rows])
    names = {"AUROC": "auroc", "average precision": "average_precision", "Brier": "brier"}
    return {name: scores[key][0] for name, key in names.items()}


def scaffold_folds(graphs: Graphs, targets: Targets) -> np.ndarray:
    folds = choose_split(graphs, targets, "scaffold").folds
    return folds if len(folds) <= MAX_ALL_FOLDS else np.where(folds == 0, 0, -1)


def against_forest(name: str, molecules: Any, targets: Targets) -> Row:
    """Ours includes a last fit to all rows, and the forest's does not."""
    graphs = describe(molecules)
    folds = scaffold_folds(graphs, targets)
    (_, held_out), seconds = timed(lambda: train(graphs, targets, folds))
    ours, theirs, X, peer_seconds, coverage = [], [], morgan(graphs), 0.0, ""
    for t, column in enumerate(held_out.columns):
        target = targets.column(t)
        found = column.mean if column.probabilities is None else column.probabilities[:, 1]
        ours.append(figures(target, found, folds))
        found, spent = timed(lambda target=target: forest(X, target, folds))
        theirs.append(figures(target, found, folds))
        peer_seconds += spent
        if column.probabilities is None:
            y = target.values[:, 0]
            coverage = (
                f", coverage {((column.lower <= y) & (y <= column.upper))[folds >= 0].mean():.1%}"
            )
    means = zip(pd.DataFrame(ours).mean().items(), pd.DataFrame(theirs).mean(), strict=True)
    note = ", ".join(f"{figure} {mine:.4f} against {peer:.4f}" for (figure, mine), peer in means)
    return Row(f"{name}, new scaffolds", seconds, PEER, peer_seconds, note + coverage)


def two_classes_of_hiv(data: Path) -> pd.DataFrame:
    return pd.read_csv(data / "HIV.csv").query("activity != 'CI'")


def accuracy(data: Path, quick: bool) -> Iterator[Row]:
    most = 300 if quick else None
    for name, file, column in (
        ("ESOL", "delaney-processed.csv", "measured log solubility in mols per litre"),
        ("Lipophilicity", "Lipophilicity.csv", "exp"),
    ):
        table = pd.read_csv(data / file)[:most]
        yield against_forest(name, table["smiles"], Targets.of_numbers(table[column]))
    graphs, y = read_graphs(data / "cpdb.sdf", label="activity")
    yield against_forest("CPDB", graphs, Targets.of_classes(y == "Active"))
    table = two_classes_of_hiv(data)[:most]
    yield against_forest(
        "HIV, CA against CM", table["smiles"], Targets.of_classes(table["activity"] == "CA")
    )
    table = pd.read_csv(data / "tox21.csv")[:most]
    targets = Targets.join([Targets.of_classes(table[name], name) for name in table.columns[:12]])
    yield against_forest("tox21, mean of 12 targets", table["smiles"], targets)


def potency(data: Path, quick: bool) -> Iterator[Row]:
    from graphgram.papers.beyond.potency import run as evaluate

    files = sorted(data.glob("CHEMBL*.csv"))[: 2 if quick else None]
    table, seconds = timed(lambda: pd.DataFrame(map(evaluate, files)))
    note = f"mean RMSE {table['rmse'].mean():.4f}, coverage {table['coverage'].mean():.1%}"
    yield Row(f"{len(files)} potency sets, their own split", seconds, note=note)


def commands(data: Path, quick: bool, folder: Path) -> Iterator[Row]:
    """Whole commands, with their start-up, reading and reports."""
    took = command("fit", data / "Letter-med.zip", "--out", folder / "letters")
    [found] = json.loads((folder / "letters/summary.json").read_text())["targets"].values()
    yield Row("Letter-med, five random folds", took.cpu, note=f"accuracy {found['accuracy']:.1%}")

    hiv = pd.read_csv(data / "HIV.csv")
    active = hiv.query("HIV_active == 1").sample(750, random_state=0)
    table = pd.concat([active, hiv.query("HIV_active == 0").sample(750, random_state=0)])
    table[["smiles", "HIV_active"]].to_csv(folder / "small.csv", index=False)
    took = command("fit", folder / "small.csv", "--out", folder / "small")
    graphs, target = describe(table["smiles"]), Targets.of_classes(table["HIV_active"])
    folds = choose_split(graphs, target, "scaffold").folds

    def six_forests() -> None:
        forest(X := morgan(graphs), target, folds)
        RandomForestClassifier(TREES).fit(sparse.csr_matrix(X), table["HIV_active"])

    yield Row("`fit` on 1,500 molecules of HIV.csv", took.cpu, PEER, timed(six_forests)[1])

    table, n = (
        pd.read_csv(data / "Lipophilicity.csv")[: 300 if quick else 3000],
        1000 if quick else 10_000,
    )
    save_model(GraphRegressor().fit(table["smiles"], table["exp"]), folder / "model")
    for count in (n // 4, n):
        hiv.sample(count, random_state=0)[["smiles"]].to_csv(folder / "new.csv", index=False)
        took = command("predict", folder / "model", folder / "new.csv", "--out", folder / "new.tsv")
        note = f"{count / took.cpu:.0f} a CPU second, peak {took.gigabytes:.2f} GB"
        yield Row(f"`predict` on {count:,}, with a model of {len(table):,}", took.cpu, note=note)

    table = hiv.sample(800 if quick else 8000, random_state=0)
    table.assign(y=table["smiles"].str.len() / 10)[["smiles", "y"]].to_csv(
        folder / "large.csv", index=False
    )
    took = command("fit", folder / "large.csv", "--out", folder / "large", "--task", "regress")
    yield Row(f"`fit` on {len(table):,}, exact", took.cpu, note=f"peak {took.gigabytes:.2f} GB")


def run(data: Path, quick: bool) -> Iterator[Row]:
    GraphRegressor().fit(["CCO", "CCN", "CCC", "CO"], [1, 2, 3, 1])  # loads the compiled code
    yield from potency(data, quick)
    yield from accuracy(data, quick)
    with tempfile.TemporaryDirectory() as folder:
        yield from commands(data, quick, Path(folder))
