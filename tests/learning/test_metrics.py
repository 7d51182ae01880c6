"""The held-out figures, against scikit-learn's."""

import numpy as np
import pytest
from sklearn import metrics as theirs

from graphgram.graphs.targets import Targets
from graphgram.learning import metrics


def noisy_probabilities(rng, codes, count):
    scores = np.exp(np.round(rng.normal(size=(len(codes), count))) + np.eye(count)[codes])
    return (scores / scores.sum(axis=1, keepdims=True)).round(12)  # with ties


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("count", [2, 4])
def test_figures_of_classes_are_scikit_learns_under_any_weights(count, seed):
    rng = np.random.default_rng(seed)
    y = rng.integers(count, size=120)
    p, w = noisy_probabilities(rng, y, count), rng.integers(3, size=120) * 1.0
    found = metrics.class_figures(w[None], y, p, np.zeros(120))
    truth, scores = (y, p[:, 1]) if count == 2 else (np.eye(count)[y], p)
    expected = {
        "accuracy": theirs.accuracy_score(y, p.argmax(1), sample_weight=w),
        "balanced_accuracy": theirs.balanced_accuracy_score(y, p.argmax(1), sample_weight=w),
        "auroc": theirs.roc_auc_score(truth, scores, sample_weight=w),
        "average_precision": theirs.average_precision_score(truth, scores, sample_weight=w),
        "brier": np.average(((truth - scores) ** 2).reshape(120, -1).sum(axis=1), weights=w),
    }
    assert {name: value[0] for name, value in found.items()} == pytest.approx(expected)


def test_figures_of_numbers_are_scikit_learns():
    rng = np.random.default_rng(0)
    y = 1e6 + rng.normal(size=80)
    mean, w = y + rng.normal(size=80) / 2, rng.integers(3, size=80) * 1.0
    found = metrics.number_figures(w[None], y, np.column_stack([mean, mean - 0.5, mean + 0.5]))
    expected = {
        "rmse": theirs.root_mean_squared_error(y, mean, sample_weight=w),
        "mae": theirs.mean_absolute_error(y, mean, sample_weight=w),
        "r2": theirs.r2_score(y, mean, sample_weight=w),
        "coverage": np.average(np.abs(y - mean) <= 0.5, weights=w),
    }
    assert {name: value[0] for name, value in found.items()} == pytest.approx(expected)


def test_knowing_only_the_training_frequencies_is_chance_and_not_below():
    folds = np.repeat(np.arange(5), 40)
    y = np.random.default_rng(0).random(200) < 0.1 + 0.2 * folds
    target = Targets.of_classes(y)
    trivial = metrics.trivial_predictions(target, folds)
    assert trivial[0, 1] == pytest.approx(y[40:].mean())
    assert theirs.roc_auc_score(y, trivial[:, 1]) < 0.3
    found = metrics.assess(target, trivial, folds, np.arange(200))
    assert found["auroc"] == found["trivial"]["auroc"] == 0.5
    assert not found["better_than_trivial"]


def test_beating_a_trivial_predictor_that_the_folds_mislead_does_not_count():
    y = np.arange(40) // 20
    found = metrics.assess(Targets.of_classes(y), np.full((40, 2), 0.5), y, np.arange(40))
    assert found["brier"] < found["trivial"]["brier"] and not found["better_than_trivial"]


def test_intervals_cover_the_truth_when_rows_come_in_groups():
    rng, units = np.random.default_rng(0), np.repeat(np.arange(60), 4)
    covered = np.zeros(2)
    for _ in range(40):
        y = rng.normal(size=60)[units]
        for way, drawn in enumerate((units, np.arange(240))):
            found = metrics.assess(Targets.of_numbers(y), np.zeros((240, 3)), units % 5, drawn)
            low, high = found["intervals"]["mae"]
            covered[way] += low < np.sqrt(2 / np.pi) < high
    assert covered[0] >= 35 and covered[1] <= 32


def test_gaps_and_training_rows_are_not_scored_and_an_undefined_figure_is_none():
    target = Targets.of_classes(["a", "b", "a", None, "a"])
    folds, p = np.array([-1, -1, 0, 0, 0]), np.array([[0.9, 0.1], [np.nan] * 2, [0.4, 0.6]])
    found = metrics.assess(target, p, folds, np.arange(5))
    assert (found["n_held_out"], found["accuracy"], found["auroc"]) == (2, 0.5, None)
    assert found["trivial"]["brier"] == 0.25
    nothing = metrics.assess(target, p * np.nan, folds, np.arange(5))
    assert nothing.keys() == found.keys() and nothing["accuracy"] is None
