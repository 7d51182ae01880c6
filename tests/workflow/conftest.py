"""A tiny workflow on a made-up data set, in a folder of its own."""

import os
import re
import subprocess
import sys
from pathlib import Path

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


OWN_KERNELS = '''
from graphgram.kernels import GraphKernel, Parameter, WeisfeilerLehman
from graphgram.kernels.counting import tally

from my_weights import weight


class Damped(GraphKernel):
    title = "damped WL"
    parameters = {"rounds": Parameter.whole("h", depth=True), "decay": Parameter.positive("λ")}
    paper_grid = {"decay": [0.5, 1], "rounds": [1, 2]}

    def __init__(self, decay=1.0, rounds=2, *, normalize=False, backend="native"):
        self.decay, self.rounds, self.normalize, self.backend = decay, rounds, normalize, backend

    def _blocks(self, graphs):
        for h, block in enumerate(WeisfeilerLehman(self.rounds)._blocks(graphs)):
            yield block._replace(values=block.values * weight(self.decay, h))


class Undeclared(GraphKernel):
    """As the manual of 0.1.0 has it. `n` is also the name of a column of results."""

    title = "label counts"

    def __init__(self, n=1, shape="flat", *, normalize=False, backend="native"):
        self.n, self.shape, self.normalize, self.backend = n, shape, normalize, backend

    def _blocks(self, graphs):
        counts = tally(graphs.node_ptr, graphs.node_labels)
        yield counts._replace(values=counts.values ** (self.n if self.shape == "steep" else 0.5))
'''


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
        (folder / "my_kernels.py").write_text(OWN_KERNELS, encoding="utf-8")
        (folder / "my_weights.py").write_text("def weight(decay, h):\n    return decay**h\n")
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


@pytest.fixture(scope="session")
def new_screen(new_project):
    """A fit in two shards with a library in two, and an exact fit. Both files have a bad record."""

    def make(name="run", models=("large", "small")):
        shared = {"data": "my assay.csv", "kernels": "skeleton", "skip_invalid": True}
        large = {"label": "potency", "landmarks": 20, "split": "random", "seed": 3}
        settings = {
            "large": shared | large | {"screen": {"library": "library.csv"}},
            "small": shared | {"label": ["active", "potency"], "strip_salts": True},
        }
        project = new_project(name, models={key: settings[key] for key in models}, shard_size=40)
        header, *rows = (Path(__file__).parents[2] / "examples/potency.csv").read_text().split("\n")
        rows[50] = rows[145] = "broken,C1CC,5,no"
        (project.folder / "my assay.csv").write_text("\n".join([header, *rows[:61], ""]))
        (project.folder / "library.csv").write_text("\n".join([header, *rows[100:150], ""]))
        return project

    return make
