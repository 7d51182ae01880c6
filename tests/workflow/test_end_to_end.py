"""One small run of the whole workflow, and what does and does not make it run again."""

import copy
import json
import shutil

import numpy as np
import pytest
import yaml
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.svm import SVC

from graphgram import read_graphs
from graphgram.kernels import WeisfeilerLehman
from graphgram.papers.layout import workflow_root
from graphgram.papers.pipeline import digest, provenance
from graphgram.papers.pipeline.record import record
from graphgram.papers.pipeline.results import read_result, sidecar

ROOT = workflow_root()
TABLES = ["table1", "table2", "table3", "table4", "shortlists", "controls", "bounds", "trends"]
TABLES += ["verdicts", "controls_summary", "strategies"]
KINDS = {".tsv", ".md", ".tex", ".json"}
KERNELS = ["wl", "nspdk", "odd_st", "my_kernels.Damped"]
PAGE = {"all", "write_index"}


@pytest.fixture(scope="module")
def finished(new_project):
    tiny = yaml.safe_load((ROOT / "tests" / "transduction" / "tiny.yaml").read_text())
    project = new_project("une étude", kernels=KERNELS, **tiny)
    project.run()
    return project


@pytest.fixture
def again(finished, tmp_path):
    """A copy of the finished run, to be driven by a copy of the checkout, with new dates."""
    project = copy.copy(finished)
    project.folder = shutil.copytree(finished.folder, tmp_path / "run")
    project.checkout = tmp_path / "checkout"
    for name in ("src", "workflow", "scripts", "config", "envs", "profiles", "resources"):
        ignore = shutil.ignore_patterns("downloads", "recorded")
        shutil.copytree(
            ROOT / name, project.checkout / name, ignore=ignore, copy_function=shutil.copy
        )
    project.launcher = [*finished.launcher[:-1], shutil.copy(ROOT / "Snakefile", project.checkout)]
    project.environment = finished.environment | {"PYTHONPATH": str(project.checkout / "src")}
    return project


def append(path, text):
    path.write_text(path.read_text() + text)


def test_the_grid_matches_scikit_learn(finished):
    graphs, y = read_graphs(finished.folder / "my données.gspan")
    K = WeisfeilerLehman(eta=2, normalize=True).fit_transform(graphs)
    svc = SVC(kernel="precomputed", tol=1e-8)
    folds = StratifiedKFold(3, shuffle=True, random_state=42)
    decisions = cross_val_predict(svc, K, y, cv=folds, method="decision_function")
    ramp = np.clip((1 - np.where(y == np.unique(y)[1], 1, -1) * decisions) / 2, 0, 1).mean()
    grid = finished.table("selection/toy/grid")
    assert len(grid) == 30
    row = grid.query("kernel == 'wl' and eta == 2 and C == 1")
    assert row["cv3_ramp"].item() == pytest.approx(ramp, abs=1e-3)


def test_the_timed_runs_agree_with_the_grid(finished):
    timed = finished.table("tables/table3").query("method == 'preselection'")
    untimed = finished.table("tables/table2")
    assert list(timed["size"]) == list(untimed["size"])
    assert list(timed["delta"]) == pytest.approx(list(untimed["delta"]), abs=0.1)


def test_the_page_has_everything(finished):
    results = finished.folder / "results"
    page = (results / "index.html").read_text()
    names = [f"Table {n}:" for n in ("I", "II", "III", "IV")] + [f"Figure {n}" for n in range(1, 9)]
    data = provenance.sha256(finished.folder / "my données.gspan")
    for text in (*names, "Controls", "Bounds", data, np.__version__, "seed: 42"):
        assert text in page
    assert "recorded run" not in page
    assert page.index("<h2>Verdicts") == page.index("<h2>")
    assert page.count("<img") == len(list(results.glob("figures/*.pdf"))) > 5
    for stem in (*TABLES, "transduction"):
        assert {path.suffix for path in results.glob(f"tables/{stem}.*")} == KINDS
    summary = json.loads((results / "provenance.json").read_text())
    assert summary["tables"]["toy/grid"]["seeds"] == [42]
    assert summary["drawn_in"]["hardware"]["cores"] >= 1


def test_a_users_kernel_reaches_the_tables_figures_and_page(finished):
    grid = finished.table("selection/toy/grid")
    undamped, wl = grid[grid["param_decay"] == 1], grid[grid["kernel"] == "wl"]
    assert list(undamped["param_rounds"]) == list(wl["eta"])
    assert list(undamped["cv3_ramp"]) == pytest.approx(list(wl["cv3_ramp"]))
    trends = finished.table("tables/trends").query("kernel == 'my_kernels.Damped'")
    assert list(trends["parameter"]) == ["h", "λ"]
    assert (finished.folder / "results/figures/my_kernels.Damped.decay.rcr_toy.png").exists()
    page = (finished.folder / "results/index.html").read_text()
    assert "damped WL" in page and "your own kernels" in page


def test_editing_what_a_users_kernel_imports_reruns_that_kernel(again):
    append(again.folder / "my_weights.py", "WIDTH = 2\n")
    plan = again.plan()
    assert (plan["evaluate_grid"], plan["run_preselection"], plan["time_exhaustive"]) == (2, 1, 1)


