"""The same fits by scikit-learn's SVC: one at a time, from scratch, with a cap on the steps."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC

from graphgram.svm.dual import Box, certify
from graphgram.svm.fits import Fits, SvmOptions

MAX_STEPS = 1_000_000


def fit_svc(
    K: np.ndarray, y: np.ndarray, weights: np.ndarray, C: float, options: SvmOptions
) -> Fits:
    """A fit for each row of `weights`. It has converged if SVC stopped before the cap.

    SVC holds the kernel in float32, so at a large C the residual, which is measured on K as
    given, may exceed the tolerance that SVC believes it has met.
    """
    coef, intercept = np.zeros(weights.shape), np.zeros(len(weights))
    converged = np.zeros(len(weights), bool)
    steps = int(np.clip(options.budget * MAX_STEPS, 1, 2**31 - 1))
    for lane, weight in enumerate(weights):
        used = np.flatnonzero(weight)
        model = SVC(C=C, kernel="precomputed", tol=options.tol, max_iter=steps)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.fit(K[np.ix_(used, used)], y[used], sample_weight=weight[used])
        coef[lane, used[model.support_]] = model.dual_coef_[0]
        intercept[lane], converged[lane] = model.intercept_[0], model.fit_status_ == 0
    raw = coef @ K
    box = Box.of(weights * (y > 0), weights * (y < 0), C)
    residual = certify(coef, raw, box, K.diagonal())[1]
    return Fits(coef, intercept, raw + intercept[:, None], residual, converged)
