"""Several graphs on the same vertices."""

import networkx as nx
import numpy as np
import pytest
from transduction.cases import assert_feasible, ls_kernel, planted, signs

from graphgram import InputError, Spore
from graphgram.transduction import MklSpore


@pytest.fixture(scope="module")
def views():
    A, y, truth = planted(0, labelled=8)
    return [A, nx.to_numpy_array(nx.gnp_random_graph(40, 0.3, seed=1))], y, truth


def test_a_graph_of_noise_gets_no_weight_and_changes_nothing(views):
    graphs, y, truth = views
    model = MklSpore().fit(graphs, y)
    assert model.weights_.tolist() == [1, 0]
    assert np.mean(model.transduction_ == truth) > 0.9
    np.testing.assert_allclose(model.scores_, Spore().fit(graphs[0], y).scores_)


def test_a_graph_without_weight_fills_only_what_the_others_cannot(views):
    graphs, y, _ = views
    good, noise = (nx.from_numpy_array(A) for A in graphs)
    good.add_edges_from([(19, "far")])
    good.add_node("alone")
    noise.add_edges_from((name, other) for name in ("far", "alone") for other in (37, 38, 39))
    model = MklSpore().fit([good, noise], [*y, -1, -1])
    assert model.weights_[1] == 0
    assert model.transduction_[-2:].tolist() == [0, 1]
    assert model.status_[-2:].tolist() == ["filled", "filled"]


def test_the_weights_solve_the_convex_problem():
    import cvxpy as cp

    A, y, truth = planted(0, inside=0.8, labelled=8)
    graphs = [A * np.outer(truth == k, truth == k) for k in (0, 1)]  # Each knows one class.
    graphs.append(nx.to_numpy_array(nx.gnp_random_graph(40, 0.3, seed=1)))
    (S, s), eta, scores = signs(y), cp.Variable(3, nonneg=True), cp.Variable(16)
    K = sum(eta[k] * ls_kernel(A)[np.ix_(S, S)] for k, A in enumerate(graphs))
    omega = cp.matrix_frac(scores, K) / 2 + cp.sum(cp.pos(1 - cp.multiply(s, scores)))
    cp.Problem(cp.Minimize(omega), [cp.sum(eta) == 1]).solve(cp.CLARABEL)
    assert np.sum(eta.value > 0.05) > 1
    np.testing.assert_allclose(MklSpore().fit(graphs, y).weights_, eta.value, atol=2e-3)


@pytest.mark.parametrize("method", ["spore", "spore-iip"])
def test_one_graph_is_spore(views, method):
    graphs, y, _ = views
    several, one = MklSpore(method=method, steps=3), Spore(method=method, steps=3)
    np.testing.assert_allclose(
        several.fit(graphs[:1], y).kernel_, one.fit(graphs[0], y).kernel_, atol=1e-6
    )


def test_the_papers_method_descends_through_feasible_kernels(views):
    graphs, y, _ = views
    model = MklSpore(method="spore-iip", steps=5).fit(graphs, y)
    assert_feasible(model.kernel_, sum(graphs))
    assert model.weights_.sum() == pytest.approx(1)
    assert model.history_[0]["lower"] < model.objective_ < model.history_[0]["objective"]


def test_networkx_graphs_are_matched_by_their_nodes():
    found = [planted(seed, inside=0.3, across=0.1, labelled=8) for seed in range(2)]
    (A, y, _), (B, _, _) = found
    backwards = nx.Graph()
    backwards.add_nodes_from(reversed(range(40)))
    backwards.add_edges_from(np.argwhere(B).tolist())
    model = MklSpore().fit([nx.from_numpy_array(A), backwards], y)
    np.testing.assert_array_equal(model.kernel_, MklSpore().fit([A, B], y).kernel_)


@pytest.mark.parametrize(
    ("graphs", "options", "message"),
    [
        (np.ones((3, 3)), {}, "list of graphs"),
        ([], {}, "list of graphs"),
        ([nx.path_graph(3), nx.path_graph(4)], {}, "vertices of graph 1"),
        ([nx.path_graph(3), nx.path_graph("abc")], {}, "vertices of graph 1"),
        ([nx.path_graph(3)] * 2, {"mu": 0}, "mu must be above 0"),
    ],
)
def test_bad_inputs(graphs, options, message):
    with pytest.raises(InputError, match=message):
        MklSpore(**options).fit(graphs, [0, 1, -1])