def test_snakemakes_report_has_the_captions(finished):
    finished.run("--report", "report.html")
    report = (finished.folder / "report.html").read_text()
    assert "what each kernel counts" in report
    assert "earn its keep" in report


def test_a_second_run_does_nothing(finished):
    assert "Nothing to be done" in finished.run()


def test_restyling_redraws_figures_only(again):
    append(again.checkout / "src/graphgram/papers/oneto/report/figures.py", "WIDTH = 2\n")
    append(again.checkout / "src/graphgram/papers/oneto/grid.py", "# Comments change no number.\n")
    assert set(again.plan()) == PAGE | {"draw_lrc", "draw_rcr", "draw_overview"}


def test_a_kernels_code_reruns_that_kernel(again):
    append(again.checkout / "src/graphgram/kernels/nspdk.py", "WIDTH = 2\n")
    plan = again.plan()
    # The user's kernel may build on any of ours.
    assert (plan["evaluate_grid"], plan["run_preselection"], plan["time_exhaustive"]) == (3, 2, 2)
    assert not {"prepare_dataset", "trace_lrc"} & set(plan)


def test_no_fit_depends_on_how_results_are_shown():
    for script in ("evaluate_grid", "run_preselection", "time_exhaustive", "prepare_dataset"):
        packages = {part for module in digest.sources(f"{script}.py") for part in module.split(".")}
        assert not packages & {"report", "index", "cli", "commands", "transduction"}
        assert script == "prepare_dataset" or {"svm", "kernels", "complexity"} <= packages


def test_a_new_epsilon_reruns_no_fit(finished):
    plan = finished.plan("--config", "epsilons=[0,0.1,0.2,2]")
    tables = {"write_verdicts", "write_grid_tables", "write_timing_tables"}
    assert set(plan) == PAGE | tables | {"draw_overview", "record_provenance"}


def test_a_new_data_set_runs_only_its_own_fits(finished):
    plan = finished.plan("--config", "datasets=[toy,MUTAG,NCI1]")
    assert plan["evaluate_grid"] == 4 + 6  # MUTAG takes a job a kernel, and NCI1 one a depth
    assert "run_preselection" not in plan


def test_a_new_seed_or_changed_data_reruns_every_fit(again):
    plan = again.plan("--config", "seed=1")
    assert (plan["evaluate_grid"], plan.get("prepare_dataset")) == (6, None)
    append(again.folder / "my données.gspan", "t # 99 1\nv 0 C\n")
    plan = again.plan()
    assert (plan["evaluate_grid"], plan["prepare_dataset"]) == (6, 1)


def test_preselection_needs_no_baseline(new_project):
    rules = {"preselection", "gather_parts", "run_preselection", "prepare_dataset"}
    assert set(new_project().plan("preselection")) == rules


def test_a_damaged_intermediate_file_is_named(again):
    part = again.folder / "results/selection/toy/grid/wl.eta1.tsv"
    part.write_text("".join(part.read_text().splitlines(keepends=True)[:-1]))
    output = again.run("results/selection/toy/grid.tsv", fails=True)
    assert "error: results/selection/toy/grid/wl.eta1.tsv: damaged" in output
    assert not (again.folder / "results/selection/toy/grid.tsv").exists()


@pytest.mark.parametrize(
    ("name", "target"),
    [
        ("datasets/toy.npz", "selection/toy/lrc.tsv"),
        ("figures/figure1.png", "index.html"),
    ],
)
def test_a_file_cut_short_is_named(again, name, target):
    path = again.folder / "results" / name
    path.write_bytes(path.read_bytes()[:-100])
    output = again.run(f"results/{target}", fails=True)
    assert f"error: results/{name}: damaged" in output
    assert not (again.folder / "results" / target).exists()


def test_drawing_from_the_record(finished, again):
    for name in ("toy", "transduction"):
        record(name, finished.folder / "results", again.checkout / "resources" / "recorded")
    assert set(again.plan()) == PAGE  # a normal run ignores the record; the captions have moved
    shutil.rmtree(again.folder / "results")
    (again.folder / "my données.gspan").unlink()
    again.run("--config", "from_record=true", "datasets=[toy,NCI1]")
    for stem in (*TABLES, "transduction"):
        drawn, computed = again.table(f"tables/{stem}"), finished.table(f"tables/{stem}")
        assert drawn.equals(computed.assign(source="recorded"))
        assert "recorded run" in (again.folder / f"results/tables/{stem}.tex").read_text()
    assert "It lacks NCI1." in (again.folder / "results/index.html").read_text()
    assert not (again.folder / "results/selection").exists()


def test_verify_passes_on_a_true_record_and_fails_on_a_false_one(finished, again):
    record("toy", finished.folder / "results", again.checkout / "resources" / "recorded")
    assert "agree with the record" in again.run("verify")
    assert set(again.table("verify/toy")["kernel"]) == set(KERNELS)

    path = again.folder / "results/selection/toy/grid.tsv"
    rows = read_result(path)
    rows.loc[rows["C"] == 1, "cv3_ramp"] += 0.01
    rows.assign(format_version=1).to_csv(path, sep="\t", index=False)
    forged = provenance.read_json(sidecar(path)) | {"sha256": provenance.sha256(path)}
    provenance.write_json(sidecar(path), forged)
    record("toy", again.folder / "results", again.checkout / "resources" / "recorded")
    assert "grid.tsv.gz: 4 of" in again.run("verify", fails=True)
