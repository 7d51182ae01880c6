"""A drawing of a network, with its vertices coloured by class."""

from collections import Counter, deque

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from graphgram._utils.jit import jit
from graphgram.graphs.network import Network
from graphgram.report.style import MARKERS, new_figure, plain, series

MAX_VERTICES = 1500
MAX_EDGES = 20_000
_NAMED_UP_TO = 50
_GREY = "0.6"


def drawn_vertices(network: Network, labelled: np.ndarray) -> np.ndarray:
    """All vertices, or else those nearest the best-connected labelled one.

    If its component is small, the next best in another component follows.
    """
    if network.n <= MAX_VERTICES:
        return np.arange(network.n)
    offsets, neighbours = network.adjacency.indptr, network.adjacency.indices
    starts, ends = offsets[:-1], offsets[1:]
    chosen: dict[int, None] = {}
    for first in np.lexsort((starts - ends, ~labelled)):
        queue = deque([int(first)])
        while queue and len(chosen) < MAX_VERTICES:
            if (vertex := queue.popleft()) not in chosen:
                chosen[vertex] = None
                queue.extend(neighbours[starts[vertex] : ends[vertex]][:MAX_VERTICES].tolist())
        if len(chosen) == MAX_VERTICES:
            break
    return np.sort(list(chosen))


def layout(network: Network) -> np.ndarray:
    """Each component by springs, in a square that follows its size; squares fill rows."""
    positions = np.zeros((network.n, 2))
    sizes = np.bincount(network.components)
    sides = np.sqrt(sizes) * np.where(sizes == sizes.max(), 1.0, 0.6)
    width = max(1.3 * sides.max(), 1.1 * np.sqrt(np.sum(sides**2)))
    x = y = height = 0.0
    for component in np.argsort(-sizes, kind="stable"):
        vertices, side = np.flatnonzero(network.components == component), sides[component]
        if x + side > width:
            x, y, height = 0.0, y - height, 0.0
        spots = _springs(network.induced(vertices)[0])
        across = width if x == 0 and 2 * len(vertices) > network.n else side
        positions[vertices] = (x + across / 2, y - side / 2) + 0.45 * spots * (across, side)
        x, height = x + across, max(height, side)
    return positions


def _springs(network: Network) -> np.ndarray:
    """Positions in [−1, 1]², with far-flung vertices pulled in so that the core has room."""
    if network.n == 1:
        return np.zeros((1, 2))
    x, y = np.random.default_rng(0).random((2, network.n)) * np.sqrt(network.n)
    _relax(x, y, network.rows, network.cols, 500)
    spots = np.column_stack([x, y])
    spots -= np.median(spots, axis=0)
    radii = np.hypot(*spots.T)[:, None]
    if network.n > 100:
        spots *= np.arcsinh(radii / np.median(radii)) / np.maximum(radii, 1e-12)
    spots -= (spots.max(axis=0) + spots.min(axis=0)) / 2
    return spots / np.abs(spots).max()


@jit(fastmath=True, error_model="numpy")
def _relax(x: np.ndarray, y: np.ndarray, rows: np.ndarray, cols: np.ndarray, steps: int) -> None:
    """Fruchterman and Reingold's layout. networkx takes over ten seconds for 1,500 vertices."""
    for step in range(steps):
        push_x, push_y = np.zeros(len(x)), np.zeros(len(x))
        for i in range(len(x)):
            sum_x = sum_y = 0.0
            for j in range(len(x)):
                dx, dy = x[i] - x[j], y[i] - y[j]
                inverse = 1 / (dx * dx + dy * dy + 1e-4)
                sum_x, sum_y = sum_x + dx * inverse, sum_y + dy * inverse
            push_x[i], push_y[i] = sum_x, sum_y
        for edge in range(len(rows)):
            i, j = rows[edge], cols[edge]
            dx, dy = x[i] - x[j], y[i] - y[j]
            length = np.hypot(dx, dy)
            push_x[i], push_y[i] = push_x[i] - dx * length, push_y[i] - dy * length
            push_x[j], push_y[j] = push_x[j] + dx * length, push_y[j] + dy * length
        reach = 0.3 * np.sqrt(len(x)) * (1 - step / steps) ** 2
        scale = np.minimum(1.0, reach / (np.hypot(push_x, push_y) + 1e-12))
        x += scale * push_x
        y += scale * push_y


def draw_network(network: Network, predictions: pd.DataFrame, classes: list[str]) -> Figure:
    """`predictions` has a row for each vertex of `network`, as in predictions.tsv."""
    figure, axes = new_figure(size=(6.4, 5.2))
    positions = layout(network)
    edges = np.random.default_rng(0).permutation(len(network.rows))[:MAX_EDGES]
    ends = np.stack([positions[network.rows[edges]], positions[network.cols[edges]]], axis=1)
    faint = float(np.clip(25 / np.sqrt(len(edges) + 1), 0.15, 0.7))
    axes.add_collection(LineCollection(list(ends), colors="0.55", linewidths=0.4, alpha=faint))

    size = float(np.clip(4000 / network.n, 7, 50))
    status, predicted = predictions["status"].to_numpy(), predictions["prediction"].to_numpy()
    counts = Counter(predicted)
    handles = []
    for index, name in enumerate(classes):
        style = series(index) | {"marker": MARKERS[(index + index // len(MARKERS)) % len(MARKERS)]}
        colour, marker = style["color"], style["marker"]
        for kind, face, edge, area in (
            ("filled", "white", colour, size),
            ("predicted", colour, "white", size),
            ("labelled", colour, "black", 1.7 * size),
        ):
            spots = positions[(predicted == name) & (status == kind)]
            line = 0.3 if kind == "predicted" else 0.8
            axes.scatter(
                *spots.T,
                area,
                marker=marker,
                facecolors=face,
                edgecolors=edge,
                linewidths=line,
                zorder=3 + (kind == "labelled"),
            )
        # A leading blank stops matplotlib from hiding a name that starts with an underscore.
        handles.append(_key(f" {plain(name[:30])} ({counts[name]:,})", marker, colour, colour))
    axes.scatter(*positions[status == "undetermined"].T, size, _GREY, marker="x", linewidths=0.8)
    for kind, marker, face, edge in (
        ("labelled", "o", _GREY, "black"),
        ("predicted", "o", _GREY, "white"),
        ("filled", "o", "white", _GREY),
        ("undetermined", "x", _GREY, _GREY),
    ):
        if kind in status:
            handles.append(_key(f" {kind}", marker, face, edge))
    if network.n <= _NAMED_UP_TO:
        for name, spot in zip(predictions["node"], positions, strict=True):
            axes.annotate(
                plain(name[:16]),
                spot,
                (0, 6),
                textcoords="offset points",
                size=6,
                ha="center",
                zorder=5,
            )
    axes.set_aspect("equal")
    axes.set_axis_off()
    figure.legend(handles=handles, loc="outside lower center", ncols=min(4, len(handles)))
    return figure


def _key(label: str, marker: str, face: str, edge: str) -> Line2D:
    return Line2D(
        [],
        [],
        linestyle="",
        marker=marker,
        markersize=6,
        markerfacecolor=face,
        markeredgecolor=edge,
        label=label,
    )
