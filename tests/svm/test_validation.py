import re
from pathlib import Path

import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import (
    LeaveOneOut,
    PredefinedSplit,
    ShuffleSplit,
    StratifiedKFold,
    cross_val_predict,
)
from sklearn.svm import SVC
from svm.problems import problem, rbf

from graphgram import InputError, cross_validate_path

X, Y = problem(0, n=50, duplicates=4)
K = rbf(X, 2.0)


def peer(C):
    return SVC(C=C, kernel="precomputed", tol=1e-7)


@pytest.mark.parametrize("solver", ["path", "svc"])
@pytest.mark.parametrize("cv", [5, StratifiedKFold(3, shuffle=True, random_state=1), LeaveOneOut()])
def test_decisions_equal_cross_val_predicts(cv, solver):
    y, Cs = np.where(Y > 0, "active", "inert"), [10, 0.1, 100, 10]
    found = cross_validate_path(K, y, Cs, cv=cv, solver=solver)
    assert found.converged.all()
    for C, decisions, whole in zip(Cs, found.decisions, found.train.decisions, strict=True):
        expected = cross_val_predict(peer(C), K, y, cv=cv, method="decision_function")
        np.testing.assert_allclose(decisions, expected, atol=1e-2)
        np.testing.assert_allclose(whole, peer(C).fit(K, y).decision_function(K), atol=1e-2)


def test_weights_and_overlapping_folds():
    weight = np.where(Y > 0, 0.5, 2.0)
    splits = list(ShuffleSplit(4, test_size=0.2, train_size=0.6, random_state=0).split(K))
    found = cross_validate_path(K, Y, [3], cv=splits, sample_weight=weight)
    seen = [[] for _ in Y]
    for (train, test), decisions in zip(splits, found.fold_decisions, strict=True):
        model = peer(3).fit(K[np.ix_(train, train)], Y[train], sample_weight=weight[train])
        expected = model.decision_function(K[np.ix_(test, train)])
        np.testing.assert_allclose(decisions[0], expected, atol=3e-3)
        for i, value in zip(test, expected, strict=True):
            seen[i].append(value)
    means = [np.mean(values) if values else np.nan for values in seen]
    np.testing.assert_allclose(found.decisions[0], means, atol=3e-3)


def test_held_out_classes_do_not_reach_the_fit():
    cv = PredefinedSplit(np.where(np.arange(len(Y)) < 10, 0, -1))
    flipped = np.concatenate([-Y[:10], Y[10:]])
    first, second = (cross_validate_path(K, y, [1, 1e4], cv=cv) for y in (Y, flipped))
    np.testing.assert_allclose(first.decisions, second.decisions, atol=1e-3)


def test_the_matrix_is_left_as_it_was():
    frozen = K.copy()
    frozen.flags.writeable = False
    expected = cross_validate_path(K, Y, [1], cv=3).decisions
    np.testing.assert_array_equal(K, frozen)
    for form in (frozen, K.tolist(), np.asfortranarray(K)):
        np.testing.assert_array_equal(cross_validate_path(form, Y, [1], cv=3).decisions, expected)


def test_an_unconverged_fit_warns():
    with pytest.warns(ConvergenceWarning, match=r"C = 10000$"):
        found = cross_validate_path(K, Y, [1e-9, 1e4], cv=3, budget=1e-4)
    assert found.converged.all(axis=1).tolist() == [True, False]


def test_the_manuals_example():
    text = (Path(__file__).parents[2] / "docs" / "svm.md").read_text(encoding="utf-8")
    names = {}
    exec(re.search(r"```python\n(.*?)```", text, re.DOTALL)[1], names)
    assert names["accuracy"].shape == (10,) and names["accuracy"].max() > 0.95


def changed(value):
    matrix = K.copy()
    matrix[3, 7] = value
    return matrix


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"K": K[:-1]}, "square"),
        ({"K": changed(np.nan)}, "not finite"),
        ({"K": changed(5)}, "not symmetric"),
        ({"y": Y[:-1]}, "54 rows"),
        ({"y": np.arange(len(Y)) % 3}, "two classes"),
        ({"y": [np.nan, *Y[1:]]}, "number 1 is missing"),
        ({"y": [1, None, *Y[2:]]}, "number 2 is missing"),
        ({"Cs": [1, 0]}, "positive"),
        ({"Cs": []}, "positive"),
        ({"cv": 100}, "cannot split"),
        ({"cv": [(np.flatnonzero(Y > 0), [0])]}, "fold 1 lacks"),
        ({"sample_weight": Y}, "negative"),
        ({"sample_weight": Y > 0}, "without any weight"),
        ({"solver": "smo"}, "solver"),
        ({"tol": 0}, "tol"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(InputError, match=message):
        cross_validate_path(**{"K": K, "y": Y, "Cs": [1], "cv": 3, **arguments})
