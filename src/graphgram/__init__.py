"""Learn with kernels on graphs: molecules, other small graphs, and the vertices of a network.

The names in `__init__.pyi`, in `graphgram.kernels` and in `graphgram.transduction` are the public
interface. They load on first use, so that a short job does not pay for the whole library.
"""

import lazy_loader

__version__ = "0.1.0"
__getattr__, _, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
