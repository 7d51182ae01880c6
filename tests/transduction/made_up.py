"""Made-up networks of several kinds, whose classes are known."""

import numpy as np
from scipy import sparse


def blocks(affinity, n=400, degree=8, seed=0, shares=None, directed=False):
    """`affinity[a, b]` is how readily class a links to class b."""
    random, affinity = np.random.default_rng(seed), np.array(affinity, dtype=float)
    y = random.choice(len(affinity), n, p=shares)
    chances = affinity[y][:, y]
    arcs = random.random((n, n)) < chances * degree / (2 * chances.mean() * n)
    np.fill_diagonal(arcs, False)
    return sparse.csr_array(arcs if directed else arcs | arcs.T, dtype=float), y


def alike(classes, times):
    return 1 + (times - 1) * np.eye(classes)


def features_of(y, distance, width=8, seed=0):
    return distance * np.eye(width)[y] + np.random.default_rng(seed).normal(size=(len(y), width))


def hide(y, count, seed=0):
    """All but `count` labels, drawn at random."""
    shown = np.full(len(y), -1)
    kept = np.random.default_rng(seed).permutation(len(y))[:count]
    shown[kept] = y[kept]
    return shown


def accuracy(model, y):
    return np.mean((model.transduction_ == y)[model.status_ != "labelled"])
