"""`VertexClassifier` on made-up networks of many kinds, and its honesty."""

import pickle

import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from transduction.made_up import accuracy, alike, blocks, features_of, hide

from graphgram.errors import InputError
from graphgram.transduction.auto import VertexClassifier, signals


def fit(graph, shown, features=None, **options):
    return VertexClassifier(**{"folds": 0} | options).fit(graph, shown, features)


@pytest.mark.parametrize(
    ("affinity", "directed"),
    [
        (alike(3, 12), False),
        (alike(2, 0.05), False),
        (1 + 20 * np.eye(4)[[1, 0, 3, 2]], False),
        (0.01 + np.roll(np.eye(3), 1, axis=1), True),
    ],
    ids=["alike", "opposites", "pairs", "a cycle"],
)
def test_any_pattern_of_links_is_learnt(affinity, directed):
    A, y = blocks(affinity, directed=directed)
    assert accuracy(fit(A, hide(y, 50)), y) > 0.9


def test_one_label_a_class_is_enough_where_neighbours_are_alike():
    A, y = blocks(alike(2, 15))
    shown = np.where(np.isin(np.arange(400), [y.argmin(), y.argmax()]), y, -1)
    model = fit(A, shown, folds=3)
    assert accuracy(model, y) > 0.9
    assert np.isnan(model.held_out_accuracy_)


def test_weights_count_in_any_unit_unless_turned_off():
    A, y = blocks(alike(3, 1), degree=20)
    W, shown = A.multiply(np.where(y[:, None] == y, 10.0, 1.0)).tocsr(), hide(y, 40)
    model = fit(W, shown)
    assert accuracy(model, y) > 0.95
    for unit in (1e-200, 1e200):
        scaled = fit(W * unit, shown).label_distributions_
        np.testing.assert_allclose(scaled, model.label_distributions_, atol=1e-3)
    assert accuracy(fit(W, shown, weight=None), y) < 0.45


def test_misleading_weights_and_useless_networks_and_features_are_set_aside():
    A, y = blocks(alike(3, 12))
    distances = A.multiply(np.where(y[:, None] == y, 1.0, 12.0))
    noise, shown = blocks(alike(3, 1), degree=20, seed=1)[0], hide(y, 60)
    assert accuracy(fit(distances, shown), y) > 0.9
    assert accuracy(fit(A, shown, features_of(y, 0, width=30)), y) > 0.9
    both = fit([noise, A], shown)
    assert accuracy(both, y) > 0.9
    assert "network 2" in next(iter(both.signal_weights_))
    assert sum(both.signal_weights_.values()) == pytest.approx(1)


def test_features_carry_useless_edges_in_any_unit_and_with_gaps():
    A, y = blocks(alike(3, 1))
    X = features_of(y, 4) * 10.0 ** np.arange(-4, 4) + 1000
    X[::9, 5] = np.nan
    model = fit(A, hide(y, 60), X)
    assert accuracy(model, y) > 0.9
    assert next(iter(model.signal_weights_)) == "own features"


def test_wide_sparse_features_need_no_edges():
    random, y = np.random.default_rng(0), np.arange(300) % 3
    words = sparse.csr_array(random.poisson(40 * random.dirichlet(np.full(500, 0.05), 3)[y]))
    assert accuracy(fit(sparse.csr_array((300, 300)), hide(y, 30), words), y) > 0.95


def test_a_vertex_with_no_path_to_a_label_is_predicted_from_its_features():
    A, y = blocks(alike(2, 15), n=200)
    A, shown = sparse.block_diag([A, sparse.csr_array((200, 200))]), [*hide(y, 40), *[-1] * 200]
    y = np.tile(y, 2)
    without, model = fit(A, shown), fit(A, shown, features_of(y, 3))
    assert set(without.status_[200:]) == {"undetermined"}
    assert set(without.transduction_[200:]) == {-1}
    assert np.mean(model.transduction_[200:] == y[200:]) > 0.9


def test_each_component_follows_its_own_labels():
    graph = nx.disjoint_union_all([nx.path_graph(9), nx.cycle_graph(5), nx.barbell_graph(5, 0)])
    model = fit(graph, {0: "a", 9: "b", 14: "c", 23: "a"})
    assert "".join(model.transduction_) == "a" * 9 + "b" * 5 + "c" * 5 + "a" * 5


def test_a_long_path_is_split_in_the_middle():
    model = fit(nx.path_graph(1000), {0: 0, 999: 1})
    assert model.transduction_.tolist() == [0] * 500 + [1] * 500
    assert model.status_[400] == "filled"


