"""Runs that are killed, or cannot write."""

import os
import shutil
import signal
import subprocess
import time

import pytest

GRID = "results/selection/toy/grid.tsv"


def kill_once(project, happened):
    """Start a run, and kill it with all of its jobs as soon as `happened()`."""
    process = subprocess.Popen(
        project.command(GRID, "--cores", "1"),
        cwd=project.folder,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    while not happened():
        assert process.poll() is None, "the run ended before it could be killed"
        time.sleep(0.002)
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    project.run("--unlock")


def test_a_killed_run_resumes_to_the_same_table(new_project):
    unbroken, broken = new_project(), new_project()
    unbroken.run(GRID)
    results = broken.folder / "results"

    def parts(pattern):
        return sorted(results.glob(f"selection/toy/grid/{pattern}"), key=os.path.getmtime)

    kill_once(broken, (results / "datasets/toy.npz").exists)  # between a job's two outputs
    kill_once(broken, lambda: len(parts("wl*.json")) == 2)  # as the second fit writes
    first = parts("wl*.tsv")[0]
    written = first.stat().st_mtime_ns
    broken.run(GRID)
    assert first.stat().st_mtime_ns == written
    assert broken.table("selection/toy/grid").equals(unbroken.table("selection/toy/grid"))


FULL = 'mount -t tmpfs -o size=4k x "$0" && head -c 4096 /dev/zero >"$0/full"'
READ_ONLY = 'mount -t tmpfs -o ro x "$0"'
ALL_READ_ONLY = 'mount --bind -o ro "$0" "$0" && cd "$0"'


@pytest.mark.parametrize(
    ("mount", "folder", "message"),
    [
        (FULL, "results/datasets", "results/datasets/toy.npz: cannot write: No space left"),
        (FULL, ".snakemake", "/.snakemake/room: cannot write: No space left"),
        (READ_ONLY, "results/selection", "results/selection is read-only"),
        (ALL_READ_ONLY, ".", "/.snakemake/room: cannot write: Read-only"),
    ],
    ids=["fills up", "is full", "read-only", "all read-only"],
)
def test_a_folder_that_cannot_be_written_is_named(new_project, mount, folder, message):
    project = new_project()
    (project.folder / folder).mkdir(parents=True, exist_ok=True)
    private = ["unshare", "--map-root-user", "--mount", "sh", "-c", f'{mount} && exec "$@"']
    private.append(project.folder / folder)
    if not shutil.which("unshare") or subprocess.run([*private, "true"]).returncode:
        pytest.skip("cannot mount a private file system")
    project.launcher = [*private, *project.launcher]
    assert message in project.run(GRID, fails=True)
    assert not list(project.folder.glob("results/**/*.npz"))


def test_a_misspelt_key_stops_the_run_before_any_job(new_project):
    project = new_project(epsilon=[0.1])
    output = project.run(fails=True)
    assert "unknown setting `epsilon`" in output
    assert "Traceback" not in output
    assert not (project.folder / "results").exists()


def test_a_missing_file_of_ones_own_is_named(new_project):
    project = new_project(own_datasets={"toy": {"path": "absent.csv"}})
    assert "absent.csv" in project.run(GRID, fails=True)
