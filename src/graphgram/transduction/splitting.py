"""SPORE's objective, minimised to a certified gap by Douglas-Rachford splitting.

    minimise  ω_C(K, y_S) + β λ₁(K) + (μ/2) ‖K − K₀‖²  over K in K(G)

One half of the splitting holds the edges, the SVM and the anchor. The other holds the spectrum,
and costs at most one eigendecomposition of each connected component.
"""

from dataclasses import dataclass

import numpy as np

from graphgram.transduction.anderson import Anderson
from graphgram.transduction.blocks import Blocks, compose, decompose, decompose_ends, water_level
from graphgram.transduction.ls_kernel import ls_kernel
from graphgram.transduction.margin import Labelled, fit_margin

# Down to this gap single precision finds the kernel. The bounds are always computed in double.
SINGLE_PRECISION_TOL = 1e-4


@dataclass(frozen=True)
class Solution:
    """A kernel in K(G) by its `values` on the edges, with lower ≤ the optimum ≤ objective.

    `history` has a record for each step. Its objective is infinite until the first certificate.
    """

    values: np.ndarray
    coef: np.ndarray
    objective: float
    lower: float
    largest_eigenvalue: float
    history: list[dict[str, float]]

    @property
    def gap(self) -> float:
        return max(0.0, 1 - self.lower / self.objective)


def solve_exact(problem: Labelled, C: float, beta: float, tol: float, max_iter: int) -> Solution:
    """The paper's objective (μ = 0). K_SS ⊕ I is optimal, so only the subgraph on S is solved."""
    inner = Labelled(problem.subgraph, np.arange(len(problem.y)), problem.y)
    # The value does not depend on the labels, and this start suits any of them.
    start = ls_kernel(inner.network) * inner.y[inner.network.rows] * inner.y[inner.network.cols]
    found = solve(inner, start, C, beta, 0.0, tol, max_iter)
    values = np.zeros(len(problem.network.rows))
    values[problem.edges] = found.values
    return Solution(
        values, found.coef, found.objective, found.lower, found.largest_eigenvalue, found.history
    )


def solve(
    problem: Labelled,
    anchor: np.ndarray,
    C: float,
    beta: float,
    mu: float,
    tol: float,
    max_iter: int,
) -> Solution:
    """Minimise from the `anchor` K₀ until the relative gap is at most `tol`."""
    blocks = Blocks(problem.network)
    dtype = np.float32 if tol >= SINGLE_PRECISION_TOL else np.float64
    V = blocks.kernel(anchor, dtype)
    anderson, clipper = Anderson(V), _Clipper(blocks)
    rho = max(mu, beta / 2, 0.01)
    z = np.zeros(len(problem.y))
    best: tuple[float, np.ndarray, np.ndarray, float] = (np.inf, anchor, z, np.nan)
    lower, next_check, history = 0.0, 1, []
    previous = V
    for step in range(1, max_iter + 1):
        centre = (rho * V[blocks.upper].astype(float) + mu * anchor) / (rho + mu)
        values, z = problem.proximal(centre, rho + mu, C, z)
        K = blocks.kernel(values, dtype)
        excess, level = clipper.excess(2 * K - V, beta / rho)
        W = rho * excess
        if mu > 0:
            lower = max(lower, _anchored_bound(problem, blocks, W, anchor, C, mu, z))
        penalty = mu * np.sum((values - anchor) ** 2)
        estimate = problem.dual(values, z) + beta * level + penalty
        image = K - excess.astype(dtype)
        residual = float(np.linalg.norm(image - V))

        # An upper bound costs as much as a step, so it is sought only when it may end the run.
        promising = abs(estimate - lower) <= tol * estimate
        if (promising and step >= next_check) or step % 10 == 0 or step == max_iter:
            next_check = step + 2 + step // 8
            feasible, largest = blocks.repair(values)
            margin = fit_margin(problem.gram(feasible), problem.y, C, z)
            upper = margin.primal + beta * largest + mu * np.sum((feasible - anchor) ** 2)
            if upper < best[0]:
                best = (float(upper), feasible, margin.coef, largest)
            if lower < (1 - tol) * best[0] and not promising:
                stationary = rho * (blocks.kernel(values) - V)
                stationary[blocks.lower] = stationary[blocks.upper]
                bound = problem.dual(values, z) + penalty
                lower = max(lower, bound + _spectral_bound(blocks, stationary, values, beta))
        history.append({"step": step, "objective": best[0], "lower": lower, "residual": residual})
        if lower >= (1 - tol) * best[0]:
            break

        # Every tenth step, ρ moves to balance the primal and dual residuals.
        factor = 1.0
        if step % 10 == 0:
            moved = np.linalg.norm(K - previous) * rho / (np.linalg.norm(W) + 1e-30)
            apart = residual / np.linalg.norm(K)
            factor = float(np.clip(np.sqrt(apart / (moved + 1e-30)), 0.2, 5))
        previous = K
        if not 0.5 < factor < 2:
            rho *= factor
            V = K - (excess / factor).astype(dtype)
            anderson.reset()
        else:
            V = anderson.step(V, image)
    return Solution(best[1], best[2], best[0], min(lower, best[0]), best[3], history)


