"""Labelling the vertices of a graph: SPORE (Shivanna et al.) and its baselines.

Names load on first use, so that reading a network does not pay for scikit-learn.
"""

from typing import TYPE_CHECKING

from graphgram.lazy import on_first_use

if TYPE_CHECKING:
    from graphgram.transduction.baselines import GraphBaseline as GraphBaseline
    from graphgram.transduction.bounds import transduction_bound as transduction_bound
    from graphgram.transduction.features import feature_graph as feature_graph
    from graphgram.transduction.spore import MklSpore as MklSpore
    from graphgram.transduction.spore import Spore as Spore
    from graphgram.transduction.theta import lovasz_theta as lovasz_theta

_HOMES = {
    "GraphBaseline": "baselines",
    "MklSpore": "spore",
    "Spore": "spore",
    "feature_graph": "features",
    "lovasz_theta": "theta",
    "transduction_bound": "bounds",
}
__all__ = list(_HOMES)
__getattr__ = on_first_use(__name__, _HOMES)
