import csv
import errno
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from graphgram import PreselectionSearchCV, read_graphs
from graphgram.cli import main
from graphgram.commands import select
from graphgram.kernels import limits
from graphgram.models import load_model
from graphgram.search import assessment, engine

pytest.importorskip("rdkit")

EXAMPLES = Path(__file__).parents[2] / "examples"
MOLECULES = EXAMPLES / "molecules.csv"
QUICK = ["--kernels", "wl", "--folds", "3"]


def run(*words):
    return main(list(map(str, words)))


def summary(folder):
    return json.loads((folder / "summary.json").read_text())


def table(path):
    with path.open(encoding="utf-8") as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


def contents(folder):
    files = (p for p in folder.rglob("*") if p.is_file() and select.PROGRESS not in p.parts)
    return {path.relative_to(folder): path.read_bytes() for path in files}


@pytest.fixture(scope="module")
def chosen(tmp_path_factory):
    out = tmp_path_factory.mktemp("chosen") / "résultats 1"
    assert run("select", MOLECULES, "--out", out, *QUICK) == 0
    return out


def test_the_estimate_is_that_of_scikit_learns_nested_cross_validation(chosen):
    graphs, y = read_graphs(MOLECULES)
    cv = StratifiedKFold(3, shuffle=True, random_state=42)
    search = PreselectionSearchCV("wl", cv=cv)
    found = summary(chosen)
    assert found["estimated_accuracy"] == (cross_val_predict(search, graphs, y, cv=cv) == y).mean()
    assert found["selection_accuracy"] == search.fit(graphs, y).best_score_
    assert found["best"]["C"] == search.best_params_["C"]
    assert (found["n_graphs"], found["n_skipped"], found["classes"]) == (80, 0, ["alert", "clear"])
    assert found["majority_accuracy"] == 44 / 80
    saved = load_model(chosen / "model")
    assert np.array_equal(saved.decision_function(graphs), search.decision_function(graphs))
    assert len(table(chosen / "grid.tsv")) == found["n_configurations"]


@pytest.mark.parametrize("limit", [2000, 10], ids=["nested", "held-out"])
def test_shuffled_classes_are_at_chance(mutag_dir, monkeypatch, limit):
    monkeypatch.setattr(assessment, "MAX_NESTED", limit)
    graphs, options = read_graphs(mutag_dir)[0], assessment.Options(("wl",), folds=3)
    right = tested = 0
    for seed in range(4):
        codes = np.random.default_rng(seed).permutation(np.arange(len(graphs)) % 2)
        found = assessment.assess(graphs, codes, options).figures
        right += found["estimated_accuracy"] * found["n_tested"]
        tested += found["n_tested"]
    assert abs(right / tested - 0.5) < 3 * 0.5 / tested**0.5


def test_an_interrupted_search_continues_to_the_same_result(chosen, tmp_path, monkeypatch, capsys):
    calls, original = [], engine.Search._score

    def counted(*arguments):
        calls.append(1)
        if len(calls) == 4:
            raise KeyboardInterrupt
        return original(*arguments)

    monkeypatch.setattr(engine.Search, "_score", counted)
    assert run("select", MOLECULES, "--out", tmp_path, *QUICK) == 130
    assert not contents(tmp_path)
    next((tmp_path / select.PROGRESS).iterdir()).write_text("damaged")
    assert run("select", MOLECULES, "--out", tmp_path, *QUICK) == 0
    assert "Continuing: 2 of" in capsys.readouterr().err
    matrices = {row["eta"] for row in table(tmp_path / "grid.tsv")}
    assert len(calls) == len(matrices) + 2
    assert summary(tmp_path) | {"seconds": 0} == summary(chosen) | {"seconds": 0}
    assert not (tmp_path / select.PROGRESS).exists()


def test_finished_steps_serve_a_search_with_other_kernels(tmp_path, monkeypatch, capsys):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(select, "_fit", interrupt)
    for kernels in ("wl", "shortest_path,wl"):
        assert run("select", MOLECULES, "--out", tmp_path, *QUICK, "--kernels", kernels) == 130
    assert "Continuing: 5 of 6 are done scoring" in capsys.readouterr().err