class _Clipper:
    """Clips eigenvalues to [0, t]. Few lie outside, so a large block needs only its two ends."""

    def __init__(self, blocks: Blocks) -> None:
        self.blocks, self.count = blocks, 4

    def excess(self, M: np.ndarray, volume: float) -> tuple[np.ndarray, float]:
        """What clipping removes from M, where Σ (w_i − t)₊ = volume; and t.

        The result is P − N with P, N ⪰ 0 and tr P ≤ volume in double precision, however rough
        the eigenvectors are. `_anchored_bound` relies on that.
        """
        parts, level = self._outside(M, volume)
        excess = np.empty(len(M))
        for out, (w, vectors) in zip(self.blocks.split(excess), parts, strict=True):
            removed = w.astype(float) - np.clip(w.astype(float), 0, level)
            kept = vectors[:, removed != 0].astype(float)
            out[:] = compose(removed[removed != 0], kept / np.linalg.norm(kept, axis=0))
        return excess, level

    def _outside(
        self, M: np.ndarray, volume: float
    ) -> tuple[list[tuple[np.ndarray, np.ndarray]], float]:
        """For each block, eigenpairs that include all those outside [0, t]; and t."""
        while True:
            count = self.count
            parts = [decompose_ends(b, count) or decompose(b) for b in self.blocks.split(M)]
            level = max(0.0, water_level(np.concatenate([w for w, _ in parts]), volume))
            partial = [w for w, vectors in parts if len(w) < len(vectors)]
            if not partial:
                self.count = len(M)  # Lanczos is of no use on this graph.
            if all(w[count - 1] >= 0 and w[count] <= level for w in partial):
                return parts, level
            self.count *= 2


def _anchored_bound(
    problem: Labelled,
    blocks: Blocks,
    W: np.ndarray,
    anchor: np.ndarray,
    C: float,
    mu: float,
    z: np.ndarray,
) -> float:
    """A lower bound for μ > 0: β λ₁(K) ≥ ⟨W, K⟩ on K(G), and the rest has a closed minimum."""
    values, z = problem.proximal(anchor - W[blocks.upper] / mu, mu, C, z)
    inner = W[blocks.diagonal].sum() + 2 * W[blocks.upper] @ values
    return float(problem.dual(values, z) + inner + mu * np.sum((values - anchor) ** 2))


def _spectral_bound(blocks: Blocks, W: np.ndarray, values: np.ndarray, beta: float) -> float:
    """⟨W, K⟩ plus the least of β λ₁(X) − ⟨W, X⟩ over all X ⪰ 0 with trace n."""
    w = np.sort(np.concatenate(blocks.spectra(W)))[::-1]
    inner = W[blocks.diagonal].sum() + 2 * W[blocks.upper] @ values
    return float(inner + len(w) * np.min((beta - np.cumsum(w)) / np.arange(1, len(w) + 1)))
