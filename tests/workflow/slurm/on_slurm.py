"""Runs on a real Slurm. `make test-slurm` starts one and names this file; `make test` does not."""

import subprocess
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

import pytest

from graphgram.commands.fit import fit
from graphgram.commands.predict import predict
from graphgram.io.columns import Columns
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


def test_a_screen_with_a_killed_shard_equals_the_commands(new_screen, tmp_path):
    project, earlier = new_screen("un criblage", ["large"]), set(queue("all", "%i"))
    options = ["--profile", workflow_root() / "profiles" / "slurm", "--latency-wait=5"]
    memory, killed = defaultdict(dict), None
    with ThreadPoolExecutor() as background:
        run = background.submit(
            project.run, "models", *options, "--seconds-between-status-checks=2"
        )
        while not run.done():
            # The plugin puts a job's rule and wildcards in its comment.
            for job in queue("all", "%i,%k,%m,%T"):
                number, comment, megabytes, state = job.split(",")
                if number not in earlier:
                    memory[comment][number] = int(megabytes.rstrip("M"))
                if not killed and "sum_shard" in comment and state == "RUNNING":
                    subprocess.run(["scancel", "--full", "--signal=KILL", number], check=True)
                    killed = comment
            time.sleep(0.5)
        run.result()

    first, second = memory.pop(killed).values()
    assert second == pytest.approx(2 * first, abs=1)
    # The plan, the basis, the other sum and the model; the split, two predictions and the join.
    assert list(map(len, memory.values())) == [1] * 8

    data, library = project.folder / "my assay.csv", project.folder / "library.csv"
    settings = {"kernels": ["skeleton"], "landmarks": 20, "split": "random", "seed": 3}
    fit(data, tmp_path, Columns(labels=("potency",)), **settings, skip_invalid=True, shard_size=40)
    predict(tmp_path, library, tmp_path / "library.tsv")
    for name in ("model/model.json", "held_out.tsv", "library.tsv"):
        ours = project.folder / "results/models/large" / name
        assert ours.read_bytes() == (tmp_path / name).read_bytes()
