import pickle
from itertools import product

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from rdkit import Chem
from sklearn.base import clone
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.utils import estimator_checks

from graphgram import GraphClassifier, GraphRegressor, Graphs, InputError, load_model, save_model
from graphgram.graphs.targets import Targets
from graphgram.kernels import MinMax, Nspdk, ShortestPath, WeisfeilerLehman
from graphgram.learning import training
from graphgram.learning.basis import Basis
from graphgram.learning.describe import describe
from graphgram.learning.sums import Sums
from graphgram.learning.training import train
from graphgram.learning.weighing import representatives

LEFT = ["C", "CC", "CCO", "FC", "CN", "ClCC", "CC(C)", "O=[N+]([O-])", "[O-][N+](=O)C", "OC"]
CORES = ["c1ccc(cc1)", "C1CCC(CC1)", "c1ccc(nc1)", "c1ccc(s1)", "C1CCN(CC1)"]
RIGHT = ["C", "CCO", "C(=O)N", "CCC", "COC", "CC#N"]
RNG = np.random.default_rng(0)
SMILES = RNG.permutation(["".join(parts) for parts in product(LEFT, CORES, RIGHT)])
NITRO = np.char.find(SMILES, "[N+]") >= 0
Y = 3.0 * NITRO + 0.5 * np.char.count(SMILES, "c") / 5 + RNG.normal(0, 0.2, len(SMILES))
OLD, NEW = slice(200), slice(200, None)


@pytest.fixture(scope="module")
def graphs():
    return describe(SMILES)


@pytest.fixture(scope="module", params=[None, 60], ids=["exact", "landmarks"])
def regressor(request, graphs):
    return GraphRegressor(landmarks=request.param).fit(graphs[OLD], Y[OLD])


def test_numbers_are_predicted_with_honest_intervals(regressor):
    mean, sd = regressor.predict(SMILES[NEW], return_std=True)
    lower, upper = regressor.predict_interval(SMILES[NEW])
    assert np.std(mean - Y[NEW]) < 0.3
    assert 0.6 < np.std((mean - Y[NEW]) / sd) < 1.5
    assert 0.78 <= np.mean((lower < Y[NEW]) & (Y[NEW] < upper)) <= 0.99
    assert sum(regressor.kernel_weights_.values()) == pytest.approx(1)
    assert regressor.predict(["[He]"], return_std=True)[1] > sd.max()


def test_the_planted_group_gets_the_credit(regressor):
    chosen = SMILES[NEW][NITRO[NEW]][:8]
    pattern, means = Chem.MolFromSmarts("[N+](=O)[O-]"), regressor.predict(chosen)
    for smiles, shares, mean in zip(chosen, regressor.explain(chosen), means, strict=True):
        group = list(Chem.MolFromSmiles(smiles).GetSubstructMatch(pattern))
        assert shares.argmax() in group
        assert shares[group].sum() > 0.5 * shares.clip(min=0).sum()
        assert shares.sum() + regressor.model_.baseline() == pytest.approx(mean, abs=1e-3)


def test_notes_and_neighbours(regressor):
    found = regressor.nearest([SMILES[0], "[He]", "CC(C)(C)(C)c1ccccc1"])
    assert found["note"][0] == ""
    assert "unlike any" in found["note"][1] and "(He)" in found["note"][1]
    assert "valence" in found["note"][2]
    if regressor.n_landmarks_ is None:
        assert found.loc[0, ["nearest", "similarity"]].tolist() == ["1", 1.0]


def test_saved_and_pickled_models_answer_the_same(regressor, tmp_path):
    save_model(regressor, tmp_path)
    expected = regressor.predict(SMILES[-9:], return_std=True)
    for copy in (load_model(tmp_path), pickle.loads(pickle.dumps(regressor))):
        np.testing.assert_allclose(copy.predict(SMILES[-9:], return_std=True), expected, 1e-9)
    assert regressor.predict([]).shape == (0,)
    assert regressor.predict(SMILES[-1:]) == pytest.approx(expected[0][-1], rel=1e-6)


