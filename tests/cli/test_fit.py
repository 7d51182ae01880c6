"""`graphgram fit`, and `predict` with its models."""

import base64
import json
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from graphgram import GraphRegressor, InputError, load_model, save_model
from graphgram.cli import main

pytest.importorskip("rdkit")

EXAMPLES = Path(__file__).parents[2] / "examples"
POTENCY = pd.read_csv(EXAMPLES / "potency.csv")
SMALL = POTENCY.head(100)
QUICK = ["--kernels", "skeleton"]


def run(*words):
    return main(list(map(str, words)))


def table(path, **options):
    return pd.read_csv(path, **{"sep": "\t"} | options)


def fitted(folder, frame, *words):
    frame.to_csv(folder / "data.csv", index=False)
    assert run("fit", folder / "data.csv", "--out", folder, *words) == 0
    return json.loads((folder / "summary.json").read_text())


def pictures(page):
    found = re.findall(r"data:image/svg\+xml;base64,([^\"]+)", page.read_text(encoding="utf-8"))
    return [base64.b64decode(data).decode() for data in found]


@pytest.fixture(scope="module")
def numbers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("numbers")
    fitted(folder, SMALL, "--label", "potency")
    return folder


def test_the_summary_follows_from_the_held_out_rows(numbers):
    from rdkit.Chem.Scaffolds.MurckoScaffold import MurckoScaffoldSmilesFromSmiles

    summary = json.loads((numbers / "summary.json").read_text())
    found, rows = summary["targets"]["potency"], table(numbers / "held_out.tsv")
    assert (summary["n_graphs"], summary["split"], found["task"]) == (100, "scaffold", "regress")
    assert rows["id"].equals(SMALL["name"]) and rows["measured"].equals(SMALL["potency"])
    by_scaffold = rows.groupby(SMALL["smiles"].map(MurckoScaffoldSmilesFromSmiles))["fold"]
    assert by_scaffold.nunique().max() == 1 and set(rows["fold"]) == {1, 2, 3, 4, 5}
    rmse = metrics.root_mean_squared_error(rows["measured"], rows["prediction"])
    assert found["rmse"] == pytest.approx(rmse, rel=1e-4)
    assert found["coverage"] == rows["measured"].between(rows["lower"], rows["upper"]).mean()
    assert found["intervals"]["rmse"][1] < found["trivial"]["rmse"] and found["better_than_trivial"]
    assert sum(found["kernel_weights"].values()) == pytest.approx(1)
    assert len(pictures(numbers / "report.html")) == 8


@pytest.mark.parametrize("format", ["tsv", "csv", "xlsx"])
def test_predict_writes_what_the_estimator_answers(numbers, tmp_path, format):
    smiles = ["Nc1ccccc1Cl", "C" * 140_000, "C1CC", "[He]", "CC(C)(C)(C)C"]
    pd.DataFrame({"id": list("abcde"), "smiles": smiles}).to_csv(tmp_path / "new.csv", index=False)
    out = tmp_path / f"p.{format}"
    assert run("predict", numbers, tmp_path / "new.csv", "--out", out, "--format", format) == 0
    rows = pd.read_excel(out) if format == "xlsx" else table(out, sep="\t,"[format == "csv"])
    assert " ".join(rows) == "id prediction sd lower upper status nearest similarity note"
    assert (rows["status"] == "ok").tolist() == [True, False, False, True, True]
    assert "unlike" in rows["note"][3] and "valence" in rows["note"][4]
    mean, sd = load_model(numbers).predict(smiles[:1], return_std=True)
    assert [rows["prediction"][0], rows["sd"][0]] == pytest.approx([mean[0], sd[0]], rel=1e-4)


def test_the_command_and_the_estimator_make_one_model(numbers, tmp_path):
    estimator = GraphRegressor().fit(SMALL["smiles"], SMALL["potency"])
    save_model(estimator, tmp_path)
    new = POTENCY["smiles"][100:110]
    for folder in (tmp_path, numbers):
        assert load_model(folder).predict(new) == pytest.approx(estimator.predict(new), rel=1e-5)


