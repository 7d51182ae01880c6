"""What every method does with odd graphs and labels, and scikit-learn's conventions."""

import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import estimator_checks
from sklearn.utils.validation import check_is_fitted
from transduction.cases import karate, planted

from graphgram import InputError, Spore
from graphgram.graphs.network import as_network
from graphgram.transduction import GraphBaseline, MklSpore, feature_graph
from graphgram.transduction.base import cross_validate
from graphgram.transduction.baselines import BASELINES
from graphgram.transduction.labels import as_labels

MODELS = {
    "spore": Spore(),
    "spore-iip": Spore(method="spore-iip", steps=1),
    **{name: GraphBaseline(name) for name in BASELINES},
}


@pytest.fixture(params=MODELS)
def model(request):
    return clone(MODELS[request.param])


@pytest.mark.parametrize("estimator", [Spore(), MklSpore(), GraphBaseline()], ids=repr)
@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_no_attributes_set_in_init,
        estimator_checks.check_parameters_default_constructible,
        estimator_checks.check_get_params_invariance,
        estimator_checks.check_set_params,
        estimator_checks.check_estimator_repr,
        estimator_checks.check_do_not_raise_errors_in_init_or_set_params,
    ],
)
def test_scikit_learns_checks(estimator, check):
    check(type(estimator).__name__, estimator)


def test_fitting_is_repeatable_and_changes_neither_inputs_nor_parameters(model):
    (A, y), parameters = karate(), model.get_params()
    A.flags.writeable = y.flags.writeable = False
    with pytest.raises(NotFittedError):
        check_is_fitted(model)
    assert model.fit(A, y) is model
    assert model.get_params() == parameters
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(model)).scores_, model.scores_)
    np.testing.assert_array_equal(clone(model).fit_predict(A, y), model.transduction_)


def test_an_unfitted_model_has_no_kernel():
    with pytest.raises(NotFittedError):
        _ = Spore().kernel_


def test_a_pipeline_from_features():
    truth = np.arange(40) % 2
    X = np.random.default_rng(0).standard_normal((40, 2)) + 8 * truth[:, None]
    pipeline = make_pipeline(FunctionTransformer(feature_graph), Spore())
    y = np.where(np.arange(40) < 4, truth, -1)
    np.testing.assert_array_equal(pipeline.fit_predict(X, y), truth)


@pytest.mark.parametrize("classes", [2, 3])
def test_communities_are_recovered(model, classes):
    A, y, truth = planted(0, classes, inside=0.6, across=0.01)
    assert np.mean(model.fit_predict(A, y) == truth) > 0.9
    assert model.scores_.shape == ((40,) if classes == 2 else (60, 3))


def test_more_classes_are_fitted_one_against_the_rest():
    A, y, _ = planted(0, classes=3)
    model = Spore().fit(A, y)
    parts = [Spore().fit(A, np.where(y < 0, -1, y == k)) for k in range(3)]
    np.testing.assert_array_equal(model.kernel_, [part.kernel_ for part in parts])
    assert model.objective_ == pytest.approx(sum(part.objective_ for part in parts))


@pytest.mark.parametrize(
    "form",
    [
        sparse.csr_matrix,
        sparse.coo_array,
        nx.from_numpy_array,
        pd.DataFrame,
        np.ndarray.tolist,
        lambda A: A > 0,
    ],
)
def test_every_form_of_a_graph_gives_the_same_fit(form):
    A, y = karate()
    model = Spore().fit(form(A), y)
    np.testing.assert_array_equal(model.kernel_, Spore().fit(A, y).kernel_)
    assert model.notes_ == []


@pytest.mark.parametrize(
    ("change", "note"),
    [
        (lambda A: A + np.eye(34), "loops left out: 34"),
        (np.triu, "directions ignored"),
        (lambda A: nx.DiGraph(np.tril(A)), "directions ignored"),
        (lambda A: nx.karate_club_graph(), "weights ignored"),
        (lambda A: nx.from_numpy_array(2 * A.astype(int), True, nx.MultiGraph), "once: 78"),
    ],
)
def test_loops_directions_weights_and_repeats_are_noted_and_lost(model, change, note):
    A, y = karate()
    np.testing.assert_array_equal(model.fit(change(A), y).scores_, clone(model).fit(A, y).scores_)
    assert len(model.notes_) == 1
    assert note in model.notes_[0]


def test_a_dense_similarity_matrix_warns_that_its_weights_are_lost():
    W = np.random.default_rng(0).random((6, 6))
    with pytest.warns(UserWarning, match="complete"):
        Spore().fit(W + W.T, [0, 1, -1, -1, -1, -1])


def test_an_edgeless_graph_determines_nothing(model):
    model.fit(np.zeros((4, 4)), [0, 1, -1, -1])
    assert model.transduction_.tolist() == [0, 1, -1, -1]
    assert model.status_.tolist() == ["labelled"] * 2 + ["undetermined"] * 2


