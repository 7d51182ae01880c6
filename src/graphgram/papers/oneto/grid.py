"""Everything about every configuration: scores, training error, π and cross-validation."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from graphgram.complexity import score_matrix
from graphgram.graphs import Graphs
from graphgram.papers.oneto.protocol import (
    LOSSES,
    Protocol,
    held_out,
    held_out_errors,
    training_errors,
)
from graphgram.papers.oneto.sweep import Clock, Setting, as_table, matrices
from graphgram.svm import Solver


def evaluate_grid(
    graphs: Graphs,
    y: np.ndarray,
    kernel: str,
    settings: Sequence[Setting],
    protocol: Protocol,
    *,
    doubts: bool = False,
) -> pd.DataFrame:
    """A row for each setting and C, for classes of −1 and +1.

    `converged` and `kkt_residual` are the worst of the row's fits. `seconds` is the row's fits
    and its share of the work on its matrix. `doubts` adds `doubt_train` and `doubt_cv{k}`: the
    share of the points that lie within the solver's tolerance of the decision boundary.
    """
    folds = [protocol.training_sets(y, k) for k in protocol.folds]
    clock, sweep = Clock(), matrices(graphs, kernel, settings, protocol)
    rows = [
        setting | row
        for setting in settings
        for row in _evaluate(next(sweep), y, folds, protocol, clock, doubts)
    ]
    return as_table(kernel, rows)


def _evaluate(
    K: np.ndarray,
    y: np.ndarray,
    folds: list[np.ndarray],
    protocol: Protocol,
    clock: Clock,
    doubts: bool,
) -> Iterator[dict[str, Any]]:
    scores = score_matrix(K, y)
    share = clock.lap() / len(protocol.path)
    lanes = [np.ones((1, len(y))), *folds]
    path = Solver(K, protocol.svm).along(y, protocol.path, np.vstack(lanes))
    for C, fits in zip(protocol.path, path, strict=True):
        whole, *parts = np.split(fits.decisions, np.cumsum([len(lane) for lane in lanes])[:-1])
        row = {"C": C, "n": len(y), **scores, **training_errors(y, whole[0], protocol.svm.tol)}
        row |= {f"pi_{loss}": scores["rcr"] + row[f"train_{loss}"] for loss in LOSSES}
        for decisions, training in zip(parts, folds, strict=True):
            row |= held_out_errors(y, decisions, training)
        if doubts:
            judged = {"train": whole[0]}
            judged |= {f"cv{len(t)}": held_out(f, t) for f, t in zip(parts, folds, strict=True)}
            row |= {f"doubt_{k}": np.mean(abs(f) <= protocol.svm.tol) for k, f in judged.items()}
        yield row | {
            "converged": bool(fits.converged.all()),
            "kkt_residual": float(fits.residual.max()),
            "seconds": share + clock.lap(),
        }
