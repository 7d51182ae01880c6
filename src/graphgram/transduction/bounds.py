"""Theorems 1 and 4 of Shivanna et al."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from graphgram.errors import InputError
from graphgram.graphs.network import Network, as_network
from graphgram.transduction.blocks import Blocks
from graphgram.transduction.labels import as_labels
from graphgram.transduction.ls_kernel import ls_kernel
from graphgram.transduction.margin import Labelled, fit_margin
from graphgram.transduction.memory import MAX_GIGABYTES, require_memory
from graphgram.transduction.theta import Theta, lovasz_theta


@dataclass(frozen=True)
class Bound:
    """The terms of Theorem 1's bound on the error over the unlabelled vertices.

    The theorem needs a kernel that was fixed before the labels were seen, which no learnt kernel
    is, and labels drawn at random on at most half of the vertices: `applies` says whether the
    kernel and the count qualify. It adds a term O(1/√m) whose constant the paper leaves open, so
    the true bound is larger than `total`.
    """

    hinge: float
    complexity: float
    confidence: float
    applies: bool

    @property
    def total(self) -> float:
        return self.hinge + self.complexity + self.confidence


def theorem1_bound(
    gram: np.ndarray,
    y: np.ndarray,
    C: float,
    largest_eigenvalue: float,
    n: int,
    *,
    fixed_kernel: bool,
    delta: float = 0.05,
) -> Bound:
    """Equations 2 and 4, from K_SS, the signs on S, and λ₁ of the whole kernel."""
    margins = y * (gram @ fit_margin(gram, y, C).coef)
    return Bound(
        hinge=float(np.maximum(0, 1 - margins).mean()),
        complexity=float(2 * C * np.sqrt(2 * largest_eigenvalue)),
        confidence=float(2 * np.sqrt(np.log(1 / delta) / len(y))),
        applies=fixed_kernel and 2 * len(y) <= n,
    )


def transduction_bound(graph: Any, y: Any, C: float = 1.0, *, delta: float = 0.05) -> Bound:
    """Theorem 1 for the SVM on the LS kernel, from `Spore`'s inputs with two classes.

    The LS kernel is the one kernel here that lies in K(G) and is fixed before the labels are seen.
    """
    if not (0 < C < np.inf and 0 < delta < 1):
        raise InputError(f"C must be above 0 and delta between 0 and 1, not {C} and {delta}")
    network = as_network(graph)
    labels = as_labels(y, network.n, network.names)
    if len(labels.classes) > 2:
        raise InputError(f"the bound is for two classes, not {len(labels.classes)}")
    require_memory(network.n, network.n**2 / 5, MAX_GIGABYTES, advice="")
    gram = Labelled(network, labels.vertices, labels.signs[0]).gram(ls_kernel(network))
    _, largest = Blocks(network).repair(ls_kernel(network))
    return theorem1_bound(
        gram, labels.signs[0], C, largest, network.n, fixed_kernel=True, delta=delta
    )


def both_thetas(network: Network, max_gigabytes: float = MAX_GIGABYTES) -> tuple[Theta, Theta]:
    """ϑ(G) and ϑ(Ḡ) to 1%, which is enough to set C and β. Their product can exceed n."""
    require_memory(network.n, float(network.n) ** 2, max_gigabytes)
    theta, complement = (
        lovasz_theta(graph, tol=1e-2, max_gigabytes=max_gigabytes)
        for graph in (network, network.complement())
    )
    return theta, complement


def theorem4_parameters(theta: float, complement: float, m: int) -> tuple[float, float]:
    """Theorem 4's C and β for m labels, from ϑ(G) and ϑ(Ḡ)."""
    return float(np.sqrt(theta / (m * np.sqrt(complement)))), theta / complement


def theorem4_rate(n: int, theta: float, m: int, delta: float = 0.05) -> float:
    """The expression inside Theorem 4's O(·)."""
    return float(np.sqrt((np.sqrt(n * theta) + np.log(1 / delta)) / m))
