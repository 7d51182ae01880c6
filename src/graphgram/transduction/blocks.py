"""Symmetric matrices that are block diagonal over a graph's connected components."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from scipy import sparse
from scipy.linalg import eigh
from scipy.linalg.lapack import dpotrf
from scipy.sparse.linalg import ArpackError, eigsh

from graphgram.graphs.network import Network

# Small components share a block of about this size, as a call to LAPACK has a fixed cost.
_SHARED_BLOCK = 32
# From this size on, Lanczos finds the ends of a spectrum sooner than LAPACK finds all of it.
_LARGE_BLOCK = 800


class Blocks:
    """The layout of such a matrix in one flat array, block after block."""

    def __init__(self, network: Network) -> None:
        counts = np.bincount(network.components)
        block_of_component = np.empty(len(counts), dtype=np.int64)
        sizes: list[int] = []
        for component in np.argsort(counts, kind="stable"):
            if not sizes or sizes[-1] + counts[component] > _SHARED_BLOCK:
                sizes.append(0)
            sizes[-1] += int(counts[component])
            block_of_component[component] = len(sizes) - 1
        self.sizes = np.array(sizes)
        self.starts = np.concatenate([[0], np.cumsum(self.sizes**2)])
        block = block_of_component[network.components]
        place = np.empty(network.n, dtype=np.int64)
        place[np.argsort(block, kind="stable")] = np.arange(network.n)
        place -= (np.cumsum(self.sizes) - self.sizes)[block]
        row_start = self.starts[block] + place * self.sizes[block]
        self.diagonal = row_start + place
        self.upper = row_start[network.rows] + place[network.cols]
        self.lower = row_start[network.cols] + place[network.rows]
        self.block_of_edge = block[network.rows]

    def kernel(self, values: np.ndarray, dtype: type = np.float64) -> np.ndarray:
        """The matrix with a unit diagonal and `values` on the edges."""
        flat: np.ndarray = np.zeros(self.starts[-1], dtype=dtype)
        flat[self.diagonal] = 1
        flat[self.upper] = flat[self.lower] = values
        return flat

    def split(self, flat: np.ndarray) -> Iterator[np.ndarray]:
        """A square view of each block."""
        for start, size in zip(self.starts, self.sizes, strict=False):
            yield flat[start : start + size * size].reshape(size, size)

    def spectra(self, flat: np.ndarray) -> list[np.ndarray]:
        """Each block's eigenvalues, ascending, in float64."""
        return [np.linalg.eigvalsh(block.astype(float, copy=False)) for block in self.split(flat)]

    def repair(self, values: np.ndarray) -> tuple[np.ndarray, float]:
        """(K + δI) / (1 + δ) with the least δ that puts each block in K(G), and its λ₁."""
        ends = np.array([enclosure(block) for block in self.split(self.kernel(values))])
        shifts = np.maximum(0.0, -ends[:, 0])
        largest = np.max((ends[:, 1] + shifts) / (1 + shifts))
        return values / (1 + shifts[self.block_of_edge]), float(largest)


def decompose(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Eigenvalues and eigenvectors, in the matrix's own precision, which NumPy would raise."""
    try:
        return eigh(matrix.T, driver="evd", check_finite=False)
    except np.linalg.LinAlgError:
        values, vectors = eigh(matrix.astype(float), driver="ev")
        return values.astype(matrix.dtype), vectors.astype(matrix.dtype)


def decompose_ends(matrix: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray] | None:
    """Roughly, the `count` eigenpairs at each end, ascending. None if that would not pay."""
    if len(matrix) < _LARGE_BLOCK or count > len(matrix) / 60:
        return None
    start = np.random.default_rng(0).standard_normal(len(matrix)).astype(matrix.dtype)
    tol = 1e-3 if matrix.dtype == np.float32 else 1e-10
    try:
        values, vectors = eigsh(
            matrix, 2 * count, which="BE", v0=start, ncv=6 * count + 20, tol=tol, maxiter=10
        )
    except ArpackError:
        return None
    order = np.argsort(values)
    return values[order], vectors[:, order]


def enclosure(matrix: np.ndarray) -> tuple[float, float]:
    """Certified and tight bounds below min(0, λ_min) and above λ₁, for a unit diagonal.

    Lanczos may miss an eigenvalue, so a Cholesky factorisation has to confirm each of its bounds.
    """
    if len(matrix) >= _LARGE_BLOCK:
        operator = sparse.csr_array(matrix) if np.mean(matrix != 0) < 0.2 else matrix
        start = np.random.default_rng(0).standard_normal(len(matrix))
        with suppress(ArpackError):
            ends = eigsh(operator, 2, which="BE", v0=start, ncv=40, tol=1e-7, maxiter=10)[0]
            low, high = min(0.0, ends.min() - 1e-8), ends.max() * (1 + 1e-8)
            if _definite(matrix.copy(), -low) and _definite(-matrix, high):
                return low, high
    spectrum = np.linalg.eigvalsh(matrix)
    return spectrum[0], spectrum[-1]


def _definite(scratch: np.ndarray, shift: float) -> bool:
    scratch[np.diag_indices_from(scratch)] += shift
    return dpotrf(scratch.T, overwrite_a=True, clean=False)[1] == 0


def compose(values: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Σ values_i v_i v_iᵀ, at a cost that follows the number of non-zero values."""
    used = values != 0
    vectors = vectors[:, used]
    return (vectors * values[used].astype(vectors.dtype)) @ vectors.T


def water_level(values: np.ndarray, volume: float) -> float:
    """The t with Σ (values_i − t)₊ = volume (Shivanna et al., equation 14)."""
    descending = np.sort(values.astype(float))[::-1]
    return float(np.max((np.cumsum(descending) - volume) / np.arange(1, len(values) + 1)))
