import pickle

import numpy as np
import pytest

from graphgram import InputError, read_graphs
from graphgram.io.columns import Columns
from graphgram.io.datasets import read_classified, read_dataset
from graphgram.io.formats import open_source
from graphgram.io.records import parse
from graphgram.io.targets import read_targets

pytest.importorskip("rdkit.Chem")

NAN = np.nan


def write(folder, separator=",", **columns):
    rows = zip(*columns.values(), strict=True)
    lines = [["smiles", *columns], *(["C" * i + "O", *row] for i, row in enumerate(rows, 2))]
    (folder / "a.csv").write_text("".join(separator.join(map(str, row)) + "\n" for row in lines))
    return folder / "a.csv"


@pytest.mark.parametrize(
    "cells, values, classes",
    [
        (["0.5", "", "NA", "-2"], [0.5, NAN, NAN, -2], None),
        (["0,5", "1,250", "3", "1.000,5"], [0.5, 1.25, 3, 1000.5], None),
        (["1.0", "0", "", "1"], [1, 0, NAN, 1], [0, 1]),
        (["-1", "+1", "1", "-1"], [0, 1, 1, 0], [-1, 1]),
        (["b", "a", "n/a", "b"], [1, 0, NAN, 1], ["a", "b"]),
        (["<10", ">10", ">10", "<10"], [0, 1, 1, 0], ["<10", ">10"]),
    ],
)
def test_the_task_follows_from_the_values(tmp_path, cells, values, classes):
    targets = read_dataset(write(tmp_path, ";", x=cells)).targets
    np.testing.assert_array_equal(targets.values[:, 0], values)
    assert targets.classes[0] is None if classes is None else targets.classes[0].tolist() == classes


def test_whole_numbers_need_a_task(tmp_path):
    path = write(tmp_path, rings=[3, 10, 2, 7])
    with pytest.raises(InputError, match="--task classify or --task regress"):
        read_dataset(path)
    assert read_dataset(path, Columns(task="regress")).y.tolist() == [3, 10, 2, 7]
    assert read_dataset(path, Columns(task="classify")).targets.codes().tolist() == [1, 3, 0, 2]


@pytest.mark.parametrize(
    "columns, message",
    [
        ({"ki": ["1", ">10", "3", "4"]}, "line 3: '>10' in 'ki' is censored"),
        ({"ki": ["1.5", "weak", "3", "4"]}, "line 3: 'weak' in 'ki' is no number"),
        (
            {"Standard Relation": ["'='", "'>'", "'='", ""], "Standard Value": [1.5, 10, 3, 4]},
            "line 3: '>10' in 'Standard Value' is censored",
        ),
    ],
)
def test_a_bound_or_a_word_is_never_a_number(tmp_path, columns, message):
    path, chosen = write(tmp_path, **columns), Columns(labels=(list(columns)[-1],))
    with pytest.raises(InputError, match=message):
        read_dataset(path, chosen)
    data = read_dataset(path, chosen, skip_invalid=True)
    assert data.y[1:].tolist() == [3, 4] and [one.place for one in data.skipped] == ["line 3"]


def test_all_labels_leaves_out_ids_text_and_the_split(tmp_path):
    path = write(
        tmp_path,
        mol_id=[11, 12, 13, 14],
        tox=[0, "", "", 1],
        logp=[0.5, 1, 2, ""],
        note=list("wxyz"),
        batch=list("0011"),
    )
    data = read_dataset(path, Columns(all_labels=True, split="BATCH"))
    assert data.targets.names == ("tox", "logp") and data.split.tolist() == list("0011")
    assert "The target 'tox' holds 2 classes (2 missing)." in data.notes
    assert "Not taken as targets: 'mol_id', 'note'." in data.notes
    with pytest.raises(InputError, match="both a target and the split"):
        read_dataset(path, Columns(labels=("batch",), split="batch"))


def test_targets_come_without_parsing_and_records_can_be_sent_to_workers(tmp_path):
    path = write(tmp_path, logp=[0.5, 1, ">2", 3])
    path.write_text(path.read_text().replace("CCCO,", ",", 1))
    source = open_source(path, training=True)
    found = read_targets(source, Columns())
    np.testing.assert_array_equal(found.targets.values[:, 0], [0.5, NAN, NAN, 3])
    assert list(found.errors) == [2]
    raws = pickle.loads(pickle.dumps(list(source.raws())))
    assert [len(parse(raw).nodes) for raw in raws] == [3, 0, 5, 6]
    assert not any(raw.nodes for raw in raws)


def test_read_graphs_gives_numbers_no_target_or_many_classes(tmp_path):
    path = write(tmp_path, x=[0.5, 1.5, 2.5])
    with pytest.raises(InputError, match="is continuous"):
        read_graphs(path)
    assert read_graphs(path, task="regress")[1].tolist() == [0.5, 1.5, 2.5]
    assert read_graphs(path, label=False)[1] is None
    path = tmp_path / "a.gsp"
    path.write_text("".join(f"t # {i} {i}\nv 0 C\n" for i in range(100)))
    assert read_graphs(path)[1].tolist() == list(range(100))
    with pytest.raises(InputError, match="limit of 50 classes"):
        read_classified(path)


def test_tu_attributes(tmp_path):
    parts = {
        "A": "1, 3\n3, 1\n",
        "graph_indicator": "1\n2\n1\n3\n",
        "graph_labels": "5\n7\n9\n",
        "graph_attributes": "0.5\n-1.5\n2\n",
        "node_attributes": "1, 1.5\n2, 2.5\n3, 3.5\n4, 4.5\n",
    }
    for part, text in parts.items():
        (tmp_path / f"X_{part}.txt").write_text(text)
    data = read_dataset(tmp_path)
    assert data.graphs.node_data["attributes"][:, 1].tolist() == [1.5, 3.5, 2.5, 4.5]
    assert data.targets.classes[0].tolist() == [5, 7, 9]
    assert read_dataset(tmp_path, Columns(task="regress")).y.tolist() == [0.5, -1.5, 2]
    (tmp_path / "X_node_attributes.txt").write_text("1, 2\n3\n5, 6\n7, 8\n")
    with pytest.raises(InputError, match="line 2: expected 2 number"):
        read_dataset(tmp_path)


@pytest.mark.parametrize("all_labels", [False, True])
@pytest.mark.parametrize(("header", "rows"), [("", [7, 2, 9, 4, 0, 5]), ("no", range(1, 7))])
def test_row_numbers_are_no_target(tmp_path, header, rows, all_labels):
    lines = [f"{row},m{i},{'C' * (i + 1)},{i}.5\n" for i, row in enumerate(rows)]
    (tmp_path / "a.csv").write_text(f"{header},name,smiles,logp\n" + "".join(lines))
    data = read_dataset(tmp_path / "a.csv", Columns(all_labels=all_labels))
    assert data.targets.names == ("logp",)
