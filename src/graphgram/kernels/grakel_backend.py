"""GraKeL as a second implementation of WL, shortest path and random walk."""

import warnings
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np

from graphgram.errors import InputError
from graphgram.graphs import Graphs
from graphgram.kernels import limits
from graphgram.kernels.counting import each_graph

MAX_WALK_STEPS = 1e14  # GraKeL multiplies the adjacency matrices of product graphs
_GO_NATIVE = "Change the setting `backend` to native, which gives the same matrices."


def unsupported(what: str) -> InputError:
    return InputError(f"GraKeL has no equal of {what}: set `backend` to native")


def load() -> ModuleType:
    """GraKeL, or an error that names the setting to change."""
    try:
        import grakel
    except ImportError as error:
        raise InputError(
            f"GraKeL cannot be imported ({error}); it needs Python 3.12 or older. {_GO_NATIVE}"
        ) from error
    return grakel


def weisfeiler_lehman(graphs: Graphs, others: Graphs | None, eta: int) -> np.ndarray:
    grakel = load()
    rows = len(graphs if others is None else others)
    limits.check_matrix(rows, len(graphs), 2 * eta + 4, f"GraKeL keeps every round. {_GO_NATIVE}")
    kernel = grakel.WeisfeilerLehman(n_iter=int(eta)) if eta else grakel.VertexHistogram()
    return _matrix(kernel, graphs, others, _with_neighbours, lambda g: g.sizes > 0)


def shortest_path(graphs: Graphs, others: Graphs | None) -> np.ndarray:
    def has_edges(g: Graphs) -> np.ndarray:
        return np.diff(g.edge_ptr[g.node_ptr]) > 0

    for each in (graphs, others or graphs):
        limits.check_search(each, "shortest path")
    return _matrix(load().ShortestPath(), graphs, others, _with_adjacency, has_edges)


def random_walk(graphs: Graphs, others: Graphs | None, eta: int) -> np.ndarray:
    """GraKeL counts every pair of nodes as a common walk of no edges, whatever their labels."""
    sizes = (graphs if others is None else others).sizes
    if eta * np.sum(sizes**3.0) * np.sum(graphs.sizes**3.0) > MAX_WALK_STEPS:
        raise InputError(f"GraKeL's random walk would take hours on these graphs. {_GO_NATIVE}")
    matrix = weisfeiler_lehman(graphs, others, 0)
    if eta:
        kernel = load().RandomWalkLabeled(p=int(eta), lamda=1.0)
        matrix += _matrix(kernel, graphs, others, _with_adjacency, lambda g: g.sizes > 0)
        matrix -= np.outer(sizes, graphs.sizes)
    return matrix


def _matrix(
    kernel: Any,
    graphs: Graphs,
    others: Graphs | None,
    convert: Callable[[Graphs], list[Any]],
    has_features: Callable[[Graphs], np.ndarray],
) -> np.ndarray:
    """Graphs without features, which GraKeL drops or fails on, get zeros without its help."""
    columns = has_features(graphs)
    rows = columns if others is None else has_features(others)
    limits.check_matrix(len(rows), len(columns), 2)
    matrix = np.zeros((len(rows), len(columns)))
    if rows.any() and columns.any():
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="grakel")
            if others is None:
                part = kernel.fit_transform(convert(graphs[columns]))
            else:
                part = kernel.fit(convert(graphs[columns])).transform(convert(others[rows]))
        matrix[np.ix_(rows, columns)] = part
    return matrix


def _with_neighbours(graphs: Graphs) -> list[Any]:
    """A full dictionary of neighbours for each graph: a set of edges would lose isolated nodes."""
    return [
        [
            {u: neighbours[ptr[u] : ptr[u + 1]].tolist() for u in range(len(labels))},
            dict(enumerate(labels.tolist())),
        ]
        for ptr, neighbours, labels, _ in each_graph(graphs)
    ]


def _with_adjacency(graphs: Graphs) -> list[Any]:
    inputs = []
    for ptr, neighbours, labels, _ in each_graph(graphs):
        n = len(labels)
        adjacency = np.zeros((n, n))
        adjacency[np.repeat(np.arange(n), np.diff(ptr)), neighbours[ptr[0] : ptr[-1]]] = 1.0
        inputs.append([adjacency, dict(enumerate(labels.tolist()))])
    return inputs
