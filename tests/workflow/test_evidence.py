"""The tables' statistics, against brute force and SciPy."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import spatial, stats

from graphgram.papers.oneto.report import statistics as evidence
from graphgram.papers.oneto.report.published import published
from graphgram.papers.oneto.report.tables import write_grid_tables, write_timing_tables
from graphgram.papers.oneto.report.trends import rcr_trends

few = st.integers(0, 3)


@given(st.lists(st.tuples(few, few, few), min_size=1, max_size=6), st.integers(0, 2), st.data())
def test_expected_delta_is_the_mean_over_every_order(rows, n_keys, data):
    error, *keys = np.array(rows, dtype=float).T[: n_keys + 1]
    size = data.draw(st.integers(1, len(rows)))
    bests = [
        error[sorted(order, key=lambda i: [key[i] for key in keys])[:size]].min()
        for order in permutations(range(len(rows)))
    ]
    expected = 100 * (np.mean(bests) - error.min())
    assert evidence.expected_delta(error, size, *keys) == pytest.approx(expected, abs=1e-9)


def test_correlations_match_scipy():
    a, b = np.random.default_rng(0).integers(1, 6, (2, 40)).astype(float)
    assert evidence.cosine(a, b) == pytest.approx(1 - spatial.distance.cosine(a, b))
    assert evidence.pearson(a, b) == pytest.approx(stats.pearsonr(a, b).statistic)
    assert evidence.spearman(a, b) == pytest.approx(stats.spearmanr(a, b).statistic)
    assert np.isnan(evidence.pearson(a, np.full(40, 0.1)))
    assert np.isnan(evidence.cosine(a, np.zeros(40)))


def test_trends_count_only_steps_beyond_the_certified_error():
    curves = {1: [0.70, 0.72, 0.74, 0.76], 2: [0.80, 0.80015, 0.79, 0.84]}
    grid = pd.DataFrame(
        {"dataset": "A", "kernel": "nspdk", "eta": eta, "d": d, "C": C, "rcr": rcr}
        for eta, curve in curves.items()
        for d, rcr in enumerate(curve, 1)
        for C in (1, 10)
    ).assign(rcr_error=1e-4)
    table = rcr_trends(grid).set_index("parameter")
    assert table[["steps", "rising", "falling"]].to_numpy().tolist() == [[4, 4, 0], [6, 4, 1]]
    line = stats.linregress([1, 2, 3, 4], np.mean(list(curves.values()), axis=0))
    found = list(table.loc["d", ["first", "last", "early", "linearity"]])
    assert found == pytest.approx([0.75, 0.8, 0.3, line.rvalue**2])
    assert rcr_trends(grid.query("eta == 1 and d == 1")).empty


def read(path):
    return pd.read_csv(path, sep="\t", dtype={"loss": str})


def test_grid_tables_on_a_worked_example(tmp_path):
    grid = pd.DataFrame(
        {
            "dataset": "MUTAG",
            "kernel": "wl",
            "eta": [1, 1, 2, 2],
            "C": [1, 10, 1, 10],
            "alignment": [0.1, 0.1, 0.2, 0.2],
            "rcr": [0.7, 0.7, 0.83, 0.83],
            "rcr_error": 0.0,
            "bound_global": [1.2, 1.2, 0.9, 0.9],
            "bound_local": [3, 3, 4, 4],
            "train_ramp": [0.3, 0.1, 0.04, 0],
            "pi_ramp": [1.0, 0.8, 0.87, 0.83],
            "cv10_ramp": [0.4, 0.3, 0.1, 0.2],
            "cv5_ramp": 0.5,
            "train_01": 0,
            "pi_01": [0.7, 0.7, 0.83, 0.83],
            "cv10_01": [0.3, 0.25, 0.2, 0.2],
            "converged": [True, False, True, True],
        }
    )
    write_grid_tables(grid, tmp_path, "ramp", [0, 0.05, 0.1], recorded=False)
    one = read(tmp_path / "table1.tsv").iloc[0]
    assert one["correlation"] == pytest.approx(0.893 / np.sqrt(3.0858 * 0.3))
    assert (one["published"], one["unconverged"], one["best_accuracy"]) == (0.996, 1, 0.8)
    two = read(tmp_path / "table2.tsv")
    assert list(two["size"]) == [1, 2, 3]
    assert list(two["delta"]) == pytest.approx([20, 10, 0])
    assert list(two["published_delta"]) == pytest.approx([8.9, 0, np.nan], nan_ok=True)
    controls = read(tmp_path / "controls.tsv").set_index(["loss", "epsilon"]).filter(like="delta")
    assert list(controls.loc["ramp", 0]) == pytest.approx([20, 15, 10, 10])
    assert list(controls.loc["01", 0]) == pytest.approx([5, 5 / 6, 5 / 6, 0])
    needed = read(tmp_path / "shortlists.tsv").iloc[0]
    assert list(needed[["size", "percent", "percent_random"]]) == [3, 75, 62.5]
    assert needed["epsilon_needed"] == pytest.approx(0.87 / 0.8 - 1)
    bounds = read(tmp_path / "bounds.tsv").iloc[0]
    assert list(bounds[["bound_global", "global_at", "global_below_1"]]) == [0.9, "η = 2", 1]
    assert list(bounds[["local_below_1", "vacuous"]]) == [0, False]


def test_timing_tables_on_a_worked_example(tmp_path):
    run = {"dataset": "AIDS", "kernel": "wl", "solver": "path"}
    ranked = {"pi": [1, 1.05, 2], "cv10_ramp": [0.3, 0.2, None], "seconds_cv10": [4, 5, None]}
    plain = {"cv10_ramp": [0.1, 0.2, 0.3], "seconds_cv10": [10, 6, 4], "converged": True}
    preselection = pd.DataFrame(run | ranked | {"converged": [True, False, None]})
    write_timing_tables(
        preselection, pd.DataFrame(run | plain), tmp_path, "ramp", [0, 0.1, 1.5], recorded=False
    )
    three = read(tmp_path / "table3.tsv")
    assert list(three["method"]) == ["preselection", "preselection", "exhaustive"]
    assert list(three["delta"]) == pytest.approx([20, 10, 0])
    assert list(three["speedup"]) == [5, 4, 1]
    assert list(three["unconverged"]) == [0, 1, 0]
    assert list(three["published_speedup"]) == pytest.approx([57058 / 3974, 57058 / 4814, 1])
    assert read(tmp_path / "table4.tsv").empty
    assert "only one number" in (tmp_path / "table4.md").read_text()


def test_the_published_values_are_consistent():
    assert len(published("table1")) == 22
    for name in ("table3", "table4"):
        table = published(name)
        total = table.groupby("kernel")["size"].transform("last")
        assert np.allclose(100 * table["size"] / total, table["percent"], atol=0.06)
    for _, rows in published("table2").groupby(["dataset", "kernel"]):
        assert rows["epsilon"].is_monotonic_increasing
        assert rows["delta"].dropna().is_monotonic_decreasing
        assert rows["size"].dropna().is_monotonic_increasing
