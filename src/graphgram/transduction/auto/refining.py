"""Sharpening diffused labels: every vertex takes its likely class, and tells its neighbours.

A diffusion is linear, so a few labels stay a faint trace. These rounds, which are a damped form of
mean-field inference in a block model, let the unlabelled vertices add their own evidence.
"""

import numpy as np

from graphgram.transduction.auto.scores import row_sums, unit
from graphgram.transduction.auto.views import View, Views
from graphgram.transduction.labels import Labels

ROUNDS = 4
SHARPNESS = 3.0
# The part of the starting scores that each round keeps, so that classes stay with their labels.
KEPT = 0.3


def refine_alike(
    view: View, labels: Labels, start: np.ndarray, whitened: np.ndarray | None = None
) -> np.ndarray:
    """Each round averages the likely classes over one and two steps.

    With `whitened` features, it adds the part of that average which the features can reproduce.
    """
    scores, volume = start, view.degrees / max(view.degrees.sum(), 1e-12)
    for _ in range(ROUNDS):
        likely = _likely(scores, labels)
        # Only a class's excess over its overall share is passed on, or one class would take all.
        overall = volume @ likely + 1e-6
        likely -= overall
        likely /= np.sqrt(overall)
        around = view.mean(likely)
        around += view.mean(around)
        if whitened is not None:
            fitted = whitened @ (whitened.T @ around / len(around))
            around += fitted + view.mean(fitted)
        scores = unit(around) + KEPT * start
    return scores


def refine_by_pattern(views: Views, labels: Labels, start: np.ndarray) -> np.ndarray:
    """Each round counts the edges between likely classes, and scores neighbours by those counts.

    So a class may link mostly to another, and outgoing edges may differ from incoming ones.
    """
    scores = start
    for _ in range(ROUNDS + 1):
        likely, total = _likely(scores, labels), np.zeros_like(start)
        for view in [view for pair in views.directed for view in pair] or [views.main]:
            around = view.sum(likely)
            links = likely.T @ around + 1e-3
            arriving = links.sum(axis=0) / links.sum()
            lift = links / np.outer(links.sum(axis=1), arriving) - 1
            # Each row of `lift` has mean 0 under `arriving`, so typical neighbours score 0.
            total += around @ lift.T / np.sqrt(view.degrees + 1)[:, None]
        scores = unit(total) + 0.5 * start
    return scores


def _likely(scores: np.ndarray, labels: Labels) -> np.ndarray:
    """Probabilities of the classes, which are certain for the labelled vertices."""
    likely = np.clip(SHARPNESS * scores, -30, 30)
    np.exp(likely, out=likely)
    likely *= labels.shares.astype(np.float32)
    likely /= row_sums(likely)
    likely[labels.vertices] = 0
    likely[labels.vertices, labels.codes] = 1
    return likely
