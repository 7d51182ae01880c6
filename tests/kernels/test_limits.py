"""Work that is too large is refused, with advice."""

import networkx as nx
import numpy as np
import pytest
from kernels import literal

from graphgram import Graphs, InputError
from graphgram.kernels import Nspdk, OddSt, RandomWalk, ShortestPath, WeisfeilerLehman, limits

SEARCHING = [ShortestPath(), OddSt(4), Nspdk(2, 4)]


def test_walks_explode_on_a_dense_graph_with_many_labels():
    graphs = [literal.labelled(nx.complete_graph(n), range(n)) for n in (2, 40)]
    with pytest.raises(InputError, match=r"graph 2: .*4,000,000 features.*smaller"):
        RandomWalk(8).fit_transform(graphs)


@pytest.mark.parametrize("kernel", SEARCHING)
def test_a_huge_graph_is_left_to_wl(kernel):
    n = limits.MAX_NODES + 1
    path = Graphs.from_edges([n], [(u, u + 1) for u in range(n - 1)], [0] * n, ids=["long"])
    with pytest.raises(InputError, match=r"graph long: 10,001 nodes.*use the kernel wl"):
        kernel.fit_transform(path)
    assert WeisfeilerLehman(1).fit_transform(path)[0, 0] == n**2 + (n - 2) ** 2 + 4


@pytest.mark.parametrize("kernel", [*SEARCHING, RandomWalk(4)])
def test_any_limit_gives_the_right_matrix_or_an_error(kernel, monkeypatch):
    graphs = [literal.labelled(nx.grid_2d_graph(4, 5), "ABCDEAB")]
    expected, refused = kernel.fit_transform(graphs), []
    for limit in 2 ** np.arange(15):
        monkeypatch.setattr(limits, "MAX_GRAPH_FEATURES", int(limit))
        try:
            np.testing.assert_array_equal(kernel.fit_transform(graphs), expected)
            refused.append(False)
        except InputError:
            refused.append(True)
    assert refused[0] and not refused[-1]
    assert refused == sorted(refused, reverse=True)


@pytest.mark.parametrize("kernel", [*SEARCHING, RandomWalk(4), WeisfeilerLehman()])
def test_too_many_features_in_all(kernel, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FEATURES", 10)
    with pytest.raises(InputError, match="over 10 features in all"):
        kernel.features(literal.awkward())


def test_a_matrix_larger_than_memory():
    n = 2_000_000
    graphs = Graphs.from_edges(np.zeros(n, int), [], ids=[""] * n)
    with pytest.raises(InputError, match=r"needs 48,000\.0 GB.*Take a sample"):
        WeisfeilerLehman().fit_transform(graphs)
