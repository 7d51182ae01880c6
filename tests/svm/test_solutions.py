import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.svm import SVC
from svm.problems import objectives, problem, rbf

from graphgram import read_graphs
from graphgram.complexity.gram import as_symmetric
from graphgram.kernels import OddSt, RandomWalk, WeisfeilerLehman
from graphgram.svm import Fits, Solver, SvmOptions
from graphgram.svm.dual import Box, certify

PAPER_CS = 10.0 ** np.arange(-11, 8)


def fit_path(K, y, Cs, sample_weight=None, options=None):
    """The fit to all points at each C."""
    ascending, place = np.unique(np.asarray(Cs, float), return_inverse=True)
    weights = np.ones(len(y)) if sample_weight is None else sample_weight
    signs = np.where(np.asarray(y) == np.unique(y)[1], 1.0, -1.0)
    solver = Solver(as_symmetric(K), options or SvmOptions())
    path = list(solver.along(signs, ascending.tolist(), [weights]))
    return Fits.stacked([path[k] for k in place], axis=1).at(0)


@pytest.mark.parametrize(
    "kernel", [WeisfeilerLehman(eta=1), WeisfeilerLehman(eta=5), RandomWalk(eta=4), OddSt(3, 0.5)]
)
def test_decisions_equal_svcs_on_mutag(mutag_dir, kernel):
    graphs, y = read_graphs(mutag_dir)
    K = kernel.set_params(normalize=True).fit_transform(graphs)
    fits = fit_path(K, y, PAPER_CS)
    assert fits.converged.all()
    # Beyond 1e3, SVC's float32 copy of the matrix moves its own answer.
    for C, decisions in zip(PAPER_CS[:15], fits.decisions, strict=False):
        peer = SVC(C=C, kernel="precomputed", tol=1e-7).fit(K, y)
        np.testing.assert_allclose(decisions, peer.decision_function(K), atol=1e-2)


@pytest.mark.parametrize("seed", range(4))
def test_without_free_points_the_intercept_is_svcs_midpoint(seed):
    X, _ = problem(seed, n=1000, rank=10)
    y = np.where(X[:, 0].argsort().argsort() < 497, -1, 1)
    K, Cs = rbf(X, 1.0), [0.001, 0.003, 0.01]
    for C, intercept in zip(Cs, fit_path(K, y, Cs).intercept, strict=True):
        peer = SVC(C=C, kernel="precomputed", tol=1e-8).fit(K, y)
        assert intercept == pytest.approx(peer.intercept_[0], abs=2e-5)


def test_rounding_in_the_sum_does_not_move_the_intercept():
    y, raw = np.array([[1.0, 1, -1, -1]]), np.array([[0.3, 0.1, -0.2, -0.4]])
    box = Box.of(1.0 * (y > 0), 1.0 * (y < 0), 0.01)
    for residue in (0, 3e-15):
        beta = 0.01 * y - [residue, 0, 0, 0]
        intercept, residual = certify(beta, raw, box, np.ones(4))
        assert intercept[0] == pytest.approx((0.7 - 0.6) / 2) and residual[0] < 1e-12


def test_many_free_points():
    X, y = problem(0, n=900, rank=10, duplicates=20)
    K, Cs = rbf(X, 4.0), [0.1, 1, 10, 100]
    fits = fit_path(K, y, Cs)
    assert fits.converged.all()
    assert ((np.abs(fits.coef[-1]) > 0) & (np.abs(fits.coef[-1]) < 100)).sum() > 300
    for C, decisions in zip(Cs, fits.decisions, strict=True):
        peer = SVC(C=C, kernel="precomputed", tol=1e-7).fit(K, y)
        np.testing.assert_allclose(decisions, peer.decision_function(K), atol=3e-3)


@pytest.mark.parametrize("C", [1e-3, 1, 1e3, 1e5, 1e7])
@pytest.mark.parametrize("rank, duplicates", [(2, 0), (5, 12), (40, 12)])
def test_objective_equals_a_qp_solvers(C, rank, duplicates):
    X, y = problem(rank, rank=rank, duplicates=duplicates)
    w, b = cp.Variable(rank), cp.Variable()
    loss = cp.sum(cp.pos(1 - cp.multiply(y, X @ w + b)))
    best = C * cp.Problem(cp.Minimize(cp.sum_squares(w) / (2 * C) + loss)).solve(cp.CLARABEL)
    K = X @ X.T
    fits = fit_path(K, y, [C], options=SvmOptions(tol=1e-5))
    assert fits.converged[0]
    primal, dual = objectives(K, y, C, fits.coef[0], fits.intercept[0])
    assert dual == pytest.approx(best, rel=1e-5)
    assert primal == pytest.approx(best, rel=1e-5)


@given(
    seed=st.integers(0, 10**6),
    n=st.integers(4, 70),
    rank=st.integers(1, 30),
    duplicates=st.integers(0, 4),
    scale=st.sampled_from([1e-30, 1e-3, 1.0, 1e24]),
    spread=st.sampled_from([0, 1]),
    powers=st.lists(st.floats(-11, 6), min_size=1, max_size=4),
)
def test_every_fit_closes_its_duality_gap(seed, n, rank, duplicates, scale, spread, powers):
    X, y = problem(seed, n, rank, duplicates)
    rng = np.random.default_rng(seed)
    X *= 10 ** rng.uniform(-spread, spread, (len(y), 1))
    weight = rng.choice([0.25, 1.0, 3.0], len(y))
    K, Cs = scale * X @ X.T, 10.0 ** np.array(powers) / scale
    fits = fit_path(K, y, Cs, sample_weight=weight)
    assert fits.converged.all()
    np.testing.assert_allclose(fits.coef @ K + fits.intercept[:, None], fits.decisions, atol=1e-4)
    for C, coef, intercept in zip(Cs, fits.coef, fits.intercept, strict=True):
        primal, dual = objectives(K, y, C, coef, intercept, weight)
        assert primal - dual <= 1e-3 * C * weight.sum()


@pytest.mark.parametrize("K", [np.zeros((6, 6)), np.ones((6, 6)), np.eye(6), np.diag([0.0, 1] * 3)])
def test_degenerate_matrices(K):
    y = np.array([1, 1, 1, 1, -1, -1])
    fits = fit_path(K, y, PAPER_CS)
    assert fits.converged.all()
    for C, decisions in zip(PAPER_CS[:15], fits.decisions, strict=False):
        peer = SVC(C=C, kernel="precomputed", tol=1e-7).fit(K, y)
        np.testing.assert_allclose(decisions, peer.decision_function(K), atol=2e-3)


def test_balanced_classes_keep_the_sign_of_tiny_decisions():
    X, _ = problem(1)
    y = np.resize([1, -1], len(X))
    K = X @ X.T
    peer = SVC(C=1e-6, kernel="precomputed").fit(K, y).decision_function(K)
    np.testing.assert_allclose(fit_path(K, y, [1e-6]).decisions[0], peer, atol=1e-10)


@pytest.mark.parametrize("solver", ["path", "svc"])
def test_a_fit_out_of_budget_is_flagged(solver):
    X, y = problem(2, n=200, rank=20, noise=3)
    options = SvmOptions(solver, budget=1e-4)
    fits = fit_path(X @ X.T, y, [1e4], options=options)
    assert not fits.converged[0]
    assert fits.residual[0] > options.tol


def test_a_fit_beyond_float64_is_flagged():
    X, y = problem(3, noise=3)
    fits = fit_path(X @ X.T, y, [1.0, 1e16])
    assert fits.converged.tolist() == [True, False]
    assert np.isfinite(fits.decisions).all()
