"""Rademacher complexities of a Gram matrix, and the bounds that follow from them."""

from graphgram.complexity.normalization import normalize

__all__ = ["normalize"]
