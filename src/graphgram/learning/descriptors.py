"""Whole-molecule descriptors, such as size, logP and polar area, and a Matérn kernel on them.

Every descriptor is a sum over the atoms, so that its part in a prediction can be traced to them.
"""

from collections.abc import Iterator

import numpy as np
from scipy.special import ndtri

from graphgram.graphs import Graphs
from graphgram.learning.atoms import HALOGENS, Atoms

# Labute's (2000) surface areas, split by each atom's logP, refractivity and partial charge.
_BINS = {
    "logp": (-0.4, -0.2, 0, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6),
    "refractivity": (1.29, 1.82, 2.24, 2.45, 2.75, 3.05, 3.63, 3.8, 4.0),
    "partial_charge": tuple(step / 20 for step in range(-6, 7)),
}
_DECIMALS = 6  # so that the order in which atoms are added cannot change a rank


def _contributions(atoms: Atoms) -> Iterator[np.ndarray]:
    """What each atom adds to each descriptor."""
    carbon, oxygen, hydrogens = atoms.are(6), atoms.are(8), atoms.hydrogens
    acid = oxygen & (atoms.around(atoms.roles["acidic"]) > 0)
    # Wildman and Crippen's (1999) logP of a hydrogen on carbon, nitrogen, an acid or elsewhere.
    per_hydrogen = np.select([carbon, atoms.are(7), acid], [0.123, 0.2142, 0.298], -0.2677)
    ends = (atoms.degree > 1) & (atoms.in_ring == 0)
    yield atoms.logp + hydrogens * per_hydrogen
    yield atoms.refractivity + hydrogens
    yield atoms.mass + 1.008 * hydrogens
    yield from (np.ones(len(carbon)), atoms.polar_area, atoms.area, hydrogens, hydrogens * ~carbon)
    yield from (atoms.charge, np.abs(atoms.charge), np.abs(atoms.partial_charge), atoms.in_ring)
    yield from (~carbon, atoms.are(7), oxygen, atoms.are(16), atoms.are(*HALOGENS[1:]))
    yield from (carbon & atoms.saturated, atoms.aromatic * ~carbon, atoms.in_ring - atoms.aromatic)
    yield from (ends & atoms.saturated, atoms.degree == 1, atoms.degree > 2, atoms.degree > 3)
    yield from (atoms.degree / 2 - 1, atoms.around(atoms.aromatic > 0, "AROMATIC") > 2)
    yield from atoms.roles.values()
    for name, edges in _BINS.items():
        bins = np.searchsorted(edges, getattr(atoms, name).round(_DECIMALS), side="right")
        yield from (atoms.area * (bins == b) for b in range(len(edges) + 1))


def descriptors(graphs: Graphs) -> np.ndarray:
    """A row for each molecule."""
    owners = np.repeat(np.arange(len(graphs)), graphs.sizes)
    sums = [np.bincount(owners, part, len(graphs)) for part in _contributions(Atoms(graphs))]
    return np.column_stack(sums).round(_DECIMALS)