def test_class_weights_find_more_of_a_rare_class():
    A, y = blocks(alike(2, 1), shares=[0.88, 0.12])
    shown, X = hide(y, 150), features_of(y, 1)
    plain, balanced = fit(A, shown, X), fit(A, shown, X, class_weight="balanced")
    rare = (y == 1) & (shown < 0)
    assert balanced.transduction_[rare].mean() > plain.transduction_[rare].mean() + 0.15
    tripled = fit(A, shown, X, class_weight={1: 3})
    odds = [np.divide(*one.label_distributions_[shown < 0].T) for one in (plain, tripled)]
    np.testing.assert_allclose(odds[0], 3 * odds[1], rtol=1e-6)


@pytest.fixture(params=["new fits", "large"])
def either_estimate(request, monkeypatch):
    if request.param == "large":
        monkeypatch.setattr(signals, "LARGE", 0)


@pytest.mark.usefixtures("either_estimate")
def test_shuffled_labels_score_as_chance():
    """The features have few distinct rows, where a leak would be easiest to decode."""
    scores = []
    for seed in range(3):
        A, y = blocks(alike(3, 10), n=360, seed=seed)
        shuffled = np.random.default_rng(seed).permutation(np.arange(360) % 3)
        model = fit(A, hide(shuffled, 240), np.eye(3)[y], folds=3)
        scores.append((model.held_out_accuracy_, accuracy(model, shuffled)))
    # Three standard errors of 720 and of 360 guesses.
    assert (np.abs(np.mean(scores, axis=0) - 1 / 3) < [0.053, 0.075]).all()


@pytest.mark.usefixtures("either_estimate")
def test_the_held_out_accuracy_and_the_probabilities_are_honest():
    claimed, sure, real = [], [], []
    for seed in range(4):
        A, y = blocks(alike(3, 3), n=600, degree=6, seed=seed)
        model = fit(A, hide(y, 180, seed), features_of(y, 1, seed=seed), folds=3)
        claimed.append(model.held_out_accuracy_)
        sure.append(model.label_distributions_[model.status_ == "predicted"].max(axis=1).mean())
        real.append(accuracy(model, y))
    assert 0.55 < np.mean(real) < 0.9
    # A fit without a third of the labels is somewhat worse, so the claim may err on the low side.
    assert -0.1 < np.mean(claimed) - np.mean(real) < 0.03
    assert abs(np.mean(sure) - np.mean(real)) < 0.06


@pytest.mark.parametrize("seed", range(25))
def test_any_small_input_gives_probabilities(seed):
    random = np.random.default_rng(seed)
    n = int(random.integers(2, 14))
    A = (random.random((n, n)) < random.choice([0, 0.15, 1])) * random.lognormal(
        0, seed % 3 * 5, (n, n)
    )
    shown = random.integers(-1, 4, n)
    shown[:2] = 0, 1
    X = [None, np.ones((n, 2)), random.normal(size=(n, 200)), np.full(n, np.nan)][seed % 4]
    model = fit([A, A.T + A][: 1 + seed % 2], shown, X, folds=2)
    np.testing.assert_allclose(model.label_distributions_.sum(axis=1), 1)
    assert model.label_distributions_.min() >= 0
    assert (model.transduction_ == shown)[shown >= 0].all()
    decided = model.transduction_ >= 0
    likeliest = model.classes_[model.label_distributions_.argmax(axis=1)]
    assert (likeliest == model.transduction_)[decided].all()


def test_it_clones_pickles_and_repeats_itself_whatever_the_folds():
    graph, shown = nx.karate_club_graph(), {0: "a", 1: "a", 32: "b", 33: "b"}
    model = pickle.loads(pickle.dumps(fit(graph, shown)))
    again = clone(model).set_params(folds=2).fit(graph, shown)
    np.testing.assert_array_equal(model.label_distributions_, again.label_distributions_)
    assert again.held_out_accuracy_ == 1


@pytest.mark.parametrize(
    ("features", "options", "message"),
    [
        (np.ones((3, 2)), {}, "a row for each vertex"),
        ([1, 2, np.inf, 4], {}, "infinite"),
        (list("abcd"), {}, "table of numbers"),
        (None, {"class_weight": {2: 1}}, "names 2"),
        (None, {"class_weight": {0: -1}}, "above 0"),
        (None, {"class_weight": "even"}, "'balanced'"),
        (None, {"folds": 1}, "folds must be"),
        (None, {"weight": "calls"}, "no edge has the attribute 'calls'"),
        (None, {"max_gigabytes": 1e-9}, "would need about"),
    ],
)
def test_bad_input_is_refused(features, options, message):
    with pytest.raises(InputError, match=message):
        fit(nx.path_graph(4), [0, -1, -1, 1], features, **options)
