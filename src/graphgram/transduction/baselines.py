"""The methods that SPORE is compared with."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.linalg import inv
from scipy.sparse.csgraph import laplacian

from graphgram.graphs.network import Network, as_network
from graphgram.transduction.base import Transducer, cross_validate
from graphgram.transduction.fill import solve_definite
from graphgram.transduction.labels import Labels, as_labels
from graphgram.transduction.margin import fit_margin
from graphgram.transduction.memory import MAX_GIGABYTES, require_memory

BASELINES = ("ls", "laplacian", "normalized-laplacian", "label-spreading")
C_GRID = (0.1, 1.0, 10.0, 100.0)
ALPHA_GRID = (0.2, 0.5, 0.9, 0.99)


class GraphBaseline(Transducer):
    """A fixed kernel's SVM, or label spreading, with the inputs and predictions of `Spore`.

    Parameters
    ----------
    method : "ls", "laplacian", "normalized-laplacian" or "label-spreading"
        The first three are SVMs without a bias, on the LS kernel and on a Laplacian's
        pseudo-inverse. "ls" and "label-spreading" keep the graph sparse.
    C : the SVM's cost.
    alpha : the share of a vertex's score that label spreading takes from its neighbours.
    tuning : "fixed", or "cv" to choose `C_` or `alpha_` on the labelled vertices.
    max_gigabytes : a graph that needs more memory is refused.
    """

    def __init__(
        self,
        method: str = "ls",
        *,
        C: float = 1.0,
        alpha: float = 0.9,
        tuning: str = "fixed",
        max_gigabytes: float = MAX_GIGABYTES,
    ) -> None:
        self.method = method
        self.C = C
        self.alpha = alpha
        self.tuning = tuning
        self.max_gigabytes = max_gigabytes

    def fit(self, X: Any, y: Any) -> Self:
        self._require(method=BASELINES, tuning=("fixed", "cv"))
        network = as_network(X)
        labels = as_labels(y, network.n)
        spreading = self.method == "label-spreading"
        score = _spreading(network) if spreading else _svm(self._columns(network, labels), labels)
        value, grid = (self.alpha, ALPHA_GRID) if spreading else (self.C, C_GRID)
        if self.tuning == "cv":
            value = cross_validate(network, labels, list(dict.fromkeys([value, *grid])), score)
        setattr(self, "alpha_" if spreading else "C_", value)
        self.notes_ = [*network.notes, *network.simplified]
        self._record(labels, score(labels, value), [network])
        return self

    def _columns(self, network: Network, labels: Labels) -> Any:
        """The kernel's columns for the labelled vertices."""
        if self.method == "ls":
            m = len(labels.vertices)
            advice = " That is for the labelled vertices alone. Use label-spreading."
            require_memory(m, m * m / 5, self.max_gigabytes, advice)
            return network.matrix(network.ls_kernel)[:, labels.vertices]
        require_memory(network.n, network.n**2 / 5, self.max_gigabytes)
        return laplacian_kernel(network, self.method == "normalized-laplacian")[:, labels.vertices]


def laplacian_kernel(network: Network, normalized: bool) -> np.ndarray:
    """A Laplacian's pseudo-inverse, scaled to trace n like the kernels in K(G)."""
    matrix = laplacian(network.adjacency, normed=normalized).toarray()
    # With P the projection on the null space, which has a vector a component, L⁺ = (L + P)⁻¹ − P.
    null = np.maximum(network.adjacency.sum(axis=1), 1) if normalized else np.ones(network.n)
    null = np.sqrt(null / np.bincount(network.components, null)[network.components])
    projection = np.outer(null, null) * (network.components[:, None] == network.components)
    K = inv(matrix + projection, overwrite_a=True) - projection
    return K * (network.n / (np.trace(K) or 1.0))


def _svm(columns: Any, everyone: Labels) -> Callable[[Labels, float], np.ndarray]:
    def score(labels: Labels, C: float) -> np.ndarray:
        used = columns[:, np.searchsorted(everyone.vertices, labels.vertices)]
        gram = used[labels.vertices]
        gram = gram.toarray() if sparse.issparse(gram) else gram
        return used @ np.column_stack([fit_margin(gram, y, C).coef for y in labels.signs])

    return score


def _spreading(network: Network) -> Callable[[Labels, float], np.ndarray]:
    """The limit of label spreading: (I − α D^−½ A D^−½)⁻¹ Y, with each row scaled to sum to 1."""
    scaling = sparse.diags_array(np.maximum(network.adjacency.sum(axis=1), 1) ** -0.5)
    affinity = scaling @ network.adjacency @ scaling

    def score(labels: Labels, alpha: float) -> np.ndarray:
        seeds = np.zeros((network.n, len(labels.classes)))
        seeds[labels.vertices, labels.codes] = 1
        mass = solve_definite((sparse.eye_array(network.n) - alpha * affinity).tocsr(), seeds)
        total = mass.sum(axis=1, keepdims=True)
        # Far from every label the mass is below the solver's error, and is left to be filled.
        shares = np.divide(mass, total, out=np.zeros_like(mass), where=total > 1e-8)
        return shares[:, 1:] - shares[:, :1] if len(labels.classes) == 2 else shares

    return score
