"""The draws of labels that all methods share, and how a fit on one is scored."""

import time
import warnings
import zlib
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from graphgram.papers.shivanna.data import Data
from graphgram.papers.shivanna.plan import Settings, methods_at
from graphgram.transduction.base import Transducer, credit

_KEY = ("dataset", "draw", "fraction", "method", "headline")


def draw_labels(data: Data, seed: int, draw: int, fraction: float) -> np.ndarray:
    """`data.y` with all but a random fraction hidden, keeping each class and hiding one at least.

    Within a draw, a larger fraction shows the labels of a smaller one and more.
    """
    name = data.name.removesuffix("-noise")
    rng = np.random.default_rng([seed, zlib.crc32(name.encode()), draw])
    order = rng.permutation(np.flatnonzero(data.y >= 0))
    firsts = np.unique(data.y[order], return_index=True)[1]
    order = np.concatenate([order[firsts], np.delete(order, firsts)])
    count = min(max(round(fraction * len(order)), len(firsts)), len(order) - 1)
    shown = np.full(len(data.y), -1)
    shown[order[:count]] = data.y[order[:count]]
    return shown


def on_each_draw(
    data: Data, settings: Settings, fit: Callable[[str, np.ndarray], dict[str, Any]]
) -> pd.DataFrame:
    """A row for each draw, fraction and method, with the columns of `fit(method, shown)`.

    The tables show the rows that are `headline`.
    """
    rows = []
    for draw in settings["draws"]:
        for fraction, method in methods_at(settings, len(data.y), draw):
            shown = draw_labels(data, settings["seed"], draw, fraction)
            key = data.name, draw, fraction, method, fraction == settings["fraction"]
            rows.append(dict(zip(_KEY, key, strict=True)) | fit(method, shown))
    return pd.DataFrame(rows, columns=None if rows else _KEY)


def accuracy(data: Data, shown: np.ndarray, scores: np.ndarray) -> float:
    """On the hidden labels. An undetermined vertex counts as a guess."""
    hidden = (shown < 0) & (data.y >= 0)
    return round(float(credit(scores, np.maximum(data.y, 0))[hidden].mean()), 5)


def measure(
    data: Data, shown: np.ndarray, fit: Callable[..., Transducer], *args: Any, **options: Any
) -> tuple[Transducer, dict[str, Any]]:
    """The model from `fit(*args, **options)`, and the columns that every study's rows have."""
    start = time.process_time()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The paper's objective")
        model = fit(*args, **options)
    seconds = time.process_time() - start
    hidden = (shown < 0) & (data.y >= 0)
    return model, {
        "n": len(shown),
        "labelled": int(np.sum(shown >= 0)),
        "accuracy": accuracy(data, shown, model.scores_),
        "undetermined": round(float(np.mean(model.status_[hidden] == "undetermined")), 4),
        "objective": rounded(getattr(model, "objective_", np.nan)),
        "gap": rounded(getattr(model, "gap_", np.nan), 3),
        "seconds": rounded(seconds, 3),
    }


def rounded(value: float, digits: int = 7) -> float:
    return float(f"{value:.{digits}g}")
