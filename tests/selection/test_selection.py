from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.svm import SVC

from graphgram import InputError, rcr, read_graphs
from graphgram.graphs.convert import as_graphs
from graphgram.kernels import OddSt, WeisfeilerLehman
from graphgram.papers.oneto import preselect
from graphgram.papers.oneto.grid import evaluate_grid
from graphgram.papers.oneto.protocol import Protocol
from graphgram.search.shortlist import shortlist
from graphgram.svm import Solver, SvmOptions

SETTINGS = [{"eta": eta} for eta in (1, 2, 5)]
PROTOCOL = Protocol(Cs=(1e-3, 1.0, 10.0, 100.0, 1000.0))


@pytest.fixture(scope="module")
def mutag(mutag_dir):
    graphs, y = read_graphs(mutag_dir)
    return graphs, np.where(y == np.unique(y)[1], 1, -1)


@pytest.fixture(scope="module")
def grid(mutag):
    return evaluate_grid(*mutag, "wl", SETTINGS, PROTOCOL)


def test_the_grid_equals_scikit_learns(mutag, grid):
    graphs, y = mutag
    assert len(grid) == 15 and grid["converged"].all()
    for row in grid.itertuples():
        K = WeisfeilerLehman(eta=int(row.eta), normalize=True).fit_transform(graphs)
        model = SVC(C=row.C, kernel="precomputed", tol=1e-6)
        found = {"train": model.fit(K, y).decision_function(K)}
        for k in (10, 5):
            cv = StratifiedKFold(k, shuffle=True, random_state=42)
            found[f"cv{k}"] = cross_val_predict(model, K, y, cv=cv, method="decision_function")
        for name, f in found.items():
            ramp = np.clip((1 - y * f) / 2, 0, 1).mean()
            assert getattr(row, f"{name}_ramp") == pytest.approx(ramp, abs=5e-4)
            assert getattr(row, f"{name}_01") == pytest.approx(np.mean(y * f <= 0))
        assert row.pi_ramp == pytest.approx(rcr(K) + row.train_ramp)
        assert row.pi_01 == pytest.approx(rcr(K) + row.train_01)


def test_trees_too_large_for_their_weights_do_not_stop_the_grid():
    lattices = [nx.grid_2d_graph(rows, 17) for rows in (15, 16, 17) for _ in range(2)]
    for graph in lattices:
        nx.set_node_attributes(graph, "C", "label")
    graphs, y, setting = as_graphs(lattices), np.tile([-1, 1], 3), {"eta": 9, "omega": 1.8}
    with pytest.raises(InputError, match="overflow"):
        OddSt(**setting).fit_transform(graphs)
    [row] = evaluate_grid(graphs, y, "odd_st", [setting], Protocol([1.0], [3])).itertuples()
    vectors = OddSt(**setting, normalize=True).features(graphs)
    assert row.converged and row.rcr == pytest.approx(rcr(vectors @ vectors.T))


def test_doubts_count_the_graphs_near_the_decision_boundary(mutag):
    graphs, y = mutag
    protocol = Protocol([10.0], [5], svm=SvmOptions("svc", tol=0.2))
    [row] = evaluate_grid(graphs, y, "wl", [{"eta": 2}], protocol, doubts=True).itertuples()
    K = WeisfeilerLehman(eta=2, normalize=True).fit_transform(graphs)
    model, cv = (
        SVC(C=10, kernel="precomputed", tol=0.2),
        StratifiedKFold(5, shuffle=True, random_state=42),
    )
    f = cross_val_predict(model, K, y, cv=cv, method="decision_function")
    assert 0 < row.doubt_cv5 == pytest.approx(np.mean(abs(f) <= 0.2))
    assert row.doubt_train == pytest.approx(
        np.mean(abs(model.fit(K, y).decision_function(K)) <= 0.2)
    )


def test_fits_that_separate_the_classes_tie_exactly(grid):
    assert (grid.query("eta == 5 and C >= 100")["train_ramp"] == 0).all()


@pytest.mark.parametrize("solver", ["path", "svc"])
def test_preselection_validates_the_shortlist_alone(mutag, grid, solver, monkeypatch):
    validated, along = [], Solver.along

    def spy(self, y, Cs, weights):
        validated.extend(Cs if len(weights) == 10 else [])
        return along(self, y, Cs, weights)

    monkeypatch.setattr(Solver, "along", spy)
    protocol = replace(PROTOCOL, svm=SvmOptions(solver))
    table = preselect.run_preselection(*mutag, "wl", SETTINGS, protocol, "ramp", 0.06)
    expected = grid.iloc[shortlist(grid["pi_ramp"], 0.06)]
    kept = table.dropna(subset="cv10_ramp")
    assert 1 < len(kept) < len(table) == 15
    assert kept["rank"].tolist() == list(range(1, len(expected) + 1))
    assert sorted(validated) == sorted(expected["C"])
    columns = ["eta", "C", "train_ramp", "cv10_ramp", "cv5_ramp"]
    np.testing.assert_allclose(
        kept[columns].astype(float), expected[columns].astype(float), atol=1e-3
    )
    assert kept["seconds_cv10"].is_monotonic_increasing


def test_the_timed_baseline_equals_the_grid(mutag, grid):
    table = preselect.time_exhaustive(*mutag, "wl", SETTINGS, PROTOCOL)
    columns = ["eta", "C", "cv10_ramp", "cv10_01", "cv5_ramp", "cv5_01"]
    np.testing.assert_allclose(table[columns].astype(float), grid[columns].astype(float), atol=1e-4)


def test_a_row_pays_for_the_path_that_leads_to_it():
    ranked = pd.DataFrame(
        {
            "matrix": [0, 1, 0, 0, 1],
            "C": [10, 1, 1, 100, 10],
            "seconds": [2.0, 16, 1, 4, 32],
            "seconds_gram": [100.0, 200, 100, 100, 200],
        }
    )
    assert preselect._added_seconds(ranked, "seconds", True).tolist() == [103, 216, 0, 4, 32]
    assert preselect._added_seconds(ranked, "seconds", False).tolist() == [102, 216, 1, 4, 32]


@given(st.lists(st.sampled_from([0.7, 0.71, 0.8, 1.4]), min_size=1), st.floats(0, 1))
def test_the_shortlist_follows_its_definition(pi, epsilon):
    inside = [i for i, value in enumerate(pi) if value <= (1 + epsilon) * min(pi)]
    assert shortlist(pi, epsilon).tolist() == sorted(inside, key=lambda i: (pi[i], i))


def test_a_class_smaller_than_the_folds_is_refused(mutag):
    with pytest.raises(InputError, match="3 graphs, too few for 10 folds"):
        evaluate_grid(mutag[0], np.where(np.arange(188) < 3, 1, -1), "wl", SETTINGS, PROTOCOL)
