"""Everything about every configuration: scores, training error, π and cross-validation."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
import pandas as pd

from graphgram.complexity import score_matrix
from graphgram.graphs import Graphs
from graphgram.papers.oneto.protocol import Protocol, Setting, held_out, pooled_losses
from graphgram.search import fitting, grid
from graphgram.search.engine import Row
from graphgram.svm import Fits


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
    search, schemes = protocol.warm_search(graphs, y, kernel, settings), protocol.splits(y)
    Cs, tol = search.candidates[0].Cs, protocol.svm.tol
    sets = [np.arange(len(y)), *(train for train, _ in chain(*schemes))]

    def evaluate(scores: Row, fits: Fits) -> Row:
        whole, *parts = fits.divided([1, *protocol.folds])
        judged = {"train": whole.decisions[0]}
        row = scores | fitting.pi_and_parts(scores["rcr"], search.codes, judged["train"], None, tol)
        for k, splits, part in zip(protocol.folds, schemes, parts, strict=True):
            judged[f"cv{k}"] = held_out(splits, part)
            row |= {f"cv{k}_{n}": v for n, v in pooled_losses(search.codes, splits, part).items()}
        if doubts:
            row |= {f"doubt_{name}": np.mean(abs(f) <= tol) for name, f in judged.items()}
        return row | {"converged": fits.converged.all(), "kkt_residual": fits.residual.max()}

    def work(K: np.ndarray, c: int) -> Iterator[Row]:
        scores = {"n": len(y), **score_matrix(K, y)}
        return (evaluate(scores, fits) for fits in search.fits(K, Cs, sets))

    rows = search.on_matrices("evaluating", dict.fromkeys(range(len(settings)), ""), work)
    rows["seconds"] += rows.pop("seconds_gram") / len(Cs)
    return grid.table(search.candidates).join(rows)
