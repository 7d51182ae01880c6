"""The solver's blocked loops against plain NumPy, at sizes on both sides of a block's edge."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import solve_triangular
from scipy.optimize import lsq_linear

from graphgram.svm import blocks, factor, spectrum
from graphgram.svm.dual import Box
from graphgram.svm.duplicates import neighbourly_order
from graphgram.svm.rows import product


def gram(n):
    X = np.random.default_rng(n).normal(size=(n, n)) * 0.97 ** np.arange(n)
    return X @ X.T


@pytest.mark.parametrize("m", [0, 1, 3, 4, 5, 8, 61])
def test_the_factor_follows_points_that_come_and_go(m):
    K, ridge = gram(70), np.linspace(0.1, 0.2, 70)
    whole, rng = K + 0.5 + np.diag(ridge), np.random.default_rng(m)
    slots, right = rng.permutation(70)[: m + 6], rng.normal(size=(2, m + 6))
    R = factor.factor(K, 0.5, ridge, slots[:m])
    solved = factor.extend(K, 0.5, ridge, R, slots, m, right)
    expected = np.linalg.cholesky(whole[np.ix_(slots, slots)]).T
    assert_allclose(np.triu(R[: m + 6, : m + 6]), expected, atol=1e-10)
    assert_allclose(solved[:, : m + 6].T, solve_triangular(expected, right.T, trans="T"), atol=1e-9)
    factor.remove(R, m + 6, gone := m // 2, solved, np.empty(m + 6))
    factor.backward(R, m + 6, x := solved[0, : m + 6].copy())
    kept = np.delete(slots, gone)
    answer = np.linalg.solve(whole[np.ix_(kept, kept)], np.delete(right[0], gone))
    assert_allclose(x, np.insert(answer, gone, 0), atol=1e-8)


def test_an_indefinite_block_has_no_factor():
    K, ridge = np.array([[1.0, 2], [2, 1]]), np.zeros(2)
    assert factor.factor(K, 0.0, ridge, np.arange(2)) is None
    R = factor.factor(K, 0.0, ridge, np.arange(1))
    assert factor.extend(K, 0.0, ridge, R, np.arange(2), 1, np.ones((2, 2))) is None


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("seed", range(25))
def test_a_product_equals_numpys_and_reads_no_row_without_weight(seed, dtype):
    rng = np.random.default_rng(seed)
    lanes, n, width = rng.integers([0, 1, 1], [11, 60, 80])
    K, weights = rng.normal(size=(n, width)).astype(dtype), rng.normal(size=(lanes, n))
    weights[:, unused := rng.random(n) < rng.random()] = 0
    expected = weights @ K
    K[unused] = np.nan
    assert_allclose(product(weights, K), expected, atol=200 * np.finfo(dtype).eps)


@pytest.mark.parametrize(("n", "lanes"), [(1, 1), (7, 3), (16, 4), (17, 5), (50, 9)])
def test_sweeps_reach_the_bounded_least_squares_solution_in_every_lane(n, lanes):
    rng = np.random.default_rng(n)
    K = (gram(n) / n + np.eye(n) / 4).astype(np.float32)
    positive = rng.random((lanes, n)) < 0.5
    box, beta = Box.of(1.0 * positive, 1.0 * ~positive, 3.0), np.zeros((lanes, n))
    f = np.zeros((lanes, n), np.float32)
    for _ in range(60):
        blocks.sweep(K, np.arange(n), beta, f, box, rng)
    root = np.linalg.cholesky(K.astype(float))
    for k, y in enumerate(np.where(positive, 1, -1)):
        peer = lsq_linear(root.T, np.linalg.solve(root, y), (box.low[k], box.high[k]), "bvls")
        assert_allclose(beta[k], peer.x, atol=1e-4)
    assert_allclose(f, beta @ K, atol=1e-4)


def test_the_order_takes_the_closest_waiting_point_each_time():
    K = gram(40).astype(np.float32)
    cosine = K / np.sqrt(np.outer(np.diag(K), np.diag(K)))
    order = neighbourly_order(K)
    assert sorted(order) == list(range(40))
    for k in range(1, 40):
        closeness = cosine[np.ix_(order[:k], order[k:])].max(axis=0)
        assert closeness[0] >= closeness.max() - 1e-6


def test_points_without_length_are_ordered_too():
    assert sorted(neighbourly_order(np.diag(np.float32([0, -1, 2, 0])))) == [0, 1, 2, 3]


@pytest.mark.parametrize("n", [40, spectrum.PANEL, 2 * spectrum.PANEL + 37])
def test_flattening_replaces_each_large_eigenvalue(n):
    found = spectrum.Spectrum(K := gram(n))
    flat, centre = found.flattened(1.0), np.eye(n) - 1 / n
    values, vectors = found.values[: len(flat.basis) - 1], found.basis[1 : len(flat.basis)]
    cut = values - values * flat.tau / (values + flat.tau)
    expected = centre @ K @ centre - (vectors.T * cut) @ vectors + flat.tau / n
    assert len(values)
    assert_allclose(flat.matrix * flat.unit, expected, atol=1e-5)
