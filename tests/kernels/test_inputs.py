"""`Graphs`, and its conversion from other libraries."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from kernels import literal
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from graphgram import Graphs, InputError, read_graphs
from graphgram.graphs.convert import as_graphs
from graphgram.kernels import Nspdk
from graphgram.papers.oneto.report.features_figure import draw_features

# A path and an isolated node.
LABELS = {0: "C", 1: "N", 2: "O", 3: "S"}
ADJACENCY = np.array([[0, 1, 0, 0], [1, 0, 1, 0], [0, 1, 0, 0], [0, 0, 0, 0]])
PLAIN = Graphs.from_edges([4], [(0, 1), (1, 2)], list("CNOS"))
BONDED = Graphs.from_edges([4], [(0, 1), (1, 2)], list("CNOS"), [1, 2])


def assert_same(X, expected):
    ours, theirs = Nspdk().hashed_features(X), Nspdk().hashed_features(expected)
    assert_array_equal(ours[1], theirs[1])
    assert_allclose(ours[0].toarray(), theirs[0].toarray())


@pytest.mark.parametrize(
    "structure",
    [
        ADJACENCY,
        ADJACENCY.tolist(),
        sparse.csr_matrix(ADJACENCY),
        {(0, 1), (1, 0), (1, 2), (2, 1)},
        [(0, 1, 0.5), (2, 1, 2.0)],
        {(0, 1): 1.0, (1, 2): 1.0},
        {0: [1], 1: [0, 2], 2: [1]},
        {0: {1: 1.0}, 1: {2: 1.0}, 3: {}},
    ],
)
def test_grakel_inputs_keep_isolated_nodes(structure):
    assert_same([[structure, LABELS]], PLAIN)
    assert_same([(structure, LABELS, {(1, 0): 1, (1, 2): 2.0})], BONDED)


@pytest.mark.parametrize("form", ["adjacency", "dictionary", "all"])
@pytest.mark.parametrize("structure", [ADJACENCY, {0: [1], 1: [0, 2], 2: [1], 3: []}])
def test_grakel_graph_objects(structure, form):
    grakel = pytest.importorskip("grakel")
    bonds = {(0, 1): 1, (1, 0): 1, (1, 2): 2, (2, 1): 2}
    assert_same([grakel.Graph(structure, LABELS, bonds, graph_format=form)], BONDED)


@pytest.mark.parametrize("cls", [nx.Graph, nx.DiGraph, nx.MultiGraph])
@pytest.mark.parametrize(("node", "edge"), [("label", "label"), ("element", "order")])
def test_networkx_loses_only_directions_loops_and_repeats(cls, node, edge):
    graph = cls()
    graph.add_nodes_from((f"atom {u}", {node: label, "x": u}) for u, label in LABELS.items())
    for u, v, bond in [(0, 1, 1), (2, 1, 2), (1, 0, 1), (3, 3, 1)]:
        graph.add_edge(f"atom {u}", f"atom {v}", **{edge: bond})
    assert_same([graph], BONDED)
    assert_same(iter([graph]), BONDED)


def test_unlabelled_graphs_use_degrees_and_say_so():
    expected = Graphs.from_edges([4], [(0, 1), (1, 2)], [1, 2, 1, 0])
    for graph in (nx.from_numpy_array(ADJACENCY), ADJACENCY):
        with pytest.warns(UserWarning, match="degrees are used"):
            assert_same([graph], expected)


@pytest.mark.filterwarnings("ignore:.*SMILES are read from")
def test_rdkit_molecules_agree_with_the_reader(tmp_path):
    chem = pytest.importorskip("rdkit.Chem")
    smiles = ["C1=CC=CC=C1O", "CC(=O)[O-].[Na+]", "C", "N#CCl"]
    path = tmp_path / "molecules.csv"
    path.write_text("smiles,label\n" + "".join(f"{s},{i % 2}\n" for i, s in enumerate(smiles)))
    molecules = [chem.MolFromSmiles(s) for s in smiles]
    expected = read_graphs(path)[0]
    assert_same(molecules, expected)
    assert_same(pd.DataFrame({"mol": [chem.AddHs(m) for m in molecules]}), expected)


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ("MUTAG.zip", "read_graphs"),
        (nx.path_graph(3), "not one Graph"),
        (7, "not one int"),
        ([PLAIN, None], "graph 2: it is None"),
        (["CCO", "C1CC"], "graph 2: .*unclosed ring"),
        (np.zeros((3, 3)), "graph 1: neither an adjacency matrix"),
        ([[np.zeros((2, 3)), LABELS]], "not square"),
        ([np.full((2, 2), np.nan)], "graph 1: .*not finite"),
        ([[{(0, 9)}, LABELS]], "graph 1: node 9 has no label"),
        ([[ADJACENCY, LABELS, {(0, 1): 1}]], r"edge \(1, 2\) has no label"),
        ([[ADJACENCY, dict.fromkeys(LABELS, np.ones(2))]], "need discrete labels"),
        ([[ADJACENCY, LABELS], [ADJACENCY]], "graph 2: its nodes have no labels"),
    ],
)
def test_what_is_not_a_list_of_graphs(X, message):
    with pytest.raises(InputError, match=message):
        as_graphs(X)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([2], [(0, 2)]), "does not exist"),
        (([2], [(0, -1)]), "does not exist"),
        (([2, 2], [(1, 2)]), "joins two graphs"),
        (([3, -1], []), "negative"),
        (([2], [(0, 1)], ["C"]), "2 nodes need one label each"),
        (([2], [(0, 1)], None, [1, 2]), "1 edges need one label each"),
        (([2], [(0, 1)], None, None, ["a", "b"]), "one id each"),
    ],
)
def test_inconsistent_arrays(arguments, message):
    with pytest.raises(InputError, match=message):
        Graphs.from_edges(*arguments)


@pytest.mark.parametrize("key", [slice(None, None, -2), [5, 0, 5], np.arange(7) > 2, [-1]])
def test_indexing_and_joining(key):
    originals = literal.awkward()
    chosen = np.arange(7)[key]
    graphs = as_graphs(originals)[key]
    assert graphs.ids.tolist() == [str(i + 1) for i in chosen]
    assert_same(graphs, [originals[i] for i in chosen])
    assert_same(Graphs.concatenate(list(graphs)), graphs)


def test_an_edge_without_a_label_is_the_same_beside_labelled_ones():
    bare, bonded = nx.path_graph(3), nx.path_graph(3)
    for graph in (bare, bonded):
        nx.set_node_attributes(graph, "C", "label")
    nx.set_edge_attributes(bonded, "=", "label")
    assert_same(as_graphs([bare, bonded])[0], [bare])


def test_figure_of_features_names_what_it_draws():
    figure = draw_features(as_graphs([literal.labelled(nx.cycle_graph(6), "CCCNCC")]))
    notes = [ax.texts[-1].get_text() for ax in figure.axes]
    assert "ω^{7}" in notes[3]  # the root, and three nodes on either way round
    assert notes[5].endswith("(C, N, 3)")
    with pytest.raises(InputError, match="connected graph"):
        draw_features(PLAIN)
