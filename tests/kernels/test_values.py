"""The kernels against their definitions, check values and mathematical properties."""

import itertools
import random

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from kernels import literal
from numpy.testing import assert_allclose, assert_array_equal

from graphgram import InputError, rcr, read_graphs
from graphgram.complexity import normalize
from graphgram.graphs.convert import as_graphs
from graphgram.kernels import KERNELS, Nspdk, OddSt, RandomWalk, gram_matrices, nspdk, products

# K[0, 0], K[0, 1], the sum of K, the sum after cosine normalisation, and the RCR after it.
MUTAG = [
    ("wl", {"eta": 1}, [304, 188, 8705974, 32559.5163245], 0.7278622),
    ("wl", {"eta": 3}, [374, 210, 9991994, 28717.5754735], 0.7958267),
    ("wl", {"eta": 8}, [469, 210, 10186335, 20969.0758889], 0.8962724),
    ("shortest_path", {}, [6660, 2950, 202174524, 30047.1386427], 0.7707661),
    ("random_walk", {"eta": 1}, [1235, 722, 35688513, 34189.6832714], 0.6942431),
    ("random_walk", {"eta": 3}, [40295, 18436, 1096759195, 33944.3033766], 0.6979753),
    ("random_walk", {"eta": 8}, [282881565, 69705022, 8.31078126952e12, 33257.8839622], 0.7103694),
    ("odd_st", {"eta": 1, "omega": 1.0}, [2344, 1510, 73450408, 34377.2635703], 0.6902432),
    (
        "odd_st",
        {"eta": 3, "omega": 0.5},
        [11474.6691284, 6896.0859375, 391277435.296, 34096.1530087],
        0.6965049,
    ),
    (
        "odd_st",
        {"eta": 3, "omega": 1.4},
        [42386.6892936, 23192.9975424, 1319628479.52, 31964.4393572],
        0.7408853,
    ),
    (
        "odd_st",
        {"eta": 8, "omega": 1.8},
        [204752948.357, 142793.443307, 2.04571668175e15, 1453.244951],
        0.9963925,
    ),
    ("nspdk", {"eta": 1, "d": 1}, [4, 3.64647261475, 109023.216904, 27255.804226], 0.8142400),
    ("nspdk", {"eta": 3, "d": 4}, [20, 9.07306641254, 282519.795902, 14125.9897951], 0.9506302),
    ("nspdk", {"eta": 8, "d": 8}, [76, 11.4585870866, 413995.379234, 6139.90499854], 0.9897230),
]
CASES = [
    ("wl", {"eta": 0}),
    ("wl", {"eta": 3}),
    ("wl", {"eta": 2, "edge_labels": True}),
    ("wl_oa", {"eta": 2}),
    ("shortest_path", {}),
    ("random_walk", {"eta": 0}),
    ("random_walk", {"eta": 3}),
    ("odd_st", {"eta": 0, "omega": 0.5}),
    ("odd_st", {"eta": 2, "omega": 0.7}),
    ("odd_st", {"eta": 5, "omega": 1.4}),
    ("nspdk", {"eta": 0, "d": 0}),
    ("nspdk", {"eta": 3, "d": 2}),
]
each_case = pytest.mark.parametrize(("kernel", "setting"), CASES)


def matrix(kernel, graphs, **setting):
    return KERNELS[kernel](**setting).fit_transform(graphs)


@pytest.fixture(scope="module")
def mutag(mutag_dir):
    return read_graphs(mutag_dir)[0]


@pytest.fixture(scope="module")
def many():
    """More graphs than one panel holds, with common, rare and identical features."""
    rng = random.Random(0)
    return [
        literal.labelled(nx.gnm_random_graph(6, rng.randrange(9), i), rng.choices("AAABCD", k=6))
        for i in range(products.PANEL + 45)
    ]


@pytest.mark.parametrize(("kernel", "setting", "expected", "ratio"), MUTAG)
def test_check_values_on_mutag(mutag, kernel, setting, expected, ratio):
    K = matrix(kernel, mutag, **setting)
    assert_allclose([K[0, 0], K[0, 1], K.sum(), normalize(K).sum()], expected, rtol=1e-10)
    assert rcr(normalize(K)) == pytest.approx(ratio, abs=1e-7)


@each_case
@given(graphs=st.lists(literal.small_graphs(), min_size=1, max_size=4))
def test_random_graphs_match_the_definition(kernel, setting, graphs):
    expected = literal.gram(kernel, graphs, **setting)
    assert_allclose(matrix(kernel, graphs, **setting), expected, rtol=1e-12)


@each_case
def test_empty_edgeless_disconnected_and_complete_graphs(kernel, setting):
    graphs = literal.awkward()
    expected = literal.gram(kernel, graphs, **setting)
    assert_allclose(matrix(kernel, graphs, **setting), expected, rtol=1e-12)
    lengths = np.sqrt(np.where(expected.diagonal() > 0, expected.diagonal(), 1))
    cosines = matrix(kernel, graphs, normalize=True, **setting)
    assert_allclose(cosines, expected / np.outer(lengths, lengths), rtol=1e-12)


@each_case
def test_order_of_nodes_and_graphs_does_not_matter(kernel, setting, many):
    rng = random.Random(1)
    order = rng.sample(range(40), 40)
    shuffled = []
    for graph in (many[i] for i in order):
        shuffled.append(nx.Graph())
        shuffled[-1].add_nodes_from(rng.sample(list(graph.nodes(data=True)), len(graph)))
        shuffled[-1].add_edges_from(graph.edges(data=True))
    expected = matrix(kernel, many[:40], **setting)[np.ix_(order, order)]
    assert_allclose(matrix(kernel, shuffled, **setting), expected, rtol=1e-12)


