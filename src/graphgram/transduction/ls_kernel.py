"""The LS kernel, the simplest of the kernels K(G) that a graph allows.

K(G) holds the positive semidefinite matrices with a unit diagonal and zeros off the edges, so a
kernel is stored as one value for each edge of a `Network`.
"""

from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import eigsh

from graphgram.graphs.network import Network

_known: WeakKeyDictionary[Network, np.ndarray] = WeakKeyDictionary()


def ls_kernel(network: Network) -> np.ndarray:
    """K₀ = I + A / |λ_min(A)|, on the edges. It is computed once for each network."""
    if network not in _known:
        _known[network] = np.full(len(network.rows), ls_scale(network.adjacency))
    return _known[network]


def ls_scale(matrix: sparse.csr_array) -> float:
    """1 / |λ_min| of a symmetric matrix with a zero diagonal, or 0 if it is empty."""
    if not matrix.nnz:
        return 0.0
    if matrix.shape[0] <= 2000:
        return float(-1.0 / np.linalg.eigvalsh(matrix.toarray())[0])
    # Lanczos stalls on the crowded spectrum of a long path. A loose answer, lowered by its
    # residual, still leaves K₀ positive semidefinite.
    start = np.random.default_rng(0).standard_normal(matrix.shape[0])
    (value,), vector = eigsh(matrix, 1, which="SA", v0=start, ncv=40, tol=1e-5)
    return float(-1.0 / (value - np.linalg.norm(matrix @ vector - value * vector)))
