"""SPORE and the Lovász number against SCS, and SPORE on Cora against a dense eigendecomposition."""

import tracemalloc
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cvxpy as cp
import networkx as nx
import numpy as np
from sklearn.datasets import load_digits

from benchmarks.harness import Row, timed
from graphgram import Spore, lovasz_theta
from graphgram.papers.shivanna.data import Data
from graphgram.papers.shivanna.draws import draw_labels
from graphgram.papers.shivanna.prepare import prepare
from graphgram.transduction import feature_graph

GAP = 1e-3
DRAWS = 3


def run(data: Path, quick: bool) -> Iterator[Row]:
    n = 40 if quick else 200
    yield Row("SPORE: compiling, or loading compiled code", timed(_warm_up)[1])
    X, digits = load_digits(return_X_y=True)
    rows = np.flatnonzero(np.isin(digits, (3, 8)))[:n]
    y = (digits[rows] == 8).astype(int)
    for kind in ("rbf", "knn"):
        yield _spore(f"{kind} graph of {n} digits", feature_graph(X[rows], kind).toarray(), y)
    random = nx.to_numpy_array(nx.gnp_random_graph(n, 0.5, seed=0))
    yield _spore(f"G({n}, ½)", random, y)
    yield _theta(n)
    if not quick:
        yield from _cora(data / "cora.zip")


def _warm_up() -> None:
    Spore().fit(nx.path_graph(4), [0, -1, -1, 1])


def _scs(problem: cp.Problem) -> tuple[float, float]:
    """The value, and the solver's CPU seconds without cvxpy's own."""
    matrices, chain, inverse = problem.get_problem_data(cp.SCS)
    options = {"eps_abs": GAP, "eps_rel": GAP}
    raw, seconds = timed(lambda: chain.solve_via_data(problem, matrices, solver_opts=options))
    problem.unpack_results(raw, chain, inverse)
    return problem.value, seconds


def _spore_problem(A: np.ndarray, shown: np.ndarray) -> cp.Problem:
    """C = β = μ = 1. ω_C is the least ½ vᵀK_SS⁻¹v + Σ hinge(v), by a Schur complement."""
    n, S = len(A), np.flatnonzero(shown >= 0)
    anchor = np.eye(n) - A / np.linalg.eigvalsh(A)[0]
    K, v, norm = cp.Variable((n, n), PSD=True), cp.Variable((len(S), 1)), cp.Variable((1, 1))
    constraints = [
        cp.diag(K) == 1,
        K[np.nonzero(np.triu(A == 0, 1))] == 0,
        cp.bmat([[K[S][:, S], v], [v.T, norm]]) >> 0,
    ]
    omega = norm[0, 0] / 2 + cp.sum(cp.pos(1 - cp.multiply(2 * shown[S] - 1, v[:, 0])))
    objective = omega + cp.lambda_max(K) + cp.sum_squares(K - anchor) / 2
    return cp.Problem(cp.Minimize(objective), constraints)


def _spore(name: str, A: np.ndarray, y: np.ndarray) -> Row:
    ours = theirs = apart = 0.0
    for draw in range(DRAWS):
        shown = draw_labels(Data(name, {}, y), 0, draw, 0.1)
        model, seconds = timed(partial(Spore(tol=GAP).fit, A, shown))
        value, peer_seconds = _scs(_spore_problem(A, shown))
        ours, theirs = ours + seconds / DRAWS, theirs + peer_seconds / DRAWS
        apart = max(apart, abs(value / model.objective_ - 1))
    note = f"mean of {DRAWS} draws of 10% of the labels; values within {apart:.0e}"
    return Row(f"SPORE, {name}", ours, "SCS", theirs, note)


def _theta(n: int) -> Row:
    ours = theirs = apart = 0.0
    for seed in range(DRAWS):
        A = nx.to_numpy_array(nx.gnp_random_graph(n, 0.5, seed=seed))
        theta, seconds = timed(partial(lovasz_theta, A, tol=GAP))
        X = cp.Variable(A.shape, PSD=True)
        constraints = [cp.trace(X) == 1, X[np.nonzero(np.triu(A))] == 0]
        value, peer_seconds = _scs(cp.Problem(cp.Maximize(cp.sum(X)), constraints))
        ours, theirs = ours + seconds / DRAWS, theirs + peer_seconds / DRAWS
        apart = max(apart, abs(value / float(theta) - 1))
    note = f"mean of {DRAWS} graphs; values within {apart:.0e}, and only ours is certified"
    return Row(f"ϑ, G({n}, ½)", ours, "SCS", theirs, note)


def _cora(path: Path) -> Iterator[Row]:
    if not path.exists():
        print(f"| Skipped: {path.name} is not in the folder that GRAPHGRAM_DATA names | | | | | |")
        return
    cora = prepare({"name": "cora", "seed": 0}, [str(path)])
    A = cora.networks[0].adjacency
    _, one = timed(partial(np.linalg.eigh, A.toarray()))
    largest_class = Data("cora", {}, (cora.y == np.bincount(cora.y).argmax()).astype(int))
    for fraction in (0.1, 0.5):
        shown = draw_labels(largest_class, 0, 0, fraction)
        tracemalloc.start()
        model, seconds = timed(partial(Spore(tol=GAP).fit, A, shown))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        yield Row(
            f"SPORE, all of Cora, two classes, {fraction:.0%} labelled",
            seconds,
            "40 dense eigendecompositions",
            40 * one,
            f"the cost of {seconds / one:.1f}; {model.n_iter_} steps; gap {model.gap_:.0e}; "
            f"arrays peak at {peak / 1e9:.2f} GB",
        )
