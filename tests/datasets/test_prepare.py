from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from graphgram import Graphs, InputError
from graphgram.papers.datasets import download, prepare, registry
from graphgram.papers.datasets.store import load_graphs, save_graphs

ARRAYS = ("node_ptr", "edge_ptr", "neighbours", "node_labels", "edge_labels", "ids")


@pytest.mark.parametrize(
    "name, n, positives, mean_nodes",
    [
        ("MUTAG", 188, 125, 17.93),
        ("CAS", 4337, 2401, 16.90),
        ("CPDB", 684, 341, 14.14),
        ("AIDS", 1503, 422, 34.00),
        ("NCI1", 4110, 2057, 29.87),
        ("NCI109", 4127, 2079, 29.68),
    ],
)
def test_the_papers_data_sets(data_dir, name, n, positives, mean_nodes):
    graphs, y = prepare.load_dataset(name, [data_dir / f for f in registry.lookup(name).files])
    assert (len(graphs), (y == 1).sum(), (y == -1).sum()) == (n, positives, n - positives)
    assert graphs.sizes.mean() == pytest.approx(mean_nodes, abs=0.005)


def test_every_registered_file_passes_its_checksums(data_dir, tmp_path, monkeypatch):
    monkeypatch.setattr(
        download, "lookup_file", lambda name: replace(registry.lookup_file(name), urls=[])
    )
    for name in {file for one in registry.names() for file in registry.lookup(one).files}:
        entry = registry.lookup_file(name)
        assert entry.urls and (entry.sha256 or entry.members)
        assert download.fetch(name, tmp_path / name, data_dir) == str(data_dir / name)


def test_other_names_are_tu_data_sets():
    assert registry.lookup("PTC_MR").files == ["PTC_MR.zip"]
    assert registry.lookup_file("IMDB-BINARY.zip").urls[0].endswith("/IMDB-BINARY.zip")
    with pytest.raises(InputError, match="neither"):
        registry.lookup("../up")


def test_wrong_counts_are_refused(mutag_dir):
    with pytest.raises(InputError, match="should have 4,110 graphs, not 188"):
        prepare.load_dataset("NCI1", [mutag_dir])


@pytest.mark.parametrize(
    "classes, message", [("aaa", "has 1: a"), ("abc", "has 3"), ("aab", "class b has 1 graphs")]
)
def test_own_files_need_two_classes_that_fill_the_folds(tmp_path, classes, message):
    (tmp_path / "a.gsp").write_text("".join(f"t # 0 {label}\nv 0 C\n" for label in classes))
    with pytest.raises(InputError, match=message):
        prepare.load_file(tmp_path / "a.gsp", folds=2)


def test_dropping_hydrogen():
    full = Graphs.from_edges([3, 3], [(0, 1), (1, 2), (3, 5), (3, 4)], list("HCONHC"), list("1231"))
    bare = Graphs.from_edges([2, 2], [(0, 1), (2, 3)], list("CONC"), list("23"))
    for name in ARRAYS:
        assert np.array_equal(getattr(prepare.without_label(full, "H"), name), getattr(bare, name))


def test_store_round_trip_and_damage(tmp_path):
    graphs = Graphs.from_edges([2, 1], [(0, 1)], ["C", "é", "O"], ["1"], ["007", "NA"])
    path = tmp_path / "graphs.npz"
    save_graphs(path, graphs, np.array([1, -1]))
    loaded, y = load_graphs(path)
    assert y.tolist() == [1, -1] and loaded.label_names == graphs.label_names
    assert all(np.array_equal(getattr(loaded, name), getattr(graphs, name)) for name in ARRAYS)
    whole = path.read_bytes()
    for damaged in (b"", b"text", whole[:-40], whole[:70] + bytes(30) + whole[100:]):
        path.write_bytes(damaged)
        with pytest.raises(InputError, match=r"graphs\.npz: damaged"):
            load_graphs(path)


def test_the_registered_tables_have_their_rows_and_columns(data_dir):
    tables = [entry for entry in map(registry.lookup, registry.names()) if entry.targets]
    assert len(tables) == 19
    for entry in tables:
        frame = pd.read_csv(data_dir / entry.files[0])
        assert len(frame) == entry.n
        assert {*entry.targets, entry.split or "smiles"} <= {*frame.columns}
