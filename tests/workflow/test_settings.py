import re

import pytest
import yaml

from graphgram.errors import InputError
from graphgram.kernels import KERNELS
from graphgram.papers.layout import workflow_root
from graphgram.papers.oneto.protocol import Protocol
from graphgram.papers.oneto.report.published import NOTATION
from graphgram.papers.pipeline import sizes
from graphgram.papers.pipeline.settings import files_read, grid_points, protocol_of, resolve

ROOT = workflow_root()
PAPER = yaml.safe_load((ROOT / "config" / "paper.yaml").read_text())


def test_the_defaults_are_the_papers_grid():
    settings = resolve({}, has_grakel=True)
    counts = {k: len(grid_points(settings, k)) * len(settings["Cs"]) for k in settings["kernels"]}
    assert counts == dict(wl=152, shortest_path=19, random_walk=152, odd_st=1368, nspdk=1216)
    for kernel in settings["kernels"]:
        assert settings["grids"][kernel] == KERNELS[kernel].paper_grid
        # The workflow divides jobs and draws figures without loading the kernels.
        cls, grid, (title, symbols, depth) = (
            KERNELS[kernel],
            settings["grids"][kernel],
            NOTATION[kernel],
        )
        assert next(iter(grid), None) == depth == cls.depth_name()
        assert symbols == {name: cls.symbol(name) for name in grid}
        assert title.lower() == cls.title.lower()
    assert Protocol.of(protocol_of(settings, "nspdk")) == Protocol()


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"kernel": ["wl"]}, "`kernel`. Did you mean `kernels`"),
        ({"svm": {"solvr": "svc"}}, "`svm.solvr`. Did you mean `solver`"),
        ({"svm": {"tol": "small"}}, "`svm.tol`"),
        ({"svm": {"budget": float("nan")}}, "`svm.budget`"),
        ({"svm": None}, "`svm`"),
        ({"Cs": [1, 0]}, "`Cs`"),
        ({"Cs": [1, "1.0"]}, "`Cs`"),
        ({"folds": [2.5]}, "`folds`"),
        ({"seed": True}, "`seed`"),
        ({"datasets": "MUTAG"}, "`datasets`"),
        ({"datasets": ["../up"]}, "`datasets`"),
        ({"datasets": ["MUTAG\n"]}, "`datasets`"),
        ({"own_datasets": {"mine": {"label": "y"}}}, "`own_datasets.mine`: 'path'"),
        ({"kernels": ["nspkd"]}, "Did you mean `nspdk`"),
        ({"kernels": ["nspkd"], "grids": {"nspkd": {"eta": [1]}}}, "Did you mean `nspdk`"),
        ({"grids": {"wl": {"d": [1]}}}, "`grids.wl.d`"),
        ({"grids": {"wll": {"eta": [1]}}}, "`grids`: 'wll'"),
        ({"backends": {"nspdk": "grakel"}}, "`backends.nspdk`"),
        ({"timing": {"svc_kernels": ["w"]}}, "`timing.svc_kernels`"),
        ({"timing": {"datasets": ["CPBD"]}, "datasets": ["CPDB"]}, "`timing.datasets`"),
        ({"transduction": {"no_such_key": 1}}, "`transduction.no_such_key`"),
    ],
)
def test_a_bad_setting_is_named(given, message):
    with pytest.raises(InputError, match=re.escape(message)):
        resolve(given, has_grakel=True)


def test_text_from_the_command_line_gives_the_same_settings():
    typed = {"Cs": [0.001, 1], "folds": [3], "svm": {"tol": 0.001}, "loss": "01"}
    text = {"Cs": ["1e-3", "1"], "folds": ["3"], "svm": {"tol": "1e-3"}, "loss": 1}
    assert repr(resolve(text, has_grakel=True)) == repr(resolve(typed, has_grakel=True))


def test_resolving_twice_changes_nothing():
    once = resolve(PAPER, has_grakel=True)
    assert resolve(once, has_grakel=True) == once


def test_the_order_of_a_list_does_not_reach_the_jobs():
    one, other = (
        resolve({"Cs": v, "grids": {"nspdk": {"d": v, "eta": v}}}, has_grakel=True)
        for v in ([1, 2], [2, 1])
    )
    assert protocol_of(one, "nspdk") == protocol_of(other, "nspdk")
    assert grid_points(one, "nspdk") == grid_points(other, "nspdk")


def test_grakel_is_the_default_only_where_it_is_installed():
    assert protocol_of(resolve({}, has_grakel=True), "wl")["backend"] == "grakel"
    assert protocol_of(resolve({}, has_grakel=False), "wl")["backend"] == "native"
    with pytest.raises(InputError, match=r"Set `backends\.wl` to `native`"):
        resolve({"backends": {"wl": "grakel"}}, has_grakel=False)


def test_a_new_kernel_needs_no_entry_in_the_settings(monkeypatch):
    monkeypatch.setitem(KERNELS, "novel", KERNELS["nspdk"])
    assert len(grid_points(resolve({"kernels": ["novel"]}, has_grakel=True), "novel")) == 64


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("a.gspan.gz", ["a.gspan.gz", "a.target"]),
        ("b_x_graph_labels.txt", ["b_x_graph_labels.txt", "b_x_A.txt"]),
        ("absent.csv", ["absent.csv"]),
        ("folder", ["folder/inner/c_A.txt"]),
    ],
)
def test_a_data_set_depends_on_every_file_that_is_read_with_it(tmp_path, given, expected):
    (tmp_path / "folder" / "inner").mkdir(parents=True)
    for name in ("a.gspan.gz", "a.target", "b_x_A.txt", "b_x_graph_labels.txt", "b_A.txt"):
        (tmp_path / name).touch()
    (tmp_path / "folder/inner/c_A.txt").touch()
    assert files_read(str(tmp_path / given)) == [tmp_path / name for name in expected]


def test_every_setting_is_documented():
    manual = (ROOT / "config" / "README.md").read_text()
    for key, value in resolve({}, has_grakel=True).items():
        nested = key in ("svm", "timing", "verify", "backends")
        for name in [f"{key}.{inner}" for inner in value] if nested else [key]:
            assert f"`{name}" in manual


def test_conda_has_the_pinned_versions():
    pins = {line.split(";")[0] for line in (ROOT / "envs/requirements.txt").read_text().split("\n")}
    conda = yaml.safe_load((ROOT / "envs/graphgram.yaml").read_text())
    assert set(conda["dependencies"][-1]["pip"]) <= pins


def test_resources_follow_the_size_and_the_attempt():
    small, large = sizes.Size(188, 3371), sizes.Size(4337, 125_000)
    assert (
        sizes.memory_mb(small) < 1000 < 6 * 8 * 4337**2 / 1e6 + 800 < sizes.memory_mb(large) < 4000
    )
    assert sizes.minutes(small, 9) < sizes.minutes(large, 9) < sizes.minutes(large, 72)
    assert [sizes.on_attempt(100, attempt) for attempt in (1, 2, 3)] == [100, 200, 400]
