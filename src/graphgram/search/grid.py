"""The configurations that a search tries. docs/select.md has the evidence for the defaults."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

from sklearn.model_selection import ParameterGrid

from graphgram.errors import InputError
from graphgram.kernels import KERNELS
from graphgram.kernels.base import GraphKernel

EPSILON = 0.2
CS = (0.1, 1.0, 10.0, 100.0, 1000.0)
DEFAULT_KERNELS = ("wl", "odd_st", "nspdk")
SETTINGS: dict[str, dict[str, list[Any]]] = {
    "wl": {"eta": [1, 2, 3, 5, 8]},
    "wl_oa": {"eta": [1, 2, 3, 5, 8]},
    "random_walk": {"eta": [2, 4, 6]},
    "odd_st": {"eta": [2, 3, 4], "omega": [0.7, 1.0]},
    "nspdk": {"eta": [1, 2, 4], "d": [2, 6]},
}

_FIXED = ("normalize", "backend")  # A search always normalises, with the native kernels.


@dataclass(frozen=True)
class Candidate:
    """One Gram matrix, and the rising values of C to try with it."""

    kernel: str
    setting: dict[str, Any]
    Cs: tuple[float, ...]

    def build(self) -> GraphKernel:
        return KERNELS[self.kernel](**self.setting)


def identify(kernel: Any) -> tuple[str, dict[str, Any]]:
    """The name and parameters of a kernel given by name or as an object."""
    if isinstance(kernel, str) and kernel in KERNELS:
        kernel = KERNELS[kernel]()
    for name, cls in KERNELS.items():
        if type(kernel) is cls:
            return name, {k: v for k, v in kernel.get_params().items() if k not in _FIXED}
    raise InputError(f"there is no kernel {kernel!r}: choose from {', '.join(KERNELS)}")


def default_grid(kernels: Iterable[Any] = DEFAULT_KERNELS) -> list[dict[str, list[Any]]]:
    return [
        {"kernel": [kernel], **SETTINGS.get(identify(kernel)[0], {}), "C": list(CS)}
        for kernel in kernels
    ]


def points(kernel: Any, param_grid: Any) -> list[dict[str, Any]]:
    """The grid's points in `GridSearchCV`'s order. A grid without C gets the default values."""
    if param_grid is None:
        param_grid = default_grid(DEFAULT_KERNELS if kernel is None else [kernel])
    grids = [param_grid] if isinstance(param_grid, Mapping) else param_grid
    found = list(ParameterGrid([{"C": CS, **grid} for grid in grids]))
    if not found:
        raise InputError("param_grid is empty")
    return found


def _resolve(kernel: Any, point: dict[str, Any]) -> tuple[str, dict[str, Any], float]:
    given = {name: getattr(value, "item", lambda v=value: v)() for name, value in point.items()}
    kernel, C = given.pop("kernel", kernel), given.pop("C")
    if kernel is None:
        raise InputError('name a kernel, in the argument `kernel` or under "kernel" in param_grid')
    name, setting = identify(kernel)
    if unknown := sorted(set(given) - set(setting)):
        known = ", ".join([*setting, "C"])
        raise InputError(
            f"the kernel {name} has no parameter {unknown[0]!r} to search: use {known}"
        )
    if not (isinstance(C, Real) and 0 < float(C) < math.inf):
        raise InputError(f"C must be a positive number, not {C!r}")
    setting |= given
    KERNELS[name](**setting)._check()
    return name, setting, float(C)


def candidates(kernel: Any, grid: list[dict[str, Any]]) -> tuple[list[Candidate], list[int]]:
    """The points gathered by matrix, and each point's place among their configurations."""
    resolved = [_resolve(kernel, point) for point in grid]
    kernels = list(dict.fromkeys(name for name, _, _ in resolved))
    # The kernels share most work when eta rises slowest.
    keys = [
        (kernels.index(name), setting.get("eta", 0), tuple(sorted(setting.items())), C)
        for name, setting, C in resolved
    ]
    places = {key: place for place, key in enumerate(sorted(set(keys)))}
    paths: dict[Any, list[float]] = {}
    for index, _, items, C in places:
        paths.setdefault((index, items), []).append(C)
    found = [Candidate(kernels[i], dict(items), tuple(Cs)) for (i, items), Cs in paths.items()]
    return found, [places[key] for key in keys]


def describe(kernel: str, setting: Mapping[str, Any]) -> str:
    """Such as `NSPDK, η = 2, d = 5`."""
    symbols = {"eta": "η", "d": "d", "omega": "ω", "C": "C"}
    values = [
        f"{symbol} = {setting[name]:g}" for name, symbol in symbols.items() if name in setting
    ]
    return ", ".join([KERNELS[kernel].title, *values])


def configurations(found: list[Candidate]) -> list[tuple[Candidate, float]]:
    """Each matrix with each of its values of C, in the order of a search's rows."""
    return [(candidate, C) for candidate in found for C in candidate.Cs]
