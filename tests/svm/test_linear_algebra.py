"""The solver's blocked loops against plain NumPy, at sizes on both sides of a block's edge."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import solve_triangular

from graphgram.svm import active_set, spectrum


def gram(n):
    X = np.random.default_rng(n).normal(size=(n, n)) * 0.97 ** np.arange(n)
    return X @ X.T


@pytest.mark.parametrize("m", [0, 1, 3, 4, 5, 8, 61])
def test_the_factor_and_its_forward_solve(m):
    K, ridge = gram(70), np.linspace(0.1, 0.2, 70)
    free = np.random.default_rng(m).permutation(70)[:m]
    R = active_set._factor(K, 0.5, ridge, free)
    expected = np.linalg.cholesky((K + 0.5 + np.diag(ridge))[np.ix_(free, free)]).T
    assert len(R) > m
    assert_allclose(np.triu(R[:m, :m]), expected, atol=1e-10)
    columns = K[:3, :m].copy()
    active_set._forward(R, m, columns)
    assert_allclose(columns.T, solve_triangular(expected, K[:3, :m].T, trans="T"), atol=1e-10)


def test_an_indefinite_block_has_no_factor():
    assert active_set._factor(1 - np.eye(3), 0.0, np.zeros(3), np.arange(3)) is None


@pytest.mark.parametrize("n", [40, spectrum.PANEL, 2 * spectrum.PANEL + 37])
def test_flattening_replaces_each_large_eigenvalue(n):
    found = spectrum.Spectrum(K := gram(n))
    flat, centre = found.flattened(1.0), np.eye(n) - 1 / n
    values, vectors = found.values[: len(flat.basis) - 1], found.basis[1 : len(flat.basis)]
    cut = values - values * flat.tau / (values + flat.tau)
    expected = centre @ K @ centre - (vectors.T * cut) @ vectors + flat.tau / n
    assert len(values)
    assert_allclose(flat.matrix * flat.unit, expected, atol=1e-5)
