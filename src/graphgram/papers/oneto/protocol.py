"""The experiment's settings, folds and losses (Oneto et al., section VII)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from graphgram.errors import InputError
from graphgram.graphs import Graphs
from graphgram.search import fitting, outcomes
from graphgram.search.engine import Search
from graphgram.search.fitting import Split
from graphgram.search.grid import Candidate
from graphgram.svm import Fits, SvmOptions

Setting = dict[str, Any]


@dataclass(frozen=True)
class Protocol:
    """What is held fixed while kernels and their parameters vary."""

    Cs: Sequence[float] = tuple(float(f"1e{power}") for power in range(-11, 8))
    folds: Sequence[int] = (10, 5)
    seed: int = 42
    normalization: str = "cosine"
    backend: str = "native"
    svm: SvmOptions = field(default_factory=SvmOptions)

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> "Protocol":
        """The protocol that `settings.protocol_of` describes."""
        fields: dict[str, Any] = {"Cs": tuple(values["Cs"]), "folds": tuple(values["folds"])}
        return cls(**{**values, **fields, "svm": SvmOptions(**values["svm"])})

    def search(
        self, graphs: Graphs, y: np.ndarray, kernel: str, settings: Sequence[Setting]
    ) -> Search:
        """A search of one kernel's settings, for classes of −1 and +1."""
        Cs, codes = tuple(sorted(set(map(float, self.Cs)))), (y > 0).astype(np.int64)
        candidates = [Candidate(kernel, setting, Cs) for setting in settings]
        return Search(graphs, codes, candidates, None, self.svm, self.normalization, self.backend)

    def warm_search(
        self, graphs: Graphs, y: np.ndarray, kernel: str, settings: Sequence[Setting]
    ) -> Search:
        """Run on a few graphs first, so that the clock does not count loading or compiling code."""
        self.splits(y)  # refuses too small a class before any fit
        few = np.concatenate([np.flatnonzero(y == sign)[:20] for sign in (-1, 1)])
        brief = replace(self, Cs=(1e-2, 1.0, 1e2, 1e6))
        trial = brief.search(graphs[few], y[few], kernel, [settings[0], settings[-1]])
        trial.score([np.arange(len(few))])
        return self.search(graphs, y, kernel, settings)

    def splits(self, y: np.ndarray) -> list[list[Split]]:
        """The splits for each number of folds, the same for every configuration."""
        smallest = np.unique(y, return_counts=True)[1].min()
        if smallest < (k := max(self.folds, default=0)):
            raise InputError(
                f"the smaller class has {smallest} graphs, too few for {k} folds: "
                "lower the setting `folds`"
            )
        return [fitting.folds(y, k, self.seed) for k in self.folds]


def held_out(splits: list[Split], fits: Fits) -> np.ndarray:
    """Each point's decision value from the fold that did not train on it."""
    pooled = np.empty(fits.decisions.shape[1:])
    for (_, test), decisions in zip(splits, fits.decisions, strict=True):
        pooled[test] = decisions[test]
    return pooled


def pooled_losses(codes: np.ndarray, splits: list[Split], fits: Fits) -> dict[str, float]:
    """The paper pools the held-out points of all folds, where scikit-learn averages the folds."""
    return outcomes.losses(codes, held_out(splits, fits))
