"""The numbers of Oneto et al.'s Tables I to IV, with controls, from finished result tables.

Each function takes the rows of several data sets, told apart by a column `dataset`.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from graphgram.papers.oneto.report.published import PAPER_KERNELS, setting_of
from graphgram.search.shortlist import shortlist

LOSSES = {"ramp": "ramp loss", "01": "0/1 error"}
TIE = 0.05  # points: a smaller difference in Δ rounds to nothing


def fold_counts(results: pd.DataFrame) -> list[int]:
    """The numbers of folds that a table has cross-validation for, largest first."""
    found = results.columns.str.extract(r"^cv(\d+)_ramp$", expand=False).dropna()
    return sorted(map(int, found), reverse=True)


def _groups(rows: pd.DataFrame, *more: str) -> Iterator[tuple[dict[str, Any], pd.DataFrame]]:
    keys = ["dataset", "kernel", *more]
    for values, group in rows.groupby(keys, sort=False):
        yield dict(zip(keys, values, strict=True)), group


def _pi_and_error(rows: pd.DataFrame, loss: str) -> tuple[np.ndarray, np.ndarray]:
    return rows[f"pi_{loss}"].to_numpy(), rows[f"cv{fold_counts(rows)[0]}_{loss}"].to_numpy()


def _unconverged(rows: pd.DataFrame) -> int:
    return int((~rows["converged"].astype(bool)).sum())


def cosine(a: np.ndarray, b: np.ndarray) -> float:
    """Table I's "normalized cross correlation": neither vector is centred."""
    norms = np.linalg.norm(a) * np.linalg.norm(b)
    return float(a @ b / norms) if norms else np.nan


def pearson(a: np.ndarray, b: np.ndarray) -> float:
    """NaN if either vector is constant."""
    return cosine(a - a.mean(), b - b.mean()) if np.ptp(a) and np.ptp(b) else np.nan


def spearman(a: np.ndarray, b: np.ndarray) -> float:
    return pearson(pd.Series(a).rank().to_numpy(), pd.Series(b).rank().to_numpy())


def expected_delta(error: np.ndarray, size: int, *keys: np.ndarray) -> float:
    """Δ of the `size` rows that sort first by `keys`, as an exact mean over the ways to break ties.

    Without keys every row ties, which gives the mean Δ of a random shortlist.
    """
    rank = np.zeros(len(error), dtype=int)
    if keys:
        rank = np.unique(np.column_stack(keys), axis=0, return_inverse=True)[1].ravel()
    last = np.sort(rank)[size - 1]
    certain, tied = error[rank < last], np.sort(error[rank == last])
    draws, left = size - len(certain), np.arange(len(tied), 0, -1)
    # The chance that the i-th best of the tied rows is the best one drawn.
    missed = np.cumprod(np.maximum(left - draws, 0) / left)
    chance = -np.diff(missed, prepend=1)
    return float(100 * chance @ (np.minimum(tied, certain.min(initial=np.inf)) - error.min()))


def _agreement(pi: np.ndarray, error: np.ndarray) -> dict[str, float]:
    return {
        "correlation": cosine(pi, error),
        "constant": cosine(np.ones_like(error), error),
        "pearson": pearson(pi, error),
        "spearman": spearman(pi, error),
    }


def correlations(grid: pd.DataFrame, loss: str) -> pd.DataFrame:
    """Table I, with the best accuracy that cross-validation saw."""
    return pd.DataFrame(
        {
            **keys,
            **_agreement(*_pi_and_error(rows, loss)),
            "best_accuracy": 1 - _pi_and_error(rows, "01")[1].min(),
            "configurations": len(rows),
            "unconverged": _unconverged(rows),
        }
        for keys, rows in _groups(grid)
    )


def _gap(best: float, overall: float, size: int, total: int) -> dict[str, float]:
    return {"delta": 100 * (best - overall), "size": size, "percent": 100 * size / total}


def shortlists(grid: pd.DataFrame, loss: str, epsilons: Sequence[float]) -> pd.DataFrame:
    """Table II: what keeping only the shortlist of each ε costs."""
    table = []
    for keys, rows in _groups(grid):
        pi, error = _pi_and_error(rows, loss)
        for epsilon in sorted(map(float, epsilons)):
            kept = shortlist(pi, epsilon)
            gap = _gap(error[kept].min(), error.min(), len(kept), len(rows))
            random = expected_delta(error, len(kept))
            table.append({**keys, "epsilon": epsilon, **gap, "delta_random": random})
    return pd.DataFrame(table)


