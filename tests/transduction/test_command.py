"""`graphgram transduce`, and the examples in the docs."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest

from graphgram.cli import main
from graphgram.cli.transduce import METHODS

ROOT = Path(__file__).parents[2]
OFFICE = "examples/office-mail.csv --labels examples/office-labels.csv"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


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
    assert len(commands) == 3
    for words in commands:
        assert main(words) == 0
        assert Path(words[words.index("--out") + 1], "report.html").exists()
    assert blocks("transduce.md", "text")[0] in capsys.readouterr().out


def test_the_python_examples_run():
    names = {}
    exec("".join(blocks("transduction.md", "python")), names)
    assert names["model"].gap_ <= 1e-3


@pytest.mark.parametrize("method", METHODS)
def test_every_method_gives_every_vertex_a_row(method):
    assert transduce(f"{OFFICE} --method {method} --folds 0 --steps 2") == 0
    table, summary = outputs()
    assert list(table) == ["node", "prediction", "score", "status"]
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
    ]
    assert summary["estimated_accuracy"] > summary["cross_validation"][0]["majority_accuracy"]


def test_users_text_stays_text():
    Path("g.csv").write_text("source,target\n=1+1,<b>x</b>\n<b>x</b>,007\n007,$\\frac$\n")
    Path("y.csv").write_text("node,class\n=1+1,<script>\n$\\frac$,$a^$\n")
    assert transduce("g.csv --labels y.csv") == 0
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
        (f"{OFFICE} --label floor", "no column of classes is named 'floor'"),
        (f"{OFFICE} --C 0", "C must be"),
        (f"{OFFICE} --folds 1", "--folds"),
        (f"{OFFICE} --max-gigabytes 1e-6", "label-spreading"),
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