@pytest.mark.parametrize("key", ["targets", "kernels", "strip_salts", "ids"])
def test_an_edited_model_is_refused(numbers, tmp_path, key):
    head = shutil.copytree(numbers / "model", tmp_path / "model") / "model.json"
    head.write_text(json.dumps(json.loads(head.read_text()) | {key: []}))
    with pytest.raises(InputError, match=f"{key!r} was edited"):
        load_model(head.parent)


def test_explanations_are_drawn_up_to_a_cap_with_the_planted_group_strongest(
    numbers, tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr("graphgram.commands.predict.MAX_DRAWINGS", 2)
    page, new = tmp_path / "why.html", EXAMPLES / "candidates.smi"
    assert run("predict", numbers, new, "--out", tmp_path / "p.csv", "--explain", page) == 0
    assert "--format csv" in capsys.readouterr().err
    text = page.read_text(encoding="utf-8")
    assert "first 2 of the 4" in text and len(pictures(page)) == 3
    assert re.search(r">2 \(S\) \+", text)


def test_a_molecule_too_large_to_explain_is_still_predicted(numbers, tmp_path):
    (new := tmp_path / "new.smi").write_text("C" * 1001 + "\n")
    assert run("predict", numbers, new, "--out", tmp_path / "p", "--explain", tmp_path / "e") == 0
    assert table(tmp_path / "p")["status"].tolist() == ["ok"]
    assert "more than 1,000 atoms is left out" in (tmp_path / "e").read_text(encoding="utf-8")


def test_shuffled_targets_score_as_chance(tmp_path, capsys):
    rng = np.random.default_rng(0)
    shuffled = {f"c{i}": rng.permutation(POTENCY["active"]) for i in range(3)}
    shuffled |= {f"n{i}": rng.permutation(POTENCY["potency"]) for i in range(2)}
    frame = POTENCY[["name", "smiles"]].assign(**shuffled)
    found = list(fitted(tmp_path, frame, "--all-labels", *QUICK)["targets"].values())
    assert np.mean([one["auroc"] for one in found[:3]]) == pytest.approx(0.5, abs=0.06)
    assert all(-0.1 < one["r2"] < 0.02 for one in found[3:])
    assert "c0, c1, c2, n0 and n1 is not clearly better" in capsys.readouterr().out
    assert "not clearly better" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_mixed_targets_with_gaps_bad_rows_duplicates_and_hostile_text(tmp_path, capsys):
    kinds = np.array(["<script>", "=1+1", "$x^$"])[np.digitize(SMALL["potency"], [5.7, 6.3])]
    frame = SMALL.assign(**{"<u>": kinds, "set": ["train"] * 70 + ["Test"] * 30})
    frame.loc[[3, 80], "potency"] = np.nan
    frame.loc[100] = ["twin", frame["smiles"][99] + ".Cl", 9.5, "yes", "=1+1", "train"]
    frame.loc[101] = ["<i>bad", "C1CC", 5.5, "no", "=1+1", "train"]
    frame.loc[102] = ["blank", "CC", np.nan, "no", "", "test"]
    words = ["--label", "potency", "--label", "<u>", "--split", "SET", "--strip-salts", *QUICK]
    frame.to_csv(tmp_path / "data.csv", index=False)
    assert run("fit", tmp_path / "data.csv", "--out", tmp_path, *words) == 2
    assert "line 103" in capsys.readouterr().err and not (tmp_path / "model").exists()

    (tmp_path / "summary.json").write_text("mine")
    summary = fitted(tmp_path, frame, *words, "--skip-invalid")
    assert (tmp_path / "summary.old.json").read_text() == "mine"
    told = capsys.readouterr().err
    assert "Moved 1 row to the test rows" in told and "no target, which are left out: 1" in told
    assert (summary["n_graphs"], summary["split"], summary["n_skipped"]) == (101, "set", 1)
    assert summary["n_conflicting_duplicates"] == 1
    assert [(one["n"], one["n_held_out"]) for one in summary["targets"].values()] == [
        (99, 30),
        (101, 31),
    ]
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert not re.search("<script>|<u>|<i>", page) and "twin: 9.5" in page

    assert run("predict", tmp_path, tmp_path / "data.csv", "--out", tmp_path / "p.tsv") == 0
    rows = table(tmp_path / "p.tsv").drop(101)
    assert rows["potency.prediction"][99] == rows["potency.prediction"][100]
    assert rows.filter(like="<u>.probability_").sum(axis=1).to_numpy() == pytest.approx(1, abs=1e-5)
    assert set(rows["<u>.prediction"]) == {"<script>", "'=1+1", "$x^$"}


def test_graphs_that_are_no_molecules(numbers, tmp_path, capsys):
    blocks = []
    for n in range(4, 16):
        nodes = "".join(f"v {i} {'AB'[i % 2]}\n" for i in range(n))
        for name, start in (("path", lambda i: i - 1), ("star", lambda i: 0)):
            blocks.append(f"t # {n} {name}\n{nodes}")
            blocks += [f"e {start(i)} {i}\n" for i in range(1, n)]
    (data := tmp_path / "a.gsp").write_text("".join(blocks))
    assert run("fit", data, "--out", tmp_path, "--kernels", "wl") == 0
    assert "24 graphs were held out in 5 folds at random" in capsys.readouterr().out
    out, page = tmp_path / "p.tsv", tmp_path / "why.html"
    assert run("predict", tmp_path, data, "--out", out, "--explain", page) == 0
    rows = table(out)
    assert rows["prediction"].tolist() == ["path", "star"] * 12
    assert ((rows["score"] > 0) == (rows["probability_star"] > 0.5)).all()
    assert [picture.count("<circle") for picture in pictures(page)[1:4]] == [4, 4, 5]
    for model, file, message in (
        (numbers, data, "trained on molecules"),
        (tmp_path, EXAMPLES / "candidates.smi", "none of its node labels"),
    ):
        assert run("predict", model, file, "--out", out) == 2
        assert message in capsys.readouterr().err and table(out).equals(rows)


@pytest.mark.parametrize(
    "frame, words, message",
    [
        (SMALL.head(4), [], "has 4 usable values"),
        (SMALL.assign(smiles="C1C"), ["--skip-invalid"], "100 (line 2: cannot parse"),
        (SMALL.assign(potency=1.5), [], "only one value"),
        (SMALL.assign(potency=range(100)), [], "--task"),
        (SMALL, ["--split", "year"], "no column is named 'year'"),
    ],
)
def test_what_cannot_be_learnt_is_refused(tmp_path, capsys, frame, words, message):
    frame.to_csv(tmp_path / "a.csv", index=False)
    assert run("fit", tmp_path / "a.csv", "--label", "potency", "--out", tmp_path, *words) == 2
    assert message in capsys.readouterr().err


def test_selects_models_keep_their_columns_and_note_an_unseen_label(tmp_path, capsys):
    words = ["--out", tmp_path, "--kernels", "shortest_path", "--folds", 3]
    assert run("select", EXAMPLES / "molecules.csv", *words) == 0
    (new := tmp_path / "new.smi").write_text("Nc1ccccc1\n[He]\n")
    assert run("predict", tmp_path, new, "--out", tmp_path / "p.tsv") == 0
    rows = table(tmp_path / "p.tsv", keep_default_na=False)
    assert list(rows) == ["id", "prediction", "score", "status", "note"]
    assert rows["note"].tolist() == ["", "never seen in training: He"]
    assert run("predict", tmp_path, new, "--out", tmp_path / "q", "--explain", tmp_path / "e") == 2
    assert "needs a model from `graphgram fit`" in capsys.readouterr().err
