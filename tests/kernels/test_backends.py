"""The GraKeL back end."""

import sys

import networkx as nx
import numpy as np
import pytest
from kernels import literal
from numpy.testing import assert_allclose

from graphgram import InputError, read_graphs
from graphgram.graphs.convert import as_graphs
from graphgram.kernels import KERNELS, WeisfeilerLehman, grakel_backend, gram_matrices
from graphgram.papers.oneto.backends import compare_backends

CASES = [
    ("wl", {"eta": 0}),
    ("wl", {"eta": 3}),
    ("shortest_path", {}),
    ("random_walk", {"eta": 0}),
    ("random_walk", {"eta": 3}),
]


@pytest.mark.parametrize("normalize", [False, True])
@pytest.mark.parametrize(("kernel", "setting"), CASES)
def test_backends_agree_on_awkward_graphs(kernel, setting, normalize):
    pytest.importorskip("grakel")
    graphs = as_graphs(literal.awkward())
    expected = KERNELS[kernel](**setting, normalize=normalize).fit_transform(graphs)
    theirs = KERNELS[kernel](**setting, normalize=normalize, backend="grakel")
    assert_allclose(theirs.fit_transform(graphs), expected, atol=1e-9)
    assert_allclose(theirs.fit(graphs[:5]).transform(graphs), expected[:, :5], atol=1e-9)
    assert_allclose(theirs.fit_transform(graphs[:3]), expected[:3, :3], atol=1e-9)


@pytest.mark.parametrize(("kernel", "setting"), CASES)
def test_backends_agree_on_molecules(kernel, setting, mutag_dir):
    table = compare_backends(read_graphs(mutag_dir)[0], kernel, [setting], seed=0)
    assert table.kernel.tolist() == [kernel]
    assert table.relative_difference.max() < 1e-12


def test_a_disagreement_is_an_error(monkeypatch):
    monkeypatch.setattr(grakel_backend, "shortest_path", lambda g, _: np.ones((len(g), len(g))))
    with pytest.raises(RuntimeError, match="back ends disagree on shortest_path"):
        compare_backends(as_graphs(literal.awkward()), "shortest_path", [{}], seed=0)


def test_without_grakel_the_message_names_the_setting(monkeypatch):
    monkeypatch.setitem(sys.modules, "grakel", None)
    graphs = literal.awkward()
    with pytest.raises(InputError, match="setting `backend` to native"):
        list(gram_matrices(graphs, "wl", [{"eta": 1}], backend="grakel"))
    ((_, K),) = gram_matrices(graphs, "nspdk", [{"eta": 1, "d": 1}], backend="grakel")
    assert_allclose(K, literal.gram("nspdk", graphs, eta=1, d=1))


def test_edge_labels_are_never_ignored():
    with pytest.raises(InputError, match="edge labels: set `backend` to native"):
        WeisfeilerLehman(edge_labels=True, backend="grakel").fit_transform(literal.awkward())


def test_work_that_only_grakel_cannot_do_is_sent_to_the_native_kernels():
    graphs = [literal.labelled(nx.path_graph(300))]
    with pytest.raises(InputError, match=r"would take hours.*`backend` to native"):
        list(gram_matrices(graphs, "random_walk", [{"eta": 3}], backend="grakel"))
