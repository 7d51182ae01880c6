"""The Lovász number ϑ(G), between certified bounds.

    ϑ(G) = max ⟨J, X⟩ over X ⪰ 0 with tr X = 1 and zeros on the edges
         = min λ₁(M) over M that is 1 everywhere but on the edges

so any such X gives a lower bound, and any such M an upper one.
"""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from graphgram.errors import InputError
from graphgram.graphs.network import as_network
from graphgram.transduction.anderson import Anderson
from graphgram.transduction.blocks import compose, decompose, water_level
from graphgram.transduction.memory import MAX_GIGABYTES, require_memory


@dataclass(frozen=True)
class Theta:
    """lower ≤ ϑ ≤ upper. `float` gives their midpoint."""

    lower: float
    upper: float

    @property
    def gap(self) -> float:
        return 1 - self.lower / self.upper

    def __float__(self) -> float:
        return (self.lower + self.upper) / 2


def lovasz_theta(
    graph: Any, *, tol: float = 1e-4, max_iter: int = 2000, max_gigabytes: float = MAX_GIGABYTES
) -> Theta:
    """ϑ of an adjacency matrix or a networkx graph: 1 if it is complete, n if it has no edges.

    Warns if `max_iter` steps leave a relative gap above `tol`. The bounds hold either way.
    """
    if not tol > 0 or max_iter < 1:
        raise InputError(f"tol and max_iter must be positive, not {tol} and {max_iter}")
    network = as_network(graph)
    sizes = np.bincount(network.components)
    require_memory(int(sizes.max()), float(sizes.max()) ** 2, max_gigabytes, advice="")
    lower = upper = float(np.sum(sizes == 1))
    for component in np.flatnonzero(sizes > 1):
        vertices = np.flatnonzero(network.components == component)
        joined = network.adjacency[vertices][:, vertices].toarray() > 0
        part = _decomposed(joined, tol, max_iter)
        lower, upper = lower + part.lower, upper + part.upper
    theta = Theta(lower, upper)
    if theta.gap > tol:
        from sklearn.exceptions import ConvergenceWarning

        warnings.warn(
            f"After {max_iter} steps ϑ is only known to lie between {lower:.6g} and {upper:.6g}. "
            "Raise max_iter for closer bounds.",
            ConvergenceWarning,
            stacklevel=2,
        )
    return theta


def _decomposed(joined: np.ndarray, tol: float, max_iter: int, depth: int = 0) -> Theta:
    """ϑ adds over the components of G, and is the largest over those of its complement."""
    joined = _folded(joined)
    if not joined.any():
        return Theta(float(len(joined)), float(len(joined)))
    for links, combine in ((joined, sum), (~joined, max)):
        count, part_of = connected_components(sparse.csr_array(links), directed=False)
        if count > 1 and depth < 100:
            masks = (part_of == part for part in range(count))
            parts = [_decomposed(joined[np.ix_(m, m)], tol, max_iter, depth + 1) for m in masks]
            return Theta(combine(p.lower for p in parts), combine(p.upper for p in parts))
    return _split(joined, tol, max_iter)


def _folded(joined: np.ndarray) -> np.ndarray:
    """Drop each v that has a neighbour u with N[u] ⊆ N[v]. That leaves ϑ as it is.

    v can take u's vector in any orthonormal representation of the rest. Such pairs abound in real
    networks, and they are what slows the splitting down.
    """
    while True:
        closed = (joined | np.eye(len(joined), dtype=bool)).astype(np.float32)
        within = closed @ closed == closed.sum(axis=1)[:, None]
        twins = within & within.T  # The first of these stays.
        kept = ~((within & ~twins) | np.triu(twins, 1)).any(axis=0)
        if kept.all():
            return joined
        joined = joined[np.ix_(kept, kept)]


def _split(joined: np.ndarray, tol: float, max_iter: int) -> Theta:
    """Douglas-Rachford splitting between the zeros on the edges and {X ⪰ 0, tr X = 1}."""
    n = len(joined)
    dtype = np.float32 if tol >= 1e-4 else np.float64
    free = (~joined).astype(dtype)
    rho = float(n**1.5 / 2)
    V: np.ndarray = (np.eye(n) / n).astype(dtype)
    anderson = Anderson(V)
    lower, upper, next_check = 1.0, float(n), 10
    for step in range(1, max_iter + 1):
        X = free * (V + dtype(1 / rho))
        w, vectors = decompose(2 * X - V)
        spectral = compose(np.maximum(w - water_level(w, 1.0), 0), vectors)
        factor = 1.0
        if step >= next_check or step == max_iter:
            next_check = step + 10 + step // 20
            lower = max(lower, _lower_bound(free * spectral))
            M = np.where(joined, -rho * V.astype(float), 1.0)
            upper = min(upper, float(np.linalg.eigvalsh(M)[-1]))
            if lower >= (1 - tol) * upper:
                break
            # ρ moves to keep the primal part of V as large as its dual part.
            factor = float(np.clip(np.linalg.norm(V - X) / np.linalg.norm(X), 0.2, 5))
        image = V + spectral - X
        if not 0.5 < factor < 2:
            rho *= factor
            V = spectral + (V - X) / dtype(factor)
            anderson.reset()
        else:
            V = anderson.step(V, image)
    return Theta(min(lower, upper), upper)


def _lower_bound(X: np.ndarray) -> float:
    """⟨J, X⟩ once X, which is zero on the edges, is shifted and scaled to be feasible."""
    X = (X.astype(float) + X.T) / 2
    X[np.diag_indices_from(X)] -= min(0.0, np.linalg.eigvalsh(X)[0])
    return float(X.sum() / np.trace(X))
