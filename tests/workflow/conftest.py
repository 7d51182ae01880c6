"""A tiny workflow on a made-up data set, in a folder of its own."""

import os
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import yaml

from graphgram.papers.layout import workflow_root

TINY = {
    "datasets": ["toy"],
    "own_datasets": {"toy": {"path": "my données.gspan"}},
    "kernels": ["wl"],
    "grids": {
        "wl": {"eta": [1, 2]},
        "nspdk": {"eta": [1], "d": [1, 2]},
        "odd_st": {"eta": [2], "omega": [0.7, 1.2]},
    },
    "Cs": [0.01, 1, 100],
    "folds": [3, 2],
    "epsilons": [0, 0.1],
    "timing": {"datasets": ["toy"]},
}


def toy_graphs(n=36):
    """Random trees in gSpan's format. The positive ones have more of one label."""
    random, lines = np.random.default_rng(0), []
    for graph in range(n):
        y, size = graph % 2, random.integers(4, 10)
        labels = random.choice(list("CNO"), size, p=[0.3, 0.5, 0.2] if y else [0.6, 0.2, 0.2])
        lines += [f"t # {graph} {2 * y - 1}", *(f"v {u} {x}" for u, x in enumerate(labels))]
        lines += [f"e {random.integers(u)} {u} 1" for u in range(1, size)]
    return "\n".join(lines) + "\n"


class Project:
    """A folder with data and settings, and Snakemake to run in it."""

    def __init__(self, folder, **settings):
        self.folder = folder
        self.launcher = [sys.executable, "-m", "snakemake", "-s", workflow_root() / "Snakefile"]
        self.environment = dict(os.environ)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / TINY["own_datasets"]["toy"]["path"]).write_text(toy_graphs())
        (folder / "tiny.yaml").write_text(yaml.safe_dump(TINY | settings))

    def command(self, *arguments):
        return [*map(str, [*self.launcher, *arguments]), "--configfile", "tiny.yaml"]

    def run(self, *arguments, fails=False):
        """Snakemake's messages."""
        done = subprocess.run(
            self.command(*arguments),
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=900,
        )
        assert bool(done.returncode) == fails, done.stdout
        return done.stdout

    def plan(self, *arguments):
        """The number of jobs of each rule that a run would start."""
        output = self.run("--dry-run", *arguments).partition("Job stats:")[2].partition("total")[0]
        return {rule: int(count) for rule, count in re.findall(r"(?m)^(\w+) +(\d+)$", output)}

    def table(self, name):
        """A table of results/, less its timings."""
        frame = pd.read_csv(self.folder / "results" / f"{name}.tsv", sep="\t")
        return frame.drop(columns=frame.filter(regex="^seconds|^speedup").columns)


@pytest.fixture(scope="session")
def new_project(tmp_path_factory):
    return lambda name="run", **settings: Project(tmp_path_factory.mktemp("w") / name, **settings)
