"""Runs on a real Slurm. `make test-slurm` starts one and names this file; `make test` does not."""

import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from graphgram.papers.layout import workflow_root

TABLES = ["table1", "table2", "table3", "table4", "shortlists", "controls", "bounds", "trends"]
TARGETS = [f"results/tables/{name}.tsv" for name in TABLES]


def queue(states, columns):
    command = ["squeue", "--noheader", f"--states={states}", f"--format={columns}"]
    return subprocess.check_output(command, text=True).split()


@pytest.fixture(scope="module")
def local(new_project):
    project = new_project()
    project.run(*TARGETS)
    return project


@pytest.mark.parametrize("profile", ["slurm", "generic"])
def test_a_run_with_a_killed_job_equals_a_local_one(new_project, local, profile):
    project, earlier = new_project("une étude"), queue("all", "%i,%m")
    options = ["--profile", workflow_root() / "profiles" / profile, "--latency-wait=5"]
    with ThreadPoolExecutor() as background:
        run = background.submit(
            project.run, *TARGETS, *options, "--seconds-between-status-checks=2"
        )
        while not (running := queue("running", "%i")):
            assert not run.done(), run.result()
            time.sleep(0.05)
        subprocess.run(["scancel", "--full", "--signal=KILL", running[0]], check=True)
        run.result()

    jobs = sorted(tuple(map(int, job.rstrip("M").split(","))) for job in queue("all", "%i,%m"))
    memory = [megabytes for _, megabytes in jobs[len(earlier) :]]
    # Reading the data twice, two parts of the grid and two timed runs. Tables stay on this node.
    assert len(memory) == 6
    assert memory[1] == 2 * memory[0]
    for name in ("selection/toy/grid", *(f"tables/{table}" for table in TABLES)):
        assert project.table(name).equals(local.table(name))
