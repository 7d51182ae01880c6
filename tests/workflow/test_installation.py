"""The workflow away from the root of its checkout."""

import shutil
import subprocess
import sys
import zipfile

import pytest

from graphgram.papers.layout import workflow_root
from graphgram.papers.pipeline.provenance import commit

ROOT = workflow_root()
DATA = "results/datasets/toy.npz"


def test_the_wheel_carries_the_workflow(new_project, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert not [name for name in wheel.namelist() if "downloads" in name]
        wheel.extractall(tmp_path / "site packages")
    if built_from := commit():
        stamp = (tmp_path / "site packages/graphgram/_workflow/COMMIT").read_text()
        assert stamp == built_from
    project = new_project()
    project.environment["PYTHONPATH"] = str(tmp_path / "site packages")
    main = "import sys; from graphgram.cli import main; sys.exit(main())"
    project.launcher = [sys.executable, "-c", main, "run"]
    output = project.run(DATA, "--profile=profiles/default")
    assert str(tmp_path / "site packages/graphgram/_workflow/profiles/default") in output
    assert (project.folder / DATA).exists()
    assert project.plan()["write_index"] == 1


def test_the_workflow_is_a_module(new_project):
    project = new_project()
    (project.folder / "Snakefile").write_text(
        f"module graphgram:\n    snakefile: {str(ROOT / 'Snakefile')!r}\n    config: config\n"
        "use rule * from graphgram as graphgram_*\n"
    )
    project.launcher = [sys.executable, "-m", "snakemake", "--cores=1"]
    project.run(DATA)
    assert (project.folder / DATA).exists()
    assert project.plan()["graphgram_evaluate_grid"] == 2


def test_the_catalogs_snakefile_fills_another_folder_from_a_mirror(tmp_path, data_dir):
    command = [sys.executable, "-m", "snakemake", "download", "-s", "workflow/Snakefile"]
    command += ["--directory", tmp_path, "--config", f"mirror={data_dir}", "datasets=[CPDB]"]
    subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    [file] = (tmp_path / "resources" / "downloads").iterdir()
    assert file.read_bytes() == (data_dir / file.name).read_bytes()


@pytest.mark.skipif(not shutil.which("make"), reason="make is not installed")
def test_make_says_when_no_python_is_suitable(tmp_path):
    shutil.copytree(ROOT / "envs", tmp_path / "envs")
    for name in ("Makefile", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    done = subprocess.run(["make", "PYTHON=false"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode
    assert "needs Python 3.11, 3.12 or 3.13" in done.stderr
    assert not (tmp_path / ".venv").exists()


def test_a_build_needs_none_of_the_dependencies():
    """-S leaves out site-packages, as pip's isolated build does."""
    code = "import sys; sys.path.append(sys.argv[1]); import graphgram.papers.pipeline.provenance"
    assert subprocess.run([sys.executable, "-S", "-c", code, ROOT / "src"]).returncode == 0
