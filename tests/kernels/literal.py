"""The kernels written out from their definitions, with no hashing, and graphs to try them on."""

from collections import Counter
from itertools import combinations

import networkx as nx
import numpy as np
from hypothesis import strategies as st


def labelled(graph, labels="A", bonds="-"):
    graph = nx.convert_node_labels_to_integers(graph)
    for u in graph:
        graph.nodes[u]["label"] = labels[u % len(labels)]
    for i, edge in enumerate(graph.edges):
        graph.edges[edge]["label"] = bonds[i % len(bonds)]
    return graph


def awkward():
    return [
        labelled(nx.empty_graph(0)),
        labelled(nx.empty_graph(1)),
        labelled(nx.empty_graph(4), "AB"),
        labelled(nx.complete_graph(5), "AB", "-="),
        labelled(nx.disjoint_union_all([nx.path_graph(3), nx.cycle_graph(4), nx.empty_graph(1)])),
        labelled(nx.grid_2d_graph(2, 3), "ABC"),
        labelled(nx.star_graph(3), "Z"),
    ]


@st.composite
def small_graphs(draw):
    graph = nx.empty_graph(draw(st.integers(1, 7)))
    graph.add_edges_from(pair for pair in combinations(graph, 2) if draw(st.booleans()))
    return labelled(graph, *(draw(st.text(a, min_size=1, max_size=7)) for a in ("ABC", "-=")))


def wl(graph, eta, edge_labels=False):
    colour = dict(graph.nodes(data="label"))
    counts = Counter(colour.values())
    for _ in range(eta):
        colour = {
            u: repr(
                (
                    colour[u],
                    sorted((colour[v], edge_labels and e["label"]) for v, e in graph[u].items()),
                )
            )
            for u in graph
        }
        counts.update(colour.values())
    return counts


def shortest_path(graph):
    label = graph.nodes(data="label")
    return Counter(
        (label[u], label[v], distance)
        for u, distances in nx.all_pairs_shortest_path_length(graph)
        for v, distance in distances.items()
        if u != v
    )


def random_walk(graph, eta):
    counts, walks = Counter(), [(u,) for u in graph]
    for _ in range(eta + 1):
        counts.update(tuple(graph.nodes[u]["label"] for u in walk) for walk in walks)
        walks = [(*walk, v) for walk in walks for v in graph[walk[-1]]]
    return counts


def odd_st(graph, eta, omega):
    def unfold(u, height, depth):
        children = [v for v in graph[u] if height and depth.get(v) == depth[u] + 1]
        below = sorted(unfold(v, height - 1, depth) for v in children)
        return f"({graph.nodes[u]['label']}{''.join(below)})"

    counts = Counter()
    for root in graph:
        depth = nx.single_source_shortest_path_length(graph, root, eta)
        for u in depth:
            counts.update(unfold(u, k, depth) for k in range(max(depth.values()) - depth[u] + 1))
    return {tree: count * omega ** (tree.count("(") / 2) for tree, count in counts.items()}


def nspdk(graph, eta, d):
    distance = dict(nx.all_pairs_shortest_path_length(graph))

    def code(u, radius):
        far = distance[u]
        nodes = [(far[v], graph.nodes[v]["label"]) for v in far if far[v] <= radius]
        edges = [(min(far[a], far[b]), e) for a, b, e in graph.edges(far, data="label")]
        return tuple(sorted(nodes)), tuple(sorted(edge for edge in edges if edge[0] < radius))

    features = {}
    for radius in range(eta + 1):
        codes = {u: code(u, radius) for u in graph if max(distance[u].values()) >= radius}
        for delta in range(d + 1):
            block = Counter(
                (radius, delta, frozenset((codes[u], codes[v])))
                for u in codes
                for v in codes
                if distance[u].get(v) == delta
            )
            length = np.linalg.norm(list(block.values()))
            features |= {key: count / length for key, count in block.items()}
    return features


def gram(kernel, graphs, **setting):
    combine = min if kernel == "wl_oa" else lambda a, b: a * b
    vectors = [globals()[kernel.removesuffix("_oa")](graph, **setting) for graph in graphs]
    return np.array(
        [[sum(combine(a[k], b[k]) for k in a if k in b) for b in vectors] for a in vectors], float
    )
