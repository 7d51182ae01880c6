"""The bounds and the alignment against literal computations."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize, minimize_scalar
from sklearn.preprocessing import KernelCenterer

from graphgram import InputError
from graphgram.complexity import alignment, score_matrix


def problem(seed, n, rank, signal=1.0):
    """Unit feature vectors, and labels that they explain in part."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.where(np.arange(n) % 3, 1.0, -1.0))
    features = rng.standard_normal((n, rank)) / np.arange(1, rank + 1)
    features[:, 0] += signal * y
    return features / np.linalg.norm(features, axis=1, keepdims=True), y


problems = st.builds(
    problem, st.integers(0, 1000), st.integers(4, 60), st.integers(2, 12), st.floats(0, 5)
)


def minimum_in_the_ball(loss, rank):
    inside = {"type": "ineq", "fun": lambda w: 1 - w @ w}
    return minimize(loss, np.zeros(rank), constraints=inside, tol=1e-12).fun


@given(problems)
def test_losses_match_a_constrained_solver(case):
    features, y = case
    scores, rank = score_matrix(features @ features.T, y), features.shape[1]
    linear = minimum_in_the_ball(lambda w: np.mean(1 - y * (features @ w)) / 2, rank)
    square = minimum_in_the_ball(lambda w: np.mean((1 - y * (features @ w)) ** 2) / 4, rank)
    assert scores["linear_loss"] == pytest.approx(linear, abs=1e-6)
    assert scores["square_loss"] == pytest.approx(square, abs=1e-6)


@pytest.mark.parametrize(("n", "signal"), [(30, 0.0), (200, 1.0), (390, 0.0), (390, 30.0)])
def test_bounds_match_the_equations(n, signal):
    features, y = problem(0, n, 3, signal)
    K = features @ features.T
    scores, values = score_matrix(K, y, delta=0.3), np.linalg.eigvalsh(K).clip(0)
    loss, r = scores["linear_loss"], scores["fixed_point"]

    x = np.log(2 / 0.3)
    equation_23 = loss + np.sqrt(values.sum()) / n + 3 * np.sqrt(x / (2 * n))
    assert scores["bound_global"] == pytest.approx(2 * equation_23)

    x = np.log(3 / 0.3)
    alpha = np.linspace(0, 1, 5001)[1:]
    c2 = 4 * n * (3 * r + np.sqrt(x / (2 * n))) / alpha**2 - 4 * n * scores["square_loss"]
    sums = np.minimum(c2.clip(0)[:, None] / 4, values).sum(axis=1)
    equation_26 = (alpha * 2 / n * np.sqrt(2 * sums)).max() + np.sqrt(2 * x / n)
    assert r == pytest.approx(equation_26, rel=1e-4)

    best = minimize_scalar(lambda k: k / (k - 1) * loss + k * r, bounds=(1, 1e3)).fun
    assert scores["bound_local"] == pytest.approx(2 * (best + 2 * np.sqrt(x / (2 * n))), rel=1e-6)


def test_lemma_8_needs_the_factor_root_two():
    """The expectation over all signs, for ten unit vectors with cosines of 0.99 and H = 1."""
    values, vectors = np.linalg.eigh(0.99 + 0.01 * np.eye(10))
    c2 = 0.36
    signs = np.array(list(itertools.product([-1, 1], repeat=10))) @ vectors
    suprema = np.zeros(len(signs))
    for share in np.linspace(0, 1, 101):  # each gives a feasible ΦW, in the eigenbasis
        outputs = signs / (share / c2 + (1 - share) / (4 * values))
        excess = np.maximum((outputs**2).sum(axis=1) / c2, outputs**2 @ (1 / values) / 4)
        suprema = np.maximum(suprema, (signs * outputs).sum(axis=1) / np.sqrt(excess))
    printed = 2 * np.sqrt(np.minimum(c2 / 4, values).sum())
    assert 1.2 * printed < suprema.mean() <= np.sqrt(2) * printed


def test_bounds_hold_and_say_something_on_an_easy_problem():
    features, y = problem(0, 21_000, 3, signal=3.0)
    train = slice(1000)
    scores = score_matrix(features[train] @ features[train].T, y[train])
    error = np.mean(y[1000:] * (features[1000:] @ (y[train] @ features[train])) <= 0)
    assert error < scores["bound_global"] < 0.5
    assert error < scores["bound_local"]


@given(problems, st.sampled_from([1e-30, 1e30]))
def test_bounds_and_alignment_ignore_scale(case, scale):
    features, y = case
    K = features @ features.T
    plain, scaled = score_matrix(K, y), score_matrix(scale * K, y)
    for name in ("bound_global", "bound_local", "alignment"):
        assert scaled[name] == pytest.approx(plain[name], abs=1e-6)


@given(problems)
def test_alignment_matches_explicit_centring(case):
    features, y = case
    a, b = (KernelCenterer().fit_transform(M) for M in (features @ features.T, np.outer(y, y)))
    expected = np.vdot(a, b) / (np.linalg.norm(a) * np.linalg.norm(b))
    assert alignment(features @ features.T, y) == pytest.approx(expected, abs=1e-10)


def test_degenerate_matrices_have_finite_scores():
    y = np.array([1, -1, 1, -1, 1, -1, 1])
    for K, aligned in [(np.zeros((7, 7)), 0), (np.ones((7, 7)), 0), (np.outer(y, y), 1)]:
        scores = score_matrix(K, y)
        assert np.isfinite(list(scores.values())).all()
        assert scores["alignment"] == pytest.approx(aligned)


@pytest.mark.parametrize(("y", "message"), [([0, 1], "−1 or \\+1"), ([1], "has 2 rows")])
def test_bad_labels(y, message):
    with pytest.raises(InputError, match=message):
        score_matrix(np.eye(2), y)
