"""What a release promises, described in a way that any later version can repeat and compare.

A new release stores its own folder once, and the older folders are never written again:

    python tests/stored/release.py tests/stored/VERSION
"""

import argparse
import dataclasses
import inspect
import json
import pickle
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import yaml
from sklearn.base import BaseEstimator

import graphgram
from graphgram.cli import main
from graphgram.kernels import KERNELS
from graphgram.transduction import GraphBaseline, MklSpore, Spore

ROOT = Path(graphgram.__file__).parents[2]
EXAMPLES = ROOT / "examples"
MODULES = ("graphgram", "graphgram.kernels", "graphgram.transduction")
# docs/kernels.md publishes these to those who write a kernel.
ALSO_PUBLIC = ("graphgram.kernels.base.GraphKernel", "graphgram.kernels.counting.tally")
COMMANDS = ("select", "predict", "score", "transduce")


def plain(value):
    """The value as JSON would give it back."""

    def convert(other):
        if dataclasses.is_dataclass(other):
            return vars(other)
        if isinstance(other, BaseEstimator):
            return {"class": type(other).__name__, **other.get_params(deep=False)}
        return other.tolist() if hasattr(other, "tolist") else str(other)

    return json.loads(json.dumps(value, default=convert))


def run(*words):
    assert main(list(map(str, words))) == 0


# Stored objects


