"""The complexities against quadrature and full eigendecompositions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.integrate import quad
from scipy.linalg import block_diag

from graphgram import InputError, rcr
from graphgram.complexity import grc, lrc_curve, normalize, score_matrix, spectrum


def random_gram(seed, n, rank, decay=1.0, shift=0.0):
    rng = np.random.default_rng(seed)
    features = (rng.standard_normal((n, rank)) + shift) * np.arange(1.0, rank + 1) ** -decay
    return features @ features.T


matrices = st.builds(
    random_gram,
    st.integers(0, 1000),
    st.integers(20, 80),
    st.integers(1, 100),
    st.floats(0, 3),
    st.sampled_from([0.0, 2.0]),
)


@given(matrices, st.sampled_from(["cosine", "spectral", "none"]))
def test_closed_form_matches_quadrature(K, method):
    K = normalize(K, method)
    n, values = len(K), np.linalg.eigvalsh(K).clip(0)

    def lrc(r):
        return np.sqrt(np.minimum(n * r, values).sum()) / n

    kinks = values[(values > 1e-9) & (values < n)] / n
    area = quad(lrc, 0, 1, points=kinks, limit=1000)[0]
    assert grc(K) == pytest.approx(np.sqrt(values.sum()) / n)
    assert rcr(K) == pytest.approx(area / grc(K), abs=1e-6)
    assert_allclose(lrc_curve(K, [0, 0.01, 1]), [lrc(r) for r in (0, 0.01, 1)], atol=1e-9)


@pytest.mark.parametrize("n", [1, 7, 500])
def test_the_extremes(n):
    assert rcr(np.ones((n, n))) == pytest.approx(2 / 3, abs=1e-6)
    assert rcr(np.eye(n), tol=0) == pytest.approx(1 - 1 / (3 * n))
    assert rcr(np.zeros((n, n))) == 1


@given(matrices, st.sampled_from(["cosine", "spectral", "none"]), st.integers(1, 5), st.booleans())
def test_every_bracket_holds_however_poor_the_subspace(K, method, block, clustered):
    if clustered:
        K = block_diag(K, *[np.ones((4, 4))] * 5, np.eye(3))
    K = normalize(K, method)
    exact, brackets = rcr(K, tol=0), [s.rcr_bracket() for s in spectrum.partial_spectra(K, block)]
    assert brackets
    assert all(low <= exact <= high for low, high in brackets)


@given(st.integers(0, 10**6), st.floats(-2, 2))
def test_bracket_holds_for_any_lower_bounds_on_the_eigenvalues(seed, exponent):
    rng = np.random.default_rng(seed)
    true = np.sort(rng.pareto(1.5, 30) * 10**exponent)
    below = np.sort(true * rng.random(30) ** rng.choice([0.01, 1]))[rng.integers(30) :]
    rests = true.sum() - below.sum(), true @ true - below @ below
    low, high = spectrum.Spectrum(30, below, *rests).rcr_bracket()
    assert low <= rcr(np.diag(true)) <= high


@pytest.mark.parametrize(("rank", "decay"), [(3, 0.0), (60, 1.0), (900, 0.8), (900, 2.0)])
def test_large_matrices_are_certified_without_the_full_spectrum(rank, decay, monkeypatch):
    K = normalize(random_gram(0, 700, rank, decay, shift=1.0))
    y = np.sign(K[0] - np.median(K[0]) + 1e-12)
    exact = score_matrix(K, y, tol=0)
    monkeypatch.setattr(spectrum, "full_spectrum", None)
    scores = score_matrix(K, y)
    assert abs(scores["rcr"] - exact["rcr"]) <= scores["rcr_error"] <= 1e-4
    assert scores["rcr"] == rcr(K)
    assert -1e-9 <= scores["bound_local"] - exact["bound_local"] < 1e-2


def test_a_bracket_that_stays_wide_falls_back():
    K = normalize(random_gram(0, 450, 300, decay=0.0))
    assert rcr(K) == rcr(K, tol=0)


@pytest.mark.parametrize("n", [5, 450])
@pytest.mark.parametrize(
    ("upper", "lower", "message"),
    [(np.nan, np.nan, "not finite"), (0.5, 0.9, "not symmetric"), (9.0, 9.0, "indefinite")],
)
def test_what_is_not_a_gram_matrix(n, upper, lower, message):
    K = np.ones((n, n))
    K[0, 1], K[1, 0] = upper, lower
    with pytest.raises(InputError, match=message):
        rcr(K)


@pytest.mark.parametrize(
    "K", [np.ones((2, 3)), np.ones(3), np.ones((0, 0)), [["a"]], -np.eye(2), [[np.inf]], [[1j]]]
)
@pytest.mark.parametrize("function", [rcr, grc, normalize])
def test_malformed_matrices(function, K):
    with pytest.raises(InputError, match="Gram matrix"):
        function(K)


def test_cosine_normalisation_over_a_huge_range():
    lengths = np.array([1e-100, 1.0, 1e150, 0.0])
    cosines = normalize(random_gram(0, 4, 9))
    K = cosines * np.outer(lengths, lengths)
    before = K.copy()
    cosines[3] = cosines[:, 3] = 0
    assert_allclose(normalize(K), cosines, rtol=1e-14)
    assert_array_equal(K, before)
    assert normalize(K, copy=False) is K
    assert_array_equal(K, K.T)


def test_cosine_normalisation_refuses_what_would_overflow():
    with pytest.raises(InputError, match="too small"):
        normalize(np.full((2, 2), 1e-320))


def test_spectral_normalisation_is_equation_16():
    K = random_gram(0, 10, 20)
    values = np.linalg.eigvalsh(K)
    assert_allclose(normalize(7 * K, "spectral"), K / (values[-1] - 2 / 10 * values[0]))
    assert_array_equal(normalize(K, "none"), K)
    with pytest.raises(InputError, match="one of cosine, spectral, none"):
        normalize(K, "trace")
