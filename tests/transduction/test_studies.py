"""The workflow's experiments, their tables and figures, and the check of their record."""

import re
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from sklearn.svm import SVC
from stored.release import snakemake

from graphgram import InputError
from graphgram.papers.datasets import registry
from graphgram.papers.pipeline.results import gather, read_result, write_result
from graphgram.papers.shivanna import rivals
from graphgram.papers.shivanna.data import load_data, save_data
from graphgram.papers.shivanna.draws import accuracy, draw_labels
from graphgram.papers.shivanna.plan import (
    NEED_FEATURES,
    ONE_GRAPH,
    STUDIES,
    Plan,
    methods_at,
    source_of,
)
from graphgram.papers.shivanna.prepare import prepare
from graphgram.papers.shivanna.report import tables
from graphgram.papers.shivanna.report.figures import DRAWERS
from graphgram.papers.shivanna.verify import verify_all

ROOT = Path(__file__).parents[2]


def plan(**changes):
    block = yaml.safe_load((ROOT / "config" / "config.yaml").read_text())["transduction"]
    block |= {"datasets": ["wdbc", "quadrants-3-8-noise"], "max_vertices": 30, "draws": 2}
    block |= {"fraction": 0.2, "curve": [0.4]}
    block["spore"]["steps"] = 2
    block["studies"] |= {"datasets": ["wdbc"], "draws": 2, "steps": 5, "sizes": [20, 30]}
    return Plan(block | changes, seed=0)


def job(study):
    settings = plan().settings(study, *plan().parts(study)[0])
    data = prepare(settings["data"], []) if "data" in settings else None
    return import_module(f"graphgram.papers.shivanna.{study}").run(data, settings), settings


@pytest.fixture(scope="module")
def jobs():
    return {study: job(study) for study in STUDIES}


def test_draws_are_seeded_nested_and_keep_every_class():
    data = prepare(plan().recipe("wine"), [])
    few, more = (draw_labels(data, 0, 0, fraction) for fraction in (0.01, 0.5))
    assert sorted(few[few >= 0]) == [0, 1, 2]
    assert np.sum(more >= 0) == 15
    np.testing.assert_array_equal(more[few >= 0], data.y[few >= 0])
    np.testing.assert_array_equal(more, draw_labels(data, 0, 0, 0.5))
    assert (more != draw_labels(data, 0, 1, 0.5)).any()


def test_accuracy_counts_hidden_labels_and_takes_a_tie_as_a_guess():
    data = prepare(plan().recipe("wine"), [])
    shown = draw_labels(data, 0, 0, 0.5)
    scores = np.eye(3)[np.where(shown >= 0, (data.y + 1) % 3, data.y)]
    assert accuracy(data, shown, scores) == 1
    assert accuracy(data, shown, np.zeros((30, 3))) == pytest.approx(1 / 3, abs=1e-5)


def test_each_study_has_the_rows_that_its_settings_ask_for(jobs):
    rows = jobs["accuracy"][0]
    assert len(rows[rows["headline"]]) == 2 * 9
    assert set(rows[rows["method"] == "spore-exact"]["accuracy"]) == {0.5}
    assert jobs["multigraph"][0].groupby("draw")["weight"].sum().tolist() == pytest.approx(
        [1, 1], abs=1e-3
    )
    tuning = plan().settings("tuning", "wdbc", "all")
    assert [len(methods_at(tuning, 30, draw)) for draw in range(3)] == [2, 2, 1]
    steps = jobs["steps"][0]
    assert len(steps) == 2 * 6
    assert (steps["objective"] >= steps["optimum"]).all()


