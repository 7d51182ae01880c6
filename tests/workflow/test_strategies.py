"""The strategies' errors and times, against a worked example, scikit-learn and real timed runs."""

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from graphgram import GraphClassifier, read_graphs
from graphgram.papers.layout import workflow_root
from graphgram.papers.oneto.evidence import evaluate_evidence
from graphgram.papers.oneto.protocol import Protocol
from graphgram.papers.oneto.report import statistics, strategies
from graphgram.papers.pipeline.results import read_datasets
from graphgram.search.grid import EPSILON

ROOT = workflow_root()
KERNELS = ["wl", "shortest_path", "random_walk", "odd_st", "nspdk"]


def recorded(table, datasets):
    return read_datasets(ROOT / f"resources/recorded/{name}/{table}.tsv.gz" for name in datasets)


def of_record(*datasets):
    tables = [recorded(table, datasets) for table in ("grid", "evidence", "pace")]
    return strategies.strategies(*tables, KERNELS, "ramp")


def test_a_worked_example():
    grid = pd.DataFrame(
        {
            "eta": [1, 1, 2, 2, 3, 3],
            "C": [1, 10] * 3,
            "seconds": [100, 100, 1, 3, 1, 1],  # The first matrix compiled code, and counts 4.
            "pi_ramp": [2, 2, 2, 1, 1.1, 2],
            "cv10_01": [0.11, 0.5, 0.5, 0.4, 0.33, 0.22],
            "cv5_01": [0.5, 0.5, 0.5, 0.5, 0.5, 0.1],
        }
    ).assign(dataset="A", kernel="wl", d=np.nan, cv10_ramp=0, cv5_ramp=0)
    pace = pd.DataFrame([{"dataset": "A", "kernel": "wl", "eta": 3, "d": np.nan}])
    pace = pace.assign(seconds_pi=2, seconds_cv10=20, seconds_cv5=10)
    evidence = pd.DataFrame(
        [{"dataset": "A", "n": 9, "error": 0.2, "seconds": 7, "refitted": True}]
    )
    table = strategies.strategies(grid, evidence, pace, ["wl"], "ramp")
    assert list(table["strategy"]) == ["cv10", "cv5", "pi", "evidence"]
    assert list(table["error"]) == [0.11, 0.22, 0.33, 0.2]
    assert list(table["seconds"]) == pytest.approx([100 + 2, 50 + 2, 10 + 10 * (4 + 1) + 1, 7])
    assert list(table["held_out"]) == [False, False, False, True]
    assert strategies.EPSILON == EPSILON


def test_the_estimates_have_the_proportions_of_the_timed_runs():
    """Both come from the record, so no clock runs here."""
    timed = [recorded(table, ["AIDS"]) for table in ("preselection", "exhaustive")]
    seconds = {
        folds: statistics.timings(*timed, folds, "ramp", [EPSILON])
        .query("solver == 'path'")
        .groupby("method")["seconds"]
        .sum()
        for folds in (10, 5)
    }
    real = np.array([seconds[5]["exhaustive"], seconds[10]["preselection"]])
    cv10, cv5, pi, _ = of_record("AIDS")["seconds"]
    assert [cv5 / cv10, pi / cv10] == pytest.approx(real / seconds[10]["exhaustive"], rel=0.25)


def test_the_evidences_error_is_that_of_refitting_on_scikit_learns_folds():
    graphs, y = read_graphs(ROOT / "examples/molecules.csv")
    y = np.where(y == y[0], 1, -1)
    y[::7] *= -1  # so that some predictions are wrong
    folds = StratifiedKFold(3, shuffle=True, random_state=42)
    expected = np.mean(
        cross_val_predict(GraphClassifier(random_state=42), graphs, y, cv=folds) != y
    )
    [row] = evaluate_evidence(graphs, y, Protocol(folds=(3, 2))).itertuples()
    assert row.error == expected > 0
    assert row.refitted and row.seconds > 0


def test_the_manual_has_the_records_strategies(tmp_path):
    table = of_record("MUTAG", "CPDB", "AIDS", "CAS", "NCI1", "NCI109")
    strategies.write_strategies(table, tmp_path / "s", "ramp", recorded=True)
    summary = (tmp_path / "s_summary.md").read_text(encoding="utf-8").split("\n\n")[-1]
    assert summary in (ROOT / "docs/reproduction.md").read_text(encoding="utf-8"), summary
