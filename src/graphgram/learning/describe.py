"""Give graphs what the learner needs: richer labellings, and a text that duplicates share."""

from dataclasses import replace
from typing import Any

import numpy as np

from graphgram.errors import InputError
from graphgram.graphs import Graphs
from graphgram.graphs.convert import as_graphs
from graphgram.graphs.molecules import REJECTED, rdkit
from graphgram.kernels import WeisfeilerLehman
from graphgram.learning.atoms import Atoms, atom_table, codes_of, without_hydrogens

_BATCH = 250  # molecules that RDKit holds at a time
_ROUNDS = 8  # of WL, to tell graphs apart


def is_molecules(graphs: Graphs) -> bool:
    return "molecule" in (graphs.graph_data or {})


def describe(X: Any, strip_salts: bool = False) -> Graphs:
    """The graphs with `graph_data["identity"]`. Described graphs are returned as they are.

    Molecules also get `bad_valence` and `given_size`, and in `node_data` their labellings, their
    `atom_table`, and `origin`: each node's place in the graph as it was given, salts included.
    """
    graphs = as_graphs(X, continuous=True)
    if "identity" in (graphs.graph_data or {}) or not len(graphs):
        return graphs
    if not graphs.sizes.all():
        raise InputError(f"graph {graphs.ids[graphs.sizes.argmin()]}: it has no vertices")
    if not is_molecules(graphs):
        return replace(graphs, graph_data={"identity": _digests(graphs)})
    with rdkit().rdBase.BlockLogs():
        tops = range(0, len(graphs), _BATCH)
        return Graphs.concatenate([_described(graphs[t : t + _BATCH], strip_salts) for t in tops])


def _described(graphs: Graphs, strip_salts: bool) -> Graphs:
    try:
        return _described_molecules(graphs, strip_salts)
    except (RuntimeError, ValueError) as error:
        if len(graphs) > 1:  # One by one, to name the molecule at fault.
            return Graphs.concatenate([_described(graph, strip_salts) for graph in graphs])
        cause = " ".join(str(error).split())[:120]
        raise InputError(f"graph {graphs.ids[0]}: RDKit cannot describe it ({cause})") from error


def _described_molecules(graphs: Graphs, strip_salts: bool) -> Graphs:
    chem, given_sizes = rdkit().Chem, graphs.sizes
    molecules = list(map(chem.Mol, (graphs.graph_data or {})["molecule"]))
    bad_valence = np.array([molecule.HasProp(REJECTED) for molecule in molecules], dtype=bool)
    molecules = list(map(without_hydrogens, molecules))
    origins = [range(size) for size in given_sizes.tolist()]
    if strip_salts:
        molecules, origins = map(list, zip(*map(_parent, molecules), strict=True))
        graphs = replace(as_graphs(molecules), ids=graphs.ids)
    smiles = list(map(_canonical, molecules))
    graph_data = {
        "identity": np.array(smiles, dtype=object),
        "molecule": np.array([molecule.ToBinary() for molecule in molecules], dtype=object),
        "bad_valence": bad_valence,
        "given_size": given_sizes,
    }
    nodes = {"atom_table": atom_table(molecules, smiles), "origin": np.concatenate(origins)}
    labellings = Atoms(replace(graphs, node_data=nodes)).labellings()
    return replace(graphs, node_data=nodes | labellings, graph_data=graph_data)


def _canonical(molecule: Any) -> str:
    """The SMILES that all spellings share. Atom map numbers are only spelling, and are removed."""
    chem = rdkit().Chem
    if ":" not in (smiles := chem.MolToSmiles(molecule)):
        return smiles
    for atom in molecule.GetAtoms():
        atom.SetAtomMapNum(0)
    chem.AssignStereochemistry(molecule, cleanIt=True, force=True)
    return chem.MolToSmiles(molecule)


def _parent(molecule: Any) -> tuple[Any, Any]:
    """The largest organic fragment, neutral where a proton can make it so, and its atoms."""
    from rdkit.Chem.MolStandardize.rdMolStandardize import Uncharger

    chem, members = rdkit().Chem, list[tuple[int, ...]]()
    parts = chem.GetMolFrags(
        molecule, asMols=True, sanitizeFrags=False, fragsMolAtomMapping=members
    )

    def rank(i: int) -> tuple[bool, int, str]:
        organic = any(atom.GetAtomicNum() == 6 for atom in parts[i].GetAtoms())
        return organic, len(members[i]), chem.MolToSmiles(parts[i])

    best = max(range(len(parts)), key=rank) if len(parts) > 1 else 0
    parent = parts[best]
    parent.UpdatePropertyCache(strict=False)
    chem.GetSymmSSSR(parent)
    return without_hydrogens(Uncharger().uncharge(parent)), members[best]


def _digests(graphs: Graphs) -> np.ndarray:
    """Equal for graphs that WL cannot tell apart by their labels and attributes."""
    if (attributes := (graphs.node_data or {}).get("attributes")) is not None:
        bits = (attributes + 0.0).view(np.int64).T  # −0 is 0
        graphs = replace(graphs, node_labels=codes_of(graphs.node_labels.view(np.int64), *bits))
    *_, last = WeisfeilerLehman(_ROUNDS, edge_labels=True)._blocks(graphs)
    sums = np.add.reduceat(last.keys * last.values.astype(np.uint64), last.indptr[:-1])
    return np.array([f"{total:016x}" for total in sums.tolist()], dtype=object)
