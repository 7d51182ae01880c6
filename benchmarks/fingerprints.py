"""`graphgram select` with its defaults against Morgan fingerprints and a random forest.

Both are tested on the folds that `select` holds out. Times are CPU seconds from molecules in
memory to those test results and a model of all the molecules.
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from rdkit import Chem, rdBase
from rdkit.Chem import rdFingerprintGenerator
from scipy.stats import binomtest
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import balanced_accuracy_score, roc_auc_score
from threadpoolctl import threadpool_limits

from benchmarks.harness import timed
from graphgram.graphs import Graphs
from graphgram.io.datasets import read_classified
from graphgram.search.assessment import Options, assess, plan_trials
from graphgram.search.classifier import KernelClassifier

TREES = 500


def read_molecules(path: Path) -> list[Any]:
    """Every molecule of the file, whatever its valences."""
    if path.suffix == ".sdf":
        molecules = list(Chem.SDMolSupplier(str(path), sanitize=False))
    else:
        molecules = [Chem.MolFromSmiles(s, sanitize=False) for s in pd.read_csv(path).iloc[:, 0]]
    for i, molecule in enumerate(molecules):
        molecule.UpdatePropertyCache(strict=False)
        molecules[i] = molecule = Chem.RemoveHs(molecule, sanitize=False)
        steps = Chem.SANITIZE_ALL ^ Chem.SANITIZE_PROPERTIES
        if Chem.SanitizeMol(molecule, steps, catchErrors=True):
            Chem.FastFindRings(molecule)
    return molecules


def with_forest(molecules: list[Any], codes: np.ndarray) -> list[float]:
    generator = rdFingerprintGenerator.GetMorganGenerator(radius=2, fpSize=2048)
    X = np.array([generator.GetCountFingerprintAsNumPy(molecule) for molecule in molecules])
    forest = RandomForestClassifier(TREES, random_state=0)
    trials = [trial for trial in plan_trials(codes, Options()) if len(trial.test)]
    chances = [
        forest.fit(X[t.train], codes[t.train]).predict_proba(X[t.test])[:, 1] for t in trials
    ]
    forest.fit(X, codes)
    truth = [codes[trial.test] for trial in trials]
    y, predicted = np.concatenate(truth), np.concatenate(chances) > 0.5
    interval = binomtest(int((y == predicted).sum()), len(y)).proportion_ci(method="wilson")
    auroc = np.mean(list(map(roc_auc_score, truth, chances)))
    return [(y == predicted).mean(), *interval, balanced_accuracy_score(y, predicted), auroc]


def with_kernels(graphs: Graphs, codes: np.ndarray, options: Options) -> list[float]:
    found = assess(graphs, codes, options)
    KernelClassifier(found.winner.build(), found.C).fit(graphs, codes)
    names = ("accuracy", "accuracy_interval", "balanced_accuracy", "auroc")
    return np.hstack([found.figures[f"estimated_{name}"] for name in names]).tolist()


def compare(path: Path) -> None:
    data, molecules = read_classified(path), read_molecules(path)
    names, codes = np.unique(data.y, return_inverse=True)
    if len(names) != 2 or len(molecules) != len(codes):
        raise SystemExit(f"{path}: expected two classes, and a molecule for each record")
    with_kernels(data.graphs[:40], np.arange(40) % 2, Options())  # loads the compiled code
    for method, work in {
        "`graphgram select`": lambda: with_kernels(data.graphs, codes, Options()),
        "Morgan and a forest": lambda: with_forest(molecules, codes),
    }.items():
        (accuracy, low, high, balanced, auroc), seconds = timed(work)
        print(
            f"| {path.name} | {method} | {accuracy:.1%} ({low:.1%} to {high:.1%}) | "
            f"{balanced:.1%} | {auroc:.3f} | {seconds:.0f} |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fingerprints", description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help=".sdf, or .csv with SMILES first")
    files = parser.parse_args().files
    print(
        "| Data | Method | Accuracy (95%) | Balanced | AUROC | CPU s |\n|---|---|--:|--:|--:|--:|"
    )
    with threadpool_limits(1), rdBase.BlockLogs():
        for path in files:
            compare(path)


if __name__ == "__main__":
    main()
