"""Scaling tables of scores, which have a row for each vertex and a column for each class.

Sums along a row are written as products, as numpy's own are slow on rows this short.
"""

import numpy as np


def row_sums(scores: np.ndarray) -> np.ndarray:
    return (scores @ np.ones(scores.shape[1], dtype=scores.dtype))[:, None]


def centred(scores: np.ndarray) -> np.ndarray:
    """Less each row's mean, which favours no class."""
    return scores - row_sums(scores) / scores.shape[1]


def size(scores: np.ndarray) -> float:
    """The root mean square of the rows' lengths."""
    return float(np.linalg.norm(scores)) / max(len(scores), 1) ** 0.5


def unit(scores: np.ndarray) -> np.ndarray:
    """Centred, and of size 1 unless they are only rounding errors."""
    scores = centred(scores)
    scores /= max(size(scores), 1e-4)
    return scores


def compress(
    scores: np.ndarray, typical: np.ndarray, rows: np.ndarray | slice = slice(None)
) -> np.ndarray:
    """Centre `rows`, and take each one's length ℓ to asinh(ℓ / the median length at `typical`).

    Diffused scores span many orders of magnitude, and their logarithm is nearer to log odds.
    """
    lengths = np.linalg.norm(centred(scores[typical]), axis=1)
    if not lengths.any():
        return np.zeros_like(scores[rows])
    scores = centred(scores[rows])
    scores /= max(np.median(lengths[lengths > 0]), 1e-3 * lengths.mean())
    lengths = np.sqrt(row_sums(scores * scores)) + 1e-20
    scores *= np.arcsinh(lengths) / lengths
    return scores