def test_a_failure_keeps_the_old_output_and_its_steps_serve_no_other_search(
    chosen, tmp_path, monkeypatch, capsys
):
    def disk_full(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    out = shutil.copytree(chosen, tmp_path / "out")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_text", lambda *a, **k: disk_full())
        assert run("select", MOLECULES, "--out", out, *QUICK, "--seed", 1) == 2
    assert "model.json: cannot write: No space left" in capsys.readouterr().err
    assert contents(out) == contents(chosen)
    twin = shutil.copytree(out, tmp_path / "twin")
    for folder, seed in ((twin, 1), (out, 2)):  # The seed alone differs.
        assert run("select", MOLECULES, "--out", folder, *QUICK, "--seed", seed) == 0
        assert ("Continuing" in capsys.readouterr().err) == (seed == 1)
    assert run("select", MOLECULES, "--out", out, "--kernels", "shortest_path", "--exhaustive") == 0
    assert len(list((out / "model").iterdir())) == 2
    assert all(row["cv_accuracy"] for row in table(out / "grid.tsv"))


def test_three_weighted_classes_with_duplicates_bad_rows_and_hostile_text(tmp_path):
    names = {"O": "<script>", "N": "=1+1", "S": "$x^$"}
    rows = [f"m,{'C' * n}{end},{name}" for end, name in names.items() for n in range(1, 7)]
    rows += ["twin,OC,<script>", "other,NC,<script>", "<b>bad,C1C,=1+1", "blank,CC,"]
    data, out = tmp_path / "a.csv", tmp_path / "out"
    data.write_text("\n".join(["id,smiles,class", *rows]))
    assert run("select", data, "--out", out, *QUICK) == 2
    assert (
        run("select", data, "--out", out, *QUICK, "--skip-invalid", "--class-weight", "=1+1=2") == 0
    )
    found = summary(out)
    assert (found["n_graphs"], found["n_duplicates"], found["n_conflicting_duplicates"]) == (
        20,
        2,
        1,
    )
    assert [record["place"] for record in found["skipped"]] == ["line 22", "line 23"]
    assert (
        found["settings"]["class_weight"] == [1, 1, 2] and np.sum(found["confusion_matrix"]) == 20
    )
    page = (out / "report.html").read_text(encoding="utf-8")
    assert "<script>" not in page and "&lt;b&gt;bad" in page and 'src="http' not in page
    assert run("predict", out / "model", data, "--out", tmp_path / "p.tsv") == 0
    assert {r["prediction"] for r in table(tmp_path / "p.tsv")} == {"<script>", "'=1+1", "$x^$", ""}


@pytest.mark.parametrize(
    "labels, options, message",
    [
        ("aaaaaa", [], "only one class"),
        ("aaaaabbb", [], "class b has 3. Use --folds 3"),
        ("12345678", [], "If the column is continuous"),
        ("ab" * 5, ["--class-weight", "c=2"], "the classes are a, b"),
        ("ab" * 5, ["--class-weight", "heavy"], "CLASS=WEIGHT"),
        ("ab" * 5, ["--out", MOLECULES], "not a folder"),
    ],
)
def test_select_refuses_at_once(tmp_path, capsys, labels, options, message):
    (tmp_path / "a.gsp").write_text("".join(f"t # 0 {label}\nv 0 C\n" for label in labels))
    assert run("select", tmp_path / "a.gsp", "--out", tmp_path / "out", *options) == 2
    assert message in capsys.readouterr().err and not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "module, limit, value, message",
    [
        (engine, "MATRIX_COPIES", 10**12, "on a sample of the graphs"),
        (limits, "MAX_GRAPH_FEATURES", 1000, "graph dense: the η-RW kernel"),
    ],
)
def test_limits_are_checked_before_any_fit(
    tmp_path, monkeypatch, capsys, module, limit, value, message
):
    monkeypatch.setattr(module, limit, value)
    dense = "".join(f"v {v} {v}\n" + "".join(f"e {u} {v}\n" for u in range(v)) for v in range(6))
    data, out = tmp_path / "a.gsp", tmp_path / "out"
    data.write_text("t # 0 a\nv 0 C\nt # 0 b\nv 0 N\n" * 5 + "t # 0 a dense\n" + dense)
    assert run("select", data, "--out", out, "--kernels", "wl,random_walk") == 2
    assert message in capsys.readouterr().err and not any(out.iterdir())


