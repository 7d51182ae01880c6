"""The SVM without a bias on the labelled vertices: ω_C(K, y_S) of Shivanna et al."""

from dataclasses import dataclass

import numpy as np

from graphgram._utils.jit import jit
from graphgram.graphs.network import Network

# The multiplications that one fit may spend. The primal value bounds ω_C wherever it stops.
_BUDGET = 2e8


@dataclass(frozen=True)
class Margin:
    """A fit: `coef` is z = y∘α, and dual ≤ ω_C ≤ primal if the kernel is positive semidefinite."""

    coef: np.ndarray
    primal: float
    dual: float


def fit_margin(K: np.ndarray, y: np.ndarray, C: float, start: np.ndarray | None = None) -> Margin:
    """Maximise Σ α_i − ½ Σ α_i α_j y_i y_j K_ij over 0 ≤ α ≤ C."""
    z = np.zeros(len(y)) if start is None else start.copy()
    K = np.ascontiguousarray(K, dtype=float)
    _ascend(K, np.zeros_like(K), y, float(C), z, 1e-9, int(min(5000, 20 + _BUDGET / K.size)))
    scores = K @ z
    margins, norm = y * scores, z @ scores
    # With a large C, stretching w to meet every margin is cheaper than the hinge's rounding error.
    stretches = [1.0, 1 / margins.min()] if margins.min() > 0.5 else [1.0]
    primal = min(s * s * norm / 2 + C * np.maximum(0, 1 - s * margins).sum() for s in stretches)
    return Margin(z, float(primal), float(y @ z - norm / 2))


class Labelled:
    """One two-class problem: ascending `vertices` of a network, and their signs `y`."""

    def __init__(self, network: Network, vertices: np.ndarray, y: np.ndarray) -> None:
        self.network, self.vertices, self.y = network, vertices, np.asarray(y, dtype=float)
        self.subgraph, self.edges = network.induced(vertices)

    def gram(self, values: np.ndarray, diagonal: float = 1.0) -> np.ndarray:
        """K_SS, for the kernel with `values` on the network's edges."""
        K = diagonal * np.eye(len(self.y))
        rows, cols = self.subgraph.rows, self.subgraph.cols
        K[rows, cols] = K[cols, rows] = values[self.edges]
        return K

    def proximal(
        self, centre: np.ndarray, weight: float, C: float, start: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Minimise ω_C(K) + (weight / 2)‖K − centre‖² over the edges' values. Returns K and z.

        For a given z the minimum is at centre + zzᵀ / (2 weight). Putting that back leaves a
        quartic in z, which is quadratic in each coordinate.
        """
        z = start.copy()
        coupling = self.gram(np.broadcast_to(0.5 / weight, centre.shape), diagonal=0.0)
        sweeps = int(min(300, 10 + _BUDGET / 20 / coupling.size))
        _ascend(self.gram(centre), coupling, self.y, float(C), z, 1e-8, sweeps)
        values = centre.copy()
        values[self.edges] += z[self.subgraph.rows] * z[self.subgraph.cols] / (2 * weight)
        return values, z

    def dual(self, values: np.ndarray, z: np.ndarray) -> float:
        """1ᵀα − ½ zᵀKz."""
        products = z[self.subgraph.rows] * z[self.subgraph.cols]
        return float(self.y @ z - z @ z / 2 - values[self.edges] @ products)


@jit(fastmath=True)
def _ascend(
    K: np.ndarray,
    coupling: np.ndarray,
    y: np.ndarray,
    C: float,
    z: np.ndarray,
    tol: float,
    sweeps: int,
) -> None:
    """Coordinate ascent, in place, on yᵀz − ½ zᵀKz − ¼ Σ coupling_ij z_i² z_j²."""
    for _ in range(sweeps):
        moved = 0.0
        for i in range(len(y)):
            score, curvature = -K[i, i] * z[i], K[i, i] + 1e-15
            for j in range(len(y)):
                score += K[i, j] * z[j]
                curvature += coupling[i, j] * z[j] * z[j]
            new = y[i] * min(C, max(0.0, (1 - y[i] * score) / curvature))
            moved = max(moved, abs(new - z[i]) * curvature)
            z[i] = new
        if moved < tol:
            return