@each_case
def test_matrix_is_the_symmetric_semidefinite_product_of_the_features(kernel, setting, many):
    graphs = as_graphs([*many, many[0]])
    K = matrix(kernel, graphs, **setting)
    features = KERNELS[kernel](**setting).features(graphs)
    assert_allclose(K, (features @ features.T).toarray(), rtol=1e-12)
    assert_array_equal(K, K.T)
    assert K.min() >= 0
    assert np.linalg.eigvalsh(K)[0] > -1e-12 * np.trace(K)
    assert_allclose(K[0], K[-1], rtol=1e-14)


def test_a_full_dense_part_spills_into_the_sparse_one(mutag, monkeypatch):
    expected = matrix("odd_st", mutag[:12], eta=4, omega=1.2)
    monkeypatch.setattr(products, "MAX_DENSE", 0)
    assert_allclose(matrix("odd_st", mutag[:12], eta=4, omega=1.2), expected, rtol=1e-12)


@pytest.mark.parametrize("shared_bytes", [0, 20_000, nspdk.SHARED_BYTES])
@pytest.mark.parametrize("kernel", KERNELS)
def test_a_matrix_does_not_depend_on_the_rest_of_the_grid(kernel, shared_bytes, mutag, monkeypatch):
    monkeypatch.setattr(nspdk, "SHARED_BYTES", shared_bytes)
    axes = {"eta": [0, 1, 4], "d": [1, 3], "omega": [0.5, 1.6], "edge_labels": [False, True]}
    axes = {name: axes[name] for name in axes if name in KERNELS[kernel]().get_params()}
    grid = [dict(zip(axes, point, strict=True)) for point in itertools.product(*axes.values())]
    settings = grid + grid[::-1] + random.Random(0).sample(grid, len(grid))
    seen = []
    for setting, K in gram_matrices(mutag[:30], kernel, settings):
        assert_array_equal(K, matrix(kernel, mutag[:30], **setting))
        K.fill(np.nan)  # the caller owns it
        seen.append(setting)
    assert seen == settings
    assert list(gram_matrices(mutag, kernel, [])) == []


def test_the_papers_grid_has_152_matrices():
    grids = [cls.paper_grid.values() for cls in KERNELS.values() if cls.paper_grid]
    assert sum(len(list(itertools.product(*grid))) for grid in grids) == 152


def test_long_walks_do_not_wrap_around():
    graphs = [literal.labelled(nx.complete_graph(30)), literal.labelled(nx.cycle_graph(5))]
    counts = np.array([[30 * 29.0**k for k in range(41)], [5 * 2.0**k for k in range(41)]])
    assert_allclose(RandomWalk(40).fit_transform(graphs), counts @ counts.T, rtol=1e-12)


@pytest.mark.parametrize(
    ("kernel", "setting"), [("shortest_path", {}), ("odd_st", {"eta": 6, "omega": 0.9})]
)
def test_a_graph_with_more_entries_than_one_batch(kernel, setting):
    graphs = [literal.labelled(nx.random_labeled_tree(300, seed=0), "ABCAA")]
    graphs += [literal.labelled(nx.star_graph(270), "AB")]
    expected = literal.gram(kernel, graphs, **setting)
    assert_allclose(matrix(kernel, graphs, **setting), expected, rtol=1e-12)


def test_overflow_is_an_error_unless_normalising_avoids_it():
    graphs = [
        literal.labelled(g) for g in (nx.path_graph(3), nx.star_graph(400), nx.star_graph(401))
    ]
    with pytest.raises(InputError, match=r"graph number 2 overflow.*smaller eta or omega"):
        OddSt(1, 10.0).fit_transform(graphs)
    with pytest.raises(InputError, match="overflow"):
        list(gram_matrices(graphs, "odd_st", [{"eta": 1, "omega": 10.0}]))
    with pytest.raises(InputError, match="overflow"):
        RandomWalk(100).fit_transform([literal.labelled(nx.complete_graph(60))])
    kernel = OddSt(1, 10.0, normalize=True)
    assert_allclose(kernel.fit_transform(graphs), np.eye(3), atol=1e-100)
    assert_allclose(kernel.transform(graphs), np.eye(3), atol=1e-100)


@pytest.mark.parametrize("kernel", ["wl", "odd_st"])
def test_a_normalised_sweep_equals_the_definition(kernel):
    graphs = [literal.labelled(nx.star_graph(n), "AB") for n in (3, 4, 120, 121)]
    # At ω = 200 the largest weight is 1e280: rescaled, yet within the definition's reach.
    omegas = [{"omega": omega} for omega in (0.5, 200.0, 1.2)] if kernel == "odd_st" else [{}]
    settings = [{"eta": 1, **omega} for omega in omegas]
    for setting, K in gram_matrices(graphs, kernel, settings, normalize=True):
        expected = literal.gram(kernel, graphs, **setting)
        lengths = np.sqrt(expected.diagonal())
        assert_allclose(K, expected / lengths / lengths[:, None], rtol=1e-10, atol=1e-200)


def test_nspdk_uses_edge_labels():
    graphs = [literal.labelled(nx.path_graph(2), "A", bond) for bond in "-="]
    assert_allclose(Nspdk(1, 1).fit_transform(graphs), [[4, 2], [2, 4]])
