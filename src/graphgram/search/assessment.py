"""What `graphgram select` computes: the choice, and how well choosing does on unseen graphs."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import binomtest
from sklearn.model_selection import StratifiedKFold

from graphgram import __version__
from graphgram.graphs import Graphs
from graphgram.kernels import WeisfeilerLehman
from graphgram.search import grid, outcomes
from graphgram.search.classifier import batches
from graphgram.search.engine import Result, Search, Trial
from graphgram.search.journal import Journal

MAX_NESTED = 2000  # Past this many graphs one held-out fold is precise enough, and far cheaper.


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


def folds(codes: np.ndarray, k: int, seed: int) -> list[tuple[np.ndarray, np.ndarray]]:
    return list(StratifiedKFold(k, shuffle=True, random_state=seed).split(codes, codes))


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
        # Sums wrap at 64 bits, and every row has a feature.
        terms = keys[features.indices] * features.data.astype(np.uint64)
        for g, digest in zip(batch, np.add.reduceat(terms, features.indptr[:-1]), strict=True):
            groups[digest].append(int(g))
    return [group for group in groups.values() if len(group) > 1]


def _digest(search: Search, options: Options) -> str:
    """Not of the kernels or ε, so a search that is restarted with others keeps what it can."""
    graphs, protocol = search.graphs, (options.folds, options.seed, options.class_weight)
    digest = hashlib.sha256(repr((__version__, MAX_NESTED, protocol)).encode())
    arrays = graphs.node_ptr, graphs.edge_ptr, graphs.neighbours, graphs.node_labels
    for array in (*arrays, graphs.edge_labels, search.codes):
        digest.update(array.tobytes())
    return digest.hexdigest()[:16]


def _unseen(
    search: Search, results: list[Result], criterion: str, kernel: str | None = None
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Each trial's test graphs, with the decisions of the configuration chosen without them."""
    return [
        (trial.test, result.decisions[result.best(criterion, kernel)])
        for trial, result in zip(search.trials, results, strict=True)
        if len(trial.test)
    ]


def _pooled(unseen: list[tuple[np.ndarray, np.ndarray]]) -> tuple[np.ndarray, np.ndarray]:
    return np.concatenate([t for t, _ in unseen]), np.concatenate([f for _, f in unseen])


def _estimates(search: Search, unseen: list[tuple[np.ndarray, np.ndarray]]) -> dict[str, Any]:
    tested, decisions = _pooled(unseen)
    codes, predicted = search.codes[tested], outcomes.predict(decisions)
    interval = binomtest(int((codes == predicted).sum()), len(codes)).proportion_ci(method="wilson")
    confusion = np.zeros((codes.max() + 1,) * 2, dtype=int)
    np.add.at(confusion, (codes, predicted), 1)
    groups = duplicate_groups(search.graphs)
    unique = ~np.isin(tested, [g for group in groups for g in group])
    return {
        "estimate_method": "nested" if len(unseen) > 1 else "held_out",
        "n_tested": len(tested),
        "estimated_accuracy": outcomes.accuracy(codes, decisions),
        "estimated_accuracy_interval": [float(interval.low), float(interval.high)],
        "estimated_balanced_accuracy": outcomes.balanced_accuracy(codes, decisions),
        # Decision values of different models are not on one scale, so AUROC is by fold.
        "estimated_auroc": float(np.mean([outcomes.auroc(search.codes[t], f) for t, f in unseen])),
        "majority_accuracy": float(np.mean(codes == np.bincount(search.codes).argmax())),
        "confusion_matrix": confusion.tolist(),
        "n_duplicates": sum(len(group) - 1 for group in groups),
        "n_conflicting_duplicates": sum(len(set(search.codes[group])) > 1 for group in groups),
        "estimated_accuracy_without_duplicates": (
            outcomes.accuracy(codes[unique], decisions[unique]) if unique.any() else None
        ),
    }


def _kernel_row(search: Search, results: list[Result], criterion: str, name: str) -> dict[str, Any]:
    best = results[0].best(criterion, name)
    candidate, C = grid.configurations(search.candidates)[best]
    tested, decisions = _pooled(_unseen(search, results, criterion, name))
    row = {"kernel": name, "parameters": candidate.setting, "C": C}
    for metric, measure in outcomes.METRICS.items():
        row[f"selection_{metric}"] = float(results[0].scores[metric][best].mean())
        row[f"estimated_{metric}"] = measure(search.codes[tested], decisions)
    return row


def assess(
    graphs: Graphs,
    codes: np.ndarray,
    options: Options,
    progress_folder: Path | None = None,
    verbose: bool = False,
) -> Assessment:
    candidates, _ = grid.candidates(None, grid.points(None, grid.default_grid(options.kernels)))
    search = Search(
        graphs,
        codes,
        candidates,
        plan_trials(codes, options),
        options.epsilon,
        outcomes.METRICS,
        options.class_weight,
        verbose=verbose,
    )
    search.journal = Journal(progress_folder, _digest(search, options))
    results = search.run()

    choice = results[0]
    best = choice.best(options.criterion)
    means = {name: scores.mean(axis=1) for name, scores in choice.scores.items()}
    table = choice.table.reindex(columns=["kernel", "eta", "d", "omega", "C"]).astype(
        {"eta": "Int64", "d": "Int64"}
    )
    table = table.join(choice.table[["rcr", "train_ramp", "train_01", "pi", "shortlisted"]])
    table = table.assign(**{f"cv_{name}": values for name, values in means.items()})
    table = table.assign(converged=choice.table["converged"], best=table.index == best)
    figures = {
        **{f"selection_{name}": float(values[best]) for name, values in means.items()},
        **_estimates(search, _unseen(search, results, options.criterion)),
        "n_configurations": len(table),
        "n_shortlisted": int(table["shortlisted"].sum()),
        "n_unconverged": int((~np.all([r.table["converged"] for r in results], axis=0)).sum()),
    }
    kernels = [_kernel_row(search, results, options.criterion, name) for name in options.kernels]
    return Assessment(*grid.configurations(candidates)[best], table, kernels, figures)