def test_a_component_without_a_label_is_undetermined(model):
    A, y = karate()
    model.fit(sparse.block_diag([A, np.ones((3, 3)), [[0]]]), [*y, -1, -1, -1, -1])
    assert model.transduction_[34:].tolist() == [-1] * 4
    assert set(model.status_[34:]) == {"undetermined"}
    assert "undetermined" not in model.status_[:34]


def test_vertices_without_a_labelled_neighbour_are_filled_harmonically():
    model = Spore().fit(nx.path_graph(7), [0, -1, -1, -1, -1, -1, 1])
    assert model.status_[:4].tolist() == ["labelled", "predicted", "filled", "undetermined"]
    assert model.transduction_.tolist() == [0, 0, 0, -1, 1, 1, 1]
    np.testing.assert_allclose(np.diff(model.scores_[1:6], 2), 0, atol=1e-9)


def test_a_fully_labelled_graph_keeps_its_labels(model):
    y = [0, 1, 0, 1, 1]
    assert model.fit_predict(nx.complete_graph(5), y).tolist() == y


@pytest.mark.parametrize(
    ("y", "expected"),
    [
        (["a", -1, None, "b"], ["a", "a", "b", "b"]),
        (np.array(["a", "-1", "-1", "b"]), ["a", "a", "b", "b"]),
        (pd.Series(["a", None, None, "b"], dtype="string"), ["a", "a", "b", "b"]),
        (np.array([7.0, np.nan, -1, 3.0]), [7, 7, 3, 3]),
        ([True, None, None, False], [1, 1, 0, 0]),
    ],
)
def test_forms_of_labels(y, expected):
    assert Spore().fit_predict(nx.path_graph(4), y).tolist() == expected


@pytest.mark.parametrize(
    ("y", "message"),
    [
        ([-1, -1, -1, -1], "no vertex is labelled"),
        ([0, 0, -1, -1], "only one class"),
        ([-1, 1, -1, 1], "-1 means unlabelled"),
        ([0, 1, -1], "4 vertices"),
        ([0.5, 1.5, -1, -1], "continuous"),
        ([0, "a", -1, -1], "mix text and numbers"),
    ],
)
def test_bad_labels(model, y, message):
    with pytest.raises(InputError, match=message):
        model.fit(nx.path_graph(4), y)


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        (np.ones((2, 3)), "feature_graph"),
        ([[0, -1], [-1, 0]], "negative"),
        ([[0, np.nan], [np.nan, 0]], "NaN"),
        ([["a", "b"], ["c", "d"]], "numbers"),
        (nx.Graph(), "no vertices"),
    ],
)
def test_bad_graphs(graph, message):
    with pytest.raises(InputError, match=message):
        Spore().fit(graph, [0, 1])


@pytest.mark.parametrize(
    "option",
    [{"C": 0}, {"beta": -1}, {"mu": np.nan}, {"tol": 0}, {"steps": 0.5}, {"method": "sport"}],
)
def test_bad_parameters_are_named(option):
    with pytest.raises(InputError, match=f"^{next(iter(option))} must be"):
        Spore(**option).fit(*karate())


@pytest.fixture(scope="module")
def large():
    tails, heads = np.arange(60_000), np.random.default_rng(0).integers(30_000, size=60_000)
    graph = sparse.coo_array((np.ones(60_000), (tails // 2, heads)), shape=(30_000, 30_000))
    return graph, np.where(np.arange(30_000) < 100, np.arange(30_000) % 2, -1)


@pytest.mark.parametrize("name", ["spore", "spore-iip", "laplacian"])
def test_a_large_graph_is_refused_with_its_needs_and_a_way_out(large, name):
    with pytest.raises(InputError, match=r"30,000 vertices would need about \d+.*label-spreading"):
        clone(MODELS[name]).fit(*large)


@pytest.mark.parametrize("name", ["ls", "label-spreading"])
def test_the_sparse_baselines_take_that_graph(large, name):
    assert np.mean(GraphBaseline(name).fit_predict(*large) >= 0) > 0.99


def test_cross_validation_chooses_by_labels_that_the_fit_did_not_see():
    A, y, truth = planted(0, labelled=6)

    def score(shown, setting):
        if setting == "memorises":
            return np.bincount(shown.vertices, shown.signs[0], 40)[:, None] - 0.5
        return (2.0 * truth - 1)[:, None]

    chosen = cross_validate(as_network(A), as_labels(y, 40), ["memorises", "knows"], score)
    assert chosen == "knows"


def test_a_tuned_model_is_refitted_with_what_it_chose(monkeypatch):
    A, y, _ = planted(2, inside=0.5, across=0.2, labelled=6)
    monkeypatch.setattr("graphgram.transduction.spore.cross_validate", lambda *_: (0.1, 0.2))
    model = Spore(tuning="cv").fit(A, y)
    assert (model.C, model.beta, model.C_, model.beta_) == (1, 1, 0.1, 0.2)
    np.testing.assert_array_equal(model.scores_, Spore(0.1, 0.2).fit(A, y).scores_)
