"""A molecule's atoms as a table of plain properties, and the labellings that follow from it.

Saved models depend on the labels. So they come from facts such as the element and the charge, by
the rules here, and never from RDKit's hashes or patterns, which change between its versions.
"""

import re
from contextlib import suppress
from functools import cache, cached_property
from typing import Any

import numpy as np

from graphgram._utils.jit import jit
from graphgram.graphs import Graphs, label_code
from graphgram.graphs.molecules import rdkit
from graphgram.kernels.hashing import chain

FACTS = ("element", "hydrogens", "charge", "in_ring", "isotope", "stereo")
MEASURES = ("mass", "logp", "refractivity", "polar_area", "area", "partial_charge")
HALOGENS = (9, 17, 35, 53)

_CHARGE, _ISOTOPE = re.compile(r"[+-]\d*[]:]"), re.compile(r"\[\d")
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


def atom_table(molecules: list[Any], smiles: list[str]) -> np.ndarray:
    """A row for each atom of the molecules, with the columns FACTS and then MEASURES.

    A screen spends much of its time here. So RDKit is not asked for what the SMILES rule out, and
    it does one job on all of the molecules before the next, which is nearly twice as fast.
    """
    from rdkit.Chem import Atom, rdMolDescriptors, rdPartialCharges

    sizes = [molecule.GetNumAtoms() for molecule in molecules]
    starts = np.cumsum([0, *sizes]).tolist()
    atoms = [m.GetAtomWithIdx(i) for m, n in zip(molecules, sizes, strict=True) for i in range(n)]
    table = np.zeros((len(FACTS) + len(MEASURES), len(atoms)))
    element, hydrogens, charge, in_ring, isotope, stereo = table[: len(FACTS)]
    element[:] = list(map(Atom.GetAtomicNum, atoms))
    hydrogens[:] = list(map(Atom.GetTotalNumHs, atoms))
    in_ring[:] = list(map(Atom.IsInRing, atoms))
    for molecule, text, own in zip(molecules, smiles, map(slice, starts, starts[1:]), strict=True):
        if _CHARGE.search(text):
            charge[own] = list(map(Atom.GetFormalCharge, atoms[own]))
        if _ISOTOPE.search(text):
            isotope[own] = list(map(Atom.GetIsotope, atoms[own]))
        if any(mark in text for mark in "@/\\"):
            _fill_cip_codes(stereo[own], molecule, atoms[own], text)
    mass, logp, refractivity, polar_area, area, partial_charge = table[len(FACTS) :]
    mass[:] = _masses()[element.astype(int)]
    crippen = [pair for m in molecules for pair in rdMolDescriptors._CalcCrippenContribs(m)]
    logp[:], refractivity[:] = np.array(crippen).T
    polar_area[:] = [part for m in molecules for part in rdMolDescriptors._CalcTPSAContribs(m)]
    areas = [rdMolDescriptors._CalcLabuteASAContribs(molecule)[0] for molecule in molecules]
    area[:] = [parts[i] for parts, n in zip(areas, sizes, strict=True) for i in range(n)]
    for molecule in molecules:
        rdPartialCharges.ComputeGasteigerCharges(molecule)
    partial_charge[:] = [atom.GetDoubleProp("_GasteigerCharge") for atom in atoms]
    return np.nan_to_num(table.T, posinf=0, neginf=0)  # Metals have no partial charge.


@cache
def _masses() -> np.ndarray:
    return np.array(list(map(rdkit().Chem.GetPeriodicTable().GetAtomicWeight, range(119))))


def _fill_cip_codes(codes: np.ndarray, molecule: Any, atoms: list[Any], smiles: str) -> None:
    """R or S for a stereocentre, and E or Z for both ends of a double bond."""
    from rdkit.Chem.rdCIPLabeler import AssignCIPLabels

    def code(part: Any) -> int:
        return _CIP_CODES.get(part.GetProp("_CIPCode"), 0) if part.HasProp("_CIPCode") else 0

    with suppress(RuntimeError, ValueError):  # The quicker, older codes then stay.
        AssignCIPLabels(molecule, maxRecursiveIterations=_CIP_STEPS)
    if "@" in smiles:
        codes[:] = list(map(code, atoms))
    if "/" in smiles or "\\" in smiles:
        for bond in map(molecule.GetBondWithIdx, range(molecule.GetNumBonds())):
            if found := code(bond):
                codes[[bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()]] += 16 * found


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
    def aromatic(self) -> np.ndarray:
        return self.around(bond="AROMATIC") > 0

    @cached_property
    def saturated(self) -> np.ndarray:
        return self.around(bond="SINGLE") == self.degree

    @cached_property
    def roles(self) -> dict[str, np.ndarray]:
        """What an atom can do in a binding site."""
        carbon, nitrogen, oxygen = self.are(6), self.are(7), self.are(8)
        has_h, aromatic, neutral = self.hydrogens > 0, self.aromatic, self.charge == 0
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
