"""`graphgram transduce`, and the examples in the docs."""

import json
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from transduction.made_up import alike, hide
from transduction.made_up import blocks as block_model

from graphgram.cli import main
from graphgram.cli.transduce import METHODS
from graphgram.commands import transduce as command
from graphgram.transduction import assessment

ROOT = Path(__file__).parents[2]
OFFICE = "examples/office-mail.csv --labels examples/office-labels.csv"

pytestmark = pytest.mark.usefixtures("beside_examples")


def transduce(arguments):
    return main(["transduce", *shlex.split(arguments), "--out", "out"])


def outputs():
    table = pd.read_csv("out/predictions.tsv", sep="\t", dtype=str, keep_default_na=False)
    return table, json.loads(Path("out/summary.json").read_text(encoding="utf-8"))


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_the_tutorial_runs_and_prints_what_it_says(capsys):
    lines = "".join(blocks("transduce.md", "sh")).replace("\\\n", "").splitlines()
    commands = [shlex.split(line)[1:] for line in lines if "examples/" in line]
    assert len(commands) == 4
    for words in commands:
        assert main(words) == 0
        assert Path(words[words.index("--out") + 1], "report.html").exists()
    assert blocks("transduce.md", "text")[0] in capsys.readouterr().out


def test_the_python_examples_run():
    names = {}
    exec("".join(blocks("transduction.md", "python")), names)
    assert names["model"].gap_ <= 1e-3
    exec("".join(blocks("auto.md", "python") + blocks("transduce.md", "python")), names)
    assert names["model"].held_out_accuracy_ > 0.7
    assert names["summary"]["method"] == "auto"


@pytest.mark.parametrize("method", METHODS)
def test_every_method_gives_every_vertex_a_row(method):
    assert transduce(f"{OFFICE} --method {method} --folds 0 --steps 2") == 0
    table, summary = outputs()
    assert list(table)[:4] == ["node", "prediction", "score", "status"]
    assert len(list(table)) == (7 if method == "auto" else 4)
    assert set(table["node"]) == set(pd.read_csv("examples/office-mail.csv").to_numpy().ravel())
    given = pd.read_csv("examples/office-labels.csv").to_numpy().tolist()
    kept = table[table["status"] == "labelled"][["node", "prediction"]]
    assert sorted(kept.to_numpy().tolist()) == sorted(given)
    assert ((table["prediction"] == "") == (table["status"] == "undetermined")).all()
    assert sum(summary["statuses"].values()) == summary["n_vertices"] == len(table)
    assert summary["estimated_accuracy"] is None
    assert bool(summary["warnings"]) == (method == "spore-exact")


def test_several_networks_get_weights_and_an_estimate():
    assert transduce(f"examples/office-lunch.csv {OFFICE}") == 0
    summary = outputs()[1]
    assert [graph["weight"] for graph in summary["graphs"]] == [0, 1]
    assert [row["method"] for row in summary["cross_validation"]] == [
        "spore",
        "ls",
        "label-spreading",
        "auto",
    ]
    assert summary["estimated_accuracy"] > summary["cross_validation"][0]["majority_accuracy"]


@pytest.mark.parametrize("method", ["spore", "auto"])
def test_users_text_stays_text(method):
    Path("g.csv").write_text("source,target\n=1+1,<b>x</b>\n<b>x</b>,007\n007,$\\frac$\n")
    Path("y.csv").write_text("node,class\n=1+1,<script>\n$\\frac$,$a^$\n")
    assert transduce(f"g.csv --labels y.csv --method {method}") == 0
    table = outputs()[0]
    assert table["node"].tolist() == ["'=1+1", "<b>x</b>", "007", "$\\frac$"]
    assert table["prediction"].tolist() == ["<script>", "<script>", "$a^$", "$a^$"]
    assert (table["score"].astype(float) > 0).tolist() == [True, True, False, False]
    page = Path("out/report.html").read_text(encoding="utf-8")
    assert "<script>" not in page
    assert "&lt;b&gt;x" in page
    assert "data:image/png" in page


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("none.csv --labels examples/office-labels.csv", "none.csv: cannot read"),
        (f"{OFFICE} --label floor", "no column is named 'floor'"),
        (f"{OFFICE} --C 0", "C must be"),
        (f"{OFFICE} --folds 1", "--folds"),
        (f"{OFFICE} --max-gigabytes 1e-6", "--method auto"),
        (f"{OFFICE} --class-weight balanced", "spore cannot use --class-weight"),
        (f"{OFFICE} --method auto --class-weight sales", "CLASS=W"),
        (f"{OFFICE} --method auto --class-weight law=2", "names 'law'"),
        (f"{OFFICE} --method spore --features examples/office-people.csv", "cannot use --features"),
        (f"{OFFICE} --weighted", "--weighted"),
        (f"examples/office-lunch.csv {OFFICE} --method spore-exact", "single graph"),
        ("examples/office-mail.csv --labels out/predictions.tsv", "replace an input"),
    ],
)
def test_bad_input_exits_with_2_and_leaves_old_results(arguments, message, capsys):
    Path("out").mkdir()
    Path("out/predictions.tsv").write_text("old")
    assert transduce(arguments) == 2
    assert message in capsys.readouterr().err
    assert [path.read_text() for path in Path("out").iterdir()] == ["old"]


