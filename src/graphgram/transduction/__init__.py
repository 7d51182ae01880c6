"""Labelling the vertices of a network: our `auto`, SPORE (Shivanna et al.) and its baselines.

The names in `__init__.pyi` load on first use.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
