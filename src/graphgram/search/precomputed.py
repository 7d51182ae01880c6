"""Check a user's Gram matrix, and give it its complexities, bounds and π."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import linalg

from graphgram.complexity import grc, normalize, rcr, score_matrix
from graphgram.errors import InputError
from graphgram.kernels.limits import check_matrix
from graphgram.search import fitting, outcomes

MATRIX_COPIES = 7  # at the peak, which is an eigendecomposition or the solver
ROUNDING = 1e-4  # what writing four decimals can do to an entry of a normalised matrix

_TWO_CLASS_SCORES = ("alignment", "bound_global", "bound_local")


def _symmetric(where: str, K: np.ndarray, lengths: np.ndarray, notes: list[str]) -> np.ndarray:
    gaps = np.abs(K - K.T) / lengths / lengths[:, None]
    i, j = np.unravel_index(gaps.argmax(), gaps.shape)
    if gaps[i, j] > 2 * ROUNDING:
        raise InputError(
            f"{where}: the matrix is not symmetric: row {i + 1}, column {j + 1} is {K[i, j]:g}, "
            f"but row {j + 1}, column {i + 1} is {K[j, i]:g}"
        )
    if gaps[i, j] > 1e-12:
        notes.append(f"{where}: asymmetric only by rounding, so averaged with its transpose.")
    return K / 2 + K.T / 2


def as_gram(where: str, K: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """The matrix with any rounding mended, and notes on that. Anything worse is an error."""
    check_matrix(len(K), len(K), MATRIX_COPIES, f"Score a sample of the rows of {where}.")
    diagonal, notes = K.diagonal(), list[str]()
    if diagonal.min() < 0 or not diagonal.any():
        raise InputError(
            f"{where}: the matrix is not a positive semidefinite kernel: "
            f"row {diagonal.argmin() + 1} has {diagonal.min():g} on the diagonal. "
            "Distances must be turned into similarities."
        )
    lengths = np.sqrt(np.where(diagonal > 0, diagonal, diagonal.max()))
    K = _symmetric(where, K, lengths, notes)
    unit = K / lengths / lengths[:, None]
    try:
        linalg.cholesky(unit + 1e-12 * len(K) * np.eye(len(K)), overwrite_a=True)
    except linalg.LinAlgError:
        values, vectors = linalg.eigh(unit)
        # Independent rounding errors move the eigenvalues by about their size times √n.
        if values[0] < -ROUNDING * np.sqrt(len(K)):
            raise InputError(
                f"{where}: the matrix is indefinite, not positive semidefinite: with a unit "
                f"diagonal its eigenvalues run from {values[0]:.3g} to {values[-1]:.3g}. "
                "Save more digits, or set the negative eigenvalues to zero."
            ) from None
        factor = vectors * np.sqrt(values.clip(min=0)) * lengths[:, None]
        K = factor @ factor.T
        notes.append(
            f"{where}: negative eigenvalues from rounding ({values[0]:.1g}) were set to 0."
        )
    return K, notes


def score_precomputed(
    K: np.ndarray, y: np.ndarray, Cs: Sequence[float], normalization: str
) -> pd.DataFrame:
    """A row for each C. The alignment and the bounds are defined for two classes only."""
    K = normalize(K, normalization)
    names, codes = outcomes.encode(y, len(K))
    scores = score_matrix(K, 2 * codes - 1) if len(names) == 2 else {"rcr": rcr(K)}
    shared = {"n": len(K), "grc": grc(K), "rcr": scores["rcr"]}
    shared |= {name: scores.get(name, np.nan) for name in _TWO_CLASS_SCORES}
    rows = pd.DataFrame(
        {**shared, "C": C}
        | fitting.pi_and_parts(scores["rcr"], codes, fits.decisions[0], None)
        | {"converged": fits.converged.all()}
        for C, fits in zip(Cs, fitting.along(K, codes, Cs, [np.ones(len(K))]), strict=True)
    )
    return rows.rename(columns={"pi_ramp": "pi"}).drop(columns="pi_01")
