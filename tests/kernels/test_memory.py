"""The memory limit of a cluster job or a container, on made-up control groups."""

import math

import pytest

from graphgram import InputError
from graphgram._utils import memory
from graphgram.kernels import limits

GB = 10**9


@pytest.fixture
def join(tmp_path, monkeypatch):
    monkeypatch.setattr(memory, "MEMBERSHIP", tmp_path / "cgroup")
    monkeypatch.setattr(memory, "GROUPS", tmp_path / "groups")

    def join(membership, files):
        memory.MEMBERSHIP.write_text(membership)
        for name, value in files.items():
            (memory.GROUPS / name).parent.mkdir(parents=True, exist_ok=True)
            (memory.GROUPS / name).write_text(f"{value}\n")

    return join


GROUPS = {
    "a job's step": (
        "0::/job/step\n",
        {"job/step/memory.max": "max", "job/memory.max": 2 * GB, "other/memory.max": GB},
        2 * GB,
    ),
    "a container": ("0::/\n", {"memory.max": 3 * GB}, 3 * GB),
    "version 1": (
        "5:cpu:/other\n4:memory:/job:7\n0::/\n",
        {"memory/job:7/memory.limit_in_bytes": 2 * GB, "memory/other/memory.limit_in_bytes": GB},
        2 * GB,
    ),
    "a version 1 container": ("4:memory:/host/1\n", {"memory/memory.limit_in_bytes": GB}, GB),
    "no limit": ("0::/user\n", {"user/memory.max": "max"}, math.inf),
}


@pytest.mark.parametrize("case", GROUPS)
def test_the_least_limit_above_the_process_counts(join, case):
    membership, files, expected = GROUPS[case]
    join(membership, files)
    assert memory.granted_bytes() == expected


def test_a_system_without_control_groups(join):
    assert memory.granted_bytes() == math.inf


def test_a_matrix_that_fits_the_machine_but_not_the_job(join):
    join("0::/job\n", {"job/memory.max": GB // 5})
    limits.check_matrix(4000, 4000)
    with pytest.raises(InputError, match=r"needs 0\.3 GB, and this job or container may use 0\.2"):
        limits.check_matrix(5000, 5000)
