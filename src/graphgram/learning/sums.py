"""What a landmark fit needs of some rows. The sums of shards add up to those of all the rows."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np


class Kept(NamedTuple):
    """Rows that are to be predicted without themselves, and so cannot be summed away."""

    B: np.ndarray  # float32
    values: np.ndarray  # of the targets
    weights: np.ndarray
    folds: np.ndarray
    calibrates: np.ndarray
    nearest: np.ndarray  # the most similar landmark of another fold
    similarity: np.ndarray


@dataclass(frozen=True)
class Sums:
    n: int
    # "left" is BᵀB over all rows, "gaps_T" over those that lack target T, and "right_T" is BᵀY.
    totals: dict[str, np.ndarray]
    kept: list[Kept]  # in order
    node_labels: list[str]

    def __add__(self, other: "Sums") -> "Sums":
        both = self.totals.keys() & other.totals.keys()
        added = {name: self.totals[name] + other.totals[name] for name in both}
        return Sums(
            self.n + other.n,
            self.totals | other.totals | added,
            self.kept + other.kept,
            sorted({*self.node_labels, *other.node_labels}),
        )

    def to_arrays(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        arrays = {
            f"kept_{i}_{name}": array
            for i, part in enumerate(self.kept)
            for name, array in part._asdict().items()
        }
        description = {"n": self.n, "parts": len(self.kept), "node_labels": self.node_labels}
        return description | {"totals": list(self.totals)}, arrays | self.totals

    @classmethod
    def from_arrays(cls, description: Any, arrays: Any) -> "Sums":
        parts = range(description["parts"])
        return cls(
            description["n"],
            {name: arrays[name] for name in description["totals"]},
            [Kept(*(arrays[f"kept_{i}_{name}"] for name in Kept._fields)) for i in parts],
            description["node_labels"],
        )
