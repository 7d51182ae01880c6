"""Why the optimum of the paper's objective cannot predict."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from transduction.cases import (
    assert_feasible,
    cases,
    karate,
    objective,
    random_case,
    sdp_spore,
    signs,
    svm,
)

from graphgram import Spore
from graphgram.transduction import bounds


def scores(K, y):
    return K[:, signs(y)[0]] @ svm(K, y, 1.0)[1]


@given(cases())
def test_cutting_off_the_unlabelled_vertices_never_costs_anything(case):
    A, y = case
    K = Spore().fit(A, y).kernel_
    cut = np.where(np.outer(y >= 0, y >= 0), K, np.eye(len(y)))
    assert_feasible(cut, A)
    assert objective(cut, A, y) <= objective(K, A, y) + 1e-9
    assert not scores(cut, y)[y < 0].any()


@pytest.mark.parametrize("seed", range(3))
def test_the_problem_reduces_to_the_labelled_subgraph(seed):
    A, y = random_case(seed)
    S = signs(y)[0]
    whole, part = sdp_spore(A, y, 1, 1, 0)[0], sdp_spore(A[np.ix_(S, S)], y[S], 1, 1, 0)[0]
    assert whole == pytest.approx(part, rel=1e-5)


@given(cases(), st.integers(0, 100))
def test_any_predictions_can_be_flipped_for_free(case, seed):
    A, y = case
    K = Spore().fit(A, y).kernel_
    flips = np.where(y >= 0, 1, np.random.default_rng(seed).choice([-1, 1], len(y)))
    flipped = K * np.outer(flips, flips)
    assert_feasible(flipped, A)
    assert objective(flipped, A, y) == pytest.approx(objective(K, A, y))
    np.testing.assert_allclose(scores(flipped, y), flips * scores(K, y), atol=1e-9)


@pytest.mark.filterwarnings("ignore:The paper's objective")
@pytest.mark.parametrize("seed", range(3))
def test_the_optimal_value_does_not_depend_on_the_labels(seed):
    A, y = random_case(seed, labelled=8)
    other = y.copy()
    other[signs(y)[0]] = [0, 0, 0, 0, 0, 0, 0, 1]
    optimum = sdp_spore(A, y, 1, 1, 0)[0]
    assert sdp_spore(A, other, 1, 1, 0)[0] == pytest.approx(optimum, rel=1e-5)
    assert Spore(mu=0).fit(A, other).objective_ == pytest.approx(optimum, rel=1e-3)


@pytest.mark.parametrize("options", [{"mu": 0}, {"method": "spore-exact"}])
def test_the_exact_method_says_that_it_predicts_nothing(options):
    A, y = karate()
    with pytest.warns(UserWarning, match="undetermined"):
        model = Spore(**options).fit(A, y)
    np.testing.assert_array_equal(model.transduction_, y)
    assert set(model.status_[y < 0]) == {"undetermined"}


def test_theorem_4_promises_on_a_complete_graph_what_no_method_can_give():
    rates = [bounds.theorem4_rate(n, theta=1, m=n // 2) for n in (10**2, 10**4, 10**6)]
    assert rates[0] > 3 * rates[1] > 9 * rates[2]
    truth = np.arange(40) % 2
    y = np.where(np.arange(40) < 20, truth, -1)
    model = Spore(tuning="theta").fit(np.ones((40, 40)), y)
    assert np.ptp(model.scores_[y < 0]) < 1e-4  # Unlabelled vertices cannot be told apart.
