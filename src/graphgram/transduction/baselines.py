"""The methods that SPORE is compared with."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.linalg import inv
from scipy.sparse.csgraph import laplacian

from graphgram.graphs.network import Network
from graphgram.transduction.base import Transducer, cross_validate
from graphgram.transduction.fill import solve_definite
from graphgram.transduction.inputs import as_networks, simple_networks
from graphgram.transduction.labels import Labels, as_labels
from graphgram.transduction.ls_kernel import ls_scale
from graphgram.transduction.margin import fit_margin
from graphgram.transduction.memory import MAX_GIGABYTES, require_memory
from graphgram.transduction.names import BASELINES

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
    weight : None to ignore weights. "weight" uses a matrix's entries or that attribute of a
        networkx graph's edges, and another name uses another attribute.
    max_gigabytes : a graph that needs more memory is refused.
    """

    weight: str | None = None  # For estimators pickled before there was a choice.

    def __init__(
        self,
        method: str = "ls",
        *,
        C: float = 1.0,
        alpha: float = 0.9,
        tuning: str = "fixed",
        weight: str | None = None,
        max_gigabytes: float = MAX_GIGABYTES,
    ) -> None:
        self.method = method
        self.C = C
        self.alpha = alpha
        self.tuning = tuning
        self.weight = weight
        self.max_gigabytes = max_gigabytes

    def fit(self, X: Any, y: Any) -> Self:
        self._require(method=BASELINES, tuning=("fixed", "cv"))
        weighted = self.weight is not None
        (network,) = as_networks([X], self.weight) if weighted else simple_networks([X])
        labels = as_labels(y, network.n, network.names)
        lost = [note for note in network.simplified if not weighted or "directions" in note]
        self.notes_ = [*network.notes, *lost]
        network = network if weighted else network.unweighted()
        spreading = self.method == "label-spreading"
        score = _spreading(network) if spreading else _svm(self._columns(network, labels), labels)
        value, grid = (self.alpha, ALPHA_GRID) if spreading else (self.C, C_GRID)
        if self.tuning == "cv":
            value = cross_validate(network, labels, list(dict.fromkeys([value, *grid])), score)
        setattr(self, "alpha_" if spreading else "C_", value)
        self._record(labels, score(labels, value), [network])
        return self

    def _columns(self, network: Network, labels: Labels) -> Any:
        """The kernel's columns for the labelled vertices."""
        if self.method == "ls":
            m = len(labels.vertices)
            advice = " That is for the labelled vertices alone. Use auto or label-spreading."
            require_memory(m, m * m / 5, self.max_gigabytes, advice)
            kernel = ls_scale(network.weights) * network.weights + sparse.eye_array(network.n)
            return kernel.tocsr()[:, labels.vertices]
        require_memory(network.n, network.n**2 / 5, self.max_gigabytes)
        return laplacian_kernel(network, self.method == "normalized-laplacian")[:, labels.vertices]


def laplacian_kernel(network: Network, normalized: bool) -> np.ndarray:
    """A Laplacian's pseudo-inverse, scaled to trace n like the kernels in K(G)."""
    # The weights' unit does not change the result, but a tiny one would spoil the inverse.
    unit = network.weights.data.max(initial=0.0) or 1.0
    matrix = laplacian(network.weights / unit, normed=normalized).toarray()
    # With P the projection on the null space, which has a vector a component, L⁺ = (L + P)⁻¹ − P.
    null = _degrees(network) if normalized else np.ones(network.n)
    null = np.sqrt(null / np.bincount(network.components, null)[network.components])
    projection = np.outer(null, null) * (network.components[:, None] == network.components)
    K = inv(matrix + projection, overwrite_a=True) - projection
    return K * (network.n / (np.trace(K) or 1.0))


def _degrees(network: Network) -> np.ndarray:
    """The sum of each vertex's weights, or 1 if it has no edge."""
    degrees = network.weights.sum(axis=1)
    return np.where(degrees > 0, degrees, 1.0)


def _svm(columns: Any, everyone: Labels) -> Callable[[Labels, float], np.ndarray]:
    def score(labels: Labels, C: float) -> np.ndarray:
        used = columns[:, np.searchsorted(everyone.vertices, labels.vertices)]
        gram = used[labels.vertices]
        gram = gram.toarray() if sparse.issparse(gram) else gram
        return used @ np.column_stack([fit_margin(gram, y, C).coef for y in labels.signs])

    return score


def _spreading(network: Network) -> Callable[[Labels, float], np.ndarray]:
    """The limit of label spreading: (I − α D^−½ A D^−½)⁻¹ Y, with each row scaled to sum to 1."""
    scaling = sparse.diags_array(_degrees(network) ** -0.5)
    affinity = scaling @ network.weights @ scaling

    def score(labels: Labels, alpha: float) -> np.ndarray:
        seeds = np.zeros((network.n, len(labels.classes)))
        seeds[labels.vertices, labels.codes] = 1
        mass = solve_definite((sparse.eye_array(network.n) - alpha * affinity).tocsr(), seeds)
        total = mass.sum(axis=1, keepdims=True)
        # Far from every label the mass is below the solver's error, and is left to be filled.
        shares = np.divide(mass, total, out=np.zeros_like(mass), where=total > 1e-8)
        return shares[:, 1:] - shares[:, :1] if len(labels.classes) == 2 else shares

    return score
