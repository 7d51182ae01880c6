"""Cross-validation along C against scikit-learn's SVC, and a whole grid against GridSearchCV."""

import os
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import redirect_stderr
from importlib.util import find_spec
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.svm import SVC

from benchmarks.harness import Row, apart, timed
from benchmarks.kernels import load
from graphgram import Graphs, cross_validate_path
from graphgram.kernels import OddSt, RandomWalk, WeisfeilerLehman, grakel_backend
from graphgram.papers.datasets.prepare import load_file
from graphgram.papers.oneto.grid import evaluate_grid
from graphgram.papers.oneto.protocol import Protocol

FILES = {"AIDS": "aids_ca_vs_cm.gsp", "NCI1": "NCI1.zip"}
MATRICES = {
    "WL η = 4": WeisfeilerLehman(eta=4, normalize=True),
    "WL η = 1": WeisfeilerLehman(eta=1, normalize=True),
    "random walk η = 4": RandomWalk(eta=4, normalize=True),
    "ODD_ST η = 5, ω = 0.5": OddSt(eta=5, omega=0.5, normalize=True),
}
CS = list(Protocol().Cs)
FOLDS = StratifiedKFold(10, shuffle=True, random_state=42)
CAP = 10**6


def run(data: Path, quick: bool) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as cache:
        for work in ("Compiling the SVM solver, once", "Loading that code, in each later job"):
            yield Row(work, apart(_first_use, cache)[0])
    _warm_up()
    rows = []
    for name, file in FILES.items():
        if not (data / file).exists():
            print(f"| Skipped: {file} is not in the folder that GRAPHGRAM_DATA names | | | | | |")
            continue
        graphs, y = _load(data / file, quick)
        for title, kernel in MATRICES.items():
            rows.append(
                _against_svc(f"10CV, 19 C, {name}, {title}", kernel.fit_transform(graphs), y)
            )
            yield rows[-1]
    if rows:
        theirs = sum(row.peer_seconds or 0 for row in rows)
        yield Row("10CV, 19 C, in total", sum(row.seconds for row in rows), rows[0].peer, theirs)
    if (data / FILES["AIDS"]).exists() and find_spec("grakel"):
        yield _against_grid_search(data / FILES["AIDS"], quick)
    yield from _growth(data, quick)


def _growth(data: Path, quick: bool) -> Iterator[Row]:
    if molecules := load(data, "HIV.csv", 400 if quick else None):
        order = np.random.default_rng(0).permutation(len(molecules))
        for n in (100, 400) if quick else (400, 4_000, 12_000):
            (seconds, converged), memory = apart(_by_size, molecules[order[:n]])
            work = f"10CV, 19 C, WL η = 4, on {n:,} molecules of HIV.csv"
            yield Row(work, seconds, note=f"converged: {converged:.0%}; {memory}")


def _by_size(graphs: Graphs) -> tuple[float, float]:
    """The classes are the larger and the smaller half of the molecules: few are active."""
    _warm_up()
    K, y = MATRICES["WL η = 4"].fit_transform(graphs), graphs.sizes > np.median(graphs.sizes)
    found, seconds = timed(lambda: cross_validate_path(K, y, CS, cv=FOLDS))
    return seconds, found.converged.mean()


def _load(path: Path, quick: bool) -> tuple[Graphs, np.ndarray]:
    with redirect_stderr(StringIO()):  # its note on the classes would break the table
        graphs, y = load_file(path)
    chosen = np.arange(0, len(y), len(y) // 60 if quick else 1)
    return graphs[chosen], y[chosen]


def _warm_up() -> None:
    X = np.random.default_rng(0).normal(size=(60, 30))
    cross_validate_path(X @ X.T, np.resize([1, -1], 60), CS)


def _first_use(cache: str) -> float:
    os.environ["NUMBA_CACHE_DIR"] = cache
    return timed(_warm_up)[1]


def _against_svc(work: str, K: np.ndarray, y: np.ndarray) -> Row:
    """SVC runs the first fold alone, as all ten would take hours, and its time counts tenfold."""
    ours, seconds = timed(lambda: cross_validate_path(K, y, CS, cv=FOLDS))
    train, test = next(FOLDS.split(K, y))
    inner, across = K[np.ix_(train, train)], K[np.ix_(test, train)]

    def fit(C: float) -> tuple[np.ndarray, bool]:
        model = SVC(C=C, kernel="precomputed", max_iter=CAP).fit(inner, y[train])
        return model.decision_function(across), model.fit_status_ == 0

    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        fits, theirs = timed(lambda: [fit(C) for C in CS])
    decisions, stopped = map(np.array, zip(*fits, strict=True))
    apart = np.abs(decisions - ours.fold_decisions[0])[stopped].max()
    note = (
        f"converged: {ours.converged.mean():.0%}, SVC {stopped.mean():.0%}; "
        f"there, decisions within {apart:.1g}"
    )
    return Row(work, seconds, "SVC, one fold × 10", 10 * theirs, note)


def _against_grid_search(path: Path, quick: bool) -> Row:
    etas = range(1, 3 if quick else 9)

    def ours() -> pd.DataFrame:
        settings = [{"eta": eta} for eta in etas]
        return evaluate_grid(*_load(path, quick), "wl", settings, Protocol(folds=(10,)))

    def theirs() -> pd.DataFrame:
        graphs, y = _load(path, quick)
        inputs, tables = grakel_backend._with_neighbours(graphs), []
        for eta in etas:
            kernel = grakel_backend.load().WeisfeilerLehman(n_iter=eta, normalize=True)
            model = SVC(kernel="precomputed", max_iter=CAP)
            search = GridSearchCV(model, {"C": CS}, cv=FOLDS, refit=False)
            tables.append(pd.DataFrame(search.fit(kernel.fit_transform(inputs), y).cv_results_))
        return pd.concat(tables)

    evaluate_grid(*_load(path, True), "wl", [{"eta": 1}], Protocol(Cs=(1.0,), folds=()))
    table, seconds = timed(ours)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        results, peer_seconds = timed(theirs)
    note = (
        f"best accuracy {1 - table['cv10_01'].min():.2%}, "
        f"the peer's {results['mean_test_score'].max():.2%}; ours includes scores and π"
    )
    work = "The WL grid on AIDS with 10CV, from file to table"
    return Row(work, seconds, "GraKeL, GridSearchCV", peer_seconds, note)
