"""The ways of reading the edges that signals travel along: weighted or not, one network or all."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from graphgram.graphs.network import Network


@dataclass(frozen=True, eq=False)
class View:
    """Weights from rows to columns, scaled to a mean of 1. `name` is "" for the main view."""

    name: str
    matrix: sparse.csr_array

    @classmethod
    def of(cls, name: str, matrix: sparse.csr_array) -> "View":
        data = matrix.data / matrix.data.max(initial=1e-300)
        # Single precision halves the time of a sweep. The floor keeps 1 / degree finite in it.
        data = np.maximum(data / (data.mean() if len(data) else 1), 1e-12).astype(np.float32)
        return cls(name, sparse.csr_array((data, matrix.indices, matrix.indptr), matrix.shape))

    @cached_property
    def degrees(self) -> np.ndarray:
        return self.matrix @ np.ones(self.matrix.shape[0], dtype=np.float32)

    @cached_property
    def walk(self) -> sparse.csr_array:
        """P = D⁻¹W, which takes the mean over a vertex's neighbours."""
        W = self.matrix
        data = W.data / np.repeat(self.degrees, np.diff(W.indptr))
        return sparse.csr_array((data, W.indices, W.indptr), W.shape)

    @cached_property
    def components(self) -> np.ndarray:
        # The same as weak components in a symmetric view, and found without a transpose.
        return connected_components(self.matrix, connection="strong")[1]

    @cached_property
    def members(self) -> sparse.csc_array:
        """A row for each component, with a 1 for each of its vertices."""
        n = len(self.components)
        return sparse.csc_array((np.ones(n, dtype=np.float32), self.components, np.arange(n + 1)))

    def sum(self, table: np.ndarray) -> np.ndarray:
        """For each vertex, the weighted sum of its neighbours' rows."""
        return _product(self.matrix, table)

    def mean(self, table: np.ndarray) -> np.ndarray:
        """Their weighted mean, or 0 where there are none."""
        return _product(self.walk, table)

    def title(self, signal: str) -> str:
        return f"{signal} ({self.name})" if self.name else signal


@dataclass(frozen=True)
class Views:
    """`symmetric[0]` has every edge. `directed` has a pair, out and in, for each such network."""

    symmetric: list[View]
    directed: list[tuple[View, View]]

    @classmethod
    def of(cls, networks: Sequence[Network]) -> "Views":
        symmetric, directed = [], []
        for number, network in enumerate(networks, 1):
            name = f"network {number}, " if len(networks) > 1 else ""
            symmetric.append(View.of(name.removesuffix(", "), network.weights))
            if network.weighted:
                symmetric.append(View.of(f"{name}unweighted", network.adjacency))
            if network.arcs is not None and network.directed:
                outwards = View.of(f"{name}outgoing", network.arcs)
                directed.append((outwards, View.of(f"{name}incoming", network.arcs.T.tocsr())))
        if len(networks) > 1:
            each = [view.matrix for view in symmetric if not view.name.endswith("unweighted")]
            symmetric.insert(0, View.of("", sum(each[1:], each[0])))
        return cls(symmetric, directed)

    @property
    def main(self) -> View:
        return self.symmetric[0]

    @cached_property
    def log_degrees(self) -> np.ndarray:
        """A column for each view."""
        views = [*self.symmetric, *(view for pair in self.directed for view in pair)]
        return np.log1p(np.column_stack([view.degrees for view in views]))


def _product(matrix: sparse.csr_array, table: np.ndarray) -> np.ndarray:
    if matrix.shape[0] < 50_000 or table.shape[1] > 12:  # Compiled code would gain little.
        return matrix @ table
    from graphgram.transduction.auto.products import narrow_product

    return narrow_product(matrix, table)