@pytest.mark.parametrize("landmarks", [None, 60])
def test_classes_of_several_targets_with_gaps(graphs, landmarks):
    rings = np.array([next(core for core in CORES if core in smiles) for smiles in SMILES])
    table = pd.DataFrame({"nitro": np.where(NITRO, "yes", "no"), "ring": rings})
    table.loc[::3, "nitro"], table.loc[1::3, "ring"] = "", pd.NA
    fitted = GraphClassifier(landmarks=landmarks).fit(graphs[OLD], table[OLD])
    nitro, ring = fitted.predict_proba(graphs[NEW])
    assert (nitro.shape, ring.shape) == ((100, 2), (100, 5))
    np.testing.assert_allclose(ring.sum(axis=1), 1)
    assert fitted.score(graphs[NEW], table[NEW]) > 0.95
    [shares] = fitted.explain(SMILES[-1:])
    odds = np.log(nitro[-1, 1] / nitro[-1, 0])
    assert shares[:, 0].sum() + fitted.model_.baseline() == pytest.approx(odds, abs=1e-3)


@pytest.mark.parametrize(("refitted", "landmarks"), [(1000, None), (0, None), (0, 60)])
def test_held_out_rows_are_unseen(graphs, monkeypatch, refitted, landmarks):
    monkeypatch.setattr(training, "MAX_REFITTED", refitted)
    shuffled, folds = np.random.default_rng(1).permutation(Y), np.arange(len(Y)) % 4 - 1
    targets = Targets.join([Targets.of_numbers(shuffled), Targets.of_classes(shuffled > 0.4, "c")])
    targets = Targets.join([targets, Targets.of_numbers(np.where(np.arange(300) % 7, Y, np.nan))])
    _, found = train(graphs, targets, folds, landmarks=landmarks)
    (numbers, classes, real), held = found.columns, folds >= 0
    assert np.isnan(numbers.mean[~held]).all() and np.isnan(real.mean[::7]).all()
    assert np.std((numbers.mean - shuffled)[held]) > 0.97 * shuffled[held].std()
    assert abs(roc_auc_score(shuffled[held] > 0.4, classes.score[held]) - 0.5) < 0.12
    assert np.nanstd(real.mean - Y) < 0.35
    assert (folds[found.nearest[held].astype(int) - 1] != folds[held]).all()


def test_a_test_fold_is_a_fit_to_the_other_rows(graphs):
    _, found = train(graphs, Targets.of_numbers(Y), np.where(np.arange(300) < 200, -1, 0))
    expected = GraphRegressor().fit(graphs[OLD], Y[OLD]).predict_interval(graphs[NEW])
    np.testing.assert_allclose([found.columns[0].lower[NEW], found.columns[0].upper[NEW]], expected)


def test_shards_add_up(graphs):
    targets, folds = Targets.of_numbers(Y), np.arange(300) % 3
    basis = Basis.learn(graphs, targets, folds, n_rows=300, landmarks=50)
    whole = basis.finish(basis.sums(graphs, targets, folds))[1].columns[0]
    stored = Basis.from_arrays(
        *basis.to_arrays(), {"wl": WeisfeilerLehman, "nspdk": Nspdk, "shortest_path": ShortestPath}
    )
    first, none, last = (stored.sums(graphs[r], targets[r], folds[r]) for r in (OLD, slice(0), NEW))
    parts = stored.finish(Sums.from_arrays(*first.to_arrays()) + none + last)[1].columns[0]
    np.testing.assert_allclose([parts.mean, parts.upper], [whole.mean, whole.upper], atol=1e-5)


def test_large_data_gets_landmarks_unasked(graphs, monkeypatch):
    monkeypatch.setattr(training, "MAX_EXACT", 100)
    monkeypatch.setattr("graphgram.learning.landmarks.default_count", lambda targets: 40)
    with pytest.warns(UserWarning, match="40 landmarks stand in"):
        assert GraphClassifier().fit(graphs, NITRO).n_landmarks_ == 40


def test_a_rare_class_comes_first():
    y = np.arange(1000) % 50 == 0
    rows = representatives(Targets.of_classes(y), 100, 0)
    assert (len(set(rows)), y[rows].sum()) == (100, 20)


def test_sample_weights(graphs):
    spoiled, weights = Y[:100] + 9 * (np.arange(100) < 20), np.where(np.arange(100) < 20, 0, 1.0)
    expected = GraphRegressor().fit(graphs[20:100], Y[20:100]).predict(graphs[NEW])
    found = GraphRegressor().fit(graphs[:100], spoiled, weights).predict(graphs[NEW])
    np.testing.assert_allclose(found, expected)
    found = GraphRegressor().fit(graphs[:100], spoiled, weights + 1e-4).predict(graphs[NEW])
    assert np.std(found - expected) < 0.1
    plain, scaled = (
        GraphRegressor().fit(graphs[:50], Y[:50], w) for w in (None, np.full(50, 0.02))
    )
    np.testing.assert_allclose(*(one.predict_interval(graphs[-3:]) for one in (plain, scaled)))


