"""How a model file names its kernels. A name is only ever looked up, and never imported."""

from collections.abc import Iterable
from typing import Any

from graphgram.errors import InputError
from graphgram.kernels import KERNELS
from graphgram.kernels.base import GraphKernel


class _Known(dict[str, type[GraphKernel]]):
    def __missing__(self, name: str) -> type[GraphKernel]:
        # A class is in `__main__` when its script runs, and in a module when that is imported.
        short = str(name).rpartition(".")[2]
        for path, cls in self.items():
            if "." in path and cls.__name__ == short:
                return cls
        raise InputError(
            f"the kernel {name!r} is unknown. If it is your own, open the model in Python with "
            f"load_model(folder, kernels=[{short}])."
        )


def known_kernels(own: Iterable[Any]) -> dict[str, type[GraphKernel]]:
    """The package's kernels and the user's own classes, by name."""
    classes = [kernel if isinstance(kernel, type) else type(kernel) for kernel in own]
    for cls in classes:
        if not issubclass(cls, GraphKernel):
            raise InputError(f"kernels must be subclasses of GraphKernel, not {cls.__name__}")
    return _Known(KERNELS | {f"{cls.__module__}.{cls.__qualname__}": cls for cls in classes})
