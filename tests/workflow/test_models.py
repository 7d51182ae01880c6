"""Users' own models and screens, as jobs of the workflow."""

import copy
import json
import shutil
import sys
from argparse import ArgumentParser
from pathlib import Path

import pytest
import yaml

from graphgram.cli import fit as fit_command
from graphgram.cli import main
from graphgram.commands import fit_outputs
from graphgram.errors import InputError
from graphgram.io.columns import TASKS
from graphgram.learning.landmarks import MAX_LANDMARKS
from graphgram.papers.layout import workflow_root
from graphgram.papers.models_index import model_sections
from graphgram.papers.pipeline.digest import sources
from graphgram.papers.pipeline.settings import resolve
from graphgram.report.html import write_page

pytest.importorskip("rdkit")

ROOT = workflow_root()


@pytest.fixture(scope="module")
def finished(new_screen):
    project = new_screen()
    project.launcher = [sys.executable, "-c", "from graphgram.cli import main; main()", "run"]
    project.run("models")
    return project


@pytest.fixture
def again(finished, tmp_path):
    project = copy.copy(finished)
    project.folder = shutil.copytree(finished.folder, tmp_path / "run")
    project.launcher = [sys.executable, "-m", "snakemake", "-s", ROOT / "Snakefile"]
    return project


def test_the_results_are_the_commands(finished, tmp_path, monkeypatch):
    monkeypatch.chdir(finished.folder)
    monkeypatch.setattr(fit_outputs, "write_report", lambda path, *_: path.touch())  # for speed
    options = {
        "large": "--label potency --landmarks 20 --shard-size 40 --split random --seed 3",
        "small": "--label active --label potency --strip-salts",
    }
    for name, words in options.items():
        ours, out = Path("results/models", name), tmp_path / name
        shared = ["--kernels", "skeleton", "--skip-invalid", "--out", str(out)]
        assert main(["fit", "my assay.csv", *words.split(), *shared]) == 0
        for file in ("held_out.tsv", "model/model.json"):
            assert (ours / file).read_bytes() == (out / file).read_bytes()
        first, second = (json.loads((one / "summary.json").read_bytes()) for one in (ours, out))
        assert first | {"seconds": 0} == second | {"seconds": 0}
        assert first["method"] == ("landmarks" if name == "large" else "exact")

    out = tmp_path / "library.tsv"
    assert main(["predict", str(tmp_path / "large"), "library.csv", "--out", str(out)]) == 0
    assert Path("results/models/large/library.tsv").read_bytes() == out.read_bytes()
    assert (finished.table("models/large/library")["status"] != "ok").tolist() == [
        row == 45 for row in range(50)
    ]


def test_only_the_large_fit_has_shards_and_no_paper_is_run(finished):
    logs = finished.folder / "results" / "logs"
    assert sorted(log.relative_to(logs).as_posix()[:-4] for log in logs.rglob("*.log")) == [
        *("fit_model/large", "fit_model/small", "join_predictions/large/library"),
        *("learn_basis/large", "plan_fit/large", "plan_fit/small"),
        *("predict_shard/large/library/0", "predict_shard/large/library/1"),
        *("split_library/large/library", "sum_shard/large/0", "sum_shard/large/1"),
    ]


def test_a_lost_shard_and_a_new_library_rerun_nothing_else(again):
    (again.folder / "results/shards/large/screens/library/part-1.jsonl").unlink()
    (again.folder / "results/models/large/library.tsv").unlink()
    settings = yaml.safe_load((again.folder / "tiny.yaml").read_text())
    settings["models"]["small"]["screen"] = {"new": "library.csv"}
    (again.folder / "tiny.yaml").write_text(yaml.safe_dump(settings))
    plan = again.plan("models")
    assert plan == {"predict_shard": 1, "split_library": 1, "join_predictions": 2, "models": 1}


def test_changed_data_is_fitted_again_and_shown_on_the_index(again):
    with (again.folder / "my assay.csv").open("a") as file:
        file.write("new,CCO,5,no\n")
    plan = again.plan()
    assert (plan["plan_fit"], plan["fit_model"], plan["write_index"]) == (2, 2, 1)
    assert plan["join_predictions"] == 1 and "split_library" not in plan


def test_jobs_follow_the_learners_code_and_only_the_last_the_reports():
    for job in ("plan_fit", "learn_basis", "sum_shard", "fit_model", "predict_shard"):
        modules = sources(f"{job}.py")
        assert "gp.sparse" in modules
        assert ("report.fit_report" in modules) == (job == "fit_model")
    reading = sources("split_library.py", without=["commands.predict", "commands.predictors"])
    assert "io.smiles" in reading and "gp.sparse" not in reading


def test_each_model_has_a_section_with_working_links(finished, tmp_path):
    results = shutil.copytree(finished.folder / "results", tmp_path / "results")
    page = results / "index.html"
    sections = model_sections(sorted(results.glob("models/**/*.*")), page)
    assert [section.title for section in sections] == ["Model large", "Model small"]
    write_page(page, "Results", sections)
    text = page.read_text(encoding="utf-8")
    assert '<a href="models/small/report.html">' in text
    assert '<a href="models/large/library.tsv">library.tsv: 50 records, 1 invalid</a>' in text
    assert "through 20 landmarks to 60 molecules of my assay.csv" in text


def test_every_option_of_fit_is_a_setting():
    schema = yaml.safe_load((ROOT / "workflow/schemas/models.schema.yaml").read_text())
    settings, parser = schema["additionalProperties"]["properties"], ArgumentParser()
    fit_command.add_arguments(parser)
    options = vars(parser.parse_args(["data", "--out", "out"]))
    assert set(options) - {"out", "jobs"} == set(settings) - {"screen"}
    assert sorted(settings["kernels"]["items"]["enum"]) == sorted(fit_command._KERNELS)
    assert settings["landmarks"]["maximum"] == MAX_LANDMARKS
    assert settings["task"]["enum"] == list(TASKS)


def test_short_forms_are_written_out():
    given = {"data": "a.csv", "label": 7, "kernels": "WL, roles", "split": None, "seed": "3"}
    models = resolve({"models": {2024: given | {"screen": {"b": "b.smi"}}}}, has_grakel=False)
    assert models["models"] == {
        "2024": {
            "data": "a.csv",
            "label": ["7"],
            "kernels": ["wl", "roles"],
            "seed": 3,
            "screen": {"b": {"data": "b.smi"}},
        }
    }


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"data": None}, "`models.m`: 'data' is a required"),
        ({"labels": "y"}, "`models.m.labels`. Did you mean `label`"),
        ({"label": "y", "all_labels": True}, "`label` or `all_labels`, not both"),
        ({"kernels": ["morgan"]}, "`models.m.kernels`: 'morgan' is not one of"),
        ({"landmarks": 5}, "`models.m.landmarks`: 5 is less than"),
        ({"shard_size": 0}, "`models.m.shard_size`: 0 is less than"),
        ({"screen": "a.csv"}, r"`models.m.screen`: give each library a name, as in \{library: "),
        ({"screen": {"Held_Out": "a.csv"}}, "would overwrite the model's own held_out.tsv"),
        ({"screen": {"a": "a.csv", "A": "b.csv"}}, "'a' and 'A' differ only in letter case"),
        ({"screen": {"../a": "a.csv"}}, "`models.m.screen`: '../a' is not a name of"),
    ],
)
def test_bad_settings_are_named(given, message):
    with pytest.raises(InputError, match=message):
        resolve({"models": {"m": {"data": "a.csv"} | given}}, has_grakel=False)
