"""Cross-validate along a path of C, from arguments as a user gives them."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import check_cv

from graphgram.complexity.gram import as_symmetric
from graphgram.errors import InputError
from graphgram.svm import arguments
from graphgram.svm.fits import Fits, SvmOptions
from graphgram.svm.solver import Solver

DEFAULTS = SvmOptions()
MAX_LANES = 32  # more fits side by side gain no speed


@dataclass(frozen=True)
class CrossValidation:
    """The first axis of every array follows `Cs` as given.

    `decisions` has each point's decision value from the fits that held it out: their mean if
    several did, and NaN if none did. `fold_decisions` has each fold's, in the order of its test
    indices. `converged` and `residual` have a column a fold. `train` is the fit on all points.
    """

    decisions: np.ndarray
    converged: np.ndarray
    residual: np.ndarray
    fold_decisions: list[np.ndarray]
    train: Fits


def cross_validate_path(
    K: Any,
    y: Any,
    Cs: Any,
    cv: Any = 10,
    *,
    sample_weight: Any = None,
    solver: str = DEFAULTS.solver,
    tol: float = DEFAULTS.tol,
    budget: float = DEFAULTS.budget,
) -> CrossValidation:
    """Held-out decision values of a two-class C-SVM on the Gram matrix K, for each C.

    They are signed as SVC's: positive for the greater class. `cv` is as in scikit-learn: a number
    of stratified folds, a splitter, or pairs of training and test indices. A fit has converged if
    its KKT residual is at most `tol`. One that runs out of work, which `budget` scales, or that
    float64 cannot certify is flagged in the result and by a ConvergenceWarning.
    """
    options = SvmOptions(solver, tol, budget)
    K, Cs = as_symmetric(K), arguments.penalties(Cs)
    y, n = arguments.signs(y, len(K)), len(K)
    weight = arguments.weights(sample_weight, y)
    splits = _splits(cv, y)
    lanes = [weight * np.bincount(train, minlength=n) for train, _ in splits]
    for fold, lane in enumerate(lanes, 1):
        if len(np.unique(y[lane > 0])) < 2:
            raise InputError(f"the training set of fold {fold} lacks one of the two classes")
    train, *fits = _paths(Solver(K, options), y, Cs, np.array([weight, *lanes]))
    held = [fit.decisions[:, test] for fit, (_, test) in zip(fits, splits, strict=True)]
    total, count = np.zeros((len(Cs), n)), np.zeros(n)
    for decisions, (_, test) in zip(held, splits, strict=True):
        total[:, test] += decisions
        count[test] += 1
    converged = np.column_stack([fit.converged for fit in fits])
    if (failed := ~(converged.all(axis=1) & train.converged)).any():
        listed = ", ".join(f"{C:g}" for C in Cs[failed])
        warnings.warn(f"some SVMs did not converge at C = {listed}", ConvergenceWarning, 2)
    residual = np.column_stack([fit.residual for fit in fits])
    return CrossValidation(total / np.where(count, count, np.nan), converged, residual, held, train)


def _splits(cv: Any, y: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    points = np.arange(len(y))
    try:
        pairs = check_cv(cv, y, classifier=True).split(points[:, None], y)
        splits = [(points[train], points[test]) for train, test in pairs]
    except (ValueError, IndexError, TypeError) as error:
        raise InputError(f"cv cannot split these {len(y)} points: {error}") from error
    if not splits:
        raise InputError("cv gives no folds")
    return splits


def _paths(solver: Solver, y: np.ndarray, Cs: np.ndarray, weights: np.ndarray) -> list[Fits]:
    """For each row of `weights`, its fits in the order of `Cs`."""
    ascending, place = np.unique(Cs, return_inverse=True)
    found: list[Fits] = []
    for batch in np.array_split(weights, -(-len(weights) // MAX_LANES)):
        path = list(solver.along(y, ascending.tolist(), batch))
        found += map(Fits.stacked([path[k] for k in place], axis=1).at, range(len(batch)))
    return found
