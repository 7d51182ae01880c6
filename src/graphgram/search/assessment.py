"""What `graphgram select` computes: the choice, and how well choosing does on unseen graphs."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import binomtest
from sklearn.metrics import confusion_matrix

from graphgram import __version__
from graphgram.graphs import Graphs
from graphgram.kernels import WeisfeilerLehman
from graphgram.search import fitting, grid, outcomes
from graphgram.search.classifier import batches
from graphgram.search.engine import Row, Search, best
from graphgram.search.fitting import Split, folds
from graphgram.search.journal import Journal, Progress
from graphgram.svm import Fits

MAX_NESTED = 2000  # Past this many graphs one held-out fold is precise enough, and far cheaper.
_COLUMNS = [
    *("rcr", "train_ramp", "train_01", "pi", "shortlisted"),
    *("cv_accuracy", "cv_balanced_accuracy", "converged"),
]


@dataclass(frozen=True)
class Options:
    kernels: tuple[str, ...] = grid.DEFAULT_KERNELS
    epsilon: float = grid.EPSILON
    folds: int = 5
    seed: int = 42
    class_weight: outcomes.Weights = None

    @property
    def criterion(self) -> str:
        return "accuracy" if self.class_weight is None else "balanced_accuracy"


@dataclass(frozen=True)
class Assessment:
    winner: grid.Candidate
    C: float
    table: pd.DataFrame  # a row a configuration
    kernels: list[dict[str, Any]]  # each kernel's best
    figures: dict[str, Any]  # for summary.json


class Trial(NamedTuple):
    """A search on the graphs `train`, which never sees the classes of the graphs `test`."""

    train: np.ndarray
    splits: list[Split]  # positions within `train`
    test: np.ndarray


def plan_trials(codes: np.ndarray, options: Options) -> list[Trial]:
    """The first trial makes the choice. Those with test graphs give the estimate."""
    parts = folds(codes, options.folds, options.seed)
    if len(codes) <= MAX_NESTED:
        parts.insert(0, (np.arange(len(codes)), np.arange(0)))
    else:
        del parts[1:]
    inner = min(options.folds, *(int(np.bincount(codes[train]).min()) for train, _ in parts))
    return [Trial(train, folds(codes[train], inner, options.seed), test) for train, test in parts]


def duplicate_groups(graphs: Graphs) -> list[list[int]]:
    """The sets of graphs that eight rounds of WL, with edge labels, cannot tell apart."""
    groups = defaultdict(list)
    for batch in batches(graphs):
        features, keys = WeisfeilerLehman(8, edge_labels=True).hashed_features(graphs[batch])
        # A graph's digest is Σ key · count, modulo 2⁶⁴. `reduceat` needs a term in every row,
        # and has one, as every graph has a node.
        terms = keys[features.indices] * features.data.astype(np.uint64)
        for g, digest in zip(batch, np.add.reduceat(terms, features.indptr[:-1]), strict=True):
            groups[digest].append(int(g))
    return [group for group in groups.values() if len(group) > 1]


def _digest(graphs: Graphs, codes: np.ndarray, options: Options) -> str:
    """Leaves out the kernels and ε, so a search that is restarted with others keeps what it can."""
    protocol = __version__, MAX_NESTED, options.folds, options.seed, options.class_weight
    digest = hashlib.sha256(repr(("rows", protocol)).encode())  # "rows" names the steps' layout
    for value in (*vars(graphs).values(), codes):
        if isinstance(value, np.ndarray) and value.dtype != object:
            digest.update(value.tobytes())
    return digest.hexdigest()[:16]


def _averaged(
    codes: np.ndarray, _: grid.Candidate, C: float, splits: list[Split], fits: Fits
) -> Row:
    """Each metric's mean over the folds."""
    decisions = fitting.denoised(fits.decisions, C)
    held = [(codes[test], f[test]) for (_, test), f in zip(splits, decisions, strict=True)]
    metrics = outcomes.METRICS.items()
    return {f"cv_{name}": np.mean([metric(*fold) for fold in held]) for name, metric in metrics}


