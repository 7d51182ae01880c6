"""The kernels that the learner weighs. Each is one view of a graph: a labelling and a kernel."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from graphgram.errors import InputError
from graphgram.graphs import Graphs
from graphgram.kernels import (
    MinMax,
    Nspdk,
    ShortestPath,
    WeisfeilerLehman,
    as_kernel,
    identify,
    setting_text,
)
from graphgram.kernels.base import GraphKernel
from graphgram.learning.describe import is_molecules
from graphgram.learning.descriptors import DescriptorSimilarity
from graphgram.learning.structure import CELL_WIDTHS, StructureSimilarity


@dataclass(frozen=True)
class View:
    name: str
    title: str  # for people
    kernel: GraphKernel | None = None  # None for the two kernels on descriptors
    labelling: str = "labels"
    min_max: bool = True  # or else cosine

    @property
    def entry(self) -> Any:
        """What stands for this view in a list of kernels."""
        if self.kernel is None or self.name in _DEFAULT_NAMES:
            return self.name.partition("#")[0]
        return MinMax(self.kernel) if self.min_max else self.kernel, self.labelling

    def against(self, reference: Graphs) -> StructureSimilarity | DescriptorSimilarity:
        if self.kernel is None:
            return DescriptorSimilarity(reference, overall=self.name.startswith("properties"))
        return StructureSimilarity(reference, self.kernel, self.labelling, self.min_max)


def _wl(rounds: int) -> GraphKernel:
    return WeisfeilerLehman(rounds, edge_labels=True)


# The first view of a list also measures how near a graph is to the training graphs.
MOLECULE_VIEWS = (
    View("environments", "Each atom's surroundings to two bonds, with stereo", _wl(2), "stereo"),
    View("skeleton", "Elements and bond orders alone, to two bonds", _wl(2)),
    View("roles", "Donors, acceptors, acids, bases and rings, to four bonds", _wl(4), "roles"),
    View("role_pairs", "Pairs of such roles, and the bonds between them", ShortestPath(), "roles"),
    View("group_pairs", "Pairs of small groups, up to eight bonds apart", Nspdk(1, 8), "atoms"),
    View("properties", "Overall properties: logP, size, weight and polar area"),
    View("descriptors", "Counts of atoms and rings, and surface areas by charge and logP"),
)
GRAPH_VIEWS = (
    View("wl_2", "Each vertex's surroundings to two steps", _wl(2)),
    View("wl_1", "Each vertex with its neighbours", _wl(1)),
    View("wl_4", "Each vertex's surroundings to four steps", _wl(4)),
    View("wl_7", "Each vertex's surroundings to seven steps", _wl(7)),
    View("paths", "Pairs of vertices, and their distance", ShortestPath()),
    View("small_pairs", "Pairs of small neighbourhoods, up to six steps apart", Nspdk(1, 6)),
    View("large_pairs", "Pairs of large neighbourhoods", Nspdk(3, 6), min_max=False),
)
ATTRIBUTE_VIEWS = (
    View("coarse_1", "Rough attributes of each vertex and its neighbours", _wl(1), "coarse cells"),
    View("coarse_0", "Rough attributes of each vertex", _wl(0), "coarse cells"),
    View("fine_1", "Exact attributes of each vertex and its neighbours", _wl(1), "fine cells"),
    View("fine_0", "Exact attributes of each vertex", _wl(0), "fine cells"),
)
_DEFAULT_NAMES = {view.name for view in MOLECULE_VIEWS + GRAPH_VIEWS + ATTRIBUTE_VIEWS}
_MAX_PAIRS = 20_000  # of vertices in the average graph, for the views that count pairs
_MAX_NODES = 1000  # in the largest graph, likewise


def choose_views(graphs: Graphs, kernels: Sequence[Any] | None) -> tuple[View, ...]:
    """The defaults for this kind of graph, or a user's own list."""
    defaults: tuple[View, ...] = MOLECULE_VIEWS if is_molecules(graphs) else GRAPH_VIEWS
    if "attributes" in (graphs.node_data or {}):
        defaults = ATTRIBUTE_VIEWS + defaults
    if kernels is None:
        large = np.mean(graphs.sizes**2.0) / 2 > _MAX_PAIRS or graphs.sizes.max() > _MAX_NODES
        return tuple(v for v in defaults if not (large and type(v.kernel) in (ShortestPath, Nspdk)))
    if not isinstance(kernels, list | tuple) or not kernels:
        raise InputError(f"kernels must be None or a list of at least one kernel, not {kernels!r}")
    views, seen = [], Counter[str]()
    for entry in kernels:
        view = _view_of(entry, graphs, {view.name: view for view in defaults})
        seen[view.name] += 1
        repeat = seen[view.name]
        views.append(view if repeat == 1 else replace(view, name=f"{view.name}#{repeat}"))
    return tuple(views)


def _view_of(entry: Any, graphs: Graphs, defaults: dict[str, View]) -> View:
    """An entry is a default's name, a kernel or its name, or such a kernel with a labelling."""
    if isinstance(entry, str) and entry in defaults:
        return defaults[entry]
    labellings = ["stereo", "atoms", "roles", "labels"] if is_molecules(graphs) else ["labels"]
    labellings += CELL_WIDTHS if "attributes" in (graphs.node_data or {}) else []
    given, labelling = entry if isinstance(entry, tuple) else (entry, labellings[0])
    if labelling not in labellings:
        raise InputError(f"these graphs have the labellings {labellings}, but not {labelling!r}")
    try:
        kernel = as_kernel(given.kernel if isinstance(given, MinMax) else given)
    except InputError as error:
        raise InputError(f"{error}. The default kernels are {', '.join(defaults)}.") from None
    min_max = isinstance(given, MinMax | str)
    name, parameters = identify(kernel)
    if isinstance(given, str) and "edge_labels" in parameters:
        kernel = kernel._with(edge_labels=True)
    words = [kernel.title, setting_text(kernel, parameters), "min-max" if min_max else "cosine"]
    if labelling != labellings[0]:
        name, words = f"{name} on {labelling}", [*words, f"on {labelling}"]
    title = ", ".join(filter(None, words))
    return View(name, title, kernel._with(normalize=not min_max), labelling, min_max)
