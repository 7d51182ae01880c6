"""Kernels between labelled graphs, as scikit-learn transformers."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from graphgram.errors import InputError
from graphgram.graphs.convert import as_graphs
from graphgram.kernels.base import BACKENDS, GraphKernel
from graphgram.kernels.nspdk import Nspdk
from graphgram.kernels.odd_st import OddSt
from graphgram.kernels.random_walk import RandomWalk
from graphgram.kernels.shortest_path import ShortestPath
from graphgram.kernels.wl import WeisfeilerLehman
from graphgram.kernels.wl_oa import WeisfeilerLehmanOA

__all__ = [
    "KERNELS",
    "Nspdk",
    "OddSt",
    "RandomWalk",
    "ShortestPath",
    "WeisfeilerLehman",
    "WeisfeilerLehmanOA",
    "gram_matrices",
]

KERNELS: dict[str, type[GraphKernel]] = {
    "wl": WeisfeilerLehman,
    "shortest_path": ShortestPath,
    "random_walk": RandomWalk,
    "odd_st": OddSt,
    "nspdk": Nspdk,
    "wl_oa": WeisfeilerLehmanOA,
}


def gram_matrices(
    graphs: Any,
    kernel: str,
    settings: Iterable[dict[str, Any]],
    backend: str = "native",
    *,
    normalize: bool = False,
) -> Iterator[tuple[dict[str, Any], np.ndarray]]:
    """Each setting with its Gram matrix, in the order given. `normalize` is as in the kernels.

    Each matrix is a new, exactly symmetric array. Most work is shared when the settings rise in
    eta, and within one eta in d. A kernel that GraKeL lacks is native under either `backend`.
    """
    if kernel not in KERNELS:
        raise InputError(f"there is no kernel {kernel!r}: choose from {', '.join(KERNELS)}")
    if backend not in BACKENDS:
        raise InputError(f"backend must be {' or '.join(BACKENDS)}, not {backend!r}")
    cls, settings = KERNELS[kernel], list(settings)
    known = sorted(set(cls().get_params()) - {"normalize", "backend"})
    for setting in settings:
        if not isinstance(setting, Mapping):
            raise InputError("settings must be a list of dictionaries, such as [{'eta': 1}]")
        if unknown := sorted(set(setting) - set(known)):
            raise InputError(
                f"the kernel {kernel} has no parameter {unknown[0]!r} "
                f"(it has {', '.join(known) or 'none'})"
            )
    kernels = [cls(**setting, normalize=normalize) for setting in settings]
    for one in kernels:
        one._check()
    return _matrices(as_graphs(graphs), cls, settings, kernels, backend)


def _matrices(
    graphs: Any,
    cls: type[GraphKernel],
    settings: list[dict[str, Any]],
    kernels: list[GraphKernel],
    backend: str,
) -> Iterator[tuple[dict[str, Any], np.ndarray]]:
    matrices: Iterator[np.ndarray]
    if backend == "grakel" and backend in cls.backends:
        matrices = (kernel._grakel(graphs) for kernel in kernels)
    else:
        matrices = cls._sweep(graphs, kernels)
    for setting, kernel in zip(settings, kernels, strict=True):
        # No name holds the matrix here, so the caller alone decides how long it lives.
        yield setting, kernel._finished(next(matrices))
