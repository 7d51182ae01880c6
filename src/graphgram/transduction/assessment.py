"""How far to trust a labelling: accuracy on hidden labels, and how alike neighbours are."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from graphgram.graphs.network import Network
from graphgram.transduction.auto.signals import LARGE

# A comparison may take this many times the fit's time, or this many seconds if that is more.
TIMES_THE_FIT, SECONDS = 4, 10.0
_ENOUGH_EDGES = 20


def estimate(method: str, right: np.ndarray, codes: np.ndarray) -> dict[str, Any] | None:
    """`right` is each vertex's credit with its label hidden, or NaN. None if none was hidden."""
    codes, right = codes[~np.isnan(right)], right[~np.isnan(right)]
    if not len(right):
        return None
    return {
        "method": method,
        "held_out": len(right),
        "accuracy": float(right.mean()),
        "balanced_accuracy": float(np.mean([right[codes == c].mean() for c in np.unique(codes)])),
        "majority_accuracy": float(np.bincount(codes).max() / len(codes)),
    }


def caution(own: dict[str, Any], class_weights: bool) -> str | None:
    """A warning if an `estimate` is not clearly above the largest class's share."""
    method, accuracy, majority = own["method"], own["accuracy"], own["majority_accuracy"]
    noise = 1.645 * (majority * (1 - majority) / own["held_out"]) ** 0.5  # One-sided, at 5%.
    if accuracy > majority + noise:
        return None
    but = "" if accuracy <= majority + 1e-9 else ", but for what luck could give"
    return (
        f"{method} did no better than always naming the largest class{but}: {accuracy:.3f} against "
        f"{majority:.3f}. Its balanced accuracy is {own['balanced_accuracy']:.3f}"
        + (", which is the figure to go by with class weights." if class_weights else ".")
    )


def advice(rows: Sequence[dict[str, Any]]) -> str | None:
    """A sentence if `auto` beat the chosen method, whose `estimate` comes first."""
    own, auto = rows[0], next((row for row in rows if row["method"] == "auto"), None)
    if auto is None or auto["accuracy"] <= own["accuracy"] + 5e-4:
        return None
    return (
        f"auto did better than {own['method']} on the hidden labels: {auto['accuracy']:.3f} "
        f"against {own['accuracy']:.3f}. To use it, add --method auto."
    )


def alikeness(network: Network, codes: np.ndarray, predicted: np.ndarray) -> dict[str, Any] | None:
    """The share of edges that join one class, and the share if their ends were paired at random.

    It is counted on the labels if enough edges join two of them, and else on the predictions.
    """
    for basis, classes in (("labels", codes), ("predictions", predicted)):
        classes = classes.astype(np.int32)
        first, second = classes[network.rows], classes[network.cols]
        known = (first >= 0) & (second >= 0)
        first, second = first[known], second[known]
        if len(first) >= (_ENOUGH_EDGES if basis == "labels" else 1):
            ends = np.bincount(np.concatenate([first, second])) / (2 * len(first))
            same, chance = float(np.mean(first == second)), float(ends @ ends)
            return {"same_class": same, "by_chance": chance, "edges": len(first), "basis": basis}
    return None


def is_affordable(
    other: str, method: str, networks: Sequence[Network], codes: np.ndarray, folds: int
) -> bool:
    """Whether cross-validating `other` is cheap enough beside fitting `method`.

    It goes by sizes and not by the clock, so that a command always gives the same output.
    """
    ours, theirs = (_rough_seconds(name, networks, codes) for name in (method, other))
    return folds * theirs <= max(SECONDS, TIMES_THE_FIT * ours)


def _rough_seconds(method: str, networks: Sequence[Network], codes: np.ndarray) -> float:
    """One fit, tuning included, to within a factor of a few."""
    n, m, classes = len(codes), int((codes >= 0).sum()), int(codes.max()) + 1
    sweep = classes * sum(2 * len(network.rows) + n for network in networks)
    if method == "auto":
        return 1e-7 * min(10 * sweep, 10 * LARGE + sweep) + 2e-4 * min(m, 10_000)
    if method.startswith("spore"):
        return 1e-10 * classes * float(np.sum(np.bincount(networks[0].components) ** 3.0))
    seconds = 2e-6 * sweep
    if method != "label-spreading":
        seconds += 2e-7 * classes * m * m
    return seconds + (1e-10 * n**3 if "laplacian" in method else 0)
