"""Min-max and cosine similarity to a fixed set of graphs, for the features of any kernel.

Both are positive semidefinite, and 1 between a graph and itself. Each row is summed alone and in
a fixed order, so a graph's similarities do not depend on the graphs that come with it.
"""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from graphgram._utils.jit import jit
from graphgram.errors import InputError
from graphgram.graphs.convert import as_graphs
from graphgram.kernels import limits
from graphgram.kernels.base import GraphKernel
from graphgram.kernels.counting import Block
from graphgram.kernels.hashing import empty_table

COMMON = 0.08  # a feature in more than this share of the graphs is stored as a dense row
MAX_DENSE = 1 << 24  # entries in the dense rows
TILE = 512  # columns of the dense rows that are kept in the processor's cache together


class MinMax(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Σ min / Σ max of the feature counts of `kernel`: Tanimoto's similarity, for counts.

    `fit_transform` and `transform` are as in the kernels.
    """

    def __init__(self, kernel: GraphKernel) -> None:
        self.kernel = kernel

    def _features(self, X: Any) -> Block:
        if not isinstance(self.kernel, GraphKernel):
            raise InputError(f"MinMax takes a kernel of graphgram.kernels, not {self.kernel!r}")
        self.kernel._check()
        return joined(self.kernel._blocks(as_graphs(X)))

    def fit(self, X: Any, y: Any = None) -> Self:
        self.reference_ = Reference(self._features(X), min_max=True, dtype=np.float64)
        return self

    def transform(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return self.reference_.compare(self._features(X))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        return tags


def joined(blocks: Iterable[Block]) -> Block:
    """One block with all the entries of these."""
    blocks = list(blocks)
    if len(blocks) == 1:
        return blocks[0]
    order = np.argsort(np.concatenate([block.rows for block in blocks]), kind="stable")
    return Block(
        np.sum([block.indptr for block in blocks], axis=0),
        np.concatenate([block.keys for block in blocks])[order],
        np.concatenate([block.values for block in blocks])[order],
    )


class Reference:
    """The features of some graphs, indexed by key so that others can be compared with them."""

    def __init__(self, features: Block, min_max: bool, dtype: Any = np.float32) -> None:
        self.min_max, self.dtype = min_max, dtype
        values, self.sizes = self._scaled(features)
        n = len(self.sizes)
        self.keys, columns, heights = np.unique(
            features.keys, return_inverse=True, return_counts=True
        )
        self.table = _tabulate(self.keys, empty_table(len(self.keys)))
        common = np.flatnonzero(heights > COMMON * n)
        common = common[np.argsort(-heights[common], kind="stable")[: MAX_DENSE // max(n, 1)]]
        self.dense_row = np.full(len(self.keys), -1, np.int32)
        self.dense_row[common] = np.arange(len(common))
        rows, places = features.rows, self.dense_row[columns]
        self.dense = np.zeros((len(common) + 1, n), dtype)
        self.dense[places[places >= 0], rows[places >= 0]] = values[places >= 0]
        heights[common] = 0
        rare = np.flatnonzero(places < 0)
        rare = rare[np.argsort(columns[rare])]
        self.starts = np.concatenate([[0], np.cumsum(heights)]).astype(np.uint64)
        self.rows, self.values = rows[rare].astype(np.uint32), values[rare]

    def _scaled(self, features: Block) -> tuple[np.ndarray, np.ndarray]:
        """The values as they are compared, and each graph's overlap with itself."""
        rows, values, n = features.rows, features.values, len(features.indptr) - 1
        with np.errstate(over="ignore"):
            sizes = np.bincount(rows, values if self.min_max else values**2, n)
        if not (sizes < (np.finfo(self.dtype).max / 2 if self.min_max else np.inf)).all():
            raise InputError("a kernel's features overflow floating point: use smaller parameters")
        if self.min_max and (values < 0).any():
            raise InputError("min-max needs counts, but a kernel's features are negative")
        if not self.min_max:
            values, sizes = values / np.sqrt(np.where(sizes > 0, sizes, 1))[rows], np.sign(sizes)
        return values.astype(self.dtype), sizes.astype(self.dtype)

    def compare(self, features: Block) -> np.ndarray:
        """The similarities, with a row for each of these graphs."""
        values, sizes = self._scaled(features)
        limits.check_matrix(len(sizes), len(self.sizes), 1)
        out = self._overlaps(features.indptr, features.keys, values)
        _finish(out, sizes, self.sizes, self.min_max)
        return out

    def by_feature(self, features: Block, coefficients: np.ndarray) -> np.ndarray:
        """For one graph, each feature's part of `compare(features) @ coefficients`."""
        values, [size] = self._scaled(features)
        if self.min_max and len(values):
            [shared] = self._overlaps(features.indptr, features.keys, values)
            coefficients = coefficients / (size + self.sizes - shared)
        parts = np.zeros(len(values))
        for top in range(0, len(values), TILE):
            keys, own = features.keys[top : top + TILE], values[top : top + TILE]
            alone = self._overlaps(np.arange(len(keys) + 1), keys, own)
            parts[top : top + TILE] = alone @ coefficients
        return parts

    def _overlaps(self, indptr: np.ndarray, keys: np.ndarray, values: np.ndarray) -> np.ndarray:
        """Σ min, or the dot product."""
        out = np.zeros((len(indptr) - 1, len(self.sizes)), self.dtype)
        columns = _look_up(self.keys, self.table, keys)
        places = np.append(self.dense_row, np.int32(-1))[columns]
        _add_dense(out, indptr, places, values, self.dense, self.min_max)
        _add_rare(out, indptr, columns, values, self.starts, self.rows, self.values, self.min_max)
        return out


@jit
def _tabulate(keys: np.ndarray, table: np.ndarray) -> np.ndarray:
    mask = np.uint64(len(table) - 1)
    for i in range(len(keys)):
        slot = keys[i] & mask
        while table[slot] >= 0:
            slot = (slot + np.uint64(1)) & mask
        table[slot] = i
    return table


@jit
def _look_up(known: np.ndarray, table: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Each key's place in `known`, or -1."""
    mask = np.uint64(len(table) - 1)
    found = np.empty(len(keys), np.int32)
    for i in range(len(keys)):
        slot = keys[i] & mask
        while table[slot] >= 0 and known[table[slot]] != keys[i]:
            slot = (slot + np.uint64(1)) & mask
        found[i] = table[slot]
    return found


@jit(fastmath={"nnan", "ninf", "nsz"})
def _add_dense(
    out: np.ndarray,
    indptr: np.ndarray,
    places: np.ndarray,
    values: np.ndarray,
    dense: np.ndarray,
    min_max: bool,
) -> None:
    """Four features at a time, to spare loads and stores. The dense rows end with one of zeros."""
    ends, own = np.zeros(len(indptr), np.int64), np.zeros(len(values) + 4 * len(out), values.dtype)
    rows = np.full(len(own), len(dense) - 1)
    for g in range(len(out)):
        end = ends[g]
        for entry in range(indptr[g], indptr[g + 1]):
            if places[entry] >= 0:
                rows[end], own[end] = places[entry], values[entry]
                end += 1
        ends[g + 1] = (end + 3) // 4 * 4
    for left in range(0, out.shape[1], TILE):
        first, stop = np.uint64(left), np.uint64(min(left + TILE, out.shape[1]))
        for g in range(len(out)):
            total = out[g]
            for e in range(ends[g], ends[g + 1], 4):
                a, b, c, d = own[e], own[e + 1], own[e + 2], own[e + 3]
                A, B, C, D = (
                    dense[rows[e]],
                    dense[rows[e + 1]],
                    dense[rows[e + 2]],
                    dense[rows[e + 3]],
                )
                if min_max:
                    for j in range(first, stop):
                        total[j] += min(a, A[j]) + min(b, B[j]) + min(c, C[j]) + min(d, D[j])
                else:
                    for j in range(first, stop):
                        total[j] += a * A[j] + b * B[j] + c * C[j] + d * D[j]


@jit(fastmath={"nnan", "ninf", "nsz"})
def _add_rare(
    out: np.ndarray,
    indptr: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    starts: np.ndarray,
    rows: np.ndarray,
    theirs: np.ndarray,
    min_max: bool,
) -> None:
    for g in range(len(out)):
        total = out[g]
        for entry in range(indptr[g], indptr[g + 1]):
            column, value = columns[entry], values[entry]
            if column >= 0:
                for i in range(starts[column], starts[column + 1]):
                    total[rows[i]] += min(value, theirs[i]) if min_max else value * theirs[i]


@jit(error_model="numpy")
def _finish(out: np.ndarray, mine: np.ndarray, theirs: np.ndarray, min_max: bool) -> None:
    """Graphs with no features at all are alike, and unlike every other."""
    for g in range(len(out)):
        row, size = out[g], mine[g]
        if size == 0:
            for j in range(len(row)):
                row[j] = theirs[j] == 0
        elif min_max:
            for j in range(len(row)):
                row[j] /= size + theirs[j] - row[j]
