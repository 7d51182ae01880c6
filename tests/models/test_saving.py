"""`save_model` and `load_model`."""

import json
import sys

import networkx as nx
import numpy as np
import pytest
from sklearn.exceptions import NotFittedError

from graphgram import InputError, PreselectionSearchCV
from graphgram.kernels import WeisfeilerLehman
from graphgram.models import load_model, save_model
from graphgram.search.classifier import KernelClassifier


class Mine(WeisfeilerLehman):
    title = "mine"


def labelled(graph):
    nx.set_node_attributes(graph, {node: "CN"[node % 2] for node in graph}, "label")
    return graph


GRAPHS = [labelled(make(n)) for n in range(4, 10) for make in (nx.cycle_graph, nx.star_graph)]
CLASSES = ["ring", "star"] * 6


@pytest.fixture(scope="module")
def search():
    return PreselectionSearchCV("wl", {"eta": [2], "C": [1]}, cv=3).fit(GRAPHS, CLASSES)


def edit(folder, change):
    head = folder / "model.json"
    head.write_text(json.dumps(json.loads(head.read_text()) | change))


def test_a_search_and_its_best_estimator_save_alike_and_answer_as_before(search, tmp_path):
    files = [save_model(search, tmp_path / "a"), save_model(search.best_estimator_, tmp_path / "b")]
    assert [file.read_bytes() for file in files[0]] == [file.read_bytes() for file in files[1]]
    loaded = load_model(tmp_path / "a")
    assert np.array_equal(loaded.decision_function(GRAPHS), search.decision_function(GRAPHS))
    assert loaded.predict(GRAPHS).tolist() == CLASSES


def test_saving_again_leaves_one_model_and_the_users_files(search, tmp_path):
    (tmp_path / "weights-mine.npz").write_text("mine")
    save_model(search, tmp_path)
    files = save_model(KernelClassifier(WeisfeilerLehman(1)).fit(GRAPHS, CLASSES), tmp_path)
    assert set(tmp_path.iterdir()) == {*files, tmp_path / "weights-mine.npz"}


@pytest.mark.parametrize(
    "change",
    [
        {"classes": ["star", "ring"]},
        {"parameters": {"eta": 2, "normalize": True}},
        {"parameters": {"eta": 3}},
        {"C": 5},
        {"input": "molecules"},
        {"node_labels": ["X"]},
    ],
    ids=str,
)
def test_an_edit_is_caught(search, tmp_path, change):
    save_model(search, tmp_path)
    edit(tmp_path, {"comment": "another layout and a further key do no harm"})
    load_model(tmp_path)
    edit(tmp_path, change)
    with pytest.raises(InputError, match="is damaged"):
        load_model(tmp_path)


def test_a_users_kernel_is_passed_in_and_never_imported(tmp_path, monkeypatch):
    fitted = KernelClassifier(Mine(eta=1)).fit(GRAPHS, CLASSES)
    save_model(fitted, tmp_path)
    with pytest.raises(InputError, match=r"kernels=\[Mine\]"):
        load_model(tmp_path)
    for kernels in ([Mine], Mine, Mine()):
        loaded = load_model(tmp_path, kernels)
        assert np.array_equal(loaded.decisions(GRAPHS), fitted.decisions(GRAPHS))
    (tmp_path / "stranger.py").write_text("Kernel = None")
    monkeypatch.syspath_prepend(tmp_path)
    edit(tmp_path, {"kernel": "stranger.Kernel"})
    with pytest.raises(InputError, match="unknown"):
        load_model(tmp_path)
    assert "stranger" not in sys.modules


def test_what_cannot_be_saved_is_refused(search, tmp_path):
    with pytest.raises(NotFittedError):
        save_model(PreselectionSearchCV(), tmp_path)
    with pytest.raises(InputError, match="and then the folder"):
        save_model(tmp_path, search)
    assert not list(tmp_path.iterdir())
