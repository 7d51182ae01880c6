"""The generic profile's scripts, against stand-ins for Slurm's commands."""

import os
import shutil
import subprocess

import pytest

from graphgram.papers.layout import workflow_root

WARNING = "echo 'squeue: warning: COMPLETED jobs are purged' >&2"


@pytest.fixture
def call(tmp_path):
    """Run a script with only these commands on the path, so that no real Slurm is asked."""
    for tool in ("sed", "tail"):
        os.symlink(shutil.which(tool), tmp_path / tool)

    def call(script, *jobs, **commands):
        for name, body in commands.items():
            (tmp_path / name).write_text(f'#!/bin/sh\necho "$@" >> "$PATH/asked"\n{body}\n')
            (tmp_path / name).chmod(0o755)
        command = [workflow_root() / "profiles" / "generic" / script, *jobs]
        environment = {"PATH": str(tmp_path), "SQUEUE_PARTITION": "other"}
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    return call


@pytest.mark.parametrize(
    ("squeue", "expected"),
    [
        ("echo PENDING", "running"),
        (f"{WARNING}; echo RUNNING", "running"),
        (f"{WARNING}; echo COMPLETED; {WARNING}", "success"),
        (f"{WARNING}; echo OUT_OF_MEMORY", "failed"),
        ("echo 'CLUSTER: EAST'; echo COMPLETED", "success"),
        ('[ "$SQUEUE_PARTITION" ] || echo RUNNING', "running"),
        (WARNING, "failed"),
        ("echo 'slurm_load_jobs error: Invalid job id specified' >&2; exit 1", "failed"),
        ("echo 'error: Unable to contact slurm controller' >&2; exit 1", "running"),
    ],
)
def test_the_status(call, squeue, expected):
    done = call("slurm-status", "12", squeue=squeue)
    assert (done.returncode, done.stdout) == (0, f"{expected}\n")


@pytest.mark.parametrize("commands", [{}, {"squeue": "echo 'squeue: fatal: no config'; exit 1"}])
def test_a_missing_or_broken_squeue_stops_the_run(call, commands):
    done = call("slurm-status", "12", **commands)
    assert (done.returncode, done.stdout) == (1, "")
    assert ("no config" if commands else "not found") in done.stderr


def test_the_clusters_name_and_hidden_partitions_are_asked_for(call, tmp_path):
    call("slurm-status", "12;east", squeue="echo RUNNING")
    call("slurm-cancel", "12;east", "13", scancel="")
    status, *cancelled = (tmp_path / "asked").read_text().splitlines()
    assert {"--all", "--jobs=12", "--clusters=east"} <= set(status.split())
    assert sorted(cancelled) == ["--clusters=east 12", "13"]
