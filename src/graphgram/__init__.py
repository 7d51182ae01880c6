"""Choose kernels between graphs, and learn kernels between vertices.

The names listed here, in `graphgram.kernels` and in `graphgram.transduction` are the public
interface. Every other module is internal. Names load on first use, so that a short job does not
pay for the whole library.
"""

from typing import TYPE_CHECKING

from graphgram.lazy import on_first_use

if TYPE_CHECKING:
    from graphgram.complexity import rcr as rcr
    from graphgram.errors import InputError as InputError
    from graphgram.graphs import Graphs as Graphs
    from graphgram.io import read_graphs as read_graphs
    from graphgram.search import PreselectionSearchCV as PreselectionSearchCV
    from graphgram.svm import cross_validate_path as cross_validate_path
    from graphgram.transduction import Spore as Spore
    from graphgram.transduction import lovasz_theta as lovasz_theta

__version__ = "0.1.0"

_HOMES = {
    "Graphs": "graphs",
    "InputError": "errors",
    "PreselectionSearchCV": "search",
    "Spore": "transduction",
    "cross_validate_path": "svm",
    "lovasz_theta": "transduction",
    "rcr": "complexity",
    "read_graphs": "io",
}
__all__ = list(_HOMES)
__getattr__ = on_first_use(__name__, _HOMES)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
