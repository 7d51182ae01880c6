"""Recompute a sample of a recorded grid, and compare."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from graphgram._utils.files import PathLike
from graphgram.errors import InputError
from graphgram.graphs import Graphs
from graphgram.kernels.parameters import column
from graphgram.papers.oneto.grid import evaluate_grid
from graphgram.papers.oneto.protocol import Protocol
from graphgram.papers.pipeline.results import read_result, read_settings

# The RCR is certified to 1e-4 in each run, and the bounds are built on the same eigenvalues.
_SCORES = {"grc": 1e-9, "rcr": 2e-4, "alignment": 1e-6, "bound_global": 1e-3, "bound_local": 1e-2}


def _tolerances(row: pd.Series, n: int, converged: bool) -> dict[str, float]:
    """An unconverged fit stops wherever rounding has led it, so only its matrix is compared."""
    tolerances = dict(_SCORES)
    for name in row.index if converged else ():
        if found := re.fullmatch(r"(train|pi|cv\d+)_(ramp|01)", name):
            tolerances[name] = 1e-3
            if found[2] == "01":
                # Graphs on the decision boundary may fall either way on another processor.
                tolerances[name] += 1.5 / n + row[f"doubt_{found[1].replace('pi', 'train')}"]
    return tolerances


def _compare(old: pd.DataFrame, new: pd.DataFrame, n: int) -> Iterator[dict[str, Any]]:
    for (_, before), (_, now) in zip(old.iterrows(), new.iterrows(), strict=True):
        place = before.reindex(now[:"C"].index).to_dict()  # the kernel, its parameters and C
        for name, tolerance in _tolerances(now, n, bool(before["converged"])).items():
            values = {"recorded": before[name], "recomputed": now[name]}
            agrees = np.isclose(before[name], now[name], 1e-9, tolerance, equal_nan=True)
            yield {**place, "column": name, **values, "tolerance": tolerance, "agrees": agrees}


def verify_grid(
    graphs: Graphs,
    y: np.ndarray,
    record: PathLike,
    kernels: Sequence[str],
    matrices: int,
    seed: int,
) -> pd.DataFrame:
    """Refit `matrices` random matrices of each kernel at every C, with the record's own settings.

    The result has a row for each value compared. A mismatch raises InputError.
    """
    grid, jobs = read_result(record), read_settings(record)
    random = np.random.default_rng(seed)
    comparisons: list[dict[str, Any]] = []
    for kernel in kernels:
        points = [
            (job, point) for job in jobs if job["kernel"] == kernel for point in job["points"]
        ]
        for index in sorted(random.permutation(len(points))[:matrices]):
            job, point = points[index]
            old = grid[grid["kernel"] == kernel]
            for name, value in point.items():
                old = old[old[column(name)] == value]
            protocol = Protocol.of(job["protocol"])
            new = evaluate_grid(graphs, y, kernel, [point], protocol, doubts=True)
            if sorted(old["C"]) != sorted(new["C"]):
                raise InputError(f"{record}: the rows of {kernel} {point} are not one for each C")
            comparisons += _compare(old.sort_values("C"), new.sort_values("C"), len(y))
    if not comparisons:
        raise InputError(f"{record}: none of the kernels {', '.join(kernels)} is recorded")
    table = pd.DataFrame(comparisons)
    if len(wrong := table[~table["agrees"]].drop(columns="agrees")):
        raise InputError(
            f"{record}: {len(wrong)} of {len(table)} recomputed values differ from the record:\n"
            + wrong.head(20).to_string(index=False, na_rep="")
        )
    return table
