"""The core types: a collection of graphs, one network, and the targets to learn."""

from graphgram.graphs.collection import Graphs, label_code

__all__ = ["Graphs", "label_code"]
