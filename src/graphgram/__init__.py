"""Learn with kernels on graphs: molecules, other small graphs, and the vertices of a network.

The names in `__init__.pyi`, in `graphgram.kernels` and in `graphgram.transduction` are the public
interface. They load on first use, so that a short job does not pay for the whole library.
"""

from typing import Any

__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    # Not imported above: a wheel's build, and a Snakemake that leaves its jobs' packages to conda,
    # import this package without its dependencies.
    import lazy_loader

    find, _, names = lazy_loader.attach_stub(__name__, __file__)
    return names if name == "__all__" else find(name)


def __dir__() -> list[str]:
    return [*__getattr__("__all__"), "__version__"]
