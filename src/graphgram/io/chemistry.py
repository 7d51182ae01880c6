"""Records from SMILES and from the blocks of an SDF file."""

import re
from collections.abc import Callable
from typing import Any

from graphgram.errors import InputError
from graphgram.graphs import molecules
from graphgram.io.records import MAX_NODES, Record

_SMILES = re.compile(
    r"(\[[^\]]*\]|Br|Cl|[BCNOPSFIbcnops*])(\[[^\]]*\]|Br|Cl|[BCNOPSFIbcnops\W\d])*+"
)


def looks_like_smiles(text: str) -> bool:
    """Whether a text is made of SMILES's symbols. It may still fail to parse."""
    text = text.partition(" |")[0]  # less any CXSMILES extension
    return " " not in text and bool(_SMILES.fullmatch(text))


def _fill(record: Record, parse: Callable[[str], Any], text: str) -> Record:
    try:
        parsed = parse(text)
        if (atoms := parsed.GetNumHeavyAtoms()) > MAX_NODES:
            raise InputError(f"{atoms:,} atoms are past the limit of {MAX_NODES:,} for one graph")
        found = molecules.as_molecule(parsed)
    except InputError as error:
        record.error = str(error)
        return record
    record.nodes, record.edges, record.edge_labels = found.elements, found.bonds, found.bond_types
    record.molecule = found.binary
    record.remarks += found.remarks
    return record.checked()


def from_smiles(record: Record, text: str) -> Record:
    return _fill(record, molecules.parse_smiles, text)


def from_mol_block(record: Record, block: str) -> Record:
    return _fill(record, molecules.parse_mol_block, block)
