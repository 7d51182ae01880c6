"""Recompute a seeded sample of a recorded table's rows."""

import tempfile
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from graphgram._utils.files import PathLike
from graphgram.errors import InputError
from graphgram.papers.datasets import registry
from graphgram.papers.datasets.download import fetch
from graphgram.papers.pipeline.provenance import read_json
from graphgram.papers.pipeline.results import read_result, sidecar
from graphgram.papers.shivanna.plan import STUDIES, source_of
from graphgram.papers.shivanna.prepare import prepare

COLUMNS = ["study", "dataset", "draw", "row", "column", "recorded", "recomputed", "agrees"]

_KEYS = ("fraction", "method", "mu", "step")
# Another processor rounds otherwise, which may tip a close vertex or a last step of the solver.
_ABSOLUTE = {"accuracy": 0.02, "error_ls": 0.02, "error_exact": 0.02, "error_anchored": 0.02}
_RELATIVE = {"objective": 2e-3, "optimum": 1e-4, "theorem1": 1e-3, "theta": 1e-2, "theorem4": 1e-2}
_LARGEST = 2000
# IIP magnifies rounding errors at each step, and in the end two processors' paths part.
_LAST_STEP = 50


def verify_all(tables: Iterable[PathLike], mirror: PathLike | None, seed: int) -> pd.DataFrame:
    """`verify` for each table, with an error for the first that does not agree."""
    checks = []
    for table in tables:
        checks.append(verify(table, mirror, seed))
        if len(wrong := checks[-1][~checks[-1]["agrees"]]):
            raise InputError(
                f"{table}: {len(wrong)} of {len(checks[-1])} recomputed values differ from the "
                f"record:\n{wrong.head(10).to_string(index=False)}"
            )
    return pd.concat(checks, ignore_index=True)


def verify(table: PathLike, mirror: PathLike | None, seed: int) -> pd.DataFrame:
    """One draw of one data set of at most 2,000 vertices, with a row for each value compared.

    Timings cannot be checked, so their table gives no rows.
    """
    recorded = read_result(table)
    jobs = [
        settings
        for settings in read_json(sidecar(table))["settings"]
        if "data" in settings and _affordable(settings["data"])
    ]
    if not jobs:
        return pd.DataFrame(columns=COLUMNS).astype({"agrees": bool})
    rng = np.random.default_rng([seed, STUDIES.index(jobs[0]["study"])])
    settings = jobs[rng.integers(len(jobs))]
    study, name, draw = (
        settings["study"],
        settings["data"]["name"],
        int(rng.choice(settings["draws"])),
    )
    source = source_of(name)
    with tempfile.TemporaryDirectory() as folder:
        files = registry.lookup(source.family).files if source.downloaded else []
        for file in files:
            fetch(file, Path(folder, file), mirror)
        data = prepare(settings["data"], [str(Path(folder, file)) for file in files])
    run = import_module(f"graphgram.papers.shivanna.{study}").run
    fresh = run(data, {**settings, "draws": [draw]})
    if "step" in fresh:
        fresh = fresh[fresh["step"] <= _LAST_STEP]

    keys = ["dataset", "draw", *(key for key in _KEYS if key in fresh)]
    both = fresh.merge(recorded, "left", on=keys, suffixes=("", "_recorded"))
    rows = []
    for row in both.to_dict("records"):
        label = " ".join(str(row[key]) for key in keys[2:])
        for column in (c for c in (*_ABSOLUTE, *_RELATIVE) if pd.notna(row.get(c))):
            old, new = row[f"{column}_recorded"], row[column]
            slack = _ABSOLUTE.get(column, 0) + _RELATIVE.get(column, 0) * abs(new)
            if column == "objective" and row.get("method") == "spore-theta":
                slack += 2 * _RELATIVE["theta"] * abs(new)  # Its C and β come from two ϑ.
            rows.append([study, name, draw, label, column, old, new, abs(old - new) <= slack])
    return pd.DataFrame(rows, columns=COLUMNS)


def _affordable(recipe: dict[str, Any]) -> bool:
    if "own" in recipe:
        return False
    return min(source_of(recipe["name"]).n or 0, recipe.get("max_vertices", np.inf)) <= _LARGEST
