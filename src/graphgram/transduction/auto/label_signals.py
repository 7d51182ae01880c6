"""Signals from labels: for each vertex and class, a score made from the labels that are shown."""

from collections.abc import Iterator

import numpy as np

from graphgram.transduction.auto.diffusion import diffuse
from graphgram.transduction.auto.refining import refine_alike, refine_by_pattern
from graphgram.transduction.auto.scores import centred, compress
from graphgram.transduction.auto.views import View, Views
from graphgram.transduction.labels import Labels

ONE_STEP = "neighbours' labels"
TWO_STEPS = "labels two steps away"
COMPONENT = "labels in the same component"
NEAR = "labels spread nearby"
FAR = "labels spread far"
ALIKE = "neighbours' likely classes"
WITH_FEATURES = "likely classes and features together"
PATTERN = "which classes link to which"


def label_signals(
    views: Views,
    labels: Labels,
    sweeps: int,
    rows: np.ndarray | slice,
    whitened: np.ndarray | None = None,
) -> Iterator[tuple[str, np.ndarray]]:
    """Each signal's name, and its scores at `rows`. No label but `labels` enters them."""
    shares = labels.shares.astype(np.float32)
    seeds = np.zeros((len(views.main.degrees), len(shares)), dtype=np.float32)
    seeds[labels.vertices, labels.codes] = 1
    for view in views.symmetric:
        counts = view.sum(seeds)
        yield view.title(ONE_STEP), log_lift(counts[rows], shares)
        yield view.title(TWO_STEPS), log_lift(_pass_on(counts, view, view)[rows], shares)
        in_component = view.members @ seeds
        yield view.title(COMPONENT), log_lift(in_component, shares, 0.01)[view.components[rows]]

        # Where a component has labels of one class, their distance says nothing more.
        contested = (np.count_nonzero(in_component, axis=1) > 1)[view.components, None]
        typical = _typical(contested[:, 0], labels)
        near, even, odd = diffuse(view, seeds / shares * contested, sweeps)
        far = compress(even + odd, typical)
        yield view.title(NEAR), compress(near, typical, rows)
        yield view.title(FAR), far[rows]
        alike = refine_alike(view, labels, far) * contested
        yield view.title(ALIKE), compress(alike, typical, rows)
        if view is views.main:
            # An even number of steps leads back to the same class, whichever classes link.
            yield PATTERN, refine_by_pattern(views, labels, compress(even, typical))[rows]
            if whitened is not None:
                yield WITH_FEATURES, refine_alike(view, labels, far, whitened)[rows]
    for pair in views.directed:
        along = [view.sum(seeds) for view in pair]
        for view, back, counts, back_counts in zip(
            pair, pair[::-1], along, along[::-1], strict=True
        ):
            yield view.title(ONE_STEP), log_lift(counts[rows], shares)
            yield view.title(TWO_STEPS), log_lift(_pass_on(back_counts, back, view)[rows], shares)


def by_go_between(
    view: View, labels: Labels, features: np.ndarray, rows: np.ndarray | None = None
) -> np.ndarray:
    """The labels two steps away, times each feature of the vertex that lies between.

    What a path says of its ends can depend on its middle: two people who share an office are more
    alike than two who share a canteen. There is a column for each feature and class but the first.
    """
    if not features.size:
        return features if rows is None else features[rows]
    seeds = np.zeros((len(features), len(labels.classes)), dtype=np.float32)
    seeds[labels.vertices] = np.eye(len(labels.classes))[labels.codes] - labels.shares
    products = features[:, :, None] * view.mean(seeds[:, 1:])[:, None, :]
    return (view.walk if rows is None else view.walk[rows]) @ products.reshape(len(features), -1)


def log_lift(counts: np.ndarray, shares: np.ndarray, smoothing: float = 1.0) -> np.ndarray:
    """The log of each class's smoothed share of `counts` over its share of all labels, centred."""
    return centred(np.log1p(counts / (smoothing * len(shares) ** 0.5 * shares)))


def _pass_on(counts: np.ndarray, counted_along: View, summed_along: View) -> np.ndarray:
    """The sum over a vertex's neighbours of their `counts`, each divided by its own degree."""
    return summed_along.sum(counts / np.maximum(counted_along.degrees, 1e-12)[:, None])


def _typical(among: np.ndarray, labels: Labels) -> np.ndarray:
    """At most 5,000 unlabelled vertices, which set the scale of a signal."""
    among = among.copy()
    among[labels.vertices] = False
    vertices = np.flatnonzero(among)
    return vertices[:: len(vertices) // 5000 + 1]
