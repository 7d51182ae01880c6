"""Features on a common scale: a vertex's own, and the means of those around it."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from graphgram.transduction.auto.views import View, Views

OWN, NEIGHBOURS, AROUND = "own features", "neighbours' features", "features spread far"
COMPONENTS = 128
RESTART, SMOOTHING_STEPS = 0.1, 10
# Entries of each smoothed table, past which it keeps only the leading components.
MAX_ENTRIES = 32_000_000


def embed(features: Any, seed: int) -> np.ndarray:
    """Centred columns on a common scale, cut to their leading components if they are many.

    A wide table that is mostly zeros is taken for counts of words, and weighted by tf-idf.
    Any other has its columns standardised, with gaps at the mean and outliers drawn in.
    """
    n, width = features.shape
    filled = features.count_nonzero() if sparse.issparse(features) else np.count_nonzero(features)
    if width > COMPONENTS and filled < 0.25 * n * width:
        table = _tf_idf(sparse.csr_array(features, dtype=np.float32, copy=True))
    else:
        table = standardised(features.toarray() if sparse.issparse(features) else features)
    if width > COMPONENTS:
        left, values, _ = randomized_svd(table, min(COMPONENTS, n), n_iter=3, random_state=seed)
        table = left * values
    return table - table.mean(axis=0, dtype=float).astype(np.float32)


def standardised(table: np.ndarray) -> np.ndarray:
    result = np.zeros(table.shape, dtype=np.float32)
    for place, column in enumerate(table.T):
        known = ~np.isnan(column)
        values = column[known].astype(float)
        if len(values) and values.min() < values.max():
            values -= np.median(values)
            # Linear over the bulk of a column, and logarithmic in a long tail.
            values = np.arcsinh(values / (3 * np.median(np.abs(values[values != 0]))))
            result[known, place] = (values - values.mean()) / values.std()
    return result


def _tf_idf(table: sparse.csr_array) -> sparse.csr_array:
    table.data[np.isnan(table.data)] = 0
    table.eliminate_zeros()
    rarity = np.log((1 + table.shape[0]) / (1 + np.bincount(table.indices))) + 1
    table.data = np.arcsinh(table.data) * rarity[table.indices].astype(np.float32)
    lengths = np.sqrt(table.power(2).sum(axis=1))
    table.data /= np.repeat(lengths, np.diff(table.indptr))
    return table


def feature_tables(views: Views, own: np.ndarray) -> dict[str, np.ndarray]:
    """The features as seen from each vertex. No label enters them."""
    tables = {OWN: own}
    if own.size > MAX_ENTRIES:
        vectors = np.linalg.eigh(own.T @ own)[1][:, ::-1]
        own = own @ vectors[:, : max(8, MAX_ENTRIES // len(own))]
    for view in views.symmetric:
        tables[view.title(NEIGHBOURS)] = _mean(view, own)
    tables["features two steps away"] = _mean(views.main, tables[NEIGHBOURS])
    for pair in views.directed:
        tables |= {view.title(NEIGHBOURS): view.mean(own) for view in pair}
    smooth = own
    for _ in range(SMOOTHING_STEPS):
        smooth = (1 - RESTART) * _mean(views.main, smooth) + RESTART * own
    if own.shape[1] >= 32:  # Smoothing shrinks a hub's row, and in a wide one direction suffices.
        smooth = smooth - smooth.mean(0)
        smooth /= np.linalg.norm(smooth, axis=1, keepdims=True) + 1e-12
    return tables | {AROUND: smooth}


def _mean(view: View, table: np.ndarray) -> np.ndarray:
    """Over the neighbours. A vertex that has none stands in for them."""
    means, alone = view.mean(table), view.degrees == 0
    means[alone] = table[alone]
    return means


def whiten(table: np.ndarray) -> np.ndarray:
    """Uncorrelated columns of variance near 1, or less for the faintest directions."""
    values, vectors = np.linalg.eigh(table.T @ table / len(table))
    return table @ (vectors / np.sqrt(np.maximum(values, 0) + 0.1 * values.mean() + 1e-12))
