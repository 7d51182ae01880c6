"""Files as people save them, read into graphs, tables and matrices."""

from graphgram.io.datasets import read_graphs

__all__ = ["read_graphs"]
