"""The parts of `auto` against dense formulas and scikit-learn."""

import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn import linear_model
from transduction.made_up import alike, blocks, features_of, hide

from graphgram.graphs.network import as_network
from graphgram.transduction.auto import diffusion, label_signals, ridge, signals, weighing
from graphgram.transduction.auto.feature_tables import NEIGHBOURS, feature_tables
from graphgram.transduction.auto.joint import Joint
from graphgram.transduction.auto.products import narrow_product
from graphgram.transduction.auto.views import Views
from graphgram.transduction.labels import Labels, as_labels


def case(seed):
    """Weighted arcs among 60 vertices, scaled as a view scales them, and labels."""
    A, y = blocks(alike(3, 4), n=60, degree=9, seed=seed, directed=True)
    A = A.toarray() * np.random.default_rng(seed).uniform(0.1, 5, A.shape)
    W = np.maximum(A, A.T)
    views, labels = Views.of([as_network(A)]), as_labels(hide(y, 20, seed), 60)
    Y = np.zeros((60, 3))
    Y[labels.vertices, labels.codes] = 1
    return A / A[A > 0].mean(), W / W[W > 0].mean(), views, labels, Y


def centred(scores):
    return scores - scores.mean(axis=1, keepdims=True)


@pytest.mark.parametrize("seed", range(3))
def test_diffusion_solves_its_linear_system(seed):
    _, W, views, _, Y = case(seed)
    degrees = W.sum(axis=1)
    source = Y - np.outer(degrees, Y.sum(axis=0)) / degrees.sum()
    near, even, odd = diffusion.diffuse(views.main, Y.astype(np.float32), 40)
    far = diffusion.far_decay(40)
    for alpha, found in (diffusion.NEAR_DECAY, near), (far, even + odd), (-far, even - odd):
        exact = np.linalg.solve(np.diag(degrees) - alpha * W, source) * (1 - alpha**2) ** 0.5 / 2
        # The series is cut where its terms have fallen to a hundredth.
        assert np.linalg.norm(found - exact) < 0.1 * np.linalg.norm(exact)
    poisson = np.linalg.pinv(np.diag(degrees) - W) @ Y
    assert np.corrcoef(centred(even + odd).ravel(), centred(poisson).ravel())[0, 1] > 0.98


@pytest.mark.parametrize("seed", range(3))
def test_counts_at_one_and_two_steps(seed):
    A, W, views, labels, Y = case(seed)
    found = dict(label_signals.label_signals(views, labels, 10, slice(None)))

    def mean(M):
        return M / np.maximum(M.sum(axis=1, keepdims=True), 1e-12)

    for view, M in {"": W, " (outgoing)": A, " (incoming)": A.T}.items():
        for name, counts in (
            (label_signals.ONE_STEP, M @ Y),
            (
                label_signals.TWO_STEPS,
                M @ mean(M.T) @ Y,
            ),
        ):
            smoothed = counts + 3**0.5 * labels.shares
            lift = smoothed / smoothed.sum(axis=1, keepdims=True) / labels.shares
            np.testing.assert_allclose(found[name + view], centred(np.log(lift)), atol=1e-4)

    X = np.random.default_rng(seed).normal(size=(60, 2)).astype(np.float32)
    np.testing.assert_allclose(feature_tables(views, X)[NEIGHBOURS], mean(W) @ X, atol=1e-5)
    excess = (Y - Y.sum(axis=1, keepdims=True) * labels.shares)[:, 1:]
    paths = np.einsum("ij,jf,jk,kc->ifc", mean(W), X, mean(W), excess, optimize=True)
    ours = label_signals.by_go_between(views.main, labels, X)
    np.testing.assert_allclose(ours, paths.reshape(60, -1), atol=1e-5)


