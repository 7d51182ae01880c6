"""π-preselection and its exhaustive baseline, against the clock (Oneto et al., Tables III, IV)."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from graphgram.complexity import rcr
from graphgram.graphs import Graphs
from graphgram.papers.oneto.protocol import Protocol, held_out_errors, training_errors
from graphgram.papers.oneto.sweep import Clock, Setting, as_table, matrices
from graphgram.search.shortlist import shortlist
from graphgram.svm import Solver

Row = dict[str, Any]


def time_exhaustive(
    graphs: Graphs, y: np.ndarray, kernel: str, settings: Sequence[Setting], protocol: Protocol
) -> pd.DataFrame:
    """Cross-validate every configuration. `seconds_cv{k}` sums to a run of k folds alone."""
    _warm_up(graphs, y, kernel, settings, protocol)
    folds = [protocol.training_sets(y, k) for k in protocol.folds]
    clock, sweep = Clock(), matrices(graphs, kernel, settings, protocol)
    rows = [
        setting | row
        for setting in settings
        for row in _validate(next(sweep), y, protocol.path, folds, protocol, clock)
    ]
    table = as_table(kernel, rows)
    for k in protocol.folds:
        table[f"seconds_cv{k}"] += table["seconds_gram"] / len(protocol.path)
    return table.drop(columns="seconds_gram")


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
    _warm_up(graphs, y, kernel, settings, protocol)
    folds = [protocol.training_sets(y, k) for k in protocol.folds]
    clock, sweep = Clock(), matrices(graphs, kernel, settings, protocol)
    rows = [
        setting | row | {"matrix": number, "pi": row["rcr"] + row[f"train_{loss}"]}
        for number, setting in enumerate(settings)
        for row in _score(next(sweep), y, protocol)
    ]
    del sweep
    kept = [rows[i] for i in shortlist(np.array([row["pi"] for row in rows]), max_epsilon)]
    scoring = clock.lap()

    # The best matrix is built alone, as the shortest shortlist would have to.
    best = kept[0]["matrix"]
    others = sorted({row["matrix"] for row in kept} - {best})
    sweep = chain(
        matrices(graphs, kernel, [settings[best]], protocol),
        matrices(graphs, kernel, [settings[number] for number in others], protocol),
    )
    for number in [best, *others]:
        own = sorted((row for row in kept if row["matrix"] == number), key=lambda row: row["C"])
        found = _validate(next(sweep), y, [row["C"] for row in own], folds, protocol, clock)
        for row, more in zip(own, found, strict=True):
            row |= more | {"converged": row["converged"] and more["converged"]}

    table = as_table(kernel, rows).sort_values("pi", kind="stable", ignore_index=True)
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


def _score(K: np.ndarray, y: np.ndarray, protocol: Protocol) -> Iterator[Row]:
    ratio = rcr(K)
    path = Solver(K, protocol.svm).along(y, protocol.path, np.ones((1, len(y))))
    for C, fits in zip(protocol.path, path, strict=True):
        errors = training_errors(y, fits.decisions[0], protocol.svm.tol)
        yield {"C": C, "rcr": ratio, **errors, "converged": bool(fits.converged[0])}


def _validate(
    K: np.ndarray,
    y: np.ndarray,
    Cs: Sequence[float],
    folds: list[np.ndarray],
    protocol: Protocol,
    clock: Clock,
) -> list[Row]:
    """A row for each C. The numbers of folds share no work, as each is timed as a run alone."""
    building = clock.lap()
    rows: list[Row] = [{"C": C, "converged": True, "seconds_gram": building} for C in Cs]
    for training in folds:
        for row, fits in zip(rows, Solver(K, protocol.svm).along(y, Cs, training), strict=True):
            row |= held_out_errors(y, fits.decisions, training)
            row["converged"] &= bool(fits.converged.all())
            row[f"seconds_cv{len(training)}"] = clock.lap()
    return rows


def _warm_up(
    graphs: Graphs, y: np.ndarray, kernel: str, settings: Sequence[Setting], protocol: Protocol
) -> None:
    """Run on a few graphs first, so that the clock does not count loading or compiling code."""
    few = np.concatenate([np.flatnonzero(y == sign)[:20] for sign in (-1, 1)])
    brief = replace(protocol, Cs=(1e-2, 1.0, 1e2, 1e6))
    for K in matrices(graphs[few], kernel, [settings[0], settings[-1]], brief):
        list(_score(K, y[few], brief))
