"""Graphs from tables of features."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.spatial.distance import pdist

from graphgram.errors import InputError
from graphgram.graphs.network import Network
from graphgram.transduction.memory import MAX_GIGABYTES


def feature_graph(X: Any, kind: str = "rbf", *, neighbours: int = 10) -> sparse.csr_array:
    """The adjacency matrix of a graph on the rows of `X`, whose columns are used as scaled.

    "rbf" joins two rows if exp(−d² / mean d²) exceeds its mean over all pairs. "knn" joins them
    if either is among the other's nearest `neighbours`.
    """
    from sklearn.neighbors import kneighbors_graph
    from sklearn.utils import check_array

    try:
        X = check_array(X, accept_sparse="csr", dtype=float, ensure_min_samples=2)
    except ValueError as error:
        raise InputError(f"the table of features: {error}") from error
    n = X.shape[0]
    if kind == "knn":
        if neighbours < 1:
            raise InputError(f"neighbours must be at least 1, not {neighbours}")
        arcs = kneighbors_graph(X, min(neighbours, n - 1)).tocoo()
        return Network.from_arcs(n, arcs.row, arcs.col).adjacency
    if kind != "rbf":
        raise InputError(f"kind must be 'rbf' or 'knn', not {kind!r}")
    if (gigabytes := 40 * n * n / 1e9) > MAX_GIGABYTES:
        raise InputError(
            f"an RBF graph on {n:,} rows would need about {gigabytes:,.0f} GB. Use kind='knn'."
        )
    distances = pdist(X.toarray() if sparse.issparse(X) else X, "sqeuclidean")
    similarity = np.exp(-distances / (distances.mean() or 1.0))
    joined = similarity > similarity.mean()
    rows, cols = np.triu_indices(n, 1)
    return Network(n, rows[joined], cols[joined]).adjacency