def test_a_large_network_is_drawn_in_part():
    Path("g.txt").write_text("".join(f"{i} {i // 2}\n" for i in range(2, 2001)))
    Path("y.txt").write_text("2 a\n3 b\n")
    assert transduce("g.txt --labels y.txt --method label-spreading --folds 0") == 0
    predictions = outputs()[0].set_index("node")["prediction"]
    assert (predictions["1024"], predictions["2000"]) == ("a", "b")
    assert "Only 1,500 vertices are drawn" in Path("out/report.html").read_text(encoding="utf-8")


def write_network(A, shown):
    edges = sparse.triu(A).tocoo()
    columns = {"source": edges.row, "target": edges.col, "calls": edges.data}
    pd.DataFrame(columns).to_csv("g.csv", index=False)
    pd.DataFrame({"class": shown})[shown >= 0].to_csv("y.csv", index_label="node")


def test_features_imply_auto_and_reach_vertices_with_no_path_to_a_label(capsys):
    assert transduce(f"{OFFICE} --features examples/office-people.csv") == 0
    table, summary = outputs()
    assert (summary["method"], summary["statuses"]["undetermined"]) == ("auto", 0)
    probabilities = table.filter(like="probability_").astype(float)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1, atol=1e-5)
    assert ("probability_" + table["prediction"] == probabilities.idxmax(axis=1)).all()
    assert next(iter(summary["signals"])) in capsys.readouterr().out


def test_where_neighbours_differ_spore_is_warned_of_and_auto_is_named(capsys):
    A, y = block_model(alike(2, 0.02), n=120)
    write_network(A, hide(y, 50))
    assert transduce("g.csv --labels y.csv") == 0
    printed, page = (
        "".join(capsys.readouterr()),
        Path("out/report.html").read_text(encoding="utf-8"),
    )
    for words in ("no better than always", "auto did better", "tend to differ", "calls"):
        assert words in printed
        assert words in page
    found = outputs()[1]["graphs"][0]["alikeness"]
    known = np.flatnonzero(hide(y, 50) >= 0)
    first, second = y[known][np.array(A[known][:, known].nonzero())]
    assert (found["edges"], found["same_class"]) == (len(first) / 2, np.mean(first == second))


def test_named_weights_reach_auto_and_the_baselines_but_not_spore(capsys):
    A, y = block_model(alike(2, 1), n=120, degree=16)
    write_network(A.multiply(np.where(y[:, None] == y, 20.0, 1.0)), hide(y, 30))
    for method in ("auto", "label-spreading", "spore"):
        assert transduce(f"g.csv --labels y.csv --weight calls --method {method} --folds 0") == 0
        table, used = outputs()[0].astype({"node": int}), method != "spore"
        assert (np.mean(table["prediction"] == y[table["node"]].astype(str)) > 0.9) == used
        assert ("weights ignored" not in capsys.readouterr().err) == used


def test_class_weights_go_by_the_classes_names():
    assert transduce(f"{OFFICE} --method auto --folds 0 --class-weight sales=1e6") == 0
    table = outputs()[0]
    assert set(table["prediction"][table["status"] == "predicted"]) == {"sales"}


def test_whole_outputs_are_written_before_any_comparison(monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(command, "held_out_credit", interrupt)
    assert transduce(OFFICE) == 130
    table, summary = outputs()
    assert len(table) == summary["n_vertices"] == 38
    assert sorted(path.name for path in Path("out").iterdir()) == list(command.OUTPUTS)


def test_comparisons_that_would_dwarf_the_fit_are_left_out(monkeypatch, capsys):
    monkeypatch.setattr(assessment, "SECONDS", 0)
    A, y = block_model(alike(2, 10), n=1500, degree=2)
    write_network(A, np.where(A.sum(axis=1) > 0, hide(y, 1200), -1))
    assert transduce("g.csv --labels y.csv --method label-spreading") == 0
    assert "ls" in outputs()[1]["not_compared"]
    assert "Cross-validating ls" not in capsys.readouterr().err
