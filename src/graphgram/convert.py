"""Turn other libraries' graphs into `Graphs`."""

from typing import Any

from graphgram.graphs import Graphs


def as_graphs(X: Any) -> Graphs:
    if isinstance(X, Graphs):
        return X
    raise NotImplementedError