def shares_needed(grid: pd.DataFrame, loss: str, within: float = 1) -> pd.DataFrame:
    """The least shortlist with Δ < `within`, beside the mean length of a random search to that."""
    table = []
    for keys, rows in _groups(grid):
        pi, error = _pi_and_error(rows, loss)
        good = 100 * (error - error.min()) < within
        size = int((pi <= pi[good].min()).sum())
        at_random = (len(rows) + 1) / (good.sum() + 1)
        table.append(
            keys
            | {"epsilon_needed": pi[good].min() / pi.min() - 1, "size": size}
            | {"percent": 100 * size / len(rows), "percent_random": 100 * at_random / len(rows)}
        )
    return pd.DataFrame(table)


def controls(grid: pd.DataFrame, epsilons: Sequence[float]) -> pd.DataFrame:
    """π against simpler ways to draw up a shortlist of the same size, under both losses."""
    table = []
    for keys, rows in _groups(grid):
        misalignment = -rows["alignment"].fillna(0).to_numpy()
        for loss in ("ramp", "01"):
            pi, error = _pi_and_error(rows, loss)
            train = rows[f"train_{loss}"].to_numpy()
            agreement = _agreement(pi, error) | {
                "pearson_train": pearson(train, error),
                "spearman_train": spearman(train, error),
            }
            for epsilon in sorted(map(float, epsilons)):
                kept = shortlist(pi, epsilon)
                rivals = {
                    "delta_random": expected_delta(error, len(kept)),
                    "delta_train": expected_delta(error, len(kept), train),
                    "delta_alignment": expected_delta(error, len(kept), misalignment, train),
                }
                gap = _gap(error[kept].min(), error.min(), len(kept), len(rows))
                table.append({**keys, "loss": loss, **agreement, "epsilon": epsilon} | gap | rivals)
    return pd.DataFrame(table)


def mean_controls(
    grid: pd.DataFrame, epsilons: Sequence[float] = (0, 0.01, 0.05, 0.1)
) -> pd.DataFrame:
    """The mean of `controls` over the data sets and the paper's kernels, or else the run's."""
    theirs = grid["kernel"].isin(PAPER_KERNELS)
    rows = controls(grid[theirs] if theirs.any() else grid, epsilons)
    columns = ["percent", *rows.filter(regex="^delta")]
    return rows.groupby(["loss", "epsilon"], sort=False)[columns].mean().reset_index()


def bounds(grid: pd.DataFrame) -> pd.DataFrame:
    """The least bounds of Corollaries 7 and 10 over each kernel's matrices."""
    table = []
    for keys, rows in _groups(grid):
        matrices = rows[rows["C"] == rows["C"].min()]
        row = {**keys, "matrices": len(matrices)}
        for kind in ("global", "local"):
            values = matrices[f"bound_{kind}"]
            best = matrices.iloc[[values.fillna(np.inf).argmin()]]
            row[f"bound_{kind}"] = values.min()
            row[f"{kind}_at"] = setting_of(best)
            row[f"{kind}_below_1"] = int((values < 1).sum())
        row["vacuous"] = not (row["global_below_1"] or row["local_below_1"])
        table.append(row | {"best_error": _pi_and_error(rows, "01")[1].min()})
    return pd.DataFrame(table)


def timings(
    preselection: pd.DataFrame,
    exhaustive: pd.DataFrame,
    folds: int,
    loss: str,
    epsilons: Sequence[float],
) -> pd.DataFrame:
    """Table III or IV. An ε whose shortlist was not cross-validated in full has no row."""
    error, clock = f"cv{folds}_{loss}", f"seconds_cv{folds}"
    baselines = {tuple(keys.values()): rows for keys, rows in _groups(exhaustive, "solver")}
    table = []
    for keys, ranked in _groups(preselection, "solver"):
        baseline = baselines[tuple(keys.values())]
        runs = [
            ("preselection", epsilon, kept, kept[clock].max())
            for epsilon in sorted(map(float, epsilons))
            if (kept := ranked.iloc[shortlist(ranked["pi"], epsilon)])[error].notna().all()
        ]
        runs.append(("exhaustive", np.nan, baseline, baseline[clock].sum()))
        for method, epsilon, rows, seconds in runs:
            gap = _gap(rows[error].min(), baseline[error].min(), len(rows), len(baseline))
            cost = {"seconds": seconds, "speedup": baseline[clock].sum() / seconds}
            row = {**keys, "method": method, "epsilon": epsilon, **gap, **cost}
            table.append(row | {"unconverged": _unconverged(rows)})
    return pd.DataFrame(table)
