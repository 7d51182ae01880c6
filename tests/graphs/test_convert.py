"""Molecules in every spelling, and the attributes of other libraries' graphs."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from graphgram import Graphs, InputError
from graphgram.graphs import convert, molecules
from graphgram.graphs.convert import as_graphs
from graphgram.kernels import WeisfeilerLehman

pytestmark = pytest.mark.filterwarnings("error")

SMILES = ["Oc1ccccc1", "c1ccc2[nH]ccc2c1", "CC(=O)[O-].[Na+]", "O=c1cccc[nH]1", "C", "[H][H]"]
PATH = np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0]])
POINTS = np.array([[0.5, 1.0], [2.0, 0.25], [-1.0, 3.0]])


@pytest.fixture
def chem():
    return pytest.importorskip("rdkit.Chem")


def assert_equal(graphs, expected):
    for name in ("node_ptr", "edge_ptr", "neighbours", "node_labels", "edge_labels"):
        assert_array_equal(getattr(graphs, name), getattr(expected, name), name)


def path(on_edges=None, **on_nodes):
    graph = nx.path_graph(3)
    for name, values in on_nodes.items():
        nx.set_node_attributes(graph, dict(enumerate(values)), name)
    for name, values in (on_edges or {}).items():
        nx.set_edge_attributes(graph, dict(zip(graph.edges, values, strict=True)), name)
    return graph


def expected_path(node_labels="CNO", edge_labels=None):
    return Graphs.from_edges([3], [(0, 1), (1, 2)], list(node_labels), edge_labels)


def by_name(X, node_label=None, edge_label=None, node_attributes=None):
    names = {"node_label": node_label, "edge_label": edge_label}
    return Graphs.from_networkx(X, **names, node_attributes=node_attributes)


@pytest.mark.parametrize("clear_flags", [False, True])
def test_a_kekulised_molecule_is_the_same_and_is_left_as_it_was(chem, clear_flags):
    kekulised = [chem.MolFromSmiles(text) for text in SMILES]
    for molecule in kekulised:
        chem.Kekulize(molecule, clear_flags)
    assert_equal(as_graphs(kekulised), as_graphs(SMILES))
    assert chem.BondType.AROMATIC not in [bond.GetBondType() for bond in kekulised[0].GetBonds()]


def test_a_molecule_has_rdkits_heavy_atoms_and_bonds(chem):
    for text in [*SMILES[:-1], "[H]OC([2H])([H])C#N", "N->[Pt](Cl)Cl"]:
        theirs = chem.RemoveAllHs(chem.MolFromSmiles(text))
        ours = molecules.as_molecule(chem.AddHs(chem.MolFromSmiles(text)))
        assert ours.elements == [atom.GetSymbol() for atom in theirs.GetAtoms()]
        assert dict(zip(ours.bonds, ours.bond_types, strict=True)) == {
            (b.GetBeginAtomIdx(), b.GetEndAtomIdx()): str(b.GetBondType())
            for b in theirs.GetBonds()
        }


@pytest.mark.parametrize(
    "container",
    [
        tuple,
        iter,
        np.array,
        lambda texts: np.array(texts)[:, None],
        lambda texts: np.array(texts, dtype=object)[:, None],
        lambda texts: pd.Series(texts, index=range(60, 0, -10)),
        lambda texts: pd.Series(texts, dtype="category"),
        lambda texts: pd.DataFrame({"smiles": texts}),
    ],
)
def test_smiles_in_any_container(chem, container):
    assert_equal(as_graphs(container(SMILES)), as_graphs(map(chem.MolFromSmiles, SMILES)))


@pytest.mark.parametrize(
    ("X", "message"),
    [
        (pd.Series(["C", None]), "graph 2: it is (missing|None)"),
        (pd.Series(["C", pd.NA], dtype="string"), "graph 2: it is missing"),
        (["C", " "], "graph 2: the SMILES is missing"),
        (["C", "CC(C"], r"graph 2: cannot parse the SMILES 'CC\(C' \(extra open parenth"),
        (pd.DataFrame({"smiles": ["C"], "y": [1]}), "one column .* 'smiles', 'y'"),
        ("CCO", "Put one SMILES in a list"),
    ],
)
def test_a_bad_smiles_is_named_with_its_cause(chem, X, message):
    with pytest.raises(InputError, match=message):
        as_graphs(X)


@pytest.mark.parametrize("symbol", ["R", "R#", "R1", "A", "Q", "*"])
def test_every_wildcard_is_one_label(chem, symbol):
    block = chem.MolToMolBlock(chem.MolFromSmiles("ICO")).replace(" I  ", f" {symbol:3}")
    graphs = as_graphs([molecules.parse_mol_block(block), "[1*]CO", "[*:2]CO", "*CO"])
    assert_equal(graphs, as_graphs(["*CO"] * 4))
    assert {chem.MolToSmiles(chem.Mol(each)) for each in graphs.graph_data["molecule"]} == {"*CO"}


def test_rdkits_cause_is_kept_for_a_mol_block(chem):
    block = chem.MolToMolBlock(chem.MolFromSmiles("ICO"))
    with pytest.raises(InputError, match="Element 'Zz' not found"):
        molecules.parse_mol_block(block.replace(" I  ", " Zz "))
    with pytest.raises(InputError, match="Cannot convert"):
        molecules.parse_mol_block(block.replace("  3  2  0", "  x  2  0"))
    with pytest.raises(InputError, match="an atom that it does not have"):
        molecules.parse_mol_block(block.replace("  2  3  1", "  2  9  1"))


@pytest.mark.parametrize("gap", ["", " ", pd.NA, None, np.nan, np.float32("nan")])
def test_a_missing_node_label_is_no_label(gap):
    with pytest.raises(InputError, match="graph 1: node 1 has no label"):
        as_graphs([path(label=["C", gap, "O"])])
    with pytest.warns(UserWarning, match="degrees are used"):
        assert_equal(as_graphs([path(label=[gap] * 3)]), expected_path("121"))


def test_unused_attributes_are_named_once_and_can_be_chosen():
    graph = path({"kind": "sd", "weight": [1, 1.0]}, label="CNO", charge=[0.0, 1.0, -0.5])
    with pytest.warns(UserWarning) as caught:
        assert_equal(as_graphs([graph] * 2)[0], expected_path())
    assert [str(one.message).partition(".")[0] for one in caught] == [
        "These node attributes are not used: 'charge'",
        "These edge attributes are not used: 'kind'",
    ]
    chosen = by_name([graph], edge_label="kind", node_attributes="charge")
    assert_equal(chosen, expected_path("CNO", ["s", "d"]))
    assert chosen.node_data["attributes"].tolist() == [[0], [1], [-0.5]]
    assert_equal(by_name([graph], [], []), expected_path("121"))
    with pytest.raises(InputError, match=r"no edge has the attribute 'type'.*'kind'"):
        by_name([graph], edge_label="type")


def test_several_attributes_make_one_label():
    graphs = by_name([path(a="CCC", b=[0, 1, 0.0]), path(a="NCC", b=[0, 0, 1])], ["a", "b"])
    assert pd.factorize(graphs.node_labels)[0].tolist() == [0, 1, 0, 2, 0, 1]


@pytest.mark.parametrize("structure", [PATH * 0.5, [(0, 1, 1), (1, 2, 3)], {0: {1: 2}, 1: {2: 1}}])
def test_weights_are_warned_of(structure):
    with pytest.warns(UserWarning, match="edge attributes are not used: 'weight'"):
        assert_equal(as_graphs([[structure, dict(enumerate("CNO"))]]), expected_path())


@pytest.mark.parametrize("form", ["adjacency", "dictionary", "all"])
@pytest.mark.parametrize("structure", [PATH, {2: [1], 1: [0, 2], 0: [1]}])
def test_grakel_takes_a_list_of_labels(structure, form):
    grakel = pytest.importorskip("grakel")
    graphs = as_graphs([grakel.Graph(structure, list("CNO"), graph_format=form), [PATH, [*"CNO"]]])
    assert_equal(graphs, Graphs.concatenate([expected_path()] * 2))


def test_continuous_attributes_reach_the_learner_and_the_kernels_say_that_they_ignore_them():
    grakel = pytest.importorskip("grakel")
    in_place_of_labels = [
        [PATH, dict(enumerate(POINTS))],
        [PATH, POINTS],
        grakel.Graph(PATH, dict(enumerate(POINTS.tolist()))),
        path(label=POINTS),
    ]
    graphs = as_graphs([*in_place_of_labels, nx.Graph(), path(attributes=POINTS)], continuous=True)
    assert_array_equal(graphs.node_data["attributes"], np.tile(POINTS, (5, 1)))
    for graph in in_place_of_labels:
        with pytest.raises(InputError, match=r"need discrete labels.*GraphClassifier"):
            as_graphs([graph])
    with pytest.warns(UserWarning, match="ignores the nodes' continuous attributes"):
        WeisfeilerLehman().fit([path(label="CNO", attributes=POINTS)])
    with pytest.warns(UserWarning, match="ignores the nodes' continuous attributes"):
        WeisfeilerLehman().fit(graphs)


@pytest.mark.parametrize(
    ("graphs", "message"),
    [
        ([path(attributes=[1, np.nan, 2])], "graph 1: node 1: attributes must be finite"),
        ([path(attributes=[1, 2])], "graph 1: node 2: attributes must be finite"),
        ([path(attributes=[[1], [1, 2], [3]])], "node 1 has 2 attributes, and others 1"),
        ([path(attributes=POINTS), path()], "graph 2: its nodes have 0 continuous attributes"),
    ],
)
def test_attributes_with_gaps_are_refused(graphs, message):
    with pytest.raises(InputError, match=message):
        as_graphs(graphs, continuous=True)


@given(st.lists(st.integers(0, 6), min_size=1, max_size=8), st.integers(1, 4))
def test_batches_do_not_show(sizes, batch):
    originals = [nx.gnp_random_graph(size, 0.5, seed=i) for i, size in enumerate(sizes)]
    for graph in originals:
        nx.set_node_attributes(graph, {u: {"label": u % 3, "features": [u, 0.5]} for u in graph})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(convert, "_BATCH", batch)
        graphs = as_graphs(originals, continuous=True)
    assert_equal(graphs, as_graphs(originals, continuous=True))
    assert graphs.ids.tolist() == [str(i + 1) for i in range(len(sizes))]
    assert len(graphs.neighbours) == 2 * sum(graph.number_of_edges() for graph in originals)
    if any(sizes):
        assert graphs.node_data["attributes"][:, 0].tolist() == [u for g in originals for u in g]
