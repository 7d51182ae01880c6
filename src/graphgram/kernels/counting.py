"""Count the features of each graph."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from graphgram._utils.jit import jit
from graphgram.graphs import Graphs
from graphgram.kernels import limits
from graphgram.kernels.hashing import empty_table

# Compiled code takes plain tuples, which are the quickest to pass.
# One graph, laid out as `Graphs` with nodes from 0: edge_ptr, neighbours, node and edge labels.
Graph = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]
# Room for one graph's features: keys, values and tags. A tag is a fact about a key, like its size.
Entries = tuple[np.ndarray, np.ndarray, np.ndarray]

OVERFLOW = -1
BATCH = 1 << 16  # repeated keys pile up this far between merges


class Block(NamedTuple):
    """Part of the feature vectors: graph g has `keys` and `values` at `indptr[g]:indptr[g + 1]`.

    No key comes twice in a graph, or in two blocks of one kernel.
    """

    indptr: np.ndarray  # int64
    keys: np.ndarray  # uint64
    values: np.ndarray  # float64

    @property
    def rows(self) -> np.ndarray:
        """The graph of each entry."""
        return np.repeat(np.arange(len(self.indptr) - 1), np.diff(self.indptr))

    def where(self, kept: np.ndarray) -> "Block":
        """The entries for which `kept` is true."""
        at = np.flatnonzero(kept)
        return Block(np.searchsorted(at, self.indptr), self.keys[at], self.values[at])


def each_graph(graphs: Graphs) -> Iterator[Graph]:
    bounds = graphs.node_ptr.tolist()
    arcs = np.diff(graphs.edge_ptr[graphs.node_ptr])
    neighbours = graphs.neighbours - np.repeat(graphs.node_ptr[:-1], arcs)
    for g in range(len(graphs)):
        nodes = slice(bounds[g], bounds[g + 1])
        edge_ptr = graphs.edge_ptr[bounds[g] : bounds[g + 1] + 1]
        yield edge_ptr, neighbours, graphs.node_labels[nodes], graphs.edge_labels


def collect(
    graphs: Graphs, title: str, count: Callable[..., int], *parameters: Any
) -> tuple[Block, np.ndarray]:
    """The features of all graphs and their tags, within the limits.

    `count(graph, entries, *parameters)` fills `entries` from the start, and returns how many it
    filled or OVERFLOW.
    """
    room = 2 * limits.MAX_GRAPH_FEATURES
    entries = (np.empty(room, np.uint64), np.empty(room), np.empty(room))
    found: list[list[np.ndarray]] = [[array[:0]] for array in entries]
    indptr = [0]
    for g, graph in enumerate(each_graph(graphs)):
        end = count(graph, entries, *parameters)
        if end == OVERFLOW or end > limits.MAX_GRAPH_FEATURES:
            raise limits.too_many_features(title, graphs.ids[g])
        indptr.append(indptr[-1] + end)
        if indptr[-1] > limits.MAX_FEATURES:
            raise limits.too_many_features(title)
        for pieces, array in zip(found, entries, strict=True):
            pieces.append(array[:end].copy())
    keys, values, tags = (np.concatenate(found.pop(0)) for _ in entries)
    return Block(np.array(indptr), keys, values), tags


@jit
def merge(keys: np.ndarray, values: np.ndarray, tags: np.ndarray, start: int, end: int) -> int:
    """Add up the entries of `start:end` that share a key, in place. Returns their new end."""
    table = empty_table(end - start)
    mask = np.uint64(len(table) - 1)
    kept = start
    for i in range(start, end):
        slot = keys[i] & mask
        while table[slot] >= 0 and keys[table[slot]] != keys[i]:
            slot = (slot + np.uint64(1)) & mask
        if table[slot] < 0:
            table[slot], keys[kept], values[kept], tags[kept] = kept, keys[i], values[i], tags[i]
            kept += 1
        else:
            values[table[slot]] += values[i]
    return kept


@jit
def _tally(bounds: np.ndarray, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    indptr = np.zeros(len(bounds), np.int64)
    distinct, counts, tags = np.empty_like(keys), np.empty(len(keys)), np.empty(len(keys))
    for g in range(len(bounds) - 1):
        end = indptr[g]
        for i in range(bounds[g], bounds[g + 1]):
            distinct[end], counts[end] = keys[i], 1.0
            end += 1
        indptr[g + 1] = merge(distinct, counts, tags, indptr[g], end)
    return indptr, distinct[: indptr[-1]], counts[: indptr[-1]]


def tally(bounds: np.ndarray, keys: np.ndarray) -> Block:
    """How often each graph g has each key among `keys[bounds[g]:bounds[g + 1]]`."""
    return Block(*_tally(bounds, keys))


@jit
def search(
    edge_ptr: np.ndarray,
    neighbours: np.ndarray,
    root: int,
    radius: int,
    order: np.ndarray,
    depth: np.ndarray,
) -> int:
    """Search breadth first to `radius`, and return how many nodes were reached.

    They are listed in `order`, and `depth` has their distances, with -1 for all other nodes.
    """
    depth[:] = -1
    order[0], depth[root] = root, 0
    done, reached = 0, 1
    while done < reached and depth[order[done]] < radius:
        u = order[done]
        done += 1
        for arc in range(edge_ptr[u], edge_ptr[u + 1]):
            v = neighbours[arc]
            if depth[v] < 0:
                order[reached], depth[v] = v, depth[u] + 1
                reached += 1
    return reached
