import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdkit import Chem
from rdkit.Chem import Crippen, Descriptors

from graphgram.learning.atoms import Atoms
from graphgram.learning.bank import Bank
from graphgram.learning.describe import describe
from graphgram.learning.descriptors import descriptors
from graphgram.learning.views import MOLECULE_VIEWS

DRUGS = [
    "CC(=O)Oc1ccccc1C(=O)O",
    "CN1CC[C@]23c4c5ccc(O)c4O[C@H]2[C@@H](O)C=C[C@H]3[C@H]1C5",
    "CC/C(=C(\\c1ccccc1)c1ccc(OCCN(C)C)cc1)c1ccccc1",
    "O=[N+]([O-])c1ccc2[nH]ccc2c1",
    "C[C@H]1CC[C@@H](N)CC1",
    "CC(=O)[O-].[Na+]",
    "N=C(N)c1ccc(S(N)(=O)=O)cc1Cl",
    "[13CH3]C[S@](=O)c1ccccn1",
]


def similarities(graphs, others):
    return np.array(Bank(MOLECULE_VIEWS, describe(graphs)).compare(describe(others)))


@given(st.sampled_from(DRUGS), st.integers(1, 10_000))
def test_every_spelling_is_one_molecule(smiles, seed):
    molecule = Chem.MolFromSmiles(smiles)
    [shuffled] = Chem.MolToRandomSmilesVect(molecule, 1, seed)
    kekulised, mapped = Chem.MolFromSmiles(shuffled), Chem.MolFromSmiles(shuffled)
    Chem.Kekulize(kekulised, clearAromaticFlags=True)
    mapped.GetAtomWithIdx(0).SetAtomMapNum(7)
    with_hydrogens = Chem.AddHs(Chem.MolFromSmiles(shuffled))
    spellings = [smiles, shuffled, kekulised, Chem.MolToSmiles(kekulised), with_hydrogens, mapped]
    spellings += [
        Chem.MolToSmiles(with_hydrogens),
        Chem.MolFromMolBlock(Chem.MolToMolBlock(molecule)),
    ]
    assert len(set(describe(spellings).graph_data["identity"])) == 1
    found = similarities(DRUGS, spellings)
    assert np.ptp(found, axis=1).max() < 1e-5


@pytest.mark.parametrize(
    "pair",
    [
        ("c1ccccc1", "C1CCCCC1"),
        ("C[C@H](N)C(=O)O", "C[C@@H](N)C(=O)O"),
        ("C/C=C/C", "C/C=C\\C"),
        ("C[C@H]1CC[C@@H](N)CC1", "C[C@H]1CC[C@H](N)CC1"),
        ("CC(=O)O", "CC(=O)[O-]"),
        ("c1ccc2[nH]cnc2c1C", "c1ccc2nc[nH]c2c1C"),
    ],
)
def test_what_a_chemist_tells_apart_is_told_apart(pair):
    assert similarities(pair, pair)[0, 0, 1] < 0.95


def test_descriptors_agree_with_rdkit():
    plain = [smiles for smiles in DRUGS if "[13" not in smiles]
    found, molecules = descriptors(describe(plain)), list(map(Chem.MolFromSmiles, plain))
    np.testing.assert_allclose(found[:, 0], list(map(Crippen.MolLogP, molecules)), atol=0.01)
    np.testing.assert_allclose(found[:, 2], list(map(Descriptors.MolWt, molecules)), atol=0.01)
    np.testing.assert_allclose(found[:, 4], list(map(Descriptors.TPSA, molecules)), atol=0.01)


@pytest.mark.parametrize(
    ("smiles", "role", "atoms"),
    [
        ("CN(C)CC(=O)Nc1ccccn1", "basic", [1]),
        ("CN(C)CC(=O)Nc1ccccn1", "donor", [6]),
        ("CN(C)CC(=O)Nc1ccccn1", "acceptor", [1, 5, 12]),
        ("OC(=O)CC(=O)OC", "acidic", [1]),
        ("N=C(N)c1ccccc1[N+](=O)[O-]", "basic", [0]),
    ],
)
def test_roles(smiles, role, atoms):
    assert np.flatnonzero(Atoms(describe([smiles])).roles[role]).tolist() == atoms


def test_salts_are_stripped_and_neutralised():
    salts = ["[Na+].[O-]C(C)=O", "CC(=O)O.O", "CC(=O)O", "Cl.NCC", "CC[NH3+].[Cl-]"]
    graphs = describe(salts, strip_salts=True)
    assert graphs.graph_data["identity"].tolist() == ["CC(=O)O"] * 3 + ["CCN"] * 2
    assert graphs[0].node_data["origin"].tolist() == [1, 2, 3, 4]


@pytest.mark.parametrize("strip", [False, True])
def test_odd_molecules_are_described(strip):
    odd = ["[H][H]", "[H+]", "[He]", "*CC", "C(C)(C)(C)(C)C", "c1cccc1", "[Fe+2].[Cl-]", "[2H]OC"]
    odd += ["[H+].[Cl-]", "B1[H]B[H]1", "N->[Pt](<-N)(Cl)Cl", "[CH3]", "*[H]", "[H]/N=C/C"]
    graphs = describe(odd, strip)
    assert len(graphs.node_data["atom_table"]) == graphs.sizes.sum()
    assert np.isfinite(descriptors(graphs)).all()
    assert graphs.graph_data["bad_valence"][:8].nonzero()[0].tolist() == [4, 5]
