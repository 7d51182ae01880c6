"""Rademacher complexities of a Gram matrix, and the bounds that follow from them."""

from graphgram.complexity.normalization import normalize
from graphgram.complexity.rademacher import grc, lrc_curve, rcr
from graphgram.complexity.scores import alignment, score_matrix

__all__ = ["alignment", "grc", "lrc_curve", "normalize", "rcr", "score_matrix"]
