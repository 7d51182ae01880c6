"""Regression on landmarks: (BᵀB + λ K) c = Bᵀy, with B the kernel from each row to the landmarks.

K is the kernel among the landmarks. Both sums add over rows, so the rows may come in shards.
"""

import numpy as np
from scipy import linalg
from scipy.linalg import blas

_CHUNK = 2000  # rows that are held in double precision at a time


def normal_equations(
    B: np.ndarray, Y: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The weighted BᵀB, as its lower triangle, and BᵀY. B gains a last column of ones."""
    size = B.shape[1] + 1
    left, right = np.zeros((size, size), order="F"), np.zeros((size, Y.shape[1]))
    for top in range(0, len(B), _CHUNK):
        rows = slice(top, top + _CHUNK)
        roots = np.sqrt(weights[rows])[:, None]
        scaled = np.hstack([B[rows] * roots, roots])
        left = blas.dsyrk(1.0, scaled.T, 1.0, left, lower=True, overwrite_c=True)
        right += scaled.T @ (Y[rows] * roots)
    return left, right


def solve(
    left: np.ndarray, right: np.ndarray, K: np.ndarray, ridge: float, used: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The unpenalised constant, and the coefficients: 0 but for the landmarks `used`."""
    kept = np.append(used, len(K))
    system = left[np.ix_(kept, kept)]
    system[:-1, :-1] += ridge * K[np.ix_(used, used)]
    # K is in single precision, and landmarks that no kernel tells apart make it singular.
    system[np.diag_indices(len(used))] += 1e-5 * ridge + 1e-14 * np.trace(left)
    factor = linalg.cho_factor(system, lower=True, overwrite_a=True, check_finite=False)
    solution = linalg.cho_solve(factor, right[kept], check_finite=False)
    coefficients = np.zeros((len(K), right.shape[1]))
    coefficients[used] = solution[:-1]
    return solution[-1], coefficients
