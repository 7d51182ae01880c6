"""SPORE's three solvers against check values, an SDP solver and the objective's definition."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import brentq
from sklearn.exceptions import ConvergenceWarning
from transduction.cases import (
    assert_feasible,
    cases,
    karate,
    ls_kernel,
    objective,
    planted,
    random_case,
    sdp_kernel,
    sdp_spore,
    signs,
    svm,
)

from graphgram import Spore, lovasz_theta
from graphgram.graphs.network import as_network
from graphgram.transduction import blocks, iip
from graphgram.transduction.anderson import Anderson

pytestmark = pytest.mark.filterwarnings("ignore:The paper's objective")


@pytest.mark.parametrize(
    ("C", "beta", "mu", "expected"),
    [
        (1, 1, 1, 4.38543),
        (10, 0.5, 1, 3.21139),
        (1, 1, 0.1, 3.67213),
        (1, 1, 0, 3.46410),
        (10, 0.5, 0, 2.44949),
    ],
)
def test_check_values_on_the_karate_club(C, beta, mu, expected):
    assert Spore(C, beta, mu).fit(*karate()).objective_ == pytest.approx(expected, rel=1e-3)
    tight = Spore(C, beta, mu, tol=1e-7).fit(*karate())
    assert tight.objective_ == pytest.approx(expected, abs=6e-6)


@pytest.mark.parametrize(("seed", "p"), list(enumerate([0.15, 0.4, 0.8])))
@pytest.mark.parametrize(
    ("C", "beta", "mu"), [(1, 1, 1), (10, 0.2, 0.05), (0.1, 3, 2), (1, 0, 1), (1, 1, 0), (9, 4, 0)]
)
def test_the_sdp_optimum_lies_within_the_certificate(seed, p, C, beta, mu):
    A, y = random_case(seed, p=p)
    optimum, _ = sdp_spore(A, y, C, beta, mu)
    model = Spore(C, beta, mu).fit(A, y)
    assert model.gap_ <= 1e-3
    assert model.objective_ * (1 - model.gap_) - 1e-6 <= optimum <= model.objective_ + 1e-6


def test_the_anchored_kernel_is_the_sdp_solvers():
    A, y = random_case(5)
    expected = sdp_spore(A, y, 1, 1, 1)[1]
    np.testing.assert_allclose(Spore(tol=1e-9).fit(A, y).kernel_, expected, atol=5e-4)


@given(
    cases(),
    st.sampled_from(["spore", "spore-iip", "spore-exact"]),
    st.sampled_from([0.1, 1.0, 10.0]),
    st.sampled_from([0.0, 0.3, 3.0]),
)
def test_every_method_returns_a_feasible_kernel_and_its_objective(case, method, C, beta):
    A, y = case
    model = Spore(C, beta, method=method, steps=4).fit(A, y)
    assert_feasible(model.kernel_, A)
    literal = objective(model.kernel_, A, y, C, beta, mu=float(method == "spore"))
    assert model.objective_ == pytest.approx(literal, rel=1e-4)
    assert min(row["objective"] for row in model.history_) == model.objective_
    assert all(row["lower"] <= literal + 1e-6 for row in model.history_)


@given(cases(), st.randoms())
def test_the_order_of_the_vertices_does_not_matter(case, random):
    A, y = case
    order = np.array(random.sample(range(len(y)), len(y)))
    first = Spore(tol=1e-8).fit(A, y)
    second = Spore(tol=1e-8).fit(A[np.ix_(order, order)], y[order])
    np.testing.assert_allclose(second.kernel_, first.kernel_[np.ix_(order, order)], atol=1e-3)


def test_scores_are_the_svms_on_the_learnt_kernel():
    A, y, _ = planted(0)
    model = Spore().fit(A, y)
    expected = model.kernel_[:, signs(y)[0]] @ svm(model.kernel_, y, 1.0)[1]
    scored = model.status_ != "filled"
    np.testing.assert_allclose(model.scores_[scored], expected[scored], atol=1e-5)


def test_a_heavy_anchor_gives_the_ls_kernel():
    A, y = karate()
    np.testing.assert_allclose(Spore(mu=1e5).fit(A, y).kernel_, ls_kernel(A), atol=1e-4)


def test_components_share_one_largest_eigenvalue(monkeypatch):
    parts = [nx.complete_graph(4), nx.cycle_graph(5), nx.path_graph(3), nx.empty_graph(1)]
    A = nx.to_numpy_array(nx.disjoint_union_all(parts))
    y = np.array([0, 0, 1, -1, 1, 1, -1, -1, 0, -1, -1, -1, 0])
    monkeypatch.setattr(blocks, "_SHARED_BLOCK", 1)
    assert len(blocks.Blocks(as_network(A)).sizes) == 4
    optimum, _ = sdp_spore(A, y, 1, 1, 1)
    assert Spore(tol=1e-6).fit(A, y).objective_ == pytest.approx(optimum, rel=1e-5)


def test_lanczos_on_a_large_block_agrees_with_lapack(monkeypatch):
    A, y, _ = planted(1, size=250, inside=0.03, across=0.003, labelled=20)
    dense = Spore().fit(A, y)
    ends, found = blocks.decompose_ends, []
    monkeypatch.setattr(blocks, "_LARGE_BLOCK", 100)
    monkeypatch.setattr(
        "graphgram.transduction.splitting.decompose_ends",
        lambda *args: found.append(ends(*args)) or found[-1],
    )
    model = Spore().fit(A, y)
    assert any(pairs is not None for pairs in found)
    assert_feasible(model.kernel_, A)
    assert model.objective_ == pytest.approx(objective(model.kernel_, A, y, mu=1), rel=1e-6)
    assert model.objective_ == pytest.approx(dense.objective_, rel=1e-3)


def test_a_run_cut_short_warns_and_keeps_an_honest_gap():
    A, y = karate()
    with pytest.warns(ConvergenceWarning, match="max_iter"):
        model = Spore(mu=0.1, max_iter=1).fit(A, y)
    assert_feasible(model.kernel_, A)
    assert model.objective_ * (1 - model.gap_) <= 3.67213 <= model.objective_


@pytest.mark.parametrize("seed", [1, 18, 21, 28, 34, 38, 43, 48])
def test_a_long_stretch_at_a_steady_residual_is_crossed(seed):
    """With β = μ = 0 and every vertex labelled, the optimum is half of ϑ (Lemma 3)."""
    A, _ = random_case(seed)
    model = Spore(C=100, beta=0, mu=0, max_iter=400).fit(A, np.arange(12) % 2)
    assert model.gap_ <= 1e-3
    assert model.objective_ == pytest.approx(float(lovasz_theta(A)) / 2, rel=2e-3)


def test_extrapolation_does_not_go_back_to_a_smaller_residual():
    """Plain steps drift to 50 and stop. Small ripples in their pace must not turn them round."""

    def step(x):
        return np.minimum(x + 1 + 0.01 * np.sin(x), 50.0)

    x = np.zeros(1)
    anderson = Anderson(x)
    for _ in range(100):
        x = anderson.step(x, step(x))
    assert x == pytest.approx(50)


@pytest.mark.parametrize("lowest", [[0.5], [0.0, 0.0], [-0.3, 0.01], [-9.0] * 5])
@pytest.mark.parametrize("scale", [0.5, 1.0, 3.0])
def test_the_projection_from_the_lowest_eigenvalues_is_that_from_all(lowest, scale):
    rng = np.random.default_rng(0)
    w = scale * np.concatenate([lowest, rng.uniform(0.1, 2, 20)])
    vectors = np.linalg.qr(rng.standard_normal((len(w), len(w))))[0]
    level = 0.0
    if np.maximum(w, 0).sum() > len(w):
        level = brentq(lambda t: np.maximum(w - t, 0).sum() - len(w), 0, w.max())
    expected = (vectors * np.maximum(w - level, 0)) @ vectors.T
    np.testing.assert_allclose(iip._onto_a((vectors * w) @ vectors.T), expected, atol=1e-10)


def test_fista_converges_to_the_projection():
    import cvxpy as cp

    A, _ = random_case(3, n=8)
    v = np.random.default_rng(0).standard_normal((8, 8))
    v += v.T
    K, constraints = sdp_kernel(A)
    cp.Problem(cp.Minimize(cp.sum_squares(K - v)), constraints).solve(cp.CLARABEL)
    np.testing.assert_allclose(iip.project(v, as_network(A), 1000), K.value, atol=1e-3)


def test_iip_starts_at_the_ls_kernel_and_nears_the_optimum():
    A, y = karate()
    short, long = (Spore(method="spore-iip", steps=steps).fit(A, y) for steps in (1, 100))
    assert long.history_[0]["objective"] == pytest.approx(objective(ls_kernel(A), A, y))
    assert len(long.history_) == 101
    assert 3.46410 <= long.objective_ < 1.02 * 3.46410 < short.objective_
    assert short.gap_ == pytest.approx(1 - 3.46410 / short.objective_, abs=1e-3)
