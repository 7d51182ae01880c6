"""MKL-SPORE: one kernel from several graphs on the same vertices (Shivanna et al., section F)."""

from collections.abc import Iterator

import numpy as np
from scipy.optimize import minimize

from graphgram.graphs.network import Network, union
from graphgram.transduction.iip import Iterate, Step, best_step, step_length
from graphgram.transduction.margin import Labelled, fit_margin
from graphgram.transduction.splitting import Solution, solve_exact


def learn_weights(grams: np.ndarray, signs: np.ndarray, C: float) -> np.ndarray:
    """The η on the simplex that minimises ω_C(Σ η_k grams[k], y), summed over the rows of `signs`.

    This is convex, with gradient −½ zᵀ grams[k] z. Where all η are as good, they stay uniform.
    """
    starts = np.zeros(signs.shape)

    def value_and_gradient(eta: np.ndarray) -> tuple[float, np.ndarray]:
        K = np.tensordot(eta, grams, 1)
        value, gradient = 0.0, np.zeros(len(eta))
        for start, y in zip(starts, signs, strict=True):
            margin = fit_margin(K, y, C, start)
            start[:] = margin.coef
            value += margin.dual
            gradient -= grams @ margin.coef @ margin.coef / 2
        return value, gradient

    count = len(grams)
    eta = minimize(
        value_and_gradient,
        np.full(count, 1 / count),
        jac=True,
        method="SLSQP",
        bounds=[(0, 1)] * count,
        constraints={"type": "eq", "fun": lambda eta: eta.sum() - 1, "jac": np.ones_like},
        options={"ftol": 1e-10, "maxiter": 200},
    ).x
    eta[eta < 1e-6] = 0
    return eta / eta.sum()


def weighted_union(networks: list[Network], eta: np.ndarray) -> Network:
    """The union of the graphs with η_k > 0."""
    return union([network for network, weight in zip(networks, eta, strict=True) if weight > 0])


def blend(
    target: Network, networks: list[Network], kernels: list[np.ndarray], eta: np.ndarray
) -> np.ndarray:
    """Σ η_k K_k on the edges of `target`, which has every edge of each graph with η_k > 0."""
    keys = target.rows * target.n + target.cols
    values = np.zeros(len(keys))
    for network, kernel, weight in zip(networks, kernels, eta, strict=True):
        if weight > 0:
            values[np.searchsorted(keys, network.rows * network.n + network.cols)] += (
                weight * kernel
            )
    return values


def solve_mkl_iip(
    problem: Labelled,
    networks: list[Network],
    C: float,
    beta: float,
    steps: int,
    tol: float,
    max_iter: int,
) -> tuple[Solution, np.ndarray]:
    """The paper's subgradient method from the LS kernels, and its weights η.

    `problem` is on the union of the graphs. Every blend lies in K(union) and has no larger λ₁ than
    its parts (Lemma 4), so SPORE's optimum there is a lower bound, if not always a close one.
    """
    weights: list[np.ndarray] = []
    block = np.ix_(problem.vertices, problem.vertices)
    parts = [Labelled(network, problem.vertices, problem.y) for network in networks]

    def iterate() -> Iterator[Step]:
        current = [Iterate.start(network) for network in networks]
        for step in range(steps + 1):
            grams = np.array([p.gram(it.values) for p, it in zip(parts, current, strict=True)])
            weights.append(learn_weights(grams, problem.y[None], C))
            values = blend(problem.network, networks, [it.values for it in current], weights[-1])
            margin = fit_margin(problem.gram(values), problem.y, C)
            largest = max(it.largest_eigenvalue for it in current)
            yield Step(values, margin.coef, margin.primal + beta * largest, largest)
            if step < steps:
                current = descend(current, step + 1)

    def descend(current: list[Iterate], step: int) -> list[Iterate]:
        grams = np.array([it.K[block] for it in current])
        eta = learn_weights(grams, problem.y[None], C)
        z = fit_margin(np.tensordot(eta, grams, 1), problem.y, C).coef
        subgradients = np.zeros((len(current), *current[0].K.shape))
        for subgradient, weight in zip(subgradients, eta, strict=True):
            subgradient[block] = -weight * np.outer(z, z) / 2
        top = int(np.argmax([it.largest_eigenvalue for it in current]))
        subgradients[top] += beta * np.outer(current[top].top, current[top].top)
        scale = step_length(problem.network.n, step) / (np.linalg.norm(subgradients) or 1)
        return [
            it.moved(-scale * subgradient, steps) if subgradient.any() else it
            for it, subgradient in zip(current, subgradients, strict=True)
        ]

    found, chosen = best_step(iterate(), solve_exact(problem, C, beta, tol, max_iter).lower)
    return found, weights[chosen]
