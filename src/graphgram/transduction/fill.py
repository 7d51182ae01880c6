"""From scores to classes: ties, and harmonic extension where a kernel favours no class."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import cg

from graphgram.graphs.network import Network


def leaders(scores: np.ndarray) -> np.ndarray:
    """For each vertex and class, whether the class has the top score, up to rounding in float32.

    `scores` has a column a class, or for two classes one column, positive for the second.
    """
    if scores.shape[1] == 1:
        scores = np.hstack([-scores, scores])
    return scores >= scores.max(axis=1, keepdims=True) - 1e-5 * np.abs(scores).max()


def harmonic_fill(
    network: Network, scores: np.ndarray, labelled: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Give each tied, unlabelled vertex the mean score of its neighbours. Also returns which.

    A component without a label has nothing to extend, and stays tied.
    """
    filled = leaders(scores).sum(axis=1) > 1
    filled[labelled] = False
    filled &= np.isin(network.components, network.components[labelled])
    if not filled.any():
        return scores, filled
    edges = network.adjacency[filled]
    laplacian = sparse.diags_array(edges.sum(axis=1)) - edges[:, filled]
    scores = scores.copy()
    scores[filled] = solve_definite(laplacian, edges[:, ~filled] @ scores[~filled])
    return scores, filled


def solve_definite(matrix: sparse.csr_array, right: np.ndarray) -> np.ndarray:
    """Solve a sparse positive definite system for each column, in memory linear in its entries."""
    scaling = sparse.diags_array(1 / matrix.diagonal())
    return np.column_stack([cg(matrix, column, rtol=1e-11, M=scaling)[0] for column in right.T])
