"""Other libraries' ways to label a network. They are optional, and `INSTALL` gets them."""

from collections.abc import Callable
from importlib.metadata import version
from importlib.util import find_spec

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

INSTALL = "pip install scikit-network==0.33.5 graphlearning==1.7.5"

# From the weights and the labels shown (−1 for the others), a score for each vertex and class.
Peer = Callable[[sparse.csr_matrix, np.ndarray], np.ndarray]


def versions() -> dict[str, str]:
    """Of the peers that are installed."""
    packages = {"sknetwork": "scikit-network", "graphlearning": "graphlearning"}
    return {name: version(name) for module, name in packages.items() if find_spec(module)}


def peers() -> dict[str, Peer]:
    """Those that are installed, with their default settings."""
    found: dict[str, Peer] = {}
    if find_spec("sknetwork"):
        for name in ("DiffusionClassifier", "PageRankClassifier", "Propagation"):
            found[f"scikit-network {name}"] = _scikit_network(name)
    if find_spec("graphlearning"):
        for name in ("laplace", "randomwalk", "poisson", "poisson_mbo"):
            found[f"GraphLearning {name}"] = _graphlearning(name)
    return found


def _scikit_network(name: str) -> Peer:
    from sknetwork import classification

    def fit(weights: sparse.csr_matrix, shown: np.ndarray) -> np.ndarray:
        # By default, Propagation has no limit on its rounds.
        limit = {"n_iter": 100} if name == "Propagation" else {}
        model = getattr(classification, name)(**limit).fit(weights, labels=shown)
        # Its own choice of class comes first, and the probabilities rank within it.
        return model.probs_.toarray() + np.eye(shown.max() + 2)[model.labels_][:, :-1] * 1e3

    return fit


def _graphlearning(name: str) -> Peer:
    from graphlearning import ssl

    def fit(weights: sparse.csr_matrix, shown: np.ndarray) -> np.ndarray:
        # It needs a connected graph, so it gets the largest component.
        parts = connected_components(weights)[1]
        kept, scores = parts == np.bincount(parts).argmax(), np.zeros((len(shown), shown.max() + 1))
        weights, shown = weights[kept][:, kept], shown[kept]
        vertices = np.flatnonzero(shown >= 0)
        # Poisson MBO needs the classes' sizes. Like every method, it knows only the labels'.
        sizes = np.bincount(shown[vertices]) / len(vertices) if name == "poisson_mbo" else None
        scores[kept] = getattr(ssl, name)(weights, class_priors=sizes).fit(
            vertices, shown[vertices]
        )
        return scores

    return fit