def made_up_graphs(count, start=0):
    """Rings (class 0) and chains (class 1), with labelled nodes and edges."""
    graphs = []
    for g in range(start, start + count):
        graph = (nx.path_graph if g % 2 else nx.cycle_graph)(3 + g % 5)
        nx.set_node_attributes(graph, {v: "CCNO"[(v * v + g // 3) % 4] for v in graph}, "label")
        nx.set_edge_attributes(graph, {e: "112"[sum(e) % 3] for e in graph.edges}, "label")
        graphs.append(graph)
    return graphs, np.arange(start, start + count) % 2


def made_up_networks():
    """Two networks on twelve vertices, and three classes with half of the labels hidden."""
    networks = nx.ring_of_cliques(3, 4), nx.cycle_graph(12)
    y = np.where(np.arange(12) % 2, -1, np.arange(12) // 4)
    return [nx.to_numpy_array(network, nodelist=range(12)) for network in networks], y


def training_data(name):
    if name.startswith(("spore", "baseline", "mkl")):
        networks, y = made_up_networks()
        return networks if name.startswith("mkl") else networks[0], y
    return made_up_graphs(18)


def fresh_objects():
    estimators = {f"kernel-{name}": cls(normalize=True) for name, cls in KERNELS.items()}
    grid = {"eta": [1, 2], "C": [1, 10]}
    estimators["search"] = graphgram.PreselectionSearchCV(KERNELS["wl"](), grid, cv=3)
    estimators["spore"] = Spore(C=2, tol=1e-6)
    estimators["spore-iip"] = Spore(method="spore-iip", steps=3, tol=1e-6)
    estimators["mkl"] = MklSpore(tol=1e-6)
    estimators["baseline-ls"] = GraphBaseline("ls", C=2)
    estimators["baseline-spreading"] = GraphBaseline("label-spreading", alpha=0.5)
    objects = {name: one.fit(*training_data(name)) for name, one in estimators.items()}
    graphs, y = made_up_graphs(18)
    K = KERNELS["wl"](normalize=True).fit_transform(graphs)
    objects["path"] = graphgram.cross_validate_path(K, y, [1, 10], cv=3)
    objects["graphs"] = graphgram.Graphs.from_edges(
        [3, 1, 2], [(0, 1), (1, 2), (4, 5)], list("CCNOCS"), list("121")
    )
    return objects


def attributes(one):
    return [name for name in dir(one) if not name.startswith("_") and hasattr(one, name)]


def answers(name, one):
    """What a user would ask of the object."""
    new, y = made_up_graphs(4, start=19)
    if name == "graphs":
        parts = graphgram.Graphs.concatenate([one[2], one[:2], one[np.array([True, False, True])]])
        gram = KERNELS["nspdk"]().fit_transform(parts)
        return plain({"ids": parts.ids, "sizes": [part.sizes for part in one], "gram": gram})
    if name == "path":
        return plain(one)
    found = {"params": one.get_params(deep=False)}
    if name.startswith("kernel"):
        return plain(found | {"transform": one.transform(new)})
    if name == "search":
        found |= {"decisions": one.decision_function(new), "predict": one.predict(new)}
        found |= {"score": one.score(new, y), "pi": one.cv_results_["pi"]}
        return plain(found | {"best_params": one.best_params_, "best_score": one.best_score_})
    for key in ("transduction_", "scores_", "status_", "classes_", "kernel_", "weights_"):
        if hasattr(one, key):
            found[key] = getattr(one, key)
    return plain(found)


def predictions(model, out):
    run("predict", model, EXAMPLES / "new-molecules.smi", "--out", out)
    return pd.read_csv(out, sep="\t").to_dict("list")


# The public surface


def signature(function):
    parameters = inspect.signature(function).parameters.values()
    return {
        p.name: {
            "place": place if p.kind < p.KEYWORD_ONLY else None,
            "required": p.default is p.empty and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD),
            "default": None if p.default is p.empty else plain(p.default),
        }
        for place, p in enumerate(parameters)
    }


def public_names():
    listed = [f"{module}.{name}" for module in MODULES for name in import_module(module).__all__]
    return [*listed, *ALSO_PUBLIC]


def signatures(names):
    """Of each function and class, and of the methods that graphgram defines for them."""
    found = {}
    for name in names:
        module, _, last = name.rpartition(".")
        thing = getattr(import_module(module), last)
        has_signature = callable(thing) and thing is not graphgram.InputError
        found[name] = signature(thing) if has_signature else {}
        for key, method in inspect.getmembers(thing, callable) if inspect.isclass(thing) else ():
            if key[0] != "_" and (getattr(method, "__module__", "") or "").startswith("graphgram"):
                found[f"{name}.{key}"] = signature(method)
    return found


def flags(command):
    parser = argparse.ArgumentParser(add_help=False)
    import_module(f"graphgram.cli.{command}").add_arguments(parser)
    found, place = {}, 0
    for action in parser._actions:
        place += not action.option_strings
        for name in action.option_strings or [f"argument {place}"]:
            found[name] = {
                "required": action.required,
                "takes_value": action.nargs != 0,
                "default": plain(action.default),
                "choices": sorted(action.choices or []),
            }
    return found


def keys(value, prefix=""):
    """The paths to all keys in a JSON value."""
    if isinstance(value, list):
        return {key for item in value for key in keys(item, prefix)}
    if isinstance(value, dict):
        return {
            k for name in value for k in (prefix + name, *keys(value[name], f"{prefix}{name}."))
        }
    return set()


def outputs(folder):
    """The files that each command writes, with their columns or keys."""
    molecules, quick = EXAMPLES / "molecules.csv", ["--kernels", "shortest_path", "--folds", 3]
    run("select", molecules, *quick, "--out", folder / "select")
    run("predict", folder / "select", molecules, "--out", folder / "predict.tsv")
    rings = EXAMPLES / "rings-rbf.csv", "--labels", EXAMPLES / "rings-labels.txt"
    run("score", *rings, "--out", folder / "score")
    office = EXAMPLES / "office-mail.csv", "--labels", EXAMPLES / "office-labels.csv"
    run("transduce", *office, "--out", folder / "transduce")
    found = {}
    for file in sorted(folder.rglob("*.*")):
        name = file.relative_to(folder).as_posix()
        if file.suffix == ".tsv":
            found[name] = columns(file)
        elif file.suffix == ".json":
            found[name] = sorted(keys(json.loads(file.read_bytes())))
        elif file.suffix == ".html":
            found[name] = []
    return found


def columns(file):
    return pd.read_csv(file, sep="\t", nrows=0).columns.tolist()


def recorded_columns():
    record = ROOT / "resources" / "recorded"
    files = [*record.glob("AIDS/*.tsv.gz"), *record.glob("transduction/*.tsv.gz")]
    return {file.relative_to(record).as_posix(): columns(file) for file in sorted(files)}


def settings():
    return {f.name: yaml.safe_load(f.read_bytes()) for f in sorted(ROOT.glob("config/*.yaml"))}


def snakemake(folder, *words):
    command = [sys.executable, "-m", "snakemake", "-s", ROOT / "Snakefile", "-d", folder, *words]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def workflow_files(folder):
    """The tables and figures of the default run, which users name as targets."""
    files = [line.split("\t")[0] for line in snakemake(folder, "--summary").splitlines()]
    shown = ("results/tables/", "results/figures/")
    return sorted(f for f in files if f.startswith(shown) or 0 < f.count("/") <= 2)


def store(folder):
    folder.mkdir()
    objects = fresh_objects()
    for name, one in objects.items():
        (folder / f"{name}.pickle").write_bytes(pickle.dumps(one))
    expected = {
        "objects": {name: answers(name, one) for name, one in objects.items()},
        "attributes": {name: attributes(one) for name, one in objects.items()},
        "models": {},
    }
    with tempfile.TemporaryDirectory(dir=folder) as name:
        scratch = Path(name)
        rows = (EXAMPLES / "molecules.csv").read_text().splitlines()
        (scratch / "few.csv").write_text("\n".join(rows[:21]))
        for kernel in KERNELS:
            out = scratch / kernel
            run("select", scratch / "few.csv", "--kernels", kernel, "--folds", 3, "--out", out)
            model = (out / "model").rename(folder / f"model-{kernel}")
            expected["models"][kernel] = predictions(model, scratch / "predictions.tsv")
        surface = {
            "signatures": signatures(public_names()),
            "flags": {command: flags(command) for command in COMMANDS},
            "outputs": outputs(scratch / "outputs"),
            "recorded": recorded_columns(),
            "settings": settings(),
            "files": workflow_files(scratch),
        }
    for name, content in (("answers", expected), ("surface", surface)):
        lines = [
            f'"{part}": {{\n'
            + ",\n".join(f'"{k}": {json.dumps(v)}' for k, v in value.items())
            + "}"
            if isinstance(value, dict)
            else f'"{part}": {json.dumps(value)}'
            for part, value in content.items()
        ]
        (folder / f"{name}.json").write_text("{" + ",\n".join(lines) + "}\n")


if __name__ == "__main__":
    store(Path(sys.argv[1]).resolve())