def test_a_hidden_label_does_not_reach_its_own_signals(monkeypatch):
    A, y = blocks(alike(3, 4), n=150, directed=True)
    inputs = signals.Inputs.of([as_network(A)], features_of(y, 1), seed=0)
    labels = as_labels(hide(y, 60), 150)
    masks = signals.folds(labels, 4)
    monkeypatch.setattr(signals, "folds", lambda *_: masks)
    monkeypatch.setattr(ridge, "best_penalty", lambda *_: 5.0)  # One number, chosen on all labels.
    changed = Labels(labels.vertices, (labels.codes + masks[0]) % 3, labels.classes)
    before, after = signals.gather(inputs, labels), signals.gather(inputs, changed)
    assert len(before.names) > 15
    for name, old, new in zip(before.names, before.held_out, after.held_out, strict=True):
        if name != label_signals.COMPONENT:  # It is 0 in a connected graph.
            assert not np.array_equal(old[masks[1]], new[masks[1]]), name
        old, new = old[masks[0]], new[masks[0]]
        if name in inputs.tables:  # These are scaled as a whole.
            new = new * np.linalg.norm(old) / np.linalg.norm(new)
        np.testing.assert_allclose(old, new, atol=1e-5, err_msg=name)
    np.testing.assert_array_equal(before.held_out_paths[masks[0]], after.held_out_paths[masks[0]])


def test_ridge_scores_each_fold_as_scikit_learn_does_without_it():
    y = np.arange(50) % 3
    X, masks = features_of(y, 1) + 3, [np.arange(50) % 4 == k for k in range(4)]
    ours, expected = ridge.Ridge(X, y, 3, masks), np.zeros((50, 3))
    for mask in masks:
        Y = np.eye(3)[y[~mask]]
        theirs = linear_model.Ridge(ours.penalty).fit(X[~mask], Y)
        expected[mask] = centred(theirs.predict(X[mask]) / Y.mean(axis=0))
    expected /= np.sqrt(np.mean(np.sum(expected**2, axis=1)))
    np.testing.assert_allclose(ours.held_out, expected, atol=1e-5)


def test_the_joint_signal_is_a_logistic_regression():
    y = np.random.default_rng(0).choice(3, 300, p=[0.6, 0.3, 0.1])
    X = features_of(y, 1.5)
    Z, Y = (X - X.mean(axis=0)) / (X.std(axis=0) + 1e-2), np.eye(3)[y]
    C = 3 / ridge.best_penalty(Z, Y - Y.mean(axis=0), Z.T @ Z)
    theirs = linear_model.LogisticRegression(C=C, tol=1e-8).fit(Z, y).predict_proba(Z)
    ours = np.exp(log_softmax(Joint(X, y, 3, []).scores(X) + np.log(Y.sum(axis=0)), axis=1))
    np.testing.assert_allclose(ours, theirs, atol=0.02)


def test_the_weights_are_the_mode_of_their_posterior():
    random = np.random.default_rng(0)
    codes, mean = random.integers(3, size=80), random.normal(size=7)
    scores = random.normal(size=(4, 80, 3)) + np.eye(3)[codes] * [[[1]], [[0]], [[-1]], [[2]]]

    def loss(point):
        logs = log_softmax(np.tensordot(point[:4], scores, 1) + point[4:], axis=1)
        return np.sum((point - mean) ** 2) - logs[np.arange(80), codes].sum()

    found, _ = weighing._fit(scores, codes, mean, 2 * np.eye(7))
    np.testing.assert_allclose(found, minimize(loss, mean).x, atol=0.01)


def test_the_compiled_product_is_scipys():
    matrix = sparse.random_array((300, 300), density=0.01, rng=0, format="csr", dtype=np.float32)
    table = np.random.default_rng(0).normal(size=(5, 300)).T
    np.testing.assert_allclose(narrow_product(matrix, table), matrix @ table, atol=1e-5)


def test_steps_from_the_labels():
    graph = nx.gnm_random_graph(80, 75, seed=0)
    lengths = nx.multi_source_dijkstra_path_length(graph, {0, 1}, cutoff=3)
    found = diffusion.steps_from(Views.of([as_network(graph)]).main, np.array([0, 1]), 3)
    assert found.tolist() == [lengths.get(vertex, -1) for vertex in graph]
