"""How much the kernels take on. Past a limit they refuse, and say what to do instead."""

from graphgram._utils import memory
from graphgram.errors import InputError
from graphgram.graphs import Graphs

MAX_NODES = 10_000  # in one graph, for the kernels that search from every node
MAX_SEARCH_STEPS = 2_000_000_000  # nodes × (nodes + 2 edges) in one graph, for the same kernels
MAX_GRAPH_FEATURES = 4_000_000  # distinct features of one graph
MAX_FEATURES = 60_000_000  # the same, summed over the graphs


def check_search(graphs: Graphs, title: str) -> None:
    """Refuse a graph that is too large for a breadth-first search from each of its nodes."""
    nodes = graphs.sizes
    arcs = graphs.edge_ptr[graphs.node_ptr[1:]] - graphs.edge_ptr[graphs.node_ptr[:-1]]
    too_large = (nodes > MAX_NODES) | (nodes * (nodes + arcs) > MAX_SEARCH_STEPS)
    if too_large.any():
        g = int(too_large.argmax())
        raise InputError(
            f"graph {graphs.ids[g]}: {nodes[g]:,} nodes and {arcs[g] // 2:,} edges are too many "
            f"for the {title} kernel, which searches from every node (at most {MAX_NODES:,} nodes "
            f"and {MAX_SEARCH_STEPS:,} steps). Leave the graph out, or use the kernel wl or wl_oa."
        )


def too_many_features(title: str, graph_id: str | None = None) -> InputError:
    """The error for one graph with too many features, or else for a whole collection."""
    advice = "Use smaller parameters, fewer distinct labels, or the kernel wl"
    if graph_id is None:
        return InputError(
            f"the {title} kernel would give these graphs over {MAX_FEATURES:,} features in all. "
            f"{advice}; or take a sample of the graphs."
        )
    return InputError(
        f"graph {graph_id}: the {title} kernel gives it over {MAX_GRAPH_FEATURES:,} features. "
        f"{advice}; or leave the graph out."
    )


def check_matrix(
    rows: int,
    columns: int,
    copies: float = 1.5,
    advice: str = "Take a sample of the graphs, or fit a linear model to the kernel's features().",
) -> None:
    """Refuse a matrix if the copies that it takes to build it exceed the memory at hand."""
    needed = 8 * copies * rows * columns
    physical, granted = memory.physical_bytes(), memory.granted_bytes()
    if needed > min(physical, granted):
        room = (
            f"this job or container may use {granted / 1e9:,.1f} GB. Ask for more if you can"
            if granted < physical
            else f"this machine has {physical / 1e9:,.1f} GB"
        )
        raise InputError(
            f"a {rows:,} × {columns:,} kernel matrix needs {needed / 1e9:,.1f} GB, and {room}. "
            f"{advice}"
        )
