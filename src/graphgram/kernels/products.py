"""Dot products of sparse feature vectors.

A few features occur in most graphs, and most occur in a few. The common ones go to BLAS and the
rest to a sparse loop. Features with equal values in every graph are multiplied once.
"""

import numpy as np
from scipy import sparse
from scipy.linalg.blas import dgemm

from graphgram._utils.jit import jit
from graphgram.complexity.gram import mirror
from graphgram.kernels import limits
from graphgram.kernels.counting import Block
from graphgram.kernels.hashing import chain, number_by_appearance

COMMON = 0.15  # BLAS is the faster for a feature in more than this share of the graphs
MAX_DENSE = 1 << 25  # entries in the dense part, unless the matrix is far larger
PANEL = 256


class Triangle:
    """The lower triangle of a symmetric matrix, as panels of rows that end at the diagonal."""

    def __init__(self, n: int) -> None:
        limits.check_matrix(n, n)
        self.n = n
        shapes = [(min(PANEL, n - top), min(top + PANEL, n)) for top in range(0, n, PANEL)]
        ends = np.cumsum([0] + [rows * columns for rows, columns in shapes])
        self.entries = np.zeros(ends[-1])
        self.panels = [
            self.entries[ends[p] : ends[p + 1]].reshape(shape) for p, shape in enumerate(shapes)
        ]

    def clear(self) -> None:
        self.entries.fill(0.0)

    def square(self) -> np.ndarray:
        """The whole matrix, as a new array."""
        matrix = np.empty((self.n, self.n))
        for panel in self.panels:
            rows, stop = panel.shape
            matrix[stop - rows : stop, :stop] = panel
            mirror(matrix, stop - rows, stop, stop)
        return matrix


class Columns:
    """A block arranged for its Gram matrix, which can then be taken under many weightings.

    `first[f]` is the block's first entry of feature f, in the order that weights are given.
    """

    def __init__(self, block: Block) -> None:
        n = len(block.indptr) - 1
        features, self.first = number_by_appearance(block.keys)
        bits = block.values.view(np.uint64)
        signatures, graphs_with = _profile(block.indptr, features, bits, len(self.first))
        self._column, leaders = number_by_appearance(signatures)
        heights = graphs_with[leaders].astype(np.int64)
        common = np.flatnonzero(heights > COMMON * n)
        most = max(MAX_DENSE // max(n, 1), n // 4)
        self._common = common[np.argsort(-heights[common], kind="stable")[:most]]
        heights[self._common] = 0
        # A leader's column in the sparse part, or ~column in the dense part.
        place = np.arange(len(leaders))
        place[self._common] = ~np.arange(len(self._common))
        target = np.full(len(self.first), len(leaders), np.int32)
        target[leaders] = place
        self._dense = np.zeros((n, len(self._common)))
        starts = np.concatenate([[0], np.cumsum(heights)]).astype(np.uint32)
        self._sparse = _arrange(block.indptr, features, block.values, target, starts, self._dense)

    def add_to(self, total: Triangle, weights: np.ndarray | None = None) -> None:
        """Add Σ_f weights[f] · x_f · x′_f for each pair of graphs."""
        merged = np.bincount(self._column, weights).astype(np.float64)
        common = merged[self._common]
        for panel in total.panels:
            rows, stop = panel.shape
            if len(common):
                left, right = self._dense[:stop], self._dense[stop - rows : stop] * common
                dgemm(1.0, left.T, right.T, 1.0, panel.T, trans_a=True, overwrite_c=True)
            _add_sparse(panel, merged, *self._sparse)


def cross_products(left: sparse.csr_matrix, right: sparse.csr_matrix) -> np.ndarray:
    """`left @ right.T` as a dense array."""
    (m, width), n = left.shape, right.shape[0]
    limits.check_matrix(m, n)
    pairs = np.bincount(left.indices, minlength=width) * np.bincount(right.indices, minlength=width)
    common = np.flatnonzero(pairs > (COMMON / 3) ** 2 * m * n)[: MAX_DENSE // max(m, n, 1)]
    rare = np.setdiff1d(np.flatnonzero(pairs), common, assume_unique=True)
    product = left[:, common].toarray() @ right[:, common].toarray().T
    left, right = left[:, rare], right[:, rare].T.tocsr()
    for top in range(0, m, PANEL):
        product[top : top + PANEL] += (left[top : top + PANEL] @ right).toarray()
    return product


@jit
def _profile(
    indptr: np.ndarray, features: np.ndarray, bits: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """For each feature, a key of its whole column and the number of graphs that have it."""
    signatures, graphs_with = np.zeros(count, np.uint64), np.zeros(count, np.int32)
    for g in range(len(indptr) - 1):
        for entry in range(indptr[g], indptr[g + 1]):
            signatures[features[entry]] += chain(np.uint64(g), bits[entry])
            graphs_with[features[entry]] += 1
    return signatures, graphs_with


@jit
def _arrange(
    indptr: np.ndarray,
    features: np.ndarray,
    values: np.ndarray,
    target: np.ndarray,
    starts: np.ndarray,
    dense: np.ndarray,
) -> tuple[np.ndarray, ...]:
    """Fill `dense`, and store the other entries by column with an index to them by row."""
    size = starts[-1]
    row_ptr = np.zeros(len(indptr), np.int64)
    columns, places = np.empty(size, np.uint32), np.empty(size, np.uint32)
    rows, stored = np.empty(size, np.uint32), np.empty(size)
    free = starts.copy()
    end = 0
    for g in range(len(indptr) - 1):
        for entry in range(indptr[g], indptr[g + 1]):
            column = target[features[entry]]
            if column < 0:
                dense[g, ~column] = values[entry]
            elif column < len(starts) - 1:
                place = free[column]
                free[column] += 1
                columns[end], places[end] = column, place
                rows[place], stored[place] = g, values[entry]
                end += 1
        row_ptr[g + 1] = end
    return row_ptr, columns, places, starts, rows, stored


@jit
def _add_sparse(
    panel: np.ndarray,
    weights: np.ndarray,
    row_ptr: np.ndarray,
    columns: np.ndarray,
    places: np.ndarray,
    starts: np.ndarray,
    rows: np.ndarray,
    values: np.ndarray,
) -> None:
    top = panel.shape[1] - panel.shape[0]
    for i in range(panel.shape[0]):
        out = panel[i]
        for entry in range(row_ptr[top + i], row_ptr[top + i + 1]):
            column, own = columns[entry], places[entry]
            scale = weights[column] * values[own]
            # Unsigned indices spare the check for negative ones.
            for other in range(np.uint64(starts[column]), np.uint64(own) + np.uint64(1)):
                out[rows[other]] += scale * values[other]
