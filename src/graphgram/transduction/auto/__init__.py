"""`auto`, our own method: many cheap signals, each weighed on labels that it did not see."""

from graphgram.transduction.auto.estimator import VertexClassifier

__all__ = ["VertexClassifier"]
