"""The models and pickles that version 0.1.0 wrote still open whole, and answer as they did."""

import copy
import json
import pickle
from pathlib import Path

import pytest
from sklearn.base import BaseEstimator, clone
from stored import release

FOLDER = Path(__file__).parent / "0.1.0"
STORED = json.loads((FOLDER / "answers.json").read_bytes())


def load(name):
    return pickle.loads((FOLDER / f"{name}.pickle").read_bytes())


def assert_same(found, stored, tolerance, where=""):
    """A dictionary may have gained keys."""
    if isinstance(stored, dict):
        for key, value in stored.items():
            assert_same(found[key], value, tolerance, f"{where}/{key}")
    elif isinstance(stored, list):
        for one, other in zip(found, stored, strict=True):
            assert_same(one, other, tolerance, where)
    elif isinstance(stored, float):
        assert found == pytest.approx(stored, rel=tolerance, abs=tolerance, nan_ok=True), where
    else:
        assert found == stored, where


@pytest.mark.parametrize("kernel", STORED["models"])
def test_a_saved_model_predicts_the_same(kernel, tmp_path):
    pytest.importorskip("rdkit")
    found = release.predictions(FOLDER / f"model-{kernel}", tmp_path / "predictions.tsv")
    assert_same(found, STORED["models"][kernel], 1e-5)  # Scores are written with six digits.


@pytest.mark.parametrize("name", STORED["objects"])
def test_a_pickle_opens_whole_and_answers_the_same(name):
    one = load(name)
    assert repr(one).startswith((type(one).__name__, f"<{type(one).__name__}"))
    assert [key for key in STORED["attributes"][name] if not hasattr(one, key)] == []
    for version in (one, copy.deepcopy(one), pickle.loads(pickle.dumps(one))):
        assert_same(release.answers(name, version), STORED["objects"][name], 1e-9)


@pytest.mark.parametrize("name", [n for n in STORED["objects"] if n not in ("graphs", "path")])
def test_a_pickled_estimator_clones_and_fits_again(name):
    old = load(name)
    assert isinstance(old, BaseEstimator)
    for one in (clone(old), old.set_params(**old.get_params())):
        one.fit(*release.training_data(name))
        assert [key for key in STORED["attributes"][name] if not hasattr(one, key)] == []
        # Solvers stop at a tolerance, so a new fit is only that close to the old one.
        assert_same(release.answers(name, one), STORED["objects"][name], 5e-3)
