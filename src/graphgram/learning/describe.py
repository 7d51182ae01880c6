"""Give graphs what the learner needs: richer labellings, and a text that duplicates share."""

from dataclasses import replace
from typing import Any

import numpy as np

from graphgram.errors import InputError
from graphgram.graphs import Graphs
from graphgram.graphs.convert import as_graphs
from graphgram.graphs.molecules import rdkit
from graphgram.kernels import WeisfeilerLehman
from graphgram.learning.atoms import FACTS, MEASURES, Atoms, atom_table, codes_of, without_hydrogens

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
        return _described_molecules(graphs, strip_salts)


def _described_molecules(graphs: Graphs, strip_salts: bool) -> Graphs:
    chem, given_sizes = rdkit().Chem, graphs.sizes
    checks = chem.SANITIZE_PROPERTIES | chem.SANITIZE_KEKULIZE
    tables, origins, facts = [np.empty((0, len(FACTS + MEASURES)))], [], []
    for binary, name in zip((graphs.graph_data or {})["molecule"], graphs.ids, strict=True):
        try:
            molecule = without_hydrogens(chem.Mol(binary))
            kept = range(molecule.GetNumAtoms())
            if strip_salts:
                molecule, kept = _parent(molecule)
            smiles = chem.MolToSmiles(molecule)
            bad = bool(chem.DetectChemistryProblems(molecule, checks))
            facts.append((smiles, molecule.ToBinary(), bad))
            tables.append(atom_table(molecule, any(mark in smiles for mark in "@/\\")))
        except (RuntimeError, ValueError) as error:
            cause = " ".join(str(error).split())[:120]
            raise InputError(f"graph {name}: RDKit cannot describe it ({cause})") from error
        origins += kept
    identities, binaries, bad_valence = zip(*facts, strict=True)
    if strip_salts:
        graphs = replace(as_graphs(list(map(chem.Mol, binaries))), ids=graphs.ids)
    table = np.nan_to_num(np.vstack(tables), posinf=0, neginf=0)  # metals have no partial charge
    nodes = {"atom_table": table, "origin": np.array(origins)}
    return replace(
        graphs,
        node_data=nodes | Atoms(replace(graphs, node_data=nodes)).labellings(),
        graph_data={
            "identity": np.array(identities, dtype=object),
            "molecule": np.array(binaries, dtype=object),
            "bad_valence": np.array(bad_valence),
            "given_size": given_sizes,
        },
    )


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
