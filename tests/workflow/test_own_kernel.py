"""A user's kernels in the settings and the tables. test_end_to_end.py runs one to the page."""

import re

import pandas as pd
import pytest

from graphgram import InputError, read_graphs
from graphgram.papers.oneto.grid import evaluate_grid
from graphgram.papers.oneto.protocol import Protocol
from graphgram.papers.oneto.report.figures import draw_rcr_by_parameter
from graphgram.papers.oneto.report.tables import write_grid_tables
from graphgram.papers.pipeline.results import gather, read_datasets, write_result
from graphgram.papers.pipeline.settings import grid_points, resolve


@pytest.fixture(autouse=True)
def project(new_project, monkeypatch):
    project = new_project()
    monkeypatch.chdir(project.folder)
    return project


def test_undeclared_parameters_reach_the_tables_and_figures(project):
    name, folder = "my_kernels.Undeclared", project.folder
    grids = {name: {"n": [2], "shape": ["steep", "flat"]}, "wl": {"eta": [0]}}
    settings = resolve({"kernels": list(grids), "grids": grids}, has_grakel=False)
    graphs, y = read_graphs("my données.gspan")
    for kernel in grids:
        rows = evaluate_grid(graphs, y, kernel, grid_points(settings, kernel), Protocol([1], [3]))
        write_result(rows, f"{kernel}.all.tsv", {}, {})
    gather([f"{kernel}.all.tsv" for kernel in grids], folder / "grid.tsv")
    text = pd.read_csv("grid.tsv", sep="\t", dtype=str, keep_default_na=False)
    assert text[["eta", "param_n", "param_shape", "n"]].to_numpy().tolist() == [
        ["", "2", "flat", "36"],
        ["", "2", "steep", "36"],
        ["0", "", "", "36"],
    ]
    grid = read_datasets([folder / "grid.tsv"])
    write_grid_tables(grid, folder, "ramp", [0.1], False)
    assert list(pd.read_csv("trends.tsv", sep="\t")["parameter"]) == ["shape"]
    assert pd.read_csv("bounds.tsv", sep="\t")["local_at"][0].startswith("n = 2, shape = ")
    [line] = draw_rcr_by_parameter(grid, "toy", name, "shape").axes[0].lines
    assert list(line.get_ydata()) == list(grid["rcr"][:2])


@pytest.mark.parametrize(
    ("kernel", "grid", "message"),
    [
        ("my_kernels.Damped", {"decay": [0]}, "`grids.my_kernels.Damped`: damped WL kernel: decay"),
        ("my_kernels.Damped", {"eta": [1]}, "no parameter 'eta' (it has rounds, decay)"),
        ("my_kernels.Damp", {}, "`kernels`: cannot load the kernel 'my_kernels.Damp'"),
        ("my_kernels.tally", {}, "no kernel 'my_kernels.tally'"),
    ],
)
def test_a_bad_own_kernel_is_named(kernel, grid, message):
    with pytest.raises(InputError, match=re.escape(message)):
        resolve({"kernels": [kernel], "grids": {kernel: grid}}, has_grakel=False)


def test_text_from_the_command_line_takes_the_type_of_the_default():
    name, grid = "my_kernels.Damped", {"decay": ["1e-1"], "rounds": ["2"]}
    settings = resolve({"kernels": [name], "grids": {name: grid}}, has_grakel=False)
    assert repr(grid_points(settings, name)) == "[{'rounds': 2, 'decay': 0.1}]"
