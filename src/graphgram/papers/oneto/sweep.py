"""A kernel's normalised matrices one at a time, and the clock that times the work on them."""

import time
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from graphgram.complexity import normalize
from graphgram.graphs import Graphs
from graphgram.kernels import gram_matrices
from graphgram.papers.oneto.protocol import Protocol

Setting = dict[str, Any]
PARAMETERS = ["eta", "d", "omega"]


class Clock:
    """CPU seconds of this process."""

    def __init__(self) -> None:
        self.last = time.process_time()

    def lap(self) -> float:
        """The time since the lap before."""
        before, self.last = self.last, time.process_time()
        return self.last - before


def matrices(
    graphs: Graphs, kernel: str, settings: Sequence[Setting], protocol: Protocol
) -> Iterator[np.ndarray]:
    """No name here holds a matrix, so it is freed before the next is built."""
    # A kernel that knows it will be normalised can keep its weights from overflowing.
    cosine = protocol.normalization == "cosine"
    sweep = gram_matrices(graphs, kernel, settings, protocol.backend, normalize=cosine)
    for _ in settings:
        if cosine:
            yield next(sweep)[1]
        else:
            yield normalize(next(sweep)[1], protocol.normalization, copy=False)


def as_table(kernel: str, rows: list[dict[str, Any]]) -> pd.DataFrame:
    """The rows under the columns that every kernel's table starts with."""
    table = pd.DataFrame(rows).assign(kernel=kernel)
    first = ["kernel", *PARAMETERS, "C"]
    table = table.reindex(columns=[*first, *(name for name in table if name not in first)])
    return table.astype({"eta": "Int64", "d": "Int64", "omega": float})
