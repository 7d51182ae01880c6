"""Our learner on the paper's folds, and a sample of the paper's searches on the same clock."""

import time
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from graphgram.complexity import rcr
from graphgram.graphs import Graphs
from graphgram.graphs.targets import Targets
from graphgram.learning.training import MAX_REFITTED, train
from graphgram.papers.oneto.protocol import Protocol, Setting
from graphgram.search import grid
from graphgram.search.engine import Row


def evaluate_evidence(graphs: Graphs, y: np.ndarray, protocol: Protocol) -> pd.DataFrame:
    """One row: the pooled 0/1 error on the first scheme's folds, and the time of one whole fit.

    `refitted` says whether each fold learnt its own kernel weights. If not, they saw all rows.
    """
    splits, targets = protocol.splits(y)[0], Targets.of_classes(y)
    folds = np.empty(len(y), int)
    for fold, (_, test) in enumerate(splits):
        folds[test] = fold
    held_out: Any = train(graphs, targets, folds, seed=protocol.seed)[1]
    wrong = held_out.columns[0].probabilities.argmax(axis=1) != targets.codes()
    start = time.process_time()  # The folds came first, so the code is loaded and compiled.
    train(graphs, targets, seed=protocol.seed)
    seconds = time.process_time() - start
    row = {"n": len(y), "folds": len(splits), "error": wrong.mean(), "seconds": seconds}
    return pd.DataFrame([row | {"refitted": len(y) <= MAX_REFITTED}])


def time_sample(
    graphs: Graphs,
    y: np.ndarray,
    sample: Mapping[str, Sequence[Setting]],
    protocols: Mapping[str, Protocol],
) -> pd.DataFrame:
    """For the last of each kernel's settings, the CPU seconds of each search, matrix included.

    Earlier settings are only built, so that the last shares their work as it does in a grid.
    """
    rows = [_time_matrix(graphs, y, name, sample[name], protocols[name]) for name in sample]
    return pd.concat(rows, ignore_index=True)


def _time_matrix(
    graphs: Graphs, y: np.ndarray, kernel: str, settings: Sequence[Setting], protocol: Protocol
) -> pd.DataFrame:
    search = protocol.warm_search(graphs, y, kernel, settings)
    stages = {"pi": [np.arange(len(y))]}
    for k, splits in zip(protocol.folds, protocol.splits(y), strict=True):
        stages[f"cv{k}"] = [train for train, _ in splits]

    def work(K: np.ndarray, c: int) -> Iterator[Row]:
        for stage, sets in stages.items():
            if c == len(settings) - 1:
                if stage == "pi":
                    rcr(K)
                list(search.fits(K, search.candidates[c].Cs, sets))
            yield {"stage": f"seconds_{stage}"}

    rows = search.on_matrices("timing", dict.fromkeys(range(len(settings)), ""), work)
    rows = rows.tail(len(stages)).set_index("stage")
    matrix = grid.table(search.candidates).tail(1).drop(columns="C")
    return matrix.assign(**(rows["seconds"] + rows["seconds_gram"]))
