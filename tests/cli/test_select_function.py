"""`select` and `score` as functions, and what `select` says of its own limits."""

import json
from dataclasses import replace

import numpy as np
import pytest

from graphgram import read_graphs
from graphgram._utils.jit import jit
from graphgram.cli import main
from graphgram.commands import select
from graphgram.commands.batches import announcing_compilation
from graphgram.commands.score import score
from graphgram.kernels import Nspdk, WeisfeilerLehman


def molecules(path, *ends):
    pytest.importorskip("rdkit")
    rows = [f"{'C' * n}{end},class {k}" for k, end in enumerate(ends) for n in range(1, 7)]
    path.write_text("\n".join(["smiles,class", *rows]))
    return path


@pytest.mark.parametrize(
    "ends, kernel, ignored",
    [
        (("O", "N"), "wl", []),
        (("C=O", "N"), "wl", ["bond order"]),
        (("C=O", "N"), "nspdk", []),
        (("[C@H](N)O", "N"), "wl", ["stereochemistry"]),
        (("/C=C/O", "N"), "nspdk", ["stereochemistry"]),
    ],
)
def test_select_prints_nothing_and_names_what_it_ignored(tmp_path, capsys, ends, kernel, ignored):
    data, notes = molecules(tmp_path / "a.csv", *ends), []
    found = select.select(data, tmp_path / "out", kernels=[kernel], folds=3, note=notes.append)
    assert capsys.readouterr() == ("", "") and "Read 12 graphs" in notes[0]
    assert found.summary == json.loads((tmp_path / "out" / "summary.json").read_text())
    assert found.summary["ignored"] == ignored
    assert list(found.table)[:6] == ["kernel", "eta", "d", "omega", "C", "rcr"]
    assert found.model.score(*read_graphs(data)) > 0.9


def test_other_graphs_have_edge_labels_and_attributes(mutag_dir):
    graphs = read_graphs(mutag_dir)[0]
    graphs = replace(graphs, node_data={"attributes": np.ones((len(graphs.node_labels), 1))})
    assert select._ignored(graphs, WeisfeilerLehman()) == ["edge labels", "node attributes"]
    assert select._ignored(graphs, Nspdk()) == ["node attributes"]


def test_the_console_and_the_report_point_to_fit(tmp_path, capsys):
    data = molecules(tmp_path / "a.csv", "C=O", "N")
    assert main(["select", str(data), "--out", str(tmp_path), "--kernels=wl", "--folds=3"]) == 0
    for text in (capsys.readouterr().out, (tmp_path / "report.html").read_text(encoding="utf-8")):
        assert "folds are random" in text and "bond order" in text and "graphgram fit" in text


def test_compiling_is_announced_once_and_only_when_it_happens(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    notes = []
    with announcing_compilation(notes.append):
        jit(lambda x: x + 1)(1), jit(lambda x: x + 2)(1)
    assert len(notes) == 1 and "compiling, once" in notes[0]


def test_score_returns_its_tables(tmp_path, capsys):
    np.save(tmp_path / "K.npy", np.kron(np.eye(2), np.ones((3, 3))))
    (tmp_path / "y.txt").write_text("a\na\na\nb\nb\nb\n")
    found = score([tmp_path / "K.npy"], labels=tmp_path / "y.txt", Cs=[10, 0.01])
    assert list(found.table["C"]) == [0.01, 10] and list(found.best["train_ramp"]) == [0]
    assert capsys.readouterr() == ("", "")
