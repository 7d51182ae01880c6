"""The baselines and the graphs from features, against their definitions and scikit-learn."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from sklearn.metrics import pairwise_distances
from sklearn.semi_supervised import LabelSpreading
from transduction.cases import cases, karate, ls_kernel, planted, signs, svm

from graphgram import InputError
from graphgram.graphs.network import as_network
from graphgram.transduction import GraphBaseline, feature_graph
from graphgram.transduction.baselines import laplacian_kernel
from graphgram.transduction.ls_kernel import ls_kernel as edge_kernel
from graphgram.transduction.methods import held_out_credit


def pseudo_inverse(A, normalized):
    laplacian = nx.normalized_laplacian_matrix if normalized else nx.laplacian_matrix
    K = np.linalg.pinv(laplacian(nx.from_numpy_array(A)).toarray(), rcond=1e-10, hermitian=True)
    return K * len(A) / (np.trace(K) or 1)


@given(cases())
def test_kernels_match_their_definitions(case):
    A, network = case[0], as_network(case[0])
    np.testing.assert_allclose(network.matrix(edge_kernel(network)).toarray(), ls_kernel(A))
    for normalized in (False, True):
        expected = pseudo_inverse(A, normalized)
        np.testing.assert_allclose(laplacian_kernel(network, normalized), expected, atol=1e-9)


def test_the_ls_kernel_of_a_long_path_stays_positive_semidefinite():
    exact = 1 / (2 * np.cos(np.pi / 2502))
    assert exact * (1 - 1e-4) < edge_kernel(as_network(nx.path_graph(2501)))[0] <= exact


@pytest.mark.parametrize("method", ["ls", "laplacian", "normalized-laplacian"])
def test_svms_match_a_general_solver(method):
    A, y = karate()
    K = ls_kernel(A) if method == "ls" else pseudo_inverse(A, method != "laplacian")
    model = GraphBaseline(method, C=3).fit(A, y)
    scored, expected = model.status_ != "filled", K[:, signs(y)[0]] @ svm(K, y, 3)[1]
    np.testing.assert_allclose(model.scores_[scored], expected[scored], atol=1e-5)


def test_label_spreading_matches_scikit_learn():
    A, y, _ = planted(0, classes=3)
    theirs = LabelSpreading(lambda *_: A.copy(), alpha=0.7, max_iter=1000, tol=1e-10).fit(A, y)
    ours = GraphBaseline("label-spreading", alpha=0.7).fit(A, y)
    np.testing.assert_allclose(ours.scores_, theirs.label_distributions_, atol=1e-7)


def test_held_out_accuracy_is_at_chance_for_shuffled_labels():
    A, _, truth = planted(0, size=60, inside=0.2, across=0.01)
    shuffled = np.random.default_rng(0).permutation(truth)
    assert held_out_credit("spore", [as_network(A)], truth, 3).mean() > 0.95
    assert abs(held_out_credit("spore", [as_network(A)], shuffled, 3).mean() - 0.5) < 0.15


def test_graphs_from_features():
    X = np.random.default_rng(0).standard_normal((30, 4))
    squares, pairs = pairwise_distances(X) ** 2, ~np.eye(30, dtype=bool)
    similarity = np.exp(-squares / squares[pairs].mean())
    expected = (similarity > similarity[pairs].mean()) & pairs
    np.testing.assert_array_equal(feature_graph(X).toarray(), expected)
    near = (squares.argsort().argsort() <= 3) & pairs
    np.testing.assert_array_equal(feature_graph(X, "knn", neighbours=3).toarray(), near | near.T)


@pytest.mark.parametrize(
    ("X", "kind", "message"),
    [
        ([[0.0], [np.nan]], "rbf", "NaN"),
        ([[0.0], [1.0]], "cosine", "kind must be"),
        (np.zeros((50_000, 1)), "rbf", "knn"),
    ],
)
def test_bad_features(X, kind, message):
    with pytest.raises(InputError, match=message):
        feature_graph(X, kind)
