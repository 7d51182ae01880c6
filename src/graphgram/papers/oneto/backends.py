"""Check the native kernels against GraKeL on a sample of a data set."""

from typing import Any

import numpy as np
import pandas as pd

from graphgram.errors import InputError
from graphgram.graphs import Graphs
from graphgram.kernels import gram_matrices
from graphgram.kernels.parameters import STANDARD

TOLERANCE = 1e-9
# Graphs in the sample, and nodes kept of each. GraKeL's random walk costs nodes⁶ for each pair.
SAMPLES = {"wl": (40, 200), "shortest_path": (40, 80), "random_walk": (6, 14)}
_DEPTHS = [name for name, parameter in STANDARD.items() if parameter.depth]


def compare_backends(
    graphs: Graphs, kernel: str, settings: list[dict[str, Any]], seed: int
) -> pd.DataFrame:
    """A row for each setting, with the largest relative difference between the two back ends.

    Raises RuntimeError if one exceeds rounding.
    """
    if kernel not in SAMPLES:
        raise InputError(f"GraKeL has no equal of {kernel}; it has {', '.join(SAMPLES)}")
    sample = _sample(graphs, *SAMPLES[kernel], seed)
    rows = []
    for (setting, ours), (_, theirs) in zip(
        gram_matrices(sample, kernel, settings),
        gram_matrices(sample, kernel, settings, backend="grakel"),
        strict=True,
    ):
        differences = np.abs(ours - theirs) / np.maximum(ours, 1.0)
        i, j = np.unravel_index(differences.argmax(), differences.shape)
        if not differences[i, j] <= TOLERANCE:
            raise RuntimeError(
                f"the back ends disagree on {kernel} {setting} for the graphs {sample.ids[i]} and "
                f"{sample.ids[j]}, cut to {SAMPLES[kernel][1]} nodes: native gives "
                f"{ours[i, j]:.12g} and GraKeL {theirs[i, j]:.12g}"
            )
        rows.append(
            {
                "kernel": kernel,
                **{name: setting.get(name) for name in _DEPTHS},
                "graphs": len(sample),
                "largest_graph": int(sample.sizes.max()),
                "relative_difference": float(differences[i, j]),
            }
        )
    return pd.DataFrame(rows).astype(dict.fromkeys(_DEPTHS, "Int64"))


def _sample(graphs: Graphs, count: int, nodes: int, seed: int) -> Graphs:
    """Random graphs cut to their first nodes, one with an isolated node if there is any."""
    order = np.random.default_rng(seed).permutation(len(graphs))
    owners = np.repeat(np.arange(len(graphs)), graphs.sizes)
    isolated = np.isin(order, owners[np.diff(graphs.edge_ptr) == 0])
    chosen = graphs[np.roll(order, -isolated.argmax())[:count]]
    kept = np.arange(chosen.node_ptr[-1]) - np.repeat(chosen.node_ptr[:-1], chosen.sizes) < nodes
    sources = np.repeat(np.arange(len(kept)), np.diff(chosen.edge_ptr))
    edges = np.column_stack([sources, chosen.neighbours])
    return Graphs.from_edges(
        np.minimum(chosen.sizes, nodes),
        (np.cumsum(kept) - 1)[edges[kept[edges].all(axis=1)]],
        chosen.node_labels[kept],
        ids=chosen.ids,
    )
