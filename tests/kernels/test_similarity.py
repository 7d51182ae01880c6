import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.metrics.pairwise import cosine_similarity

from graphgram import InputError
from graphgram.graphs.convert import as_graphs
from graphgram.kernels import KERNELS, MinMax, ShortestPath, WeisfeilerLehman
from graphgram.kernels.similarity import Reference, joined


def random_graphs(seed, count=30):
    rng, graphs = np.random.default_rng(seed), []
    for _ in range(count):
        graph = nx.path_graph(rng.integers(2, 9))
        graph.add_edges_from(rng.integers(len(graph), size=(2, 2)).tolist())
        nx.set_node_attributes(graph, {u: rng.choice(list("CCNO")) for u in graph}, "label")
        graphs.append(graph)
    return as_graphs(graphs)


@given(st.integers(0, 999), st.sampled_from(sorted(KERNELS)))
def test_both_similarities_follow_their_formulas(seed, name):
    graphs, kernel = random_graphs(seed), KERNELS[name]()
    X = kernel.features(graphs).toarray()
    pairs = X[20:, None], X[None, :20]
    expected = np.minimum(*pairs).sum(axis=2) / np.maximum(*pairs).sum(axis=2)
    found = clone(MinMax(kernel)).fit(graphs[:20]).transform(graphs[20:])
    np.testing.assert_allclose(found, expected, atol=1e-12)
    for min_max, matrix in ((True, expected), (False, cosine_similarity(X[20:], X[:20]))):
        reference = Reference(joined(kernel._blocks(graphs[:20])), min_max)
        found = reference.compare(joined(kernel._blocks(graphs[20:])))
        np.testing.assert_allclose(found, matrix, atol=1e-5)
        parts = reference.by_feature(joined(kernel._blocks(graphs[20])), np.arange(20.0))
        assert parts.sum() == pytest.approx(matrix[0] @ np.arange(20), rel=1e-4)


def test_a_row_does_not_depend_on_its_batch():
    graphs = random_graphs(0, 600)
    fitted = MinMax(KERNELS["nspdk"](1, 3)).fit(graphs)
    K = fitted.transform(graphs)
    np.testing.assert_array_equal(fitted.transform(graphs[555]), K[[555]])
    assert np.linalg.eigvalsh(K)[0] > -1e-9


def test_graphs_with_no_features_are_alike():
    K = MinMax(ShortestPath()).fit_transform(["C", "[He]", "CC"])
    np.testing.assert_array_equal(K, [[1, 1, 0], [1, 1, 0], [0, 0, 1]])


def test_min_max_needs_a_kernel():
    with pytest.raises(InputError, match="takes a kernel"):
        MinMax("wl").fit(["CC"])
    assert MinMax(WeisfeilerLehman()).set_params(kernel__eta=1).kernel.eta == 1
