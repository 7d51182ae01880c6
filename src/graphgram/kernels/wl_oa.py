"""The Weisfeiler-Lehman optimal assignment kernel (Kriege, Giscard and Wilson, NeurIPS 2016)."""

from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np

from graphgram._utils.jit import jit
from graphgram.graphs import Graphs
from graphgram.kernels.counting import Block
from graphgram.kernels.hashing import chain
from graphgram.kernels.wl import WeisfeilerLehman


class WeisfeilerLehmanOA(WeisfeilerLehman):
    """The histogram intersection of the counts of WL colours of rounds 0 to `eta`.

    min(a, b) is the dot product of a and b written in unary, so there is a feature for
    "at least k nodes have this colour".
    """

    title = "WL-OA"
    paper_grid: ClassVar[dict[str, list[Any]]] = {}

    def _blocks(self, graphs: Graphs) -> Iterator[Block]:
        nodes = len(graphs.node_labels)
        for counts in super()._blocks(graphs):
            yield Block(graphs.node_ptr, _unary(counts.keys, counts.values, nodes), np.ones(nodes))


@jit
def _unary(colours: np.ndarray, counts: np.ndarray, total: int) -> np.ndarray:
    keys = np.empty(total, np.uint64)
    end = 0
    for i in range(len(colours)):
        for k in range(int(counts[i])):
            keys[end] = chain(colours[i], np.uint64(k))
            end += 1
    return keys
