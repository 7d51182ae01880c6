"""Names, weights and limits, which all the transductive estimators share."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.semi_supervised import LabelSpreading
from transduction.made_up import accuracy, alike, blocks, features_of, hide

from graphgram.errors import InputError
from graphgram.graphs.network import as_network, simplify
from graphgram.transduction import GraphBaseline, MklSpore, Spore, fill, memory
from graphgram.transduction.auto import VertexClassifier
from graphgram.transduction.baselines import BASELINES, laplacian_kernel

FITS = {
    "spore": lambda graph, y: Spore().fit(graph, y),
    "mkl": lambda graph, y: MklSpore().fit([graph, nx.path_graph("abcd")], y),
    "baseline": lambda graph, y: GraphBaseline().fit(graph, y),
    "auto": lambda graph, y: VertexClassifier().fit(graph, y),
}


@pytest.mark.parametrize("fit", FITS.values(), ids=FITS)
def test_labels_are_matched_by_name(fit):
    graph = nx.path_graph("dcba")
    for y in (
        pd.Series({"a": "x", "b": "", "c": pd.NA, "d": "y"}),
        pd.Series({"a": "x", "d": "y"}, dtype="category"),
        {"a": "x", "d": "y"},
        pd.Series(["y", None, None, "x"]),  # It has no names, and goes by position.
    ):
        assert "".join(fit(graph, y).transduction_) == "yyxx"
    numbers = pd.Series({"a": 0, "b": None, "d": 1}, dtype="Int64")
    assert fit(graph, numbers).transduction_.tolist() == [1, 1, 0, 0]
    with pytest.raises(InputError, match="not vertices of the graph, such as 'A'"):
        fit(graph, {"A": 0, "d": 1})
    with pytest.raises(InputError, match="'a' more than once"):
        fit(graph, pd.Series([0, 1], ["a", "a"]))


def test_numbered_vertices_are_names_too():
    y = pd.Series([0, -1, -1, 1])
    assert Spore().fit(nx.path_graph([3, 2, 1, 0]), y).transduction_.tolist() == [1, 1, 0, 0]
    with pytest.warns(UserWarning, match="matched by position"):
        assert Spore().fit(nx.path_graph([1, 2, 3, 4]), y).transduction_.tolist() == [0, 0, 1, 1]


def test_a_frame_of_features_is_matched_by_name_and_may_hold_text():
    A, y = blocks(alike(2, 1), n=100)
    graph = nx.relabel_nodes(nx.from_scipy_sparse_array(A), lambda i: f"v{i}")
    frame = pd.DataFrame(features_of(y, 0, width=2), index=list(graph)).convert_dtypes()
    frame["team"] = np.where(y, "sales", "design")
    frame.loc["v3", 0] = pd.NA
    model = VertexClassifier(folds=0).fit(graph, hide(y, 30), frame.iloc[:0:-1])
    assert accuracy(model, y) > 0.95
    with pytest.raises(InputError, match="names in the features"):
        VertexClassifier().fit(graph, hide(y, 30), frame.rename({"v1": "w1"}))


def test_an_unused_edge_attribute_gets_a_warning_and_can_be_named():
    graph, y = nx.Graph(), {"a": 0, "c": 1}
    graph.add_weighted_edges_from([("a", "b", 1), ("b", "c", 9)], weight="calls")
    for estimator in Spore(), GraphBaseline(), VertexClassifier():
        with pytest.warns(UserWarning, match="'calls'.*weight=NAME"):
            estimator.fit(graph, y)
    for estimator in GraphBaseline(weight="calls"), VertexClassifier(weight="calls"):
        assert estimator.fit(graph, y).transduction_.tolist() == [0, 1, 1]


def weighted_case():
    A, y = blocks(alike(3, 1), n=150, degree=20)
    return A.multiply(np.where(y[:, None] == y, 1e-3, 1e-4)).tocsr(), y


@pytest.mark.parametrize("method", BASELINES)
def test_baselines_take_weights_only_when_asked(method):
    W, y = weighted_case()
    shown = hide(y, 45)
    plain, weighted = (GraphBaseline(method, weight=w).fit(W, shown) for w in (None, "weight"))
    np.testing.assert_array_equal(plain.scores_, GraphBaseline(method).fit(W > 0, shown).scores_)
    assert (plain.notes_, weighted.notes_) == (["weights ignored"], [])
    assert accuracy(weighted, y) > 0.8 > accuracy(plain, y)
    scaled = GraphBaseline(method, weight="weight").fit(W * 1e7, shown)
    np.testing.assert_allclose(scaled.scores_, weighted.scores_, atol=1e-4)


def test_small_weights_give_the_textbook_results():
    W, y = weighted_case()
    shown, dense = hide(y, 45), W.toarray()
    ours = GraphBaseline("label-spreading", weight="weight").fit(W, shown)
    theirs = LabelSpreading(lambda *_: dense, alpha=0.9, max_iter=1000, tol=1e-10)
    theirs.fit(dense, shown)
    np.testing.assert_allclose(ours.scores_, theirs.label_distributions_, atol=1e-6)
    scale = dense.sum(axis=1) ** -0.5
    inverse = np.linalg.pinv(np.eye(150) - scale[:, None] * dense * scale, rcond=1e-10)
    expected = inverse * 150 / np.trace(inverse)
    np.testing.assert_allclose(laplacian_kernel(as_network(W), True), expected, atol=1e-8)


def test_a_solve_that_does_not_converge_says_so():
    hilbert = sparse.csr_array(1 / (np.arange(1, 15) + np.arange(14)[:, None]))
    with pytest.warns(ConvergenceWarning):
        fill.solve_definite(hilbert, np.eye(14)[:, -1:])


def test_a_network_keeps_weights_and_directions_through_renumbering():
    network = simplify(3, [0, 0, 1, 2, 2], [1, 1, 0, 1, 2], [1, 2, 5, 4, 9], directed=True)
    moved = network.renumbered([3, 0, 1], 4)
    assert dict(moved.arcs.todok()) == {(3, 0): 3, (0, 3): 5, (1, 0): 4}
    assert moved.weights[0].toarray().tolist() == [0, 4, 0, 5]
    assert moved.notes == ("loops left out: 1",)
    assert moved.simplified[1:] == ("directions ignored", "weights ignored")


def test_the_memory_guard_heeds_the_control_group(monkeypatch):
    monkeypatch.setattr(memory, "granted_bytes", lambda: 1e8)
    with pytest.raises(InputError, match=r"limited to 0\.1 GB.*--method auto"):
        Spore().fit(nx.path_graph(1000), {0: 0, 999: 1})
