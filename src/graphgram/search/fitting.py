"""SVMs for any number of classes, on several training sets of one Gram matrix side by side."""

from collections.abc import Iterator, Sequence

import numpy as np

from graphgram.papers.oneto.protocol import onto_margins
from graphgram.search import outcomes
from graphgram.svm import Fits, Solver, SvmOptions

OPTIONS = SvmOptions()
ROUNDING = 1e-10  # of a decision value, for each unit of C


def lane(codes: np.ndarray, train: np.ndarray, class_weight: outcomes.Weights) -> np.ndarray:
    """Each point's weight in a fit to the points `train`: 0 for those that are held out."""
    return np.bincount(train, outcomes.sample_weights(class_weight, codes[train]), len(codes))


def against_the_rest(
    K: np.ndarray, codes: np.ndarray, Cs: Sequence[float], lanes: Sequence[np.ndarray]
) -> Iterator[tuple[Fits, ...]]:
    """For each C, the fits of each two-class problem. They keep step, to share the work on K."""
    solver, targets = Solver(K, OPTIONS), outcomes.signs(codes, codes.max() + 1)
    return zip(*(solver.along(y, Cs, np.array(lanes)) for y in targets), strict=True)


def fit_lanes(
    K: np.ndarray, codes: np.ndarray, Cs: Sequence[float], lanes: Sequence[np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """Decision values at every point, and convergence. Both are indexed by lane, then by C.

    Copies of support vectors lie on a margin. They are put exactly there, or rounding would rank
    them and AUROC would depend on the processor.
    """
    columns = len(outcomes.signs(codes, codes.max() + 1))
    decisions = np.empty((len(lanes), len(Cs), len(codes), columns))
    converged = np.ones((len(lanes), len(Cs)), bool)
    for i, problems in enumerate(against_the_rest(K, codes, Cs, lanes)):
        rounding = min(ROUNDING * Cs[i], OPTIONS.tol)
        for column, fits in enumerate(problems):
            decisions[:, i, :, column] = onto_margins(fits.decisions, rounding)
            converged[:, i] &= fits.converged
    return decisions, converged


def training_errors(
    codes: np.ndarray, decisions: np.ndarray, weights: np.ndarray
) -> dict[str, np.ndarray]:
    """One lane's losses at each C."""
    decisions = onto_margins(decisions, OPTIONS.tol)
    return {
        "train_ramp": np.array([outcomes.ramp_loss(codes, f, weights) for f in decisions]),
        "train_01": np.average(outcomes.predict(decisions) != codes, axis=1, weights=weights),
    }
