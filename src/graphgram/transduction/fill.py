"""From scores to classes: ties, and harmonic extension where a kernel favours no class."""

import warnings

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import cg
from sklearn.exceptions import ConvergenceWarning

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
    """Give each tied, unlabelled vertex the weighted mean of its neighbours' scores.

    Also returns which those are. A component without a label has nothing to extend, so stays tied.
    """
    filled = leaders(scores).sum(axis=1) > 1
    filled[labelled] = False
    filled &= np.isin(network.components, network.components[labelled])
    if not filled.any():
        return scores, filled
    edges = network.weights[filled]
    laplacian = sparse.diags_array(edges.sum(axis=1)) - edges[:, filled]
    scores = scores.copy()
    scores[filled] = solve_definite(laplacian, edges[:, ~filled] @ scores[~filled])
    return scores, filled


def solve_definite(matrix: sparse.csr_array, right: np.ndarray) -> np.ndarray:
    """Solve a symmetric positive definite system for each column, by conjugate gradients."""
    scaling = sparse.diags_array(1 / matrix.diagonal())
    solved = [cg(matrix, column, rtol=1e-11, M=scaling) for column in right.T]
    if any(failure for _, failure in solved):
        warnings.warn(
            "Spreading the scores along the edges did not converge, so some predictions may be "
            "wrong. Weights of very different sizes can cause this.",
            ConvergenceWarning,
            stacklevel=2,
        )
    return np.column_stack([solution for solution, _ in solved])
