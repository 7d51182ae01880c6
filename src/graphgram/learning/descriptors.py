"""Whole-molecule descriptors, such as size, logP and polar area, and a Matérn kernel on them.

Every descriptor is a sum over the atoms, so that its part in a prediction can be traced to them.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import ndtri

from graphgram.graphs import Graphs
from graphgram.learning.atoms import HALOGENS, Atoms

# Labute's (2000) surface areas, split by each atom's logP, refractivity and partial charge.
_BINS = {
    "logp": (-0.4, -0.2, 0, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6),
    "refractivity": (1.29, 1.82, 2.24, 2.45, 2.75, 3.05, 3.63, 3.8, 4.0),
    "partial_charge": tuple(step / 20 for step in range(-6, 7)),
}
_OVERALL = 8  # the first descriptors: logP, refractivity, weight, sizes and hydrogens
_LENGTH = 2.0  # of the Matérn kernel, in units of the training molecules' spread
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
    yield from (atoms.degree / 2 - 1, atoms.around(bond="AROMATIC") > 2)
    yield from atoms.roles.values()
    for name, edges in _BINS.items():
        bins = np.searchsorted(edges, getattr(atoms, name).round(_DECIMALS), side="right")
        yield from (atoms.area * (bins == b) for b in range(len(edges) + 1))


def descriptors(graphs: Graphs, count: int | None = None) -> np.ndarray:
    """A row for each molecule, of all descriptors or the first `count`."""
    owners = np.repeat(np.arange(len(graphs)), graphs.sizes)
    parts = islice(_contributions(Atoms(graphs)), count)
    sums = [np.bincount(owners, part, len(graphs)) for part in parts]
    return np.column_stack(sums).round(_DECIMALS)


class DescriptorSimilarity:
    """The Matérn 3/2 kernel against some molecules, which alone set the descriptors' scales.

    With `overall`, it sees a few properties by their ranks. Otherwise it sees the square roots of
    all the descriptors, which are mostly counts.
    """

    def __init__(self, reference: Graphs, overall: bool) -> None:
        self.count = _OVERALL if overall else None
        X = descriptors(reference, self.count)
        self.columns = np.flatnonzero(np.ptp(X, axis=0) > 0)
        X = X[:, self.columns]
        self.ranks = []
        for column in X.T if overall else ():
            values, counts = np.unique(column, return_counts=True)
            self.ranks.append((values, ndtri((counts.cumsum() - counts / 2) / len(X))))
        self.centre, warped = X.mean(axis=0), self._warped(X)
        self.scale = np.sqrt(3 / max(X.shape[1], 1)) / _LENGTH / warped.std(axis=0)
        self.points = warped * self.scale

    def _warped(self, X: np.ndarray) -> np.ndarray:
        if not self.ranks:
            return np.sign(X) * np.sqrt(np.abs(X))
        return np.column_stack([np.interp(x, *r) for x, r in zip(X.T, self.ranks, strict=True)])

    def _placed(self, X: np.ndarray) -> np.ndarray:
        return self._warped(X) * self.scale

    def _matern(self, points: np.ndarray) -> np.ndarray:
        squares = points @ (-2 * self.points.T)
        squares += (points**2).sum(axis=1)[:, None]
        squares += (self.points**2).sum(axis=1)
        r = np.sqrt(squares.astype(np.float32).clip(min=0))
        return (1 + r) * np.exp(-r)

    def compare(self, graphs: Graphs) -> np.ndarray:
        return self._matern(self._placed(descriptors(graphs, self.count)[:, self.columns]))

    def baseline(self, coefficients: np.ndarray) -> float:
        """`compare @ coefficients` for a molecule with average descriptors."""
        return float(self._matern(self._placed(self.centre[None]))[0] @ coefficients)

    def shares(self, graph: Graphs, coefficients: np.ndarray) -> np.ndarray:
        """Each atom's part of `compare(graph) @ coefficients`, beyond the baseline.

        The gradient is integrated from the average molecule to this one, which gives each
        descriptor's part (Sundararajan et al. 2017). That goes to the atoms by how far each adds
        more, or less, than an even share of the average.
        """
        x = descriptors(graph, self.count)[0, self.columns]
        start, end = self._placed(np.array([self.centre, x]))
        path = start + np.outer((np.arange(16) + 0.5) / 16, end - start)
        pulls = np.exp(-cdist(path, self.points)) * coefficients
        gradient = (pulls @ self.points - pulls.sum(axis=1)[:, None] * path).mean(axis=0)
        gaps = x - self.centre
        slopes = gradient * (end - start) / np.where(np.abs(gaps) > 1e-9, gaps, np.inf)
        by_atom = np.column_stack(list(_contributions(Atoms(graph))))[:, self.columns]
        shares = by_atom @ slopes
        total = self._matern(end[None])[0] @ coefficients - self.baseline(coefficients)
        return shares + (total - shares.sum()) / len(shares)