def _unseen(
    trials: list[Trial], tables: list[pd.DataFrame], criterion: str, kernel: str | None = None
) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """Each trial's test graphs, and the decisions of the configuration chosen without them."""
    pairs = [(one.test, table) for one, table in zip(trials, tables, strict=True) if len(one.test)]
    decisions = [t["decisions"][best(t, f"cv_{criterion}", kernel)][test] for test, t in pairs]
    return [test for test, _ in pairs], decisions


def _estimates(
    search: Search, tests: list[np.ndarray], by_fold: list[np.ndarray]
) -> dict[str, Any]:
    tested, decisions = np.concatenate(tests), np.concatenate(by_fold)
    codes, predicted = search.codes[tested], outcomes.predict(decisions)
    interval = binomtest(int((codes == predicted).sum()), len(codes)).proportion_ci(method="wilson")
    groups = duplicate_groups(search.graphs)
    unique = ~np.isin(tested, [g for group in groups for g in group])
    # Decision values of different models are not on one scale, so AUROC is by fold.
    aurocs = [outcomes.auroc(search.codes[t], f) for t, f in zip(tests, by_fold, strict=True)]
    return {
        "estimate_method": "nested" if len(tests) > 1 else "held_out",
        "n_tested": len(tested),
        "estimated_accuracy": outcomes.accuracy(codes, decisions),
        "estimated_accuracy_interval": [float(interval.low), float(interval.high)],
        "estimated_balanced_accuracy": outcomes.balanced_accuracy(codes, decisions),
        "estimated_auroc": float(np.mean(aurocs)),
        "majority_accuracy": float(np.mean(codes == np.bincount(search.codes).argmax())),
        "confusion_matrix": confusion_matrix(codes, predicted).tolist(),
        "n_duplicates": sum(len(group) - 1 for group in groups),
        "n_conflicting_duplicates": sum(len(set(search.codes[group])) > 1 for group in groups),
        "estimated_accuracy_without_duplicates": (
            outcomes.accuracy(codes[unique], decisions[unique]) if unique.any() else None
        ),
    }


def assess(
    graphs: Graphs,
    codes: np.ndarray,
    options: Options,
    progress_folder: Path | None = None,
    progress: Progress | None = None,
) -> Assessment:
    candidates, _ = grid.candidates(None, grid.points(None, grid.default_grid(options.kernels)))
    configurations, trials = grid.configurations(candidates), plan_trials(codes, options)
    journal = Journal(progress_folder, _digest(graphs, codes, options))
    search = Search(
        graphs, codes, candidates, options.class_weight, journal=journal, progress=progress
    )
    sets = [(train, [(train[a], train[b]) for a, b in splits]) for train, splits, _ in trials]
    tables = search.run(sets, options.epsilon, partial(_averaged, codes))
    choice, criterion = tables[0], options.criterion

    def best_of(kernel: str) -> dict[str, Any]:
        place = best(choice, f"cv_{criterion}", kernel)
        candidate, C = configurations[place]
        tested, decisions = map(np.concatenate, _unseen(trials, tables, criterion, kernel))
        row = {"kernel": kernel, "parameters": candidate.setting, "C": C}
        for name, metric in outcomes.METRICS.items():
            row[f"selection_{name}"] = float(choice[f"cv_{name}"][place])
            row[f"estimated_{name}"] = metric(codes[tested], decisions)
        return row

    winner, table = best(choice, f"cv_{criterion}"), grid.table(candidates)
    fixed = [name for name in table.filter(like="param_") if table[name].nunique() < 2]
    table = table.drop(columns=fixed).join(choice[_COLUMNS]).assign(best=table.index == winner)
    figures = {
        **{f"selection_{name}": float(choice[f"cv_{name}"][winner]) for name in outcomes.METRICS},
        **_estimates(search, *_unseen(trials, tables, criterion)),
        "n_configurations": len(table),
        "n_shortlisted": int(table["shortlisted"].sum()),
        "n_unconverged": int((~np.all([one["converged"] for one in tables], axis=0)).sum()),
    }
    return Assessment(*configurations[winner], table, list(map(best_of, options.kernels)), figures)
