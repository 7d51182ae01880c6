"""Molecules as graphs, through RDKit: elements on the vertices, bond types on the edges."""

import re
from collections.abc import Callable
from contextlib import nullcontext
from functools import cache, partial
from typing import Any, NamedTuple

from graphgram.errors import InputError

_LOG_CLUTTER = re.compile(
    r"^\[[\d:]+\] (SMILES Parse Error: |ERROR: )?|^\*{4}$|^[\w-]+ Violation$"
    r"| (for input|while parsing).*",
    re.MULTILINE,
)

REJECTED = "rejected"  # a property in the binary of a molecule whose valences RDKit rejects
MAX_RINGS = 1_000
MAX_RING = 2_000  # atoms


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
    if not text:
        raise InputError("the SMILES is missing")
    what = f"the SMILES {text[:60] + '...' * (len(text) > 60)!r}"
    if not (text.isascii() and text.isprintable()):  # RDKit would stop there without a word.
        raise InputError(f"cannot parse {what} (it has a character that SMILES does not use)")
    if " " in text.partition(" |")[0]:
        raise InputError(f"cannot parse {what} (it has a space in it)")
    return _parsed(lambda: rdkit().Chem.MolFromSmiles(text, _as_written()), what)


@cache
def _as_written() -> Any:
    options = rdkit().Chem.SmilesParserParams()
    options.sanitize = options.removeHs = options.parseName = False
    return options


def parse_mol_block(block: str) -> Any:
    chem = rdkit().Chem
    block = block.encode("ascii", "replace").decode()  # RDKit's messages cut other letters in two.

    def as_sdf() -> None:  # Only this reader logs its cause as an error.
        supplier = chem.SDMolSupplier()
        supplier.SetData(f"{block}\n$$$$\n", sanitize=False)
        next(supplier, None)

    parse = partial(chem.MolFromMolBlock, block, sanitize=False, removeHs=False)
    return _parsed(parse, "the molecule", as_sdf)


def _parsed(parse: Callable[[], Any], what: str, explain: Callable[[], Any] | None = None) -> Any:
    base = rdkit().rdBase
    with base.BlockLogs():
        if (molecule := parse()) is not None:
            return molecule
    # Again, to hear the cause. Older versions of RDKit cannot tell it.
    with base.BlockLogs(), getattr(base, "CaptureErrorLog", nullcontext)() as log:
        (explain or parse)()
    heard = _LOG_CLUTTER.sub("", getattr(log, "messages", ""))
    cause = heard.strip().partition("\n")[0].strip()[:200]
    if cause == "Range Error":
        cause = "it refers to an atom that it does not have"
    raise InputError(f"cannot parse {what}" + (f" ({cause})" if cause else ""))


def _check_rings(molecule: Any) -> None:
    """RDKit's search for rings takes gigabytes, or crashes, on a huge ring or a dense cage."""
    if molecule.GetNumBonds() > MAX_RINGS:
        copy = rdkit().Chem.Mol(molecule)
        copy.ClearComputedProps()
        rings = copy.GetNumBonds() - copy.GetNumAtoms() + 1
        if rings <= MAX_RINGS:
            rdkit().Chem.FastFindRings(copy)
        if rings > MAX_RINGS or any(len(one) > MAX_RING for one in copy.GetRingInfo().AtomRings()):
            raise InputError(
                f"the molecule is past the limit of {MAX_RINGS:,} rings, or of {MAX_RING:,} atoms "
                "in one ring"
            )


def perceive(molecule: Any) -> tuple[Any, bool]:
    """A copy with its aromatic rings found, and whether RDKit accepts its valences.

    Kekulé and aromatic spellings then give one graph. Real files hold charges and valences that
    RDKit rejects. Such a molecule is kept, with as much of the perception as succeeds.
    """
    chem = rdkit().Chem
    flags = chem.SanitizeFlags
    _check_rings(molecule)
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


def _with_plain_wildcards(molecule: Any) -> Any:
    """A copy in which `[1*]`, `[*:2]` and an SDF's R, R#, R1, A or Q are all a bare `*`."""
    chem = rdkit().Chem
    copy = chem.RWMol(molecule)
    for atom in molecule.GetAtoms():
        if not atom.GetAtomicNum():
            wildcard = chem.Atom(0)
            wildcard.SetIsAromatic(atom.GetIsAromatic())
            wildcard.SetFormalCharge(atom.GetFormalCharge())
            wildcard.SetNoImplicit(True)
            copy.ReplaceAtom(atom.GetIdx(), wildcard)
    return copy.GetMol()


@cache
def _names() -> tuple[list[str], dict[Any, str]]:
    """The symbol of each atomic number, and the name of each type of bond."""
    chem = rdkit().Chem
    symbols = ["*", *map(chem.GetPeriodicTable().GetElementSymbol, range(1, 119))]
    return symbols, {kind: name for name, kind in chem.BondType.names.items()}


def as_molecule(molecule: Any) -> Molecule:
    """The graph of an RDKit molecule, the same for each of its spellings."""
    # Indexing is faster than RDKit's iterators, and this runs for every molecule of a screen.
    atoms = map(molecule.GetAtomWithIdx, range(molecule.GetNumAtoms()))
    numbers = [atom.GetAtomicNum() for atom in atoms]
    molecule, valid = perceive(_with_plain_wildcards(molecule) if 0 in numbers else molecule)
    symbols, bond_names = _names()
    links = list(map(molecule.GetBondWithIdx, range(molecule.GetNumBonds())))
    bonds = [(link.GetBeginAtomIdx(), link.GetEndAtomIdx()) for link in links]
    types = [bond_names[link.GetBondType()] for link in links]
    if 1 in numbers and (heavy := [i for i, number in enumerate(numbers) if number != 1]):
        position = {atom: i for i, atom in enumerate(heavy)}
        kept = [k for k, (u, v) in enumerate(bonds) if u in position and v in position]
        bonds = [(position[bonds[k][0]], position[bonds[k][1]]) for k in kept]
        numbers, types = [numbers[i] for i in heavy], [types[k] for k in kept]
    remarks = [] if valid else ["with a valence or aromatic ring that RDKit rejects: read as drawn"]
    if 0 in numbers:
        remarks.append("with a wildcard atom, which counts as an element of its own")
    binary = molecule.ToBinary()
    if not valid:
        marked = rdkit().Chem.Mol(binary)  # without the properties that it came with
        marked.SetBoolProp(REJECTED, True)
        binary = marked.ToBinary(rdkit().Chem.PropertyPickleOptions.MolProps)
    return Molecule([symbols[z] for z in numbers], bonds, types, binary, remarks)
