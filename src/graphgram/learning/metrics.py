"""Figures of held-out predictions, with their intervals and the trivial predictor's beside them.

Every figure takes a matrix of weights, with a row for each bootstrap sample that says how often
it drew each graph, and returns a value a sample. The figure itself has weights of 1.
"""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from graphgram.graphs.targets import Targets

COVERAGE = 0.9
CONFIDENCE = 0.95

_ENOUGH = 10  # rows, below which a bootstrap proves nothing
_CELLS = 1_000_000  # of weights at a time

Figures = dict[str, np.ndarray]


def _mean(weights: np.ndarray, values: np.ndarray) -> np.ndarray:
    return weights @ values / weights.sum(axis=1)


def number_figures(weights: np.ndarray, y: np.ndarray, predicted: np.ndarray) -> Figures:
    """`predicted` has three columns: the prediction, and its interval's lower and upper end."""
    mean, lower, upper = predicted.T
    squared, centred = _mean(weights, (y - mean) ** 2), y - y.mean()
    variance = _mean(weights, centred**2) - _mean(weights, centred) ** 2
    return {
        "rmse": np.sqrt(squared),
        "mae": _mean(weights, np.abs(y - mean)),
        "r2": np.where(variance > 1e-12 * centred.var(), 1 - squared / variance, np.nan),
        "coverage": _mean(weights, (lower <= y) & (y <= upper)),
    }


