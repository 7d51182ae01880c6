"""Oneto et al.'s Figure 1: one feature of each kernel, on one molecule."""

from itertools import pairwise
from typing import Any

import networkx as nx
import numpy as np
from matplotlib.figure import Figure

from graphgram.errors import InputError
from graphgram.graphs import Graphs
from graphgram.report.style import COLOURS, PAGE, new_figure, plain

MAX_NODES = 40
BLUE, RED = COLOURS[:2]
INK, FADED = "0.15", "0.75"

Positions = dict[Any, np.ndarray]
# A tree's nodes are the walks that lead to them from its root.
Walk = tuple[int, ...]


def draw_features(graphs: Graphs) -> Figure:
    """The first graph, and a feature that each kernel takes from it, all from the same node."""
    graph = _to_networkx(graphs[0])
    if not 2 <= len(graph) <= MAX_NODES or not nx.is_connected(graph):
        raise InputError(
            f"the figure of features needs a connected graph of 2 to {MAX_NODES} nodes"
        )
    layout = _layout(graph)
    on_ring = {u for cycle in nx.cycle_basis(graph) for u in cycle}
    centrality = nx.closeness_centrality(graph)
    root = max(graph, key=lambda u: (u in on_ring, graph.degree[u], centrality[u]))
    depth = nx.single_source_shortest_path_length(graph, root)
    far = max(graph, key=lambda u: (depth[u] <= 4, depth[u], -graph.degree[u]))
    path = nx.shortest_path(graph, root, far)

    figure, axes = new_figure(2, 3, size=(PAGE[0], 4.1))
    whole, wl, walk, odd, nspdk, shortest = axes.flat

    _draw(whole, graph, layout, dict.fromkeys(graph, INK), [root])
    _title(whole, "(a) A graph", "The features start at the filled node")

    _draw_tree(wl, graph, _unfold(graph, root, 2, None))
    _title(wl, "(b) WL, η = 2", "All walks from a node, as a tree")

    steps = [*path[:3], path[:3][-2]]
    _draw(walk, graph, layout, dict.fromkeys(steps, BLUE), [root], edges=[])
    for u, v in pairwise(steps):
        arrow = {"arrowstyle": "-|>", "connectionstyle": "arc3,rad=0.55", "color": BLUE}
        walk.annotate("", layout[v], layout[u], arrowprops=arrow | {"shrinkA": 7, "shrinkB": 7})
    labels = "–".join(graph.nodes[u]["label"] for u in steps)
    _title(walk, f"(c) η-RW, η = {len(steps) - 1}", f"A walk, which may turn back: {labels}")

    tree = _unfold(graph, root, 3, depth)
    _draw_tree(odd, graph, tree)
    _title(
        odd,
        r"(d) ODD$_{\rm ST}$, η = 3",
        f"Shortest paths, as a tree of weight $ω^{{{len(tree)}}}$",
    )

    balls = {u: BLUE for u in [root, *graph[root]]} | {u: RED for u in [far, *graph[far]]}
    _draw(nspdk, graph, layout, balls, [root, far])
    _title(nspdk, f"(e) NSPDK, η = 1, d = {depth[far]}", "Two neighbourhoods and their distance")

    _draw(shortest, graph, layout, dict.fromkeys(path, BLUE), [root, far], list(pairwise(path)))
    ends = ", ".join(graph.nodes[u]["label"] for u in (root, far))
    _title(shortest, "(f) Shortest path", f"Two labels and their distance: ({ends}, {depth[far]})")
    return figure


def _to_networkx(one: Graphs) -> nx.Graph:
    graph = nx.Graph()
    for u, code in enumerate(one.node_labels.tolist()):
        graph.add_node(u, label=plain(one.label_names[code]))
    for u in range(len(graph)):
        for arc in range(one.edge_ptr[u], one.edge_ptr[u + 1]):
            bond = one.label_names.get(int(one.edge_labels[arc]), "")
            graph.add_edge(u, int(one.neighbours[arc]), double=bond.upper() in ("2", "DOUBLE"))
    return graph


def _layout(graph: nx.Graph) -> Positions:
    """Kamada and Kawai's layout, turned to lie on its long side."""
    points = np.array(list(nx.kamada_kawai_layout(graph).values()))
    points -= points.mean(axis=0)
    points = points @ np.linalg.svd(points)[2].T
    return dict(zip(graph, points * np.where(points[0] > 0, -1, 1), strict=True))


def _unfold(graph: nx.Graph, root: int, height: int, depth: dict[int, int] | None) -> list[Walk]:
    """The walks from `root` in depth-first order; with `depth`, only those that lead away."""

    def below(walk: Walk) -> list[Walk]:
        onward = [v for v in graph[walk[-1]] if depth is None or depth[v] == len(walk)]
        children = onward if len(walk) <= height else []
        return [walk, *(longer for v in children for longer in below((*walk, v)))]

    return below((root,))


def _draw_tree(ax: Any, graph: nx.Graph, walks: list[Walk]) -> None:
    tree = nx.Graph()
    for walk in walks:
        tree.add_node(walk, label=graph.nodes[walk[-1]]["label"])
        if len(walk) > 1:
            tree.add_edge(walk[:-1], walk)
    leaves = [walk for walk in walks[1:] if tree.degree[walk] == 1]
    layout = {}
    for walk in walks:
        under = [i for i, leaf in enumerate(leaves) if leaf[: len(walk)] == walk]
        layout[walk] = np.array([np.mean(under), -len(walk)])
    _draw(ax, tree, layout, dict.fromkeys(tree, BLUE), walks[:1])
    ax.set_aspect("auto")


def _draw(
    ax: Any,
    graph: nx.Graph,
    layout: Positions,
    colours: dict[Any, str],
    filled: list[Any],
    edges: list[tuple[int, int]] | None = None,
) -> None:
    """Nodes without a colour fade, as do edges not in `edges`, or else not within one colour."""
    for u, v, double in graph.edges(data="double"):
        inside = u in colours and colours[u] == colours.get(v)
        if edges is not None:
            inside = (u, v) in edges or (v, u) in edges
        line = np.column_stack([layout[u], layout[v]])
        ax.plot(*line, color=colours[u] if inside else FADED, linewidth=3.6 if double else 1.2)
        if double:
            ax.plot(*line, color="white", linewidth=1.2)
    for u, label in graph.nodes(data="label"):
        colour = colours.get(u, FADED)
        face, text = (colour, "white") if u in filled else ("white", INK if u in colours else "0.5")
        ax.scatter(*layout[u], s=150, facecolor=face, edgecolor=colour, zorder=3, clip_on=False)
        ax.text(*layout[u], label, color=text, ha="center", va="center_baseline", zorder=4)
    ax.set_aspect("equal", adjustable="datalim")
    ax.margins(0.1, 0.14)
    ax.set_axis_off()


def _title(ax: Any, title: str, note: str) -> None:
    ax.set_title(title, pad=14)
    ax.text(0.5, 1.02, note, transform=ax.transAxes, ha="center", va="bottom", color="0.3")
