"""SPORE as a scikit-learn estimator, for one graph and for several."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from graphgram.errors import InputError
from graphgram.graphs.network import Network, union
from graphgram.transduction import bounds, mkl
from graphgram.transduction.base import Transducer, cross_validate
from graphgram.transduction.iip import solve_iip
from graphgram.transduction.inputs import simple_networks
from graphgram.transduction.labels import Labels, as_labels
from graphgram.transduction.ls_kernel import ls_kernel
from graphgram.transduction.margin import Labelled
from graphgram.transduction.memory import MAX_GIGABYTES, require_memory
from graphgram.transduction.splitting import SINGLE_PRECISION_TOL, Solution, solve, solve_exact

METHODS = ("spore", "spore-iip", "spore-exact")
C_GRID = (0.1, 1.0, 10.0)
BETA_GRID = (0.1, 1.0)


@dataclass(frozen=True)
class _Learnt:
    """A solution for each two-class problem, on the edges of `network`."""

    network: Network
    labels: Labels
    solutions: list[Solution]
    weights: np.ndarray

    @property
    def scores(self) -> np.ndarray:
        """Σ_j K_ij α_j y_j."""
        return np.column_stack(
            [
                self.network.matrix(s.values)[:, self.labels.vertices] @ s.coef
                for s in self.solutions
            ]
        )


class Spore(Transducer):
    """Learn a kernel between a graph's vertices, and label them with its SVM.

    `fit(X, y)` takes a dense or sparse adjacency matrix or a networkx graph, and a label for each
    vertex, where −1 means unlabelled. A dict or a Series is matched to a networkx graph by name.
    More than two classes are fitted one against the rest.

    Parameters
    ----------
    C, beta : the SVM's cost, and the weight of the kernel's largest eigenvalue.
    mu : the weight of the anchor (μ/2)‖K − K₀‖², which is our addition to the paper's objective.
    method : "spore", "spore-iip" or "spore-exact"
        The anchored objective; the paper's algorithm for `steps` steps; or the paper's objective
        solved exactly, as with `mu=0`, which determines no prediction.
    tuning : "fixed", "cv" or "theta"
        Use C and beta as given, cross-validate on the labelled vertices, or follow Theorem 4.
    tol, max_iter : stop at this certified relative gap, or warn after this many steps.
    max_gigabytes : a graph that needs more memory is refused.

    Attributes
    ----------
    transduction_ : each vertex's class, or −1 if it is undetermined.
    scores_ : (n,), positive for `classes_[1]`; or (n, classes).
    status_ : "labelled", "predicted", "filled" or "undetermined" for each vertex.
    kernel_ : (n, n), in K(G); or (classes, n, n).
    objective_, gap_ : the objective at `kernel_`, summed over the classes, and a certified bound
        on its relative distance from the optimum.
    history_ : a record for each step, with `problem`, `step`, `objective` and `lower`.
    C_, beta_, n_iter_, classes_
    notes_ : what was lost in making the graph simple.
    """

    def __init__(
        self,
        C: float = 1.0,
        beta: float = 1.0,
        mu: float = 1.0,
        *,
        method: str = "spore",
        tuning: str = "fixed",
        steps: int = 10,
        tol: float = 1e-3,
        max_iter: int = 1000,
        max_gigabytes: float = MAX_GIGABYTES,
    ) -> None:
        self.C = C
        self.beta = beta
        self.mu = mu
        self.method = method
        self.tuning = tuning
        self.steps = steps
        self.tol = tol
        self.max_iter = max_iter
        self.max_gigabytes = max_gigabytes

    def fit(self, X: Any, y: Any) -> Self:
        self._require(method=METHODS, tuning=("fixed", "cv", "theta"))
        (network,) = simple_networks([X])
        self._fit([network], y)
        self.notes_ = [*network.notes, *network.simplified]
        return self

    @property
    def kernel_(self) -> np.ndarray:
        check_is_fitted(self)
        kernels = [kernel.toarray() for kernel in self._kernels]
        return kernels[0] if len(kernels) == 1 else np.array(kernels)

    @property
    def _exact(self) -> bool:
        return self.method == "spore-exact" or (self.method == "spore" and self.mu == 0)

    def _fit(self, networks: list[Network], y: Any) -> _Learnt:
        whole = networks[0] if len(networks) == 1 else union(networks)
        labels = as_labels(y, whole.n, networks[0].names)
        require_memory(whole.n, self._entries(whole, labels, len(networks)), self.max_gigabytes)
        self.C_, self.beta_ = self._tune(whole, networks, labels)
        learnt = self._learn(whole, networks, labels, self.C_, self.beta_)
        solutions = learnt.solutions
        self._kernels: list[sparse.csr_array] = [learnt.network.matrix(s.values) for s in solutions]
        self.objective_ = sum(solution.objective for solution in solutions)
        self.gap_ = max(solution.gap for solution in solutions)
        self.history_ = [
            {"problem": k, **row} for k, s in enumerate(solutions) for row in s.history
        ]
        self.n_iter_ = int(sum(solution.history[-1]["step"] for solution in solutions))
        fill_along = [] if self._exact else [whole]
        if not learnt.weights.all():  # A graph of weight 0 fills only what the others cannot.
            fill_along.insert(0, mkl.weighted_union(networks, learnt.weights))
        self._record(labels, learnt.scores, fill_along)
        if self._exact:
            warnings.warn(
                "The paper's objective (mu=0) leaves every prediction undetermined: this optimum "
                "scores each unlabelled vertex 0, and others give it any sign. Use mu > 0.",
                stacklevel=3,
            )
        if self.gap_ > self.tol and self.method != "spore-iip":
            warnings.warn(
                f"The gap is still {self.gap_:.2g} after {self.max_iter} steps. Raise max_iter.",
                ConvergenceWarning,
                stacklevel=3,
            )
        return learnt

    def _entries(self, whole: Network, labels: Labels, graphs: int) -> float:
        """The size of the dense matrices that the solver works on."""
        if self._exact:
            return float(len(labels.vertices)) ** 2
        if self.method == "spore-iip":
            return graphs * float(whole.n) ** 2
        entries = float(np.sum(np.bincount(whole.components) ** 2.0))
        return entries if self.tol >= SINGLE_PRECISION_TOL else 2 * entries

    def _tune(self, whole: Network, networks: list[Network], labels: Labels) -> tuple[float, float]:
        if self.tuning == "theta":
            theta, complement = bounds.both_thetas(whole, self.max_gigabytes)
            return bounds.theorem4_parameters(float(theta), float(complement), len(labels.vertices))
        if self.tuning == "fixed" or self._exact:
            return self.C, self.beta
        return cross_validate(
            whole,
            labels,
            list(dict.fromkeys([(self.C, self.beta), *product(C_GRID, BETA_GRID)])),
            lambda shown, setting: self._learn(whole, networks, shown, *setting).scores,
        )

    def _learn(
        self, whole: Network, networks: list[Network], labels: Labels, C: float, beta: float
    ) -> _Learnt:
        limits = self.tol, self.max_iter
        problems = [Labelled(whole, labels.vertices, y) for y in labels.signs]
        if self._exact:
            solutions = [solve_exact(p, C, beta, *limits) for p in problems]
        elif self.method == "spore-iip":
            solutions = [solve_iip(p, C, beta, self.steps, *limits) for p in problems]
        else:
            solutions = [solve(p, ls_kernel(whole), C, beta, self.mu, *limits) for p in problems]
        return _Learnt(whole, labels, solutions, np.ones(1))


class MklSpore(Spore):
    """`Spore` for a list of graphs on the same vertices, which also learns their `weights_`.

    "spore" learns convex weights on the LS kernels, and makes one anchored solve from their blend.
    "spore-iip" is the paper's subgradient method; with more than two classes, its `weights_` are
    the mean over them. networkx graphs are matched by their nodes, in the first one's order.
    """

    def fit(self, X: Any, y: Any) -> Self:
        self._require(method=METHODS[:2], tuning=("fixed", "cv"))
        if self._exact:
            raise InputError("mu must be above 0 for several graphs")
        stacked = isinstance(X, np.ndarray) and X.ndim == 3
        if not (stacked or isinstance(X, Sequence)) or not len(X):
            raise InputError("MklSpore takes a list of graphs. For a single graph, use Spore.")
        networks = simple_networks(list(X))
        self.weights_ = self._fit(networks, y).weights
        self.notes_ = [
            f"graph {k}: {note}"
            for k, g in enumerate(networks, 1)
            for note in g.notes + g.simplified
        ]
        return self

    def _learn(
        self, whole: Network, networks: list[Network], labels: Labels, C: float, beta: float
    ) -> _Learnt:
        limits = self.tol, self.max_iter
        if self.method == "spore-iip":
            problems = [Labelled(whole, labels.vertices, y) for y in labels.signs]
            found = [mkl.solve_mkl_iip(p, networks, C, beta, self.steps, *limits) for p in problems]
            weights = np.mean([eta for _, eta in found], axis=0)
            return _Learnt(whole, labels, [solution for solution, _ in found], weights)
        eta = self._weights(networks, labels, C)
        used = mkl.weighted_union(networks, eta)
        anchor = mkl.blend(used, networks, [ls_kernel(network) for network in networks], eta)
        problems = [Labelled(used, labels.vertices, y) for y in labels.signs]
        solutions = [solve(p, anchor, C, beta, self.mu, *limits) for p in problems]
        return _Learnt(used, labels, solutions, eta)

    def _weights(self, networks: list[Network], labels: Labels, C: float) -> np.ndarray:
        grams = [Labelled(g, labels.vertices, labels.signs[0]).gram(ls_kernel(g)) for g in networks]
        return mkl.learn_weights(np.array(grams), labels.signs, C)
