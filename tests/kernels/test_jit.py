"""The cache of compiled code, tried from separate processes."""

import os
import subprocess
import sys

import pytest

CALLEE = """
from graphgram._utils.jit import jit

@jit
def inner(x):
    return x + {step}
"""
CALLER = """
from graphgram._utils.jit import jit
from demo import callee
from demo.constants import SCALE

@jit
def outer(x):
    return SCALE * callee.inner(x)
"""
RUN = "from demo.caller import outer; print(outer({}), len(outer.stats.cache_hits))"


@pytest.fixture
def package(tmp_path):
    folder = tmp_path / "demo"
    folder.mkdir()
    (folder / "callee.py").write_text(CALLEE.format(step=1))
    (folder / "caller.py").write_text(CALLER)
    (folder / "constants.py").write_text("SCALE = 10")
    return folder


def start(package, argument=1, **variables):
    env = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    env |= {"XDG_CACHE_HOME": str(package.parent / "home")} | variables
    command = [sys.executable, "-B", "-c", RUN.format(argument)]
    return subprocess.Popen(command, cwd=package.parent, env=env, stdout=subprocess.PIPE, text=True)


def finish(process):
    """The result, and whether its code came from the cache."""
    output = process.communicate(timeout=300)[0].split()
    assert process.returncode == 0
    return float(output[0]), output[1] == "1"


def run(package, **variables):
    return finish(start(package, **variables))


def test_a_change_in_another_file_recompiles(package):
    assert run(package) == (20, False)
    (package / "callee.py").write_text(CALLEE.format(step=2))
    assert run(package) == (30, False)
    (package / "constants.py").write_text("SCALE = 11")
    assert run(package) == (33, False)


def test_jobs_that_start_together_on_mixed_cpus(package):
    jobs = [{}, {}, {"NUMBA_CPU_NAME": "generic"}, {"argument": 0.5}]
    processes = [start(package, **job) for job in jobs]
    assert [finish(process)[0] for process in processes] == [20, 20, 20, 15]
    assert len(list(package.glob("__pycache__/*outer*"))) == 3
    assert [run(package, **job) for job in jobs[1:]] == [(20, True), (20, True), (15, True)]


def test_a_damaged_file_is_replaced(package):
    chosen = package.parent / "chosen"
    run(package, NUMBA_CACHE_DIR=str(chosen))
    (path,) = chosen.rglob("*outer*")
    path.write_bytes(path.read_bytes()[:-100])
    assert [run(package, NUMBA_CACHE_DIR=str(chosen))[1] for _ in range(2)] == [False, True]


def test_an_install_that_cannot_be_written(package):
    (package / "__pycache__").touch()  # unlike permissions, a file in the way stops root too
    assert [run(package) for _ in range(2)] == [(20, False), (20, True)]
    assert run(package, XDG_CACHE_HOME=str(package / "__pycache__")) == (20, False)