def test_the_rivals_score_as_their_plain_definitions(jobs):
    rows, settings = jobs["rivals"]
    data = prepare(settings["data"], [])
    for row in rows[rows["method"].isin(["svc", "largest-class"])].itertuples():
        shown = draw_labels(data, 0, row.draw, row.fraction)
        X, known = data.features, shown >= 0
        if row.method == "svc":
            expected = SVC().fit(X[known], shown[known]).score(X[~known], data.y[~known])
        else:
            share = shown[known].mean()
            expected = 0.5 if share == 0.5 else np.mean(data.y[~known] == (share > 0.5))
        assert row.accuracy == pytest.approx(expected, abs=1e-5)
    without = rivals.run(replace(data, features=None), settings | {"draws": [0], "curve": []})
    assert without["method"].tolist() == ["auto", "largest-class"]


def test_added_methods_change_no_other_row_of_the_table(jobs, tmp_path):
    def table(studies):
        rows = pd.concat([jobs[study][0] for study in studies])
        network = rows[~rows["method"].isin(NEED_FEATURES)]
        network = network.assign(dataset="network", accuracy=network["accuracy"] / 2)
        tables.write_accuracy(pd.concat([rows, network]), tmp_path / "t", False)
        return pd.read_csv(tmp_path / "t.tsv", sep="\t").set_index(["dataset", "method"])

    before, after = table(["accuracy"]), table(ONE_GRAPH)
    pd.testing.assert_frame_equal(after.loc[before.index], before)
    assert set(after.loc["wdbc"].index) - set(after.loc[tables.MEAN].index) == set(NEED_FEATURES)


def test_a_graph_too_large_to_tune_adds_no_rows(jobs, tmp_path):
    rows, settings = jobs["tuning"]
    study = import_module("graphgram.papers.shivanna.tuning")
    none = study.run(prepare(settings["data"], []), settings | {"small": 10})
    for name, table in (("none", none), ("some", rows)):
        write_result(table, tmp_path / f"{name}.tsv", settings, {})
    gather([tmp_path / "none.tsv", tmp_path / "some.tsv"], tmp_path / "all.tsv")
    found = tables.read_rows([tmp_path / "none.tsv", tmp_path / "all.tsv"])
    assert found[found["headline"]]["accuracy"].tolist() == rows["accuracy"][::2].tolist()
    with pytest.raises(InputError, match="none of them runs"):
        tables.read_rows([tmp_path / "none.tsv"])


def test_a_draw_does_not_depend_on_the_others_in_its_job(jobs):
    rows, settings = jobs["accuracy"]
    study = import_module("graphgram.papers.shivanna.accuracy")
    alone = study.run(prepare(settings["data"], []), settings | {"draws": [1]})
    expected = rows[rows["draw"] == 1].reset_index(drop=True)
    pd.testing.assert_frame_equal(alone.drop(columns="seconds"), expected.drop(columns="seconds"))


def test_differences_are_paired_with_the_best_baseline():
    accuracies = {"new": [0.6, 0.9], "good": [0.5, 0.7], "poor": [0.6, 0.4]}
    rows = pd.DataFrame(
        {"dataset": "a", "n": 9, "labelled": 2, "method": method, "draw": draw, "accuracy": value}
        for method, values in accuracies.items()
        for draw, value in enumerate(values)
    )
    new = tables.compare(rows, lambda method: method != "new").iloc[0]
    assert new["best_baseline"] == "good"
    columns = ["accuracy", "standard_error", "difference", "difference_error"]
    assert new[columns].tolist() == pytest.approx([75, 15, 15, 5])


def test_the_iip_table_recovers_a_rate_and_follows_the_best_kernel():
    objectives = [3, *(1 + np.arange(1, 50) ** -0.5), 9]
    steps = pd.DataFrame({"step": range(51), "objective": objectives, "optimum": 1.0})
    steps = steps.assign(dataset="a", draw=0, accuracy=steps["step"] / 100)
    row = tables.iip_table(steps).iloc[0]
    assert row["exponent"] == pytest.approx(-0.5, abs=0.01)
    assert row["accuracy_last"] == 49


