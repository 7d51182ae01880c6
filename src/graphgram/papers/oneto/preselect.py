"""π-preselection and its exhaustive baseline, against the clock (Oneto et al., Tables III, IV)."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from graphgram.graphs import Graphs
from graphgram.papers.oneto.protocol import Protocol, Setting, pooled_losses
from graphgram.search import grid
from graphgram.search.engine import Plan, Search, joined
from graphgram.search.shortlist import shortlist


def time_exhaustive(
    graphs: Graphs, y: np.ndarray, kernel: str, settings: Sequence[Setting], protocol: Protocol
) -> pd.DataFrame:
    """Cross-validate every configuration. `seconds_cv{k}` sums to a run of k folds alone."""
    search = protocol.warm_search(graphs, y, kernel, settings)
    table = grid.table(search.candidates)
    found = _validate(search, protocol, np.ones(len(table), bool))
    building = found.pop("seconds_gram") / len(search.candidates[0].Cs)
    for k in protocol.folds:
        found[f"seconds_cv{k}"] += building
    return table.join(found)


def run_preselection(
    graphs: Graphs,
    y: np.ndarray,
    kernel: str,
    settings: Sequence[Setting],
    protocol: Protocol,
    loss: str,
    max_epsilon: float,
) -> pd.DataFrame:
    """Score every configuration, and cross-validate the shortlist of `max_epsilon` alone.

    The rows are in order of π. `seconds_cv{k}` is the time of the whole procedure with k folds if
    the shortlist ends at that row.
    """
    search = protocol.warm_search(graphs, y, kernel, settings)
    [scored] = search.score([np.arange(len(y))])
    scoring = scored["seconds"].sum() + scored.groupby("matrix")["seconds_gram"].first().sum()
    table = grid.table(search.candidates).join(
        scored[["rcr", "train_ramp", "train_01", "converged", "matrix"]]
    )
    table["pi"] = scored[f"pi_{loss}"]
    kept = shortlist(table["pi"], max_epsilon)
    listed = table.index.isin(kept)
    # The best matrix is built alone, as the shortest shortlist would have to.
    first = (table["matrix"] == table["matrix"][kept[0]]).to_numpy()
    stages = [rows for rows in (listed & first, listed & ~first) if rows.any()]
    table = joined(table, pd.concat(_validate(search, protocol, rows) for rows in stages))
    table = table.sort_values("pi", kind="stable", ignore_index=True)
    for k in protocol.folds:
        added = _added_seconds(table[: len(kept)], f"seconds_cv{k}", protocol.svm.solver == "path")
        table[f"seconds_cv{k}"] = scoring + added.cumsum()
    return table.assign(rank=table.index + 1).drop(columns=["matrix", "seconds_gram"])


def _added_seconds(ranked: pd.DataFrame, column: str, warm_starts: bool) -> pd.Series:
    """What each row adds to the cost of the rows above it.

    The first row of a matrix pays for building it. With warm starts, a row also pays for the
    path up to its C, as far as no row above has paid for it.
    """
    matrix, seconds = ranked["matrix"], ranked[column]
    if warm_starts:
        to_reach = ranked.sort_values("C").groupby("matrix")[column].cumsum().sort_index()
        paid = to_reach.groupby(matrix).cummax()
        seconds = paid - paid.groupby(matrix).shift(fill_value=0)
    return seconds + ranked["seconds_gram"].where(~matrix.duplicated(), 0)


def _validate(search: Search, protocol: Protocol, listed: np.ndarray) -> pd.DataFrame:
    """The numbers of folds share no work, as each is timed as a run alone."""
    plans = [Plan(splits, listed) for splits in protocol.splits(search.codes)]
    tables = search.validate(
        plans, lambda _, C, splits, fits: pooled_losses(search.codes, splits, fits), apart=True
    )
    found = tables[0][["converged", "seconds_gram"]]
    for k, table in zip(protocol.folds, tables, strict=True):
        names = {"ramp": f"cv{k}_ramp", "01": f"cv{k}_01", "seconds": f"seconds_cv{k}"}
        found = joined(found, table[["converged", *names]].rename(columns=names))
    return found
