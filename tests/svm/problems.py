"""Small SVM problems, and their primal and dual objectives written out plainly."""

import numpy as np


def problem(seed, n=60, rank=4, duplicates=0, noise=0.5):
    """A cosine-normalised matrix of the given rank. The duplicates get the opposite class."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, rank)) + 1
    score = X @ rng.normal(size=rank) + noise * rng.normal(size=n)
    y = np.where(score > np.quantile(score, 0.4), 1, -1)
    X, y = np.vstack([X, X[:duplicates]]), np.concatenate([y, -y[:duplicates]])
    X /= np.linalg.norm(X, axis=1, keepdims=True)
    return X, y


def rbf(X, gamma):
    return np.exp(-gamma * ((X[:, None] - X[None]) ** 2).sum(axis=-1))


def objectives(K, y, C, coef, intercept, weight=1.0):
    """The primal and dual values. They meet only at the optimum, if coef is feasible."""
    assert abs(coef.sum()) <= 1e-9 * np.abs(coef).sum()
    assert (y * coef >= -1e-12 * C).all() and (y * coef <= C * weight * (1 + 1e-12)).all()
    norm = coef @ K @ coef
    hinge = np.maximum(0, 1 - y * (K @ coef + intercept))
    return norm / 2 + C * np.sum(weight * hinge), y @ coef - norm / 2
