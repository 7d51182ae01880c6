"""A molecule's atoms as a table of plain properties, and the labellings that follow from it.

Saved models depend on the labels. So they come from facts such as the element and the charge, by
the rules here, and never from RDKit's hashes or patterns, which change between its versions.
"""

from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np

from graphgram._utils.jit import jit
from graphgram.graphs import Graphs, label_code
from graphgram.graphs.molecules import rdkit
from graphgram.kernels.hashing import chain

FACTS = ("element", "hydrogens", "charge", "in_ring", "aromatic", "isotope", "stereo")
MEASURES = ("mass", "logp", "refractivity", "polar_area", "area", "partial_charge")
HALOGENS = (9, 17, 35, 53)

_CIP_CODES = {code: i for i, code in enumerate("RSrsEZezMPmp", 1)}
_CIP_STEPS = 1_250_000  # about a second, which only a cage of hundreds of atoms reaches


def without_hydrogens(molecule: Any) -> Any:
    """A perceived molecule whose atoms are its graph's nodes, with its stereo assigned."""
    chem = rdkit().Chem
    molecule.UpdatePropertyCache(strict=False)
    if molecule.GetNumHeavyAtoms() < molecule.GetNumAtoms():
        bare = chem.RemoveAllHs(molecule, sanitize=False)
        molecule = bare if bare.GetNumAtoms() else molecule
        molecule.UpdatePropertyCache(strict=False)
        chem.GetSymmSSSR(molecule)
    chem.AssignStereochemistry(molecule, cleanIt=True, force=True)
    return molecule


def atom_table(molecule: Any, has_stereo: bool) -> np.ndarray:
    """A row for each atom, with the columns FACTS and then MEASURES."""
    from rdkit.Chem import rdMolDescriptors as calculate
    from rdkit.Chem.rdPartialCharges import ComputeGasteigerCharges

    atoms = list(map(molecule.GetAtomWithIdx, range(molecule.GetNumAtoms())))
    table = np.zeros((len(atoms), len(FACTS) + len(MEASURES)))
    table[:, [0, 1, 2, 3, 4, 5, 7]] = [
        (
            *(a.GetAtomicNum(), a.GetTotalNumHs(), a.GetFormalCharge()),
            *(a.IsInRing(), a.GetIsAromatic(), a.GetIsotope(), a.GetMass()),
        )
        for a in atoms
    ]
    if has_stereo:
        table[:, 6] = _cip_codes(molecule, atoms)
    table[:, 8:10] = calculate._CalcCrippenContribs(molecule)
    table[:, 10] = calculate._CalcTPSAContribs(molecule)
    table[:, 11] = list(calculate._CalcLabuteASAContribs(molecule)[0])
    ComputeGasteigerCharges(molecule)
    table[:, 12] = [atom.GetDoubleProp("_GasteigerCharge") for atom in atoms]
    return table


def _cip_codes(molecule: Any, atoms: list[Any]) -> list[int]:
    """R or S for a stereocentre, and E or Z for both ends of a double bond."""
    from rdkit.Chem.rdCIPLabeler import AssignCIPLabels

    def code(part: Any) -> int:
        return _CIP_CODES.get(part.GetProp("_CIPCode"), 0) if part.HasProp("_CIPCode") else 0

    with suppress(RuntimeError, ValueError):  # The quicker, older codes then stay.
        AssignCIPLabels(molecule, maxRecursiveIterations=_CIP_STEPS)
    codes = list(map(code, atoms))
    for bond in map(molecule.GetBondWithIdx, range(molecule.GetNumBonds())):
        if found := code(bond):
            for end in (bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()):
                codes[end] += 16 * found
    return codes


class Atoms:
    """The atoms of described molecules. Each of FACTS and MEASURES is an attribute."""

    def __init__(self, graphs: Graphs) -> None:
        self.graphs = graphs
        self.table = (graphs.node_data or {})["atom_table"]
        self.degree = np.diff(graphs.edge_ptr)
        self.sources = np.repeat(np.arange(len(self.degree)), self.degree)

    def __getattr__(self, name: str) -> np.ndarray:
        if name not in FACTS + MEASURES:
            raise AttributeError(name)
        return self.table[:, (FACTS + MEASURES).index(name)]

    def are(self, *elements: int) -> np.ndarray:
        return np.isin(self.element, elements)

    def around(self, which: Any = True, bond: str | None = None) -> np.ndarray:
        """How many of each atom's neighbours are among `which`, by any bond or one type."""
        counted = np.broadcast_to(which, self.degree.shape)[self.graphs.neighbours]
        if bond is not None:
            counted = counted & (self.graphs.edge_labels == np.uint64(label_code(bond)))
        return np.bincount(self.sources[counted], minlength=len(self.degree))

    @cached_property
    def saturated(self) -> np.ndarray:
        return self.around(bond="SINGLE") == self.degree

    @cached_property
    def roles(self) -> dict[str, np.ndarray]:
        """What an atom can do in a binding site."""
        carbon, nitrogen, oxygen = self.are(6), self.are(7), self.are(8)
        has_h, aromatic, neutral = self.hydrogens > 0, self.aromatic > 0, self.charge == 0
        acyl = self.are(6, 15, 16) & (self.around(self.are(7, 8, 16), "DOUBLE") > 0)
        amine = nitrogen & self.saturated & (self.around(carbon & self.saturated) == self.degree)
        amidine = carbon & (self.around(nitrogen, "SINGLE") > 0) & ~aromatic
        imine = nitrogen & (self.around(amidine, "DOUBLE") > 0)
        pyrrole = aromatic & (has_h | (self.degree == 3))
        amide = self.saturated & (self.around(acyl) > 0)
        hydroxyl = self.are(8, 16) & (self.degree == 1) & (has_h | (self.charge < 0))
        return {
            "donor": self.are(7, 8, 16) & has_h,
            "acceptor": (oxygen & (self.charge <= 0))
            | (nitrogen & neutral & ~pyrrole & ~amide & (amine | ~self.saturated)),
            "aromatic": aromatic,
            "halogen": self.are(*HALOGENS),
            "basic": amine
            | (imine & (self.around(oxygen) == 0))
            | (nitrogen & (self.charge > 0) & (self.around(self.charge < 0) == 0)),
            "acidic": acyl & (self.around(hydroxyl, "SINGLE") > 0),
        }

    def labellings(self) -> dict[str, np.ndarray]:
        facts = [self.element, self.degree, self.hydrogens, self.charge, self.in_ring, self.isotope]
        return {
            "atoms": codes_of(*facts),
            "stereo": codes_of(*facts, self.stereo),
            "roles": codes_of(*self.roles.values()),
        }


def codes_of(*columns: np.ndarray) -> np.ndarray:
    """A label for each row of these columns of whole numbers."""
    return _codes(np.array(columns).astype(np.int64).view(np.uint64))


@jit
def _codes(columns: np.ndarray) -> np.ndarray:
    codes = np.zeros(columns.shape[1], np.uint64)
    for c in range(len(columns)):
        for i in range(len(codes)):
            codes[i] = chain(codes[i], columns[c, i])
    return codes
