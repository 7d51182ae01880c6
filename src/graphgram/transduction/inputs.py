"""What a Python caller gives a transductive estimator: graphs, and values matched by name."""

import warnings
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np
from scipy import sparse

from graphgram.errors import InputError
from graphgram.graphs.network import Network, as_network


def is_several(graphs: Any) -> bool:
    """Whether this is a list of graphs. A list of lists of numbers is one adjacency matrix."""
    if isinstance(graphs, np.ndarray):
        return graphs.ndim == 3
    if not isinstance(graphs, Sequence) or not len(graphs):
        return False
    first = graphs[0]
    if isinstance(first, Network) or hasattr(first, "adj") or getattr(first, "ndim", 0) == 2:
        return True
    return isinstance(first, list | tuple) and len(first) > 0 and np.ndim(first[0]) == 1


def as_networks(graphs: Sequence[Any], weight: str | None = "weight") -> list[Network]:
    """Graphs on the same vertices. Those with names are put in the order of the first."""
    networks = [as_network(graph, weight) for graph in graphs]
    if weight is not None:
        _check_attributes([graph for graph in graphs if hasattr(graph, "adj")], weight)
    first = networks[0]
    for k, network in enumerate(networks[1:], 1):
        ours, theirs = ([] if one.names is None else one.names for one in (first, network))
        named = len(ours) and len(theirs)
        if network.n != first.n or (named and set(theirs) != set(ours)):
            raise InputError(
                f"graph {k + 1} does not have the vertices of graph 1 "
                f"(they have {network.n} and {first.n})"
            )
        if named:
            place = {name: i for i, name in enumerate(ours)}
            networks[k] = network.renumbered([place[name] for name in theirs], first.n)
    return networks


def simple_networks(graphs: Sequence[Any]) -> list[Network]:
    """Without their weights, and with a warning where those are all that there is."""
    networks = as_networks([as_network(graph) for graph in graphs])
    for graph, network in zip(graphs, networks, strict=True):
        n = network.n
        if network.weighted and n > 2 and len(network.rows) == n * (n - 1) // 2:
            warnings.warn(
                "Weights are ignored, and without them this graph is complete and says nothing "
                "about its vertices. Keep only the strong edges, or use the method auto "
                "(VertexClassifier).",
                stacklevel=3,
            )
        if hasattr(graph, "adj") and (unused := _varying(graph, "weight")):
            warnings.warn(
                f"This method does not use the edge attributes {unused}. VertexClassifier and "
                "GraphBaseline take one as the weights: weight=NAME.",
                stacklevel=3,
            )
    return [network.unweighted() for network in networks]


def _check_attributes(graphs: list[Any], weight: str) -> None:
    def has_weights(graph: Any) -> bool:
        return any(weight in data for *_, data in graph.edges(data=True))

    if graphs and weight != "weight" and not any(map(has_weights, graphs)):
        found = sorted(
            {str(key) for g in graphs for *_, data in g.edges(data=True) for key in data}
        )
        raise InputError(f"no edge has the attribute {weight!r}. They have: {found}")
    for graph in graphs:
        if weight == "weight" and (unused := _varying(graph, weight)):
            warnings.warn(
                f"The edge attributes {unused} are not used. To take one as the weights, pass "
                "weight=NAME.",
                stacklevel=4,
            )


def _varying(graph: Any, but: str) -> str:
    """The edge attributes that hold more than one number, and so could be weights."""
    first: dict[Any, Any] = {}
    varying = {
        key: None
        for *_, data in graph.edges(data=True)
        for key, value in data.items()
        if key != but and isinstance(value, Real) and first.setdefault(key, value) != value
    }
    return ", ".join(map(repr, varying))


def places_by_name(values: Any, n: int, names: Any, what: str) -> np.ndarray | None:
    """The vertex of each entry of a dict, Series or DataFrame, or None if they go by position.

    A matrix has no names, so there a dict's keys are row numbers and pandas goes by position. So
    does an index that only counts 0 … n − 1 where the vertices are called otherwise.
    """
    if isinstance(values, Mapping):
        keys = list(values)
    elif hasattr(values, "iloc") and names is not None:
        keys = values.index.tolist()
    else:
        return None
    place = {name: i for i, name in enumerate(range(n) if names is None else names)}
    if unknown := [key for key in keys if key not in place]:
        if isinstance(values, Mapping) or keys != list(range(n)):
            raise InputError(
                f"{len(unknown):,} names in the {what} are not vertices of the graph, such as "
                f"{unknown[0]!r}. Its vertices start {', '.join(map(repr, list(place)[:3]))}."
            )
        if len(unknown) < n:
            warnings.warn(
                f"The index of the {what} counts from 0 and the vertices do not, so they are "
                "matched by position. To match by name, index them by vertex.",
                stacklevel=4,
            )
        return None
    places = np.array([place[key] for key in keys], dtype=int)
    if (repeated := np.bincount(places, minlength=1)[places] > 1).any():
        raise InputError(f"the {what} list the vertex {keys[repeated.argmax()]!r} more than once")
    return places


def as_features(features: Any, network: Network) -> np.ndarray | sparse.csr_array | None:
    """A row of numbers for each vertex, with NaN for a gap. A column of text becomes 0/1 ones."""
    if features is None:
        return None
    places = places_by_name(features, network.n, network.names, "features")
    try:
        if isinstance(features, Mapping):
            features = list(features.values())
        elif hasattr(features, "iloc"):
            features = _frame_numbers(features)
        is_sparse = sparse.issparse(features)
        table = sparse.csr_array(features) if is_sparse else np.asarray(features)
        table = table if table.dtype == np.float32 else table.astype(float)
    except (TypeError, ValueError) as error:
        raise InputError(f"the features must be a table of numbers: {error}") from error
    table = table.reshape(-1, 1) if table.ndim == 1 else table
    if places is not None:
        table, given = np.full((network.n, *table.shape[1:]), np.nan), table
        table[places] = given
    if table.ndim != 2 or table.shape[0] != network.n or not table.shape[1]:
        raise InputError(
            f"the graph has {network.n} vertices, but the features have shape {table.shape}. "
            "Give a row for each vertex."
        )
    if np.isinf(table.data if is_sparse else table).any():
        raise InputError("a feature is infinite. Use NaN for a value that is missing.")
    return table


def _frame_numbers(frame: Any) -> np.ndarray:
    import pandas as pd

    frame = pd.DataFrame(frame).replace("", None).infer_objects()
    for name, column in frame.select_dtypes(exclude=["number", "bool"]).items():
        numbers = pd.to_numeric(column, errors="coerce")
        if numbers.count() == column.count():
            frame[name] = numbers
        elif column.nunique() > max(50, min(1000, len(frame) // 2)):
            raise ValueError(f"the column {name!r} has too many different texts to be a category")
    return pd.get_dummies(frame).to_numpy(dtype=float, na_value=np.nan)
