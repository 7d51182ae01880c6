"""Folds for more graphs than are in memory at once: each shard can work out its own."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from graphgram.errors import InputError
from graphgram.graphs import Graphs
from graphgram.learning import splits
from graphgram.learning.splits import FOLDS, NEVER, Split

MAX_HELD_OUT = 50_000  # rows, roughly. Each takes 4 bytes a landmark until the fit ends.

_LARGE = 5  # A group with this many rows in the sample is large enough to estimate its size.


@dataclass(frozen=True)
class HashRule:
    """The hash of a row's scaffold, or at random of its identity, decides its fold."""

    method: str  # "scaffold" or "random"
    seed: int
    share: float  # of the groups that are held out
    never: list[str] = field(default_factory=list)  # groups that are too large for that
    notes: list[str] = field(default_factory=list)

    @classmethod
    def learn(
        cls, sample: Graphs, n_rows: int, name: str | None, seed: int
    ) -> tuple["HashRule", np.ndarray]:
        """The rule for `n_rows` rows like this sample, and the sample's own folds."""
        method, keys, notes = splits.grouping(sample, name)
        rule = cls(method, seed, min(1.0, MAX_HELD_OUT / n_rows), notes=notes)
        if rule.share < 1:
            sizes = pd.Series(keys).value_counts().sort_index()
            large = sizes[sizes >= _LARGE]
            room, never = rule.share * large.sum(), []
            for key, size in large[rule.folds(large.index.to_numpy()) >= 0].items():
                if size <= room:
                    room -= size
                else:
                    never.append(str(key))
            rule = replace(rule, never=never)
        folds = rule.folds(keys)
        if len(np.unique(folds)) < 2 and rule.share * len(sample) >= 2 * _LARGE:
            reason = "the scaffolds are too few or too large to hold some of them out"
            if method == "random":
                raise InputError("nothing can be held out, since nearly all graphs are duplicates")
            if name == "scaffold":
                raise InputError(f"{reason}: use --split random")
            rule, folds = cls.learn(sample, n_rows, "random", seed)
            rule = replace(rule, notes=[f"Held out at random, since {reason}."])
        return rule, folds

    def keys(self, graphs: Graphs) -> np.ndarray:
        if self.method == "scaffold":
            return splits.scaffolds(graphs)
        return (graphs.graph_data or {})["identity"]

    def folds(self, keys: np.ndarray) -> np.ndarray:
        numbers = splits.hashes(keys, self.seed)
        held = (numbers / 2.0**64 <= self.share) & ~pd.Series(keys).isin(self.never).to_numpy()
        return np.where(held, (numbers % FOLDS).astype(np.int64), NEVER)


def thinned(split: Split, seed: int) -> Split:
    """A column's split, with only as many of its groups held out as `MAX_HELD_OUT` allows.

    One group is always held out, and so are all of the test rows.
    """
    held = np.flatnonzero(split.folds >= 0)
    if split.method == "test rows" or len(held) <= MAX_HELD_OUT:
        return split
    numbers = splits.hashes(split.groups[held], seed)
    _, group, sizes = np.unique(numbers, return_inverse=True, return_counts=True)
    order = np.argsort(sizes > MAX_HELD_OUT, kind="stable")
    count = max(1, int(np.searchsorted(sizes[order].cumsum(), MAX_HELD_OUT, side="right")))
    folds = split.folds.copy()
    folds[held[~np.isin(group, order[:count])]] = NEVER
    return replace(split, folds=folds)


def with_twins_elsewhere(folds: np.ndarray, identities: np.ndarray) -> np.ndarray:
    """Which held-out rows have a duplicate outside their fold."""
    twins = pd.Series(folds).groupby(identities, sort=False)
    return (folds >= 0) & (twins.transform("min") != twins.transform("max")).to_numpy()
