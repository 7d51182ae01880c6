"""SVMs for any number of classes, on several training sets of one Gram matrix side by side."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from sklearn.model_selection import StratifiedKFold

from graphgram.search import outcomes
from graphgram.svm import Fits, Solver, SvmOptions

OPTIONS = SvmOptions()
ROUNDING = 1e-10  # of a decision value, for each unit of C

Split = tuple[np.ndarray, np.ndarray]  # the points to train on, and those held out


def folds(codes: np.ndarray, k: int, seed: int) -> list[Split]:
    """Stratified and shuffled."""
    return list(StratifiedKFold(k, shuffle=True, random_state=seed).split(codes, codes))


def lane(codes: np.ndarray, train: np.ndarray, class_weight: outcomes.Weights) -> np.ndarray:
    """Each point's weight in a fit to the points `train`: 0 for those that are held out."""
    return np.bincount(train, outcomes.sample_weights(class_weight, codes[train]), len(codes))


def along(
    K: np.ndarray, codes: np.ndarray, Cs: Any, lanes: Sequence[Any], options: SvmOptions = OPTIONS
) -> Iterator[Fits]:
    """For each C, a fit to each lane. Every array has a last axis for the two-class problems."""
    solver, targets = Solver(K, options), outcomes.signs(codes, codes.max() + 1)
    for problems in zip(*(solver.along(y, Cs, np.array(lanes)) for y in targets), strict=True):
        # Two classes are one problem, whose arrays need no copy.
        yield Fits.stacked(problems, axis=-1) if problems[1:] else problems[0].at((..., None))


def _onto_margins(decisions: np.ndarray, tol: float) -> np.ndarray:
    return np.where(np.abs(np.abs(decisions) - 1) <= tol, np.sign(decisions), decisions)


def denoised(decisions: np.ndarray, C: float) -> np.ndarray:
    """Copies of support vectors lie on a margin. They are put exactly there, or rounding would
    rank them and AUROC would depend on the processor.
    """
    return _onto_margins(decisions, min(ROUNDING * C, OPTIONS.tol))


def pi_and_parts(
    rcr: float, codes: np.ndarray, decisions: np.ndarray, weights: Any, tol: float = OPTIONS.tol
) -> dict[str, Any]:
    """π = RCR + training loss (Oneto et al., section VII-A), under each loss.

    A point within the solver's `tol` of a margin counts as on it, so that equal fits tie.
    """
    losses = outcomes.losses(codes, _onto_margins(decisions, tol), weights)
    pi = {f"pi_{name}": rcr + loss for name, loss in losses.items()}
    return {"rcr": rcr, **{f"train_{name}": loss for name, loss in losses.items()}, **pi}