def ranking(
    weights: np.ndarray, positive: np.ndarray, scores: np.ndarray, folds: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """AUROC and average precision, with each row ranked only among those of its own fold.

    A fold rich in positives is predicted by a model that saw few of them. Ranking across folds
    would therefore put a model that knows nothing below chance.
    """
    right, pairs, precision, positives = np.zeros((4, len(weights)))
    for fold in np.unique(folds):
        rows = np.flatnonzero(folds == fold)
        rows = rows[np.argsort(-scores[rows], kind="stable")]
        ties = np.flatnonzero(np.diff(scores[rows], prepend=np.inf))
        drawn = weights[:, rows]
        hits = np.add.reduceat(drawn * positive[rows], ties, axis=1)
        misses = np.add.reduceat(drawn, ties, axis=1) - hits
        all_hits, all_misses = hits.cumsum(axis=1), misses.cumsum(axis=1)
        right += (misses * (all_hits - hits / 2)).sum(axis=1)
        pairs += all_hits[:, -1] * all_misses[:, -1]
        precision += (hits * all_hits / np.maximum(all_hits + all_misses, 1)).sum(axis=1)
        positives += all_hits[:, -1]
    return right / pairs, np.where(pairs > 0, precision / positives, np.nan)


def class_figures(
    weights: np.ndarray, codes: np.ndarray, probabilities: np.ndarray, folds: np.ndarray
) -> Figures:
    """With two classes the last is the positive one. With more, each takes its turn."""
    count = probabilities.shape[1]
    truth = codes[:, None] == np.arange(count)
    right = probabilities.argmax(axis=1) == codes
    turns = [1] if count == 2 else range(count)
    ranked = [ranking(weights, truth[:, c], probabilities[:, c], folds) for c in turns]
    auroc, average_precision = np.nanmean(ranked, axis=0)
    return {
        "accuracy": _mean(weights, right),
        "balanced_accuracy": np.nanmean(weights @ (truth * right[:, None]) / (weights @ truth), 1),
        "auroc": auroc,
        "average_precision": average_precision,
        "brier": _mean(weights, ((probabilities - truth)[:, turns] ** 2).sum(axis=1)),
    }


def trivial_predictions(target: Targets, folds: np.ndarray) -> np.ndarray:
    """For each held-out row, what the other folds' targets say without a look at any graph.

    That is the classes' frequencies, or the mean and the central 90% of the numbers.
    """
    [y], [classes], held = target.values.T, target.classes, folds[folds >= 0]
    found = np.full((len(held), 3 if classes is None else len(classes)), np.nan)
    for fold in np.unique(held):
        if not len(rest := y[(folds != fold) & ~np.isnan(y)]):
            continue
        if classes is None:
            ends = np.quantile(rest, [(1 - COVERAGE) / 2, (1 + COVERAGE) / 2])
            found[held == fold] = [rest.mean(), *ends]
        else:
            found[held == fold] = np.bincount(rest.astype(int), minlength=len(classes)) / len(rest)
    return found


def _bootstrap(units: np.ndarray, seed: int) -> Iterator[np.ndarray]:
    """Blocks of weights: 1,000 samples of the units, or down to 200 where the rows are many."""
    rng, unit = np.random.default_rng(seed), np.unique(units, return_inverse=True)[1]
    count, block = unit.max() + 1, max(1, _CELLS // len(unit))
    samples = int(np.clip(block, 200, 1000))
    for start in range(0, samples, block):
        size = min(block, samples - start)
        draws = rng.integers(count, size=(size, count)) + count * np.arange(size)[:, None]
        yield np.bincount(draws.ravel(), minlength=size * count).reshape(size, count)[:, unit] * 1.0


def _number(value: Any) -> float | None:
    return float(value) if np.isfinite(value) else None


def _interval(samples: np.ndarray) -> list[float] | None:
    ends = np.nanquantile(samples, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    return ends.tolist() if np.isfinite(ends).all() else None


def assess(
    target: Targets, predicted: np.ndarray, folds: np.ndarray, units: np.ndarray, seed: int = 0
) -> dict[str, Any]:
    """One target's held-out figures, as in summary.json. One that is not defined is None.

    `predicted` has a row for each graph whose fold is not negative: its probabilities, or its
    prediction and interval. The figures' intervals come from resampling the `units`.
    """
    trivial = trivial_predictions(target, folds)
    usable = target.known[folds >= 0, 0] & np.isfinite(predicted + trivial).all(axis=1)
    rows, predicted, trivial = (
        np.flatnonzero(folds >= 0)[usable],
        predicted[usable],
        trivial[usable],
    )
    y, folds = target.values[rows, 0], folds[rows]
    numeric = target.classes[0] is None
    if not len(rows):
        names = ["rmse", "mae", "r2", "coverage"]
        if not numeric:
            names = ["accuracy", "balanced_accuracy", "auroc", "average_precision", "brier"]
        nothing = dict.fromkeys(names)
        rest = {"intervals": nothing, "trivial": nothing, "better_than_trivial": False}
        return {"n_held_out": 0, **nothing, **rest}

    def figures(weights: np.ndarray, answers: np.ndarray) -> Figures:
        if numeric:
            return number_figures(weights, y, answers)
        return class_figures(weights, y.astype(int), answers, folds)

    truth = y[:, None] if numeric else y[:, None] == np.arange(predicted.shape[1])
    ours, theirs = (((p[:, : truth.shape[1]] - truth) ** 2).sum(1) for p in (predicted, trivial))
    # A sample may lack a class or any spread. Its figure is then NaN, and is left out.
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        ones = np.ones((1, len(y)))
        found, beside = (
            {name: _number(value[0]) for name, value in figures(ones, answers).items()}
            for answers in (predicted, trivial)
        )
        blocks = [
            figures(weights, predicted) | {"gain": _mean(weights, theirs - ours)}
            for weights in _bootstrap(units[rows], seed)
        ]
        intervals = {
            name: _interval(np.concatenate([block[name] for block in blocks])) for name in blocks[0]
        }
    better = (intervals.pop("gain") or [0])[0] > 0
    if not numeric:  # Folds that differ in their classes can make the trivial predictor too easy.
        better = (better and (found["auroc"] or 0) > 0.5) or (intervals["auroc"] or [0])[0] > 0.5
    return {
        "n_held_out": len(y),
        **found,
        "intervals": intervals,
        "trivial": beside,
        "better_than_trivial": better and len(y) >= _ENOUGH,
    }
