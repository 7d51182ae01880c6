"""Choose a kernel and C for a user's own graphs, and keep the result as a model."""

from typing import TYPE_CHECKING

import lazy_loader

if TYPE_CHECKING:
    from graphgram.search.estimator import PreselectionSearchCV as PreselectionSearchCV

# On first use, so that a job that only draws tables can have `shortlist` without scikit-learn.
__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__, submod_attrs={"estimator": ["PreselectionSearchCV"]}
)
