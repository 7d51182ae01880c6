"""Kernels between labelled graphs, as scikit-learn transformers."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from importlib import import_module
from itertools import groupby
from typing import Any

import numpy as np

from graphgram.errors import InputError
from graphgram.graphs import Graphs
from graphgram.graphs.convert import as_graphs
from graphgram.kernels.base import BACKENDS, GraphKernel
from graphgram.kernels.nspdk import Nspdk
from graphgram.kernels.odd_st import OddSt
from graphgram.kernels.parameters import Parameter
from graphgram.kernels.random_walk import RandomWalk
from graphgram.kernels.shortest_path import ShortestPath
from graphgram.kernels.similarity import MinMax
from graphgram.kernels.wl import WeisfeilerLehman
from graphgram.kernels.wl_oa import WeisfeilerLehmanOA

__all__ = [
    "KERNELS",
    "GraphKernel",
    "MinMax",
    "Nspdk",
    "OddSt",
    "Parameter",
    "RandomWalk",
    "ShortestPath",
    "WeisfeilerLehman",
    "WeisfeilerLehmanOA",
    "as_kernel",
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


def _imported(path: str) -> Any:
    """What a dotted path names. Its module may be in the working folder."""
    module, _, name = path.rpartition(".")
    sys.path.append(folder := os.getcwd())
    try:
        return getattr(import_module(module), name)
    except Exception as error:  # A user's module can fail in any way.
        cause = f"{type(error).__name__}: {error}"
        raise InputError(f"cannot load the kernel {path!r}: {cause}") from error
    finally:
        sys.path.remove(folder)


def as_kernel(kernel: Any, /, **parameters: Any) -> GraphKernel:
    """A new, checked kernel from a name, a dotted path such as "my_module.MyKernel", a class or
    an object, with `parameters` in place of its own.
    """
    found = kernel
    if isinstance(kernel, str):
        dotted = "." in kernel and all(map(str.isidentifier, kernel.split(".")))
        found = _imported(kernel) if dotted else KERNELS.get(kernel)
    if isinstance(found, type) and issubclass(found, GraphKernel):
        try:
            found = found()
        except TypeError as error:
            raise InputError(f"each parameter of a kernel needs a default: {error}") from error
    if not isinstance(found, GraphKernel):
        raise InputError(
            f"there is no kernel {kernel!r}: choose from {', '.join(KERNELS)}, "
            "or give a subclass of GraphKernel or its dotted path"
        )
    if unknown := sorted(set(parameters) - set(found.declared())):
        raise InputError(
            f"the kernel {identify(found)[0]} has no parameter {unknown[0]!r} "
            f"(it has {', '.join(found.declared()) or 'none'})"
        )
    found = found._with(**parameters)
    found._check()
    return found


def identify(kernel: GraphKernel) -> tuple[str, dict[str, Any]]:
    """The name and parameters from which `as_kernel` makes this kernel again.

    The name is the key in `KERNELS`, or else the class's dotted path.
    """
    cls = type(kernel)
    name = {known: name for name, known in KERNELS.items()}.get(cls)
    parameters = {name: getattr(kernel, name) for name in sorted(cls.declared())}
    return name or f"{cls.__module__}.{cls.__qualname__}", parameters


def setting_text(kernel: GraphKernel, setting: Mapping[str, Any]) -> str:
    """Values for people to read, such as `η = 2, d = 5`."""
    texts = {name: f"{v:g}" if isinstance(v, float) else v for name, v in setting.items()}
    return ", ".join(f"{kernel.symbol(name)} = {text}" for name, text in texts.items())


def gram_matrices(
    graphs: Any,
    kernel: Any,
    settings: Iterable[dict[str, Any]],
    backend: str = "native",
    *,
    normalize: bool = False,
) -> Iterator[tuple[dict[str, Any], np.ndarray]]:
    """Each setting with its Gram matrix, in the order given. `normalize` is as in the kernels.

    `kernel` is anything that `as_kernel` takes. Each matrix is a new, exactly symmetric array. Most
    work is shared when the settings rise in the kernel's depth, and at one depth in its other
    parameters. A kernel that GraKeL lacks is native under either `backend`.
    """
    base, settings = as_kernel(kernel), list(settings)
    if backend not in BACKENDS:
        raise InputError(f"backend must be {' or '.join(BACKENDS)}, not {backend!r}")
    if not all(isinstance(setting, Mapping) for setting in settings):
        raise InputError("settings must be a list of dictionaries of parameters, one a matrix")
    base = base._with(normalize=normalize or base.normalize)
    kernels = [as_kernel(base, **setting) for setting in settings]
    matrices = sweep(as_graphs(graphs), kernels, backend)
    return ((setting, next(matrices)) for setting in settings)


def sweep(graphs: Graphs, kernels: Iterable[GraphKernel], backend: str) -> Iterator[np.ndarray]:
    """Each kernel's Gram matrix. Neighbours of one class share their work."""
    for _, group in groupby(kernels, type):
        alike = list(group)
        matrices: Iterator[np.ndarray]
        if backend == "grakel" and backend in alike[0].backends:
            matrices = (kernel._grakel(graphs) for kernel in alike)
        else:
            matrices = alike[0]._sweep(graphs, alike)
        for kernel in alike:
            # No name holds the matrix here, so the caller alone decides how long it lives.
            yield kernel._finished(next(matrices))