def test_identical_one_node_graphs_give_a_report_that_says_so(tmp_path, capsys):
    (tmp_path / "a.gsp").write_text("t # 0 a\nv 0 C\nt # 0 b\nv 0 C\n" * 3)
    options = ["--folds", 3, "--kernels", "wl,shortest_path"]
    assert run("select", tmp_path / "a.gsp", "--out", tmp_path, *options) == 0
    assert "not clearly above" in capsys.readouterr().out
    assert (summary(tmp_path)["estimated_accuracy"], summary(tmp_path)["n_duplicates"]) == (0.5, 5)


def test_predict_has_a_row_for_every_record(chosen, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FEATURES", 60)
    big = "".join(f"[#{number}]" for number in range(20, 70))
    rows = ["007,Nc1ccccc1", "NA,C1CC", "=cmd,", f"big,{big}", "salt,[Na+]"]
    (tmp_path / "new.csv").write_text("\n".join(["name,smiles", *rows]))
    assert run("predict", chosen, tmp_path / "new.csv", "--out", tmp_path / "p.tsv") == 0
    found = table(tmp_path / "p.tsv")
    assert [row["id"] for row in found] == ["007", "NA", "'=cmd", "big", "salt"]
    assert [row["status"] == "ok" for row in found] == [True, False, False, False, True]
    assert found[1]["prediction"] == found[1]["score"] == "" and "line 3" in found[1]["status"]
    assert found[0]["prediction"] == "alert" and float(found[0]["score"]) < 0
    intercept = load_model(chosen).intercept_[0]
    assert float(found[4]["score"]) == pytest.approx(intercept, rel=1e-5)


def test_predict_keeps_old_files_when_it_fails(chosen, tmp_path, mutag_dir, capsys):
    out = tmp_path / "old.smi"
    out.write_text("CCO\n")
    for data, message in ((mutag_dir, "none of its node labels"), (out, "replace an input")):
        assert run("predict", chosen / "model", data, "--out", out) == 2
        assert message in capsys.readouterr().err and contents(tmp_path) == {
            Path(out.name): b"CCO\n"
        }


def test_predict_does_not_write_over_its_model(chosen, tmp_path):
    copy = shutil.copytree(chosen, tmp_path / "copy")
    for file in (copy / "model").iterdir():
        for model in (copy, copy / "model"):
            assert run("predict", model, MOLECULES, "--out", file) == 2
    assert contents(copy) == contents(chosen)


def test_predict_warns_when_only_one_side_has_node_labels(tmp_path, capsys):
    (tmp_path / "a.gsp").write_text("t # 0 a\nv 0\nt # 0 b\nv 0\nv 1\ne 0 1\n" * 3)
    (tmp_path / "b.gsp").write_text("t # 0\nv 0 1\n")
    assert run("select", tmp_path / "a.gsp", "--out", tmp_path, *QUICK) == 0
    assert "degrees are used" in capsys.readouterr().err
    for name, warned in (("a.gsp", False), ("b.gsp", True)):
        assert run("predict", tmp_path, tmp_path / name, "--out", tmp_path / "p.tsv") == 0
        assert ("trained on unlabelled graphs" in capsys.readouterr().err) == warned


@pytest.mark.parametrize(
    "change, message",
    [
        ({"format_version": 2}, "format version 2"),
        ({"format": "other"}, "not a model"),
        ({"weights_sha256": "0"}, "fails its checksum"),
        ({"weights": "../grid.tsv"}, "not valid"),
        ({"feature_check": "0"}, "its features are not"),
        ({"kernel": "other"}, "unknown"),
        ({"classes": [1, 2, 3]}, "do not fit"),
    ],
)
def test_a_damaged_or_newer_model_is_refused(chosen, tmp_path, capsys, change, message):
    head = shutil.copytree(chosen / "model", tmp_path / "model") / "model.json"
    head.write_text(json.dumps(json.loads(head.read_text()) | change))
    assert run("predict", head.parent, MOLECULES, "--out", tmp_path / "p.tsv") == 2
    assert message in capsys.readouterr().err
