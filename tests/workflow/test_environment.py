"""The workflow as a remote module, and with paths that Snakemake cannot take."""

import shutil
import subprocess
import sys

import pytest

from graphgram.cli import main
from graphgram.papers.layout import workflow_root

DATA = "results/datasets/toy.npz"


@pytest.fixture
def deployed(new_project, tmp_path):
    """A project that reads the rules from a git repository, as the catalog's Snakefile does."""
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    for name in ("workflow", "scripts"):
        shutil.copytree(workflow_root() / name, tmp_path / "repository" / name)
    git = ["git", "-C", tmp_path / "repository", "-c", "user.name=a", "-c", "user.email=a@b"]
    for words in ("init", "add .", "commit --no-gpg-sign -m rules", "branch released"):
        subprocess.run([*git, *words.split()], check=True, capture_output=True)
    project = new_project()
    source = f"gitfile({str(tmp_path / 'repository')!r}, path='workflow/Snakefile', ref='released')"
    (project.folder / "Snakefile").write_text(
        f"module graphgram:\n    snakefile: {source}\n    config: config\n"
        "use rule * from graphgram\n"
    )
    project.launcher = [sys.executable, "-m", "snakemake", "--cores=1"]
    project.environment["XDG_CACHE_HOME"] = str(tmp_path / "cache")
    return project


def test_a_remote_module_runs_beside_the_package(deployed):
    deployed.run(DATA)
    assert (deployed.folder / DATA).exists()


def test_a_remote_module_says_what_to_install(deployed):
    hide = "import sys; sys.modules['graphgram'] = None; from snakemake.cli import main; main()"
    deployed.launcher = [sys.executable, "-c", hide, "--cores=1"]
    output = deployed.run(DATA, fails=True)
    assert 'pip install "graphgram[chem,cluster] @ git+' in output
    assert "Traceback" not in output and "No module named" not in output


def test_a_path_with_a_placeholder_is_refused(new_project):
    networks = {"net": {"graphs": ["a.csv", "<b>/a.csv"], "labels": "labels.csv"}}
    output = new_project(transduction={"own_networks": networks}).run("--dry-run", fails=True)
    assert "`transduction.own_networks.net.graphs`: Snakemake cannot use a path with <b>" in output
    assert "Traceback" not in output


def test_a_librarys_path_with_braces_is_refused(new_project):
    models = {"m": {"data": "a.csv", "screen": {"new": "{b}.smi"}}}
    output = new_project(models=models).run("--dry-run", fails=True)
    assert "`models.m.screen.new`: Snakemake cannot use a path with {b}" in output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--configfile=<b>.yaml"], "<b>.yaml: --configfile must name a file"),
        (["--configfile", "config/paper.yaml", "figures"], "Targets go before --configfile"),
    ],
)
def test_run_names_a_missing_file_of_settings(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("os.execv", lambda *_: pytest.fail("Snakemake was started"))
    assert main(["run", *arguments]) == 2
    assert message in capsys.readouterr().err
