"""The Gaussian process against scikit-learn's, a general optimiser and brute-force refits."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import linalg, optimize, stats
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, Matern, WhiteKernel
from sklearn.linear_model import LogisticRegression, Ridge

from graphgram.gp import calibration, sparse
from graphgram.gp.evidence import best_weights, covariance, derivatives, hedged
from graphgram.gp.exact import Posterior

KERNELS = RBF(0.5, "fixed"), Matern(3.0, "fixed"), RBF(0.05, "fixed")
FLAT = 1e6  # the variance of a constant that is all but unknown
seeds = st.integers(0, 10_000)


def problem(seed, n=40, columns=1):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 2))
    Ks = [kernel(X) for kernel in KERNELS]
    weights = np.array([1.0, 2.0, 0.0, 0.1])
    V = covariance(Ks, weights, np.ones(n))
    return X, Ks, weights, 3 + linalg.cholesky(V, lower=True) @ rng.normal(size=(n, columns))


def theirs(weights, bounds="fixed"):
    kernel = ConstantKernel(FLAT, "fixed") + WhiteKernel(weights[-1], bounds)
    for weight, one in zip(weights, KERNELS, strict=False):
        kernel += ConstantKernel(max(weight, 1e-12), bounds) * one
    return GaussianProcessRegressor(kernel, alpha=0)


def ours(Ks, weights, Y, noise=None):
    return Posterior(covariance(Ks, weights, np.ones(len(Y)) if noise is None else noise), Y)


@given(seeds, st.integers(1, 3))
def test_likelihood_mean_and_deviation_are_scikit_learns(seed, columns):
    X, Ks, weights, Y = problem(seed, columns=columns)
    peer, fit = theirs(weights).fit(X, Y), ours(Ks, weights, Y)
    constant = columns * (np.log(FLAT) + len(Y) * np.log(2 * np.pi)) / 2
    assert fit.log_likelihood - constant == pytest.approx(peer.log_marginal_likelihood(), abs=1e-3)
    new = np.random.default_rng(seed + 1).normal(size=(5, 2)) * 3
    k = sum(weight * kernel(new, X) for weight, kernel in zip(weights, KERNELS, strict=False))
    predictor = fit.predictor(weights[:-1].sum(), weights[-1], with_variance=True)
    mean, sd = (part.reshape(5, -1) for part in peer.predict(new, return_std=True))
    np.testing.assert_allclose(predictor.mean(k), mean, atol=1e-4)
    np.testing.assert_allclose(predictor.sd(k), sd[:, 0], rtol=1e-4)


@given(seeds, st.integers(1, 3))
def test_the_gradient_is_the_likelihoods(seed, columns):
    _, Ks, weights, Y = problem(seed, 20, columns)
    weights, noise = weights + 0.1, np.random.default_rng(seed).uniform(0.5, 2, len(Y))
    expected = optimize.approx_fprime(weights, lambda w: ours(Ks, w, Y, noise).log_likelihood, 1e-7)
    gradient, _ = derivatives(Ks, noise, ours(Ks, weights, Y, noise))
    np.testing.assert_allclose(gradient, expected, atol=1e-3, rtol=1e-4)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("seed", range(6))
def test_the_optimum_is_as_good_as_scikit_learns(seed):
    X, Ks, _, Y = problem(seed, 80)
    found = best_weights(Ks, Y, np.ones(len(Y)), tolerance=1e-6)
    peer = theirs(np.ones(4), (1e-4 * Y.var(), 1e3)).fit(X, Y).log_marginal_likelihood()
    assert theirs(found).fit(X, Y).log_marginal_likelihood() >= peer - 1e-3
    quick = best_weights(Ks, Y, np.ones(len(Y)))
    assert theirs(quick).fit(X, Y).log_marginal_likelihood() >= peer - 0.2


def test_the_weights_follow_the_units_and_survive_equal_kernels():
    _, Ks, _, Y = problem(0)
    ones = np.ones(len(Y))
    found = best_weights(Ks, Y, ones)
    np.testing.assert_allclose(best_weights(Ks, 1e9 * Y + 7, ones), 1e18 * found, atol=1e12)
    twice = best_weights([*Ks, Ks[1], np.ones_like(Ks[0])], Y, ones)
    assert twice[1] + twice[3] == pytest.approx(found[1], rel=0.3)
    assert hedged(found).sum() == pytest.approx(found.sum())
    assert (hedged(found) > 0).all()


@given(seeds, st.integers(2, 30))
def test_held_out_predictions_are_those_of_refits(seed, count):
    _, Ks, weights, Y = problem(seed, 30, 2)
    rng = np.random.default_rng(seed)
    groups, noise = rng.permutation(np.arange(30) % count), rng.uniform(0.5, 2, 30)
    mean, sd = ours(Ks, weights, Y, noise).held_out(groups)
    V = covariance(Ks, weights, noise) + FLAT
    for group in range(count):
        held, rest = groups == group, groups != group
        gain = linalg.solve(V[np.ix_(rest, rest)], V[np.ix_(rest, held)]).T
        left = V[np.ix_(held, held)] - gain @ V[np.ix_(rest, held)]
        np.testing.assert_allclose(mean[held], gain @ Y[rest], atol=1e-4)
        np.testing.assert_allclose(sd[held] ** 2, left.diagonal(), rtol=1e-4)


@given(seeds)
def test_landmarks_solve_the_ridge_problem_of_their_features(seed):
    _, (_, _, K), _, Y = problem(seed)
    K = (K + np.eye(40) + problem(seed)[1][0]) / 3
    weights, used = np.random.default_rng(seed).uniform(0.5, 2, 40), np.arange(2, 12)
    equations = sparse.normal_equations(K[:, :12], Y, weights)
    constant, coefficients = sparse.solve(*equations, K[:12, :12], 0.3, used)
    features = K[:, used] @ linalg.inv(linalg.cholesky(K[np.ix_(used, used)]))
    expected = Ridge(0.3).fit(features, Y, weights).predict(features).reshape(-1, 1)
    np.testing.assert_allclose(constant + K[:, :12] @ coefficients, expected, atol=1e-3)


@pytest.mark.parametrize("coverage", [0.5, 0.9])
def test_conformal_intervals_cover_a_skewed_error(coverage):
    errors = stats.lognorm(1).rvs((3000, 40), random_state=0)
    covered = [row[0] <= calibration.half_width(np.sort(row[1:]), coverage) for row in errors]
    assert np.mean(covered) == pytest.approx(coverage, abs=0.025)
    assert calibration.half_width(np.array([0.1, 0.2]), 0.99) > 2.5


def test_probabilities_approach_logistic_regression():
    rng = np.random.default_rng(0)
    means = rng.uniform(-0.2, 1.2, (5000, 1))
    codes = (rng.random(5000) < 1 / (1 + np.exp(3 - 7 * means[:, 0]))).astype(int)
    parameters = calibration.fit_softmax(means, codes, 2, np.ones(5000))
    expected = LogisticRegression(C=1e6, tol=1e-8).fit(means, codes).predict_proba(means)
    found = np.exp(calibration.log_probabilities(means, parameters))
    np.testing.assert_allclose(found, expected, atol=2e-3)
