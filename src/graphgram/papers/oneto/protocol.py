"""The experiment's settings, folds and losses (Oneto et al., section VII)."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from sklearn.model_selection import StratifiedKFold

from graphgram.errors import InputError
from graphgram.svm import SvmOptions

LOSSES = ("ramp", "01")


@dataclass(frozen=True)
class Protocol:
    """What is held fixed while kernels and their parameters vary."""

    Cs: Sequence[float] = tuple(float(f"1e{power}") for power in range(-11, 8))
    folds: Sequence[int] = (10, 5)
    seed: int = 42
    normalization: str = "cosine"
    backend: str = "native"
    svm: SvmOptions = field(default_factory=SvmOptions)

    @property
    def path(self) -> list[float]:
        """The distinct values of C, ascending."""
        return sorted(set(map(float, self.Cs)))

    def training_sets(self, y: np.ndarray, k: int) -> np.ndarray:
        """A mask for each of k stratified, shuffled folds, the same for every configuration."""
        smallest = np.unique(y, return_counts=True)[1].min()
        if smallest < k:
            raise InputError(
                f"the smaller class has {smallest} graphs, too few for {k} folds: "
                "lower the setting `folds`"
            )
        splits = StratifiedKFold(k, shuffle=True, random_state=self.seed).split(y, y)
        return np.array([np.isin(np.arange(len(y)), train) for train, _ in splits])


def onto_margins(decisions: np.ndarray, tol: float) -> np.ndarray:
    """A point within `tol` of a margin is on it, so that equal fits tie."""
    on_margin = np.abs(np.abs(decisions) - 1) <= tol
    return np.where(on_margin, np.sign(decisions), decisions)


def training_errors(y: np.ndarray, decisions: np.ndarray, tol: float) -> dict[str, float]:
    return _errors("train", y, onto_margins(decisions, tol))


def held_out(decisions: np.ndarray, training: np.ndarray) -> np.ndarray:
    """Each point's decision value from the fold that did not train on it."""
    return decisions[training.argmin(axis=0), np.arange(training.shape[1])]


def held_out_errors(y: np.ndarray, decisions: np.ndarray, training: np.ndarray) -> dict[str, float]:
    return _errors(f"cv{len(training)}", y, held_out(decisions, training))


def _errors(prefix: str, y: np.ndarray, decisions: np.ndarray) -> dict[str, float]:
    """Mean ramp loss and 0/1 error, for y in ±1."""
    return {
        f"{prefix}_ramp": float(np.clip((1 - y * decisions) / 2, 0, 1).mean()),
        f"{prefix}_01": float(((decisions > 0) != (y > 0)).mean()),
    }
