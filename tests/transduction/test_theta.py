"""The Lovász number, and the theorems that use it."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from sklearn.exceptions import ConvergenceWarning
from transduction.cases import cases, karate, ls_kernel, random_case, signs, svm

from graphgram import InputError, Spore, lovasz_theta
from graphgram.transduction import bounds


def odd_cycle(n):
    return n * np.cos(np.pi / n) / (1 + np.cos(np.pi / n))


KNOWN = {
    **{f"cycle {n}": (nx.cycle_graph(n), odd_cycle(n)) for n in (3, 5, 7, 9, 21)},
    "even cycle": (nx.cycle_graph(8), 4),
    "Petersen": (nx.petersen_graph(), 4),
    "Petersen's complement": (nx.complement(nx.petersen_graph()), 2.5),
    "Paley": (nx.paley_graph(13).to_undirected(), np.sqrt(13)),
    "star": (nx.star_graph(9), 9),
    "complete": (nx.complete_graph(7), 1),
    "edgeless": (nx.empty_graph(7), 7),
    "one vertex": (nx.empty_graph(1), 1),
    "path": (nx.path_graph(31), 16),
    "wheel": (nx.wheel_graph(6), np.sqrt(5)),
    "union": (nx.disjoint_union(nx.cycle_graph(5), nx.petersen_graph()), np.sqrt(5) + 4),
    "strong product": (nx.strong_product(nx.cycle_graph(5), nx.cycle_graph(5)), 5),
}


@pytest.mark.parametrize("name", KNOWN)
def test_known_values_lie_between_the_bounds(name):
    graph, expected = KNOWN[name]
    theta = lovasz_theta(graph)
    assert theta.lower - 1e-9 <= expected <= theta.upper + 1e-9
    assert float(theta) == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(("seed", "p"), list(enumerate([0.15, 0.2, 0.3, 0.5, 0.7, 0.85])))
def test_against_an_sdp_solver(seed, p):
    import cvxpy as cp

    A, _ = random_case(seed, n=20, p=p)
    X = cp.Variable(A.shape, PSD=True)
    constraints = [cp.trace(X) == 1, X[np.nonzero(np.triu(A))] == 0]
    expected = cp.Problem(cp.Maximize(cp.sum(X)), constraints).solve(cp.CLARABEL)
    theta = lovasz_theta(A)
    assert theta.gap <= 1e-4
    assert theta.lower - 1e-5 <= expected <= theta.upper + 1e-5


@given(cases())
def test_the_sandwich_theorem_and_the_product_with_the_complement(case):
    complement = nx.complement(nx.from_numpy_array(case[0]))
    theta = lovasz_theta(case[0], tol=1e-3)
    assert max(map(len, nx.find_cliques(complement))) <= theta.upper + 1e-9
    assert theta.lower <= len(set(nx.greedy_color(complement).values())) + 1e-9
    assert theta.upper * lovasz_theta(complement, tol=1e-3).upper >= len(complement) - 1e-9


def test_bounds_hold_when_the_run_is_cut_short():
    with pytest.warns(ConvergenceWarning, match="between"):
        theta = lovasz_theta(nx.cycle_graph(21), max_iter=3)
    assert theta.lower <= odd_cycle(21) <= theta.upper


def test_bad_limits_and_large_graphs_are_refused():
    with pytest.raises(InputError, match="positive"):
        lovasz_theta(nx.cycle_graph(5), tol=0)
    with pytest.raises(InputError, match="GB"):
        lovasz_theta(nx.cycle_graph(20_000))


@given(cases(most=12))
def test_lemma_2_no_kernel_has_an_eigenvalue_above_the_complements_theta(case):
    A, y = case
    kernel = Spore(beta=0, mu=0.01).fit(A, y).kernel_
    assert np.linalg.eigvalsh(kernel)[-1] <= lovasz_theta(1 - A, tol=1e-3).upper + 1e-9


@pytest.mark.filterwarnings("ignore:The paper's objective")
@pytest.mark.parametrize("seed", range(3))
def test_lemma_3_the_least_svm_value_is_at_most_half_of_theta(seed):
    A, y = random_case(seed)
    model, half = Spore(C=100, beta=0, mu=0), float(lovasz_theta(A)) / 2
    assert model.fit(A, y).objective_ <= half * (1 + 2e-3)
    assert model.fit(A, np.arange(12) % 2).objective_ == pytest.approx(half, rel=2e-3)


def test_theorem_4_uses_both_thetas():
    y = [0, 1, 0, 1, -1, -1, -1, -1, -1, -1]
    model = Spore(tuning="theta").fit(nx.star_graph(9), y)  # 9 × 2 is not n.
    assert (model.C_, model.beta_) == pytest.approx((np.sqrt(9 / (4 * np.sqrt(2))), 9 / 2))


def test_theorem_1s_terms_and_its_condition():
    A, y = karate()
    K, (S, s), C = ls_kernel(A), signs(y), 0.1
    gram, largest = K[np.ix_(S, S)], np.linalg.eigvalsh(K)[-1]
    bound = bounds.theorem1_bound(gram, s, C, largest, 34, fixed_kernel=True)
    hinge = np.maximum(0, 1 - s * (gram @ svm(K, y, C)[1])).mean()
    expected = hinge + 2 * C * np.sqrt(2 * largest) + 2 * np.sqrt(np.log(20) / 6)
    assert bound.total == pytest.approx(expected)
    assert bound.applies
    assert bounds.transduction_bound(A, y, C).total == pytest.approx(expected)
    with pytest.raises(InputError, match="two classes"):
        bounds.transduction_bound(A, np.arange(34) % 3)
    assert not bounds.theorem1_bound(gram, s, C, largest, 34, fixed_kernel=False).applies
    assert not bounds.theorem1_bound(gram, s, C, largest, 11, fixed_kernel=True).applies
