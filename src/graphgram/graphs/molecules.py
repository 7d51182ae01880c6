"""Molecules as graphs, through RDKit: elements on the vertices, bond types on the edges."""

import re
from collections.abc import Callable
from contextlib import nullcontext
from functools import cache
from typing import Any, NamedTuple

from graphgram.errors import InputError


class Molecule(NamedTuple):
    """The vertices are the atoms in their order, less hydrogen unless there is nothing else."""

    elements: list[str]
    bonds: list[tuple[int, int]]
    bond_types: list[str]
    binary: bytes  # RDKit's, from which a learner can derive richer labels
    remarks: list[str]  # each completes "3 graphs ..."


@cache
def rdkit() -> Any:
    try:
        import rdkit.Chem
    except ImportError as error:
        raise InputError("reading SMILES or SDF needs RDKit: `pip install rdkit`") from error
    return rdkit


def parse_smiles(text: str) -> Any:
    """RDKit's molecule as it is written, with nothing perceived."""
    chem = rdkit().Chem
    what = f"the SMILES {text[:60] + '...' * (len(text) > 60)!r}"
    if not text:
        raise InputError("the SMILES is missing")
    if not (text.isascii() and text.isprintable()):  # RDKit would stop there without a word.
        raise InputError(f"cannot parse {what} (it has a character that SMILES does not use)")
    if " " in text.partition(" |")[0]:
        raise InputError(f"cannot parse {what} (it has a space in it)")
    options = chem.SmilesParserParams()
    options.sanitize = options.removeHs = options.parseName = False
    return _parsed(lambda: chem.MolFromSmiles(text, options), what)


def parse_mol_block(block: str) -> Any:
    read = rdkit().Chem.MolFromMolBlock
    return _parsed(lambda: read(block, sanitize=False, removeHs=False), "the molecule")


def _parsed(parse: Callable[[], Any], what: str) -> Any:
    base = rdkit().rdBase
    with base.BlockLogs():
        if (molecule := parse()) is not None:
            return molecule
    # Again, to hear the cause. Older versions of RDKit cannot tell it.
    with base.BlockLogs(), getattr(base, "CaptureErrorLog", nullcontext)() as log:
        parse()
    first = getattr(log, "messages", "").partition("\n")[0]
    first = re.sub(r"^\[.*?\] (SMILES Parse Error: )?| (for input|while parsing).*", "", first)
    raise InputError(f"cannot parse {what}" + (f" ({first.strip()})" if first.strip() else ""))


def perceive(molecule: Any) -> tuple[Any, bool]:
    """A copy with its aromatic rings found, and whether RDKit accepts its valences.

    Kekulé and aromatic spellings then give one graph. Real files hold charges and valences that
    RDKit rejects. Such a molecule is kept, with as much of the perception as succeeds.
    """
    chem = rdkit().Chem
    flags = chem.SanitizeFlags
    with rdkit().rdBase.BlockLogs():
        for steps in (flags.SANITIZE_ALL, flags.SANITIZE_ALL ^ flags.SANITIZE_PROPERTIES):
            copy = chem.Mol(molecule)
            if not chem.SanitizeMol(copy, steps, catchErrors=True):
                molecule = copy
                if steps == flags.SANITIZE_ALL:
                    return molecule, True
    molecule = chem.Mol(molecule)
    chem.FastFindRings(molecule)
    if any(atom.GetIsAromatic() and not atom.IsInRing() for atom in molecule.GetAtoms()):
        raise InputError("cannot parse the molecule (an aromatic atom is outside any ring)")
    return molecule, False


def as_molecule(molecule: Any) -> Molecule:
    """The graph of an RDKit molecule, the same for each of its spellings."""
    molecule, valid = perceive(molecule)
    symbols = [molecule.GetAtomWithIdx(i).GetSymbol() for i in range(molecule.GetNumAtoms())]
    kept = [i for i, symbol in enumerate(symbols) if symbol != "H"] or range(len(symbols))
    position = {atom: i for i, atom in enumerate(kept)}
    bonds, types = [], []
    for bond in map(molecule.GetBondWithIdx, range(molecule.GetNumBonds())):
        u, v = bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()
        if u in position and v in position:
            bonds.append((position[u], position[v]))
            types.append(str(bond.GetBondType()))
    remarks = [] if valid else ["with a valence or aromatic ring that RDKit rejects: read as drawn"]
    if "*" in symbols:
        remarks.append("with a wildcard atom, which counts as an element of its own")
    return Molecule([symbols[i] for i in kept], bonds, types, molecule.ToBinary(), remarks)
