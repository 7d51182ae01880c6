"""Graphs, labels and literal definitions that the transduction tests share."""

import networkx as nx
import numpy as np
from hypothesis import strategies as st


def karate():
    y = np.full(34, -1)
    y[:3], y[31:] = 0, 1
    return nx.to_numpy_array(nx.karate_club_graph(), weight=None), y


def random_case(seed, n=12, p=0.5, labelled=6):
    rng = np.random.default_rng(seed)
    y = np.full(n, -1)
    y[rng.permutation(n)[:labelled]] = np.arange(labelled) % 2
    return nx.to_numpy_array(nx.gnp_random_graph(n, p, seed=seed)), y


def planted(seed, classes=2, size=20, inside=0.5, across=0.03, labelled=4):
    """A graph of communities, some of its labels, and all of them."""
    graph = nx.planted_partition_graph(classes, size, inside, across, seed=seed)
    truth = np.repeat(np.arange(classes), size)
    y = np.where(np.arange(len(truth)) % size < labelled, truth, -1)
    return nx.to_numpy_array(graph, nodelist=range(len(y))), y, truth


@st.composite
def cases(draw, most=16):
    n = draw(st.integers(3, most))
    p = draw(st.sampled_from([0.0, 0.15, 0.3, 0.5, 0.8, 1.0]))
    return random_case(draw(st.integers(0, 10_000)), n, p, draw(st.integers(2, n)))


def ls_kernel(A):
    return np.eye(len(A)) + (A / -np.linalg.eigvalsh(A)[0] if A.any() else 0)


def signs(y):
    """The labelled vertices, and ±1 for each."""
    S = np.flatnonzero(y >= 0)
    return S, 2.0 * y[S] - 1


def svm(K, y, C):
    """ω_C and y∘α, by a general solver for bounded problems."""
    from scipy.optimize import minimize

    S, s = signs(y)
    Q = K[np.ix_(S, S)] * np.outer(s, s)
    found = minimize(
        lambda a: (a @ Q @ a / 2 - a.sum(), Q @ a - 1),
        np.zeros(len(S)),
        jac=True,
        bounds=[(0, C)] * len(S),
        options={"ftol": 1e-15, "gtol": 1e-10},
    )
    return -found.fun, s * found.x


def objective(K, A, y, C=1.0, beta=1.0, mu=0.0):
    anchor = mu / 2 * np.sum((K - ls_kernel(A)) ** 2)
    return svm(K, y, C)[0] + beta * np.linalg.eigvalsh(K)[-1] + anchor


def assert_feasible(K, A):
    np.testing.assert_array_equal(K, K.T)
    np.testing.assert_array_equal(np.diag(K), 1)
    assert not K[(A == 0) & ~np.eye(len(A), dtype=bool)].any()
    assert np.linalg.eigvalsh(K)[0] > -1e-10


def sdp_kernel(A):
    """A cvxpy variable, and the constraints that keep it in K(G)."""
    import cvxpy as cp

    K = cp.Variable(A.shape, PSD=True)
    return K, [cp.diag(K) == 1, cp.multiply(1 - A - np.eye(len(A)), K) == 0]


def sdp_spore(A, y, C, beta, mu):
    """The optimum and its kernel, by an interior-point solver."""
    import cvxpy as cp

    S, s = signs(y)
    (K, constraints), scores = sdp_kernel(A), cp.Variable(len(S))
    hinge = cp.sum(cp.pos(1 - cp.multiply(s, scores)))
    total = cp.matrix_frac(scores, K[S][:, S]) / 2 + C * hinge + beta * cp.lambda_max(K)
    total += mu / 2 * cp.sum_squares(K - ls_kernel(A))
    return cp.Problem(cp.Minimize(total), constraints).solve(cp.CLARABEL), K.value
