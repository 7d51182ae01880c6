"""Bounds on the 0/1 error, from Oneto et al.'s Corollaries 7 and 10.

The hypotheses are h = W · φ with ‖W‖ ≤ H. H² is 1 / max K_ii, the most that keeps |h| ≤ 1 and so
the linear loss (1 − y h) / 2 within [0, 1]. The bounds hold for all such h at once, and are
given for the one with the least linear loss.
"""

import math

import numpy as np
from scipy.linalg import eigh_tridiagonal
from scipy.optimize import brentq

from graphgram.complexity.spectrum import Spectrum

LANCZOS_STEPS = 40


def least_linear_loss(K: np.ndarray, y: np.ndarray, h2: float) -> float:
    """The minimum of eq. 10's mean over ‖W‖² ≤ h2, which W ∝ Φᵀy attains."""
    return max(0.5 - math.sqrt(max(h2 * float(y @ K @ y), 0.0)) / (2 * len(y)), 0.0)


def least_squares_residual(K: np.ndarray, y: np.ndarray, h2: float) -> float:
    """min ‖ΦW − y‖² over ‖W‖² ≤ h2 (eq. 18).

    By duality this is the maximum over ν ≥ 0 of ν yᵀ(h2 K + ν)⁻¹y − ν. Gauss quadrature from
    Lanczos steps rises to it from below, the side on which Corollary 10 stays true.
    """
    total = float(y @ y)
    basis = [y / math.sqrt(total)]
    diagonal: list[float] = []
    beside: list[float] = []
    residual = -math.inf
    for _ in range(LANCZOS_STEPS):
        image = h2 * (K @ basis[-1])
        diagonal.append(image @ basis[-1])
        nodes, vectors = eigh_tridiagonal(np.array(diagonal), np.array(beside))
        before, residual = residual, _dual(np.maximum(nodes, 0.0), total * vectors[0] ** 2)
        spanned = np.array(basis)
        for _ in range(2):
            image -= spanned @ image @ spanned
        beside.append(float(np.linalg.norm(image)))
        if residual - before <= 1e-7 * total or beside[-1] <= 1e-12 * total:
            break
        basis.append(image / beside[-1])
    return residual


def _dual(nodes: np.ndarray, weights: np.ndarray) -> float:
    def slope(nu: float) -> float:
        return float(weights @ (nodes / (nodes + nu) ** 2)) - 1

    nu = 1e-12
    if slope(nu) > 0:
        nu = brentq(slope, nu, 1 + math.sqrt(weights @ nodes))
    return max(float(weights @ (nu / (nodes + nu))) - nu, 0.0)


def global_bound(loss: float, complexity: float, n: int, delta: float) -> float:
    """Corollary 7 at confidence 1 − delta: eq. 23, with the factor 2 of eq. 11."""
    x = math.log(2 / delta)
    return 2 * (loss + complexity + 3 * math.sqrt(x / (2 * n)))


def fixed_point(spectrum: Spectrum, h2: float, residual: float, delta: float) -> float:
    """The fixed point of eq. 26, with the factor √2 that Lemma 8 needs.

    With t = c₂ / 4, α² is n (3r + √(x / 2n)) / (t + residual / 4). Then α² Σ min(t, H² λ) is
    piecewise linear in α², and so is greatest at α = 1 or where t meets an eigenvalue.
    """
    n, x = spectrum.n, math.log(3 / delta)
    floor = math.sqrt(2 * x / n)
    knots = h2 * np.concatenate([[0.0], spectrum.values])

    def excess(r: float) -> float:
        budget = n * (3 * r + math.sqrt(x / (2 * n)))
        t = np.maximum(knots, budget - residual / 4)
        greatest = np.max(budget / (t + residual / 4) * h2 * spectrum.truncated_trace(t / h2))
        return 2 * math.sqrt(2 * greatest) / n + floor - r

    return float(brentq(excess, floor, 2 * floor + 2 * math.sqrt(2 * h2 * spectrum.trace) / n))


def local_bound(loss: float, r: float, n: int, delta: float) -> float:
    """Corollary 10 at confidence 1 − delta: eq. 27, with the factor 2 of eq. 11.

    The best K is 1 + √(loss / r), at which K loss / (K − 1) + K r = (√loss + √r)².
    """
    x = math.log(3 / delta)
    return 2 * ((math.sqrt(loss) + math.sqrt(r)) ** 2 + 2 * math.sqrt(x / (2 * n)))