@pytest.mark.parametrize("study", tables.WRITERS)
def test_tables_are_written_and_called_ours(jobs, study, tmp_path):
    tables.WRITERS[study](jobs[study][0], tmp_path / "t", False)
    written = pd.read_csv(tmp_path / "t.tsv", sep="\t")
    assert set(written["dataset"]) == set(jobs[study][0]["dataset"])
    assert "ours, not the paper's" in (tmp_path / "t.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("study", DRAWERS)
def test_figures_have_labelled_axes(jobs, study):
    for axes in DRAWERS[study](jobs[study][0]).axes:
        assert axes.get_xlabel() and axes.get_ylabel() and axes.lines


@pytest.mark.parametrize("study", STUDIES[:-1])
def test_verify_passes_a_true_record_and_fails_a_false_one(jobs, study, tmp_path):
    rows, settings = jobs[study]
    path = tmp_path / f"{study}.tsv"
    write_result(rows, path, settings, {})
    assert len(verify_all([path], None, 0)) > 1
    column = {"theorems": "theta", "tuning": "accuracy", "rivals": "accuracy"}.get(
        study, "objective"
    )
    write_result(rows.assign(**{column: 1.1 * rows[column]}), path, settings, {})
    with pytest.raises(InputError, match="differ from the record"):
        verify_all([path], None, 0)


def test_prepared_data_round_trip_and_damage_is_named(tmp_path):
    data, path = prepare(plan().recipe("quadrants-3-8-noise"), []), tmp_path / "graphs.npz"
    save_data(path, data)
    loaded = load_data(path)
    assert list(loaded.graphs) == list(data.graphs)
    for before, after in zip(data.networks, loaded.networks, strict=True):
        assert (before.adjacency != after.adjacency).nnz == 0
    assert loaded.features is None
    save_data(path, wine := prepare(plan().recipe("wine"), []))
    np.testing.assert_array_equal(load_data(path).features, wine.features)
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(InputError, match=r"graphs\.npz: damaged"):
        load_data(path)


def test_a_users_own_networks_join_the_studies():
    graphs = [str(ROOT / "examples" / f"office-{name}.csv") for name in ("mail", "lunch")]
    labels = str(ROOT / "examples" / "office-labels.csv")
    own = plan(datasets=[], own_networks={"office": {"graphs": graphs, "labels": labels}})
    assert own.parts("multigraph") == [("office", "draw0"), ("office", "draw1")]
    data = prepare(own.recipe("office"), [*graphs, labels])
    assert (len(data.y), np.sum(data.y >= 0), len(data.graphs)) == (38, 12, 2)


def test_a_table_for_a_users_own_network_runs_no_unrelated_study(tmp_path):
    office = {"graphs": [str(ROOT / "examples" / "office-mail.csv")]}
    office["labels"] = str(ROOT / "examples" / "office-labels.csv")
    block = {"datasets": [], "own_networks": {"office": office}, "methods": ["spore", "auto"]}
    (tmp_path / "own.yaml").write_text(yaml.safe_dump({"transduction": block}))
    words = "results/tables/transduction.tsv", "--dry-run", "--configfile", tmp_path / "own.yaml"
    jobs = re.findall(r"study=(\w+), dataset=([\w-]+)", snakemake(tmp_path, *words))
    assert set(jobs) == {("accuracy", "office"), ("rivals", "office")}


def test_an_unknown_data_set_is_named():
    with pytest.raises(InputError, match="no data set is called 'digits-3-3'"):
        plan(datasets=["digits-3-3"])


@pytest.mark.parametrize(
    ("name", "counts"),
    [("heart", [150, 120]), ("breast-cancer", [444, 239]), ("mnist-4-9", [982, 1009])],
)
def test_downloaded_data_have_their_published_classes(data_dir, name, counts):
    files = [str(data_dir / file) for file in registry.lookup(source_of(name).family).files]
    data = prepare(plan(max_vertices=5000, graph="knn").recipe(name), files)
    assert np.bincount(data.y).tolist() == counts


@pytest.mark.parametrize("study", STUDIES)
def test_the_record_is_whole(study):
    assert len(read_result(ROOT / "resources" / "recorded" / "transduction" / f"{study}.tsv.gz"))
