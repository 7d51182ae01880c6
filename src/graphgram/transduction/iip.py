"""The paper's own solver: subgradient steps with an inexact projection (IIP).

Algorithms 1 and 2 of Shivanna et al., with the corrections listed in docs/transduction.md. K(G) is
the intersection of A = {K ⪰ 0, tr K ≤ n} and B = {unit diagonal, zeros off the edges}.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigh

from graphgram.graphs.network import Network
from graphgram.transduction.blocks import compose, decompose, water_level
from graphgram.transduction.ls_kernel import ls_kernel
from graphgram.transduction.margin import Labelled, fit_margin
from graphgram.transduction.splitting import Solution, solve_exact


def project(v: np.ndarray, network: Network, steps: int) -> np.ndarray:
    """Algorithm 1: FISTA on the dual of the projection of `v` on K(G). The result lies in B.

    The best a for a given b is v − b − Proj_A(v − b), which leaves a problem in b alone whose
    gradient, −Proj_A(v − b), has Lipschitz constant 1.
    """
    b = ahead = np.zeros_like(v)
    momentum = 1.0
    for _ in range(steps):
        u = ahead + _onto_a(v - ahead)
        in_b = _dense(network, u[network.rows, network.cols])
        following = (1 + (1 + 4 * momentum**2) ** 0.5) / 2
        last, b = b, u - in_b  # Equation 21.
        ahead, momentum = b + (momentum - 1) / following * (b - last), following
    return in_b


class Iterate:
    """A matrix in B as Algorithm 2 goes on with it (`K`, in A), and as repaired into K(G)."""

    def __init__(self, network: Network, in_b: np.ndarray) -> None:
        self.network = network
        w, vectors = decompose(in_b)
        self.K = compose(_onto_trace(w), vectors)
        self.top = vectors[:, -1]
        shift = max(0.0, -float(w[0]))
        self.values = in_b[network.rows, network.cols] / (1 + shift)
        self.largest_eigenvalue = float((w[-1] + shift) / (1 + shift))

    @classmethod
    def start(cls, network: Network, dtype: type = np.float64) -> "Iterate":
        """The LS kernel. All that follows from it has its precision."""
        return cls(network, _dense(network, ls_kernel(network).astype(dtype)))

    def moved(self, change: np.ndarray, steps: int) -> "Iterate":
        """Lines 7 and 8 of Algorithm 2, for a run of `steps` steps."""
        inner = int(np.ceil(np.sqrt(steps)))
        v = self.K + change.astype(self.K.dtype, copy=False)
        return Iterate(self.network, project(v, self.network, inner))


@dataclass(frozen=True)
class Step:
    """A feasible kernel on IIP's way, and its objective."""

    values: np.ndarray
    coef: np.ndarray
    objective: float
    largest_eigenvalue: float


def step_length(n: int, step: int) -> float:
    """The printed length is far larger than K(G) itself. This one keeps the rate's order."""
    return 0.45 * float(np.sqrt(n / step))


def iterate(
    problem: Labelled, C: float, beta: float, steps: int, start: Iterate | None = None
) -> Iterator[Step]:
    """Algorithm 2: the LS kernel, and then the kernel after each step. Runs may share a `start`."""
    current = start or Iterate.start(problem.network)
    block = np.ix_(problem.vertices, problem.vertices)
    for step in range(steps + 1):
        margin = fit_margin(problem.gram(current.values), problem.y, C)
        objective = margin.primal + beta * current.largest_eigenvalue
        yield Step(current.values, margin.coef, objective, current.largest_eigenvalue)
        if step < steps:
            z = fit_margin(current.K[block], problem.y, C, margin.coef).coef
            subgradient = beta * np.outer(current.top, current.top)  # Section E.3.
            subgradient[block] -= np.outer(z, z) / 2
            scale = step_length(problem.network.n, step + 1) / (np.linalg.norm(subgradient) or 1)
            current = current.moved(-scale * subgradient, steps)


def solve_iip(
    problem: Labelled, C: float, beta: float, steps: int, tol: float, max_iter: int
) -> Solution:
    """The best kernel that IIP meets, as in Theorem 5. The exact solver supplies its gap."""
    lower = solve_exact(problem, C, beta, tol, max_iter).lower
    return best_step(iterate(problem, C, beta, steps), lower)[0]


def best_step(steps: Iterator[Step], lower: float) -> tuple[Solution, int]:
    """The step with the least objective, and its number."""
    best, chosen = next(steps), 0
    history = [{"step": 0, "objective": best.objective, "lower": lower}]
    for number, step in enumerate(steps, 1):
        history.append({"step": number, "objective": step.objective, "lower": lower})
        if step.objective < best.objective:
            best, chosen = step, number
    found = Solution(
        best.values, best.coef, best.objective, lower, best.largest_eigenvalue, history
    )
    return found, chosen


def _onto_a(v: np.ndarray) -> np.ndarray:
    """The projection on A, which lowers all eigenvalues by one level and cuts them off at 0.

    Few are cut off, so it is twice as fast to find only the lowest. Of the others, the level needs
    just the sum, as long as it comes out below them all.
    """
    n, trace = len(v), float(np.trace(v, dtype=float))
    ceiling = max(0.0, trace / n - 1) + 0.02
    with suppress(np.linalg.LinAlgError):
        low, vectors = eigh(v.T, subset_by_value=(-np.inf, ceiling), check_finite=False)
        others = np.full(n - len(low), (trace - low.sum(dtype=float)) / max(1, n - len(low)))
        level = max(0.0, water_level(np.concatenate([low, others]), n))
        if level <= ceiling:
            projected = v + compose(np.maximum(level - low, 0), vectors)
            projected.flat[:: n + 1] -= level
            return projected
    w, vectors = decompose(v)
    return compose(_onto_trace(w), vectors)


def _onto_trace(w: np.ndarray) -> np.ndarray:
    """The eigenvalues of the projection on A (Claim 3, with n on the right of equation 14)."""
    return np.maximum(w - max(0.0, water_level(w, len(w))), 0)


def _dense(network: Network, values: np.ndarray) -> np.ndarray:
    K = np.eye(network.n, dtype=values.dtype)
    K[network.rows, network.cols] = K[network.cols, network.rows] = values
    return K
