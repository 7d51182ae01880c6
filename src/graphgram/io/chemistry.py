"""Molecules as graphs, through RDKit: elements on the vertices, bond types on the edges."""

import re
from collections.abc import Callable
from contextlib import nullcontext
from functools import cache
from typing import Any

from graphgram.errors import InputError
from graphgram.io.records import MAX_NODES, Record

_SMILES = re.compile(
    r"(\[[^\]]*\]|Br|Cl|[BCNOPSFIbcnops*])(\[[^\]]*\]|Br|Cl|[BCNOPSFIbcnops\W\d])*+"
)


@cache
def _rdkit() -> Any:
    try:
        import rdkit.Chem
    except ImportError as error:
        raise InputError("reading SMILES or SDF needs RDKit: `pip install rdkit`") from error
    return rdkit


def looks_like_smiles(text: str) -> bool:
    """Whether a text is made of SMILES's symbols. It may still fail to parse."""
    text = text.partition(" |")[0]  # less any CXSMILES extension
    return " " not in text and bool(_SMILES.fullmatch(text))


def describe(molecule: Any) -> tuple[list[str], list[tuple[int, int]], list[str]]:
    """Elements, bonds and bond types, without hydrogen unless there is nothing else."""
    symbols = [molecule.GetAtomWithIdx(i).GetSymbol() for i in range(molecule.GetNumAtoms())]
    kept = [i for i, symbol in enumerate(symbols) if symbol != "H"] or range(len(symbols))
    position = {atom: i for i, atom in enumerate(kept)}
    edges, types = [], []
    for bond in map(molecule.GetBondWithIdx, range(molecule.GetNumBonds())):
        u, v = bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()
        if u in position and v in position:
            edges.append((position[u], position[v]))
            types.append(str(bond.GetBondType()))
    return [symbols[i] for i in kept], edges, types


def _cause(parse: Callable[[], Any]) -> str:
    """What RDKit logs when `parse` fails. Older versions cannot tell."""
    base = _rdkit().rdBase
    with base.BlockLogs(), getattr(base, "CaptureErrorLog", nullcontext)() as log:
        parse()
    first = getattr(log, "messages", "").partition("\n")[0]
    first = re.sub(r"^\[.*?\] (SMILES Parse Error: )?| (for input|while parsing).*", "", first)
    return f" ({first.strip()})" if first.strip() else ""


def _perceive(molecule: Any, record: Record) -> Any:
    """Find aromatic rings, so that Kekulé and aromatic spellings give one graph.

    Real files hold charges and valences that RDKit rejects. The kernels need neither, so such a
    molecule is kept, with as much of the perception as succeeds.
    """
    chem = _rdkit().Chem
    flags = chem.SanitizeFlags
    for steps in (flags.SANITIZE_ALL, flags.SANITIZE_ALL ^ flags.SANITIZE_PROPERTIES):
        copy = chem.Mol(molecule)
        if not chem.SanitizeMol(copy, steps, catchErrors=True):
            molecule = copy
            if steps == flags.SANITIZE_ALL:
                return molecule
    chem.FastFindRings(molecule)
    if any(atom.GetIsAromatic() and not atom.IsInRing() for atom in molecule.GetAtoms()):
        record.error = "cannot parse the molecule (an aromatic atom is outside any ring)"
    record.remarks.append("with a valence or aromatic ring that RDKit rejects: read as drawn")
    return molecule


def _fill(record: Record, parse: Callable[[], Any], what: str) -> Record:
    with _rdkit().rdBase.BlockLogs():
        molecule = parse()
        if molecule is not None:
            if molecule.GetNumAtoms() <= MAX_NODES:
                molecule = _perceive(molecule, record)
            record.nodes, record.edges, record.edge_labels = describe(molecule)
            if "*" in record.nodes:
                record.remarks.append("with a wildcard atom, which counts as an element of its own")
    if molecule is None:
        record.error = f"cannot parse {what}{_cause(parse)}"
    return record.checked()


def from_smiles(record: Record, text: str) -> Record:
    chem = _rdkit().Chem
    what = f"the SMILES {text[:60] + '...' * (len(text) > 60)!r}"
    if not text:
        record.error = "the SMILES is missing"
    elif not (text.isascii() and text.isprintable()):  # RDKit would stop there without a word.
        record.error = f"cannot parse {what} (it has a character that SMILES does not use)"
    elif " " in text.partition(" |")[0]:
        record.error = f"cannot parse {what} (it has a space in it)"
    else:
        options = chem.SmilesParserParams()
        options.sanitize = options.removeHs = options.parseName = False
        _fill(record, lambda: chem.MolFromSmiles(text, options), what)
    return record


def from_mol_block(record: Record, block: str) -> Record:
    chem = _rdkit().Chem
    return _fill(
        record, lambda: chem.MolFromMolBlock(block, sanitize=False, removeHs=False), "the molecule"
    )