def test_own_kernels(graphs, tmp_path):
    kernels = [MinMax(WeisfeilerLehman(2)), WeisfeilerLehman(1), (ShortestPath(), "roles")]
    fitted = GraphRegressor([*kernels, "odd_st", "descriptors"]).fit(graphs[OLD], Y[OLD])
    names = ["wl", "wl#2", "shortest_path on roles", "odd_st", "descriptors"]
    assert list(fitted.kernel_weights_) == names
    save_model(fitted, tmp_path)
    again = clone(load_model(tmp_path)).fit(graphs[OLD], Y[OLD])
    np.testing.assert_allclose(again.predict(graphs[NEW]), fitted.predict(graphs[NEW]), atol=1e-5)
    assert fitted.score(graphs[NEW], Y[NEW]) > 0.9


def test_continuous_attributes_alone_carry_the_signal():
    rng, networks, y = np.random.default_rng(0), [], np.arange(120) % 2
    for positive in y:
        points = rng.normal(size=(6, 3))
        points[2, 1] += 6 * positive
        networks.append(nx.path_graph(6))
        nx.set_node_attributes(networks[-1], dict(enumerate(points)), "position")
        nx.set_node_attributes(networks[-1], "x", "label")
    graphs = Graphs.from_networkx(networks, node_attributes="position")
    fitted = GraphClassifier().fit(graphs[:80], y[:80])
    assert fitted.score(graphs[80:], y[80:]) >= 0.9
    assert np.mean(fitted.explain(graphs[81::2]), axis=0).argmax() == 2
    with pytest.raises(InputError, match="3 continuous attributes"):
        fitted.predict(["CC"])


@pytest.mark.parametrize(
    ("X", "y"),
    [(["C", "CC"], [1, 2]), (["CC"] * 4, [1, 2, 1, 2]), (["C", "CC", "CCC", "CO"], [1, 1, 1, 2])],
)
@pytest.mark.parametrize("cls", [GraphRegressor, GraphClassifier])
def test_tiny_data(cls, X, y):
    assert (np.abs(cls().fit(X, y).predict(["CCN"]) - 1.5) < 1).all()


def test_a_constant_target():
    fitted = GraphRegressor().fit(SMILES[:20], np.full(20, 2.5))
    np.testing.assert_allclose(fitted.predict_interval(SMILES[-2:]), 2.5)


@pytest.mark.parametrize(
    ("estimator", "y", "message"),
    [
        (GraphRegressor(), [1, 2], "3 graphs, but 2 rows"),
        (GraphRegressor(), ["a", 1, 2], "must hold numbers"),
        (GraphRegressor(), [np.inf, 1, 2], "infinite in row 1"),
        (GraphRegressor(["wll"]), [1, 2, 3], "wll.*environments"),
        (GraphRegressor([(Nspdk(), "cells")]), [1, 2, 3], "labellings"),
        (GraphRegressor(landmarks=0), [1, 2, 3], "landmarks must be"),
        (GraphClassifier(), [0.5, 1.5, 2.5], "GraphRegressor"),
        (GraphClassifier(), [1, 1, 1], "only one class"),
    ],
)
def test_bad_input(estimator, y, message):
    with pytest.raises(InputError, match=message):
        estimator.fit(["C", "CC", "CCO"], y)


@pytest.mark.parametrize("cls", [GraphRegressor, GraphClassifier])
@pytest.mark.parametrize(
    "check",
    [
        "estimator_cloneable",
        "estimator_repr",
        "estimator_tags_renamed",
        "valid_tag_types",
        "mixin_order",
        "no_attributes_set_in_init",
        "parameters_default_constructible",
        "get_params_invariance",
        "set_params",
        "do_not_raise_errors_in_init_or_set_params",
        "estimators_unfitted",
    ],
)
def test_scikit_learns_checks_that_need_no_table_of_features(cls, check):
    getattr(estimator_checks, f"check_{check}")(cls.__name__, cls())


def test_a_grid_search_on_smiles():
    search = GridSearchCV(GraphClassifier(), {"kernels": [["wl"], ["properties"]]}, cv=2)
    assert search.set_params(scoring="roc_auc").fit(list(SMILES[:80]), NITRO[:80]).best_score_ > 0.9
