"""Choose a kernel and C for a user's own graphs, and keep the result as a model."""

from graphgram.search.estimator import PreselectionSearchCV

__all__ = ["PreselectionSearchCV"]
