"""`GraphRegressor` on a potency set of van Tilborg et al. 2022, with the set's own split."""

import time
from pathlib import Path
from typing import Any

import numpy as np

from graphgram._utils.files import PathLike
from graphgram.io.columns import Columns
from graphgram.io.datasets import read_dataset
from graphgram.learning.estimators import GraphRegressor


def run(path: PathLike) -> dict[str, Any]:
    """Fit the defaults to the rows marked train, and score the others.

    `coverage` is that of the 90% intervals, and `seconds` the CPU time to fit and predict.
    """
    data = read_dataset(path, Columns(labels=("y",), split="split"))
    y, marked = data.targets.values[:, 0], data.split == "train"
    train, test = np.flatnonzero(marked), np.flatnonzero(~marked)
    start = time.process_time()
    model = GraphRegressor().fit(data.graphs[train], y[train])
    [found] = model.model_.predict(data.graphs[test]).columns
    seconds = time.process_time() - start
    return {
        "dataset": Path(path).stem,
        "n": len(y),
        "n_test": len(test),
        "rmse": float(np.sqrt(np.mean((found.mean - y[test]) ** 2))),
        "coverage": float(np.mean((found.lower <= y[test]) & (y[test] <= found.upper))),
        "seconds": seconds,
    }
