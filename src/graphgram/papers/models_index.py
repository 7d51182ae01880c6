"""The sections of results/index.html on users' own models and screens."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from graphgram._utils.files import PathLike
from graphgram.errors import InputError
from graphgram.papers.pipeline.provenance import read_json
from graphgram.report import fit_text
from graphgram.report.html import Block, Fold, Link, Notice, Section, Table

_FIGURES = {"regress": ("rmse", "r2"), "classify": ("auroc", "accuracy")}


def _read_summary(path: Path) -> fit_text.Summary:
    try:
        return dict(json.loads(path.read_bytes()))
    except ValueError as error:
        raise InputError(f"{path}: damaged ({error}). Delete it and run again.") from error


def _figures(summary: fit_text.Summary) -> Table:
    rows = (
        {
            "Target": label,
            "Figure": fit_text.FIGURES[name][0],
            "Held out (95% interval)": fit_text.with_interval(name, target),
            "Trivial predictor": fit_text.figure_text(name, target["trivial"][name]),
        }
        for label, target in summary["targets"].items()
        for name in _FIGURES[target["task"]]
    )
    return Table(pd.DataFrame(rows), fit_text.split_text(summary))


def _link(file: Path, page: PathLike, text: str) -> Link:
    return Link(text, Path(os.path.relpath(file, Path(page).parent)).as_posix())


def _screen(path: Path, page: PathLike) -> list[Block]:
    counts, table = read_json(path), path.parents[1] / f"{path.stem}.tsv"
    text = f"{table.name}: {counts['records']:,} records, {counts['invalid']:,} invalid"
    notes = [Fold(f"Notes on {table.name}", counts["notes"])] if counts["notes"] else []
    return [_link(table, page, text), *notes]


def _section(folder: Path, screens: Sequence[Path], page: PathLike) -> Section:
    summary = _read_summary(folder / "summary.json")
    how = "exactly"
    if summary["method"] == "landmarks":
        how = f"through {summary['n_landmarks']:,} landmarks"
    blocks: list[Block] = [
        f"Your own model, by graphgram's method and not a paper's. It was fitted {how} to "
        f"{summary['n_graphs']:,} {fit_text.noun(summary)}s of {summary['data']}."
        + f" Invalid records left out: {summary['n_skipped']:,}."
        * bool(summary["n_skipped"]),
        *map(Notice, fit_text.warnings(summary)),
        _figures(summary),
        _link(folder / "report.html", page, "The model's report"),
        *(block for path in screens for block in _screen(path, page)),
    ]
    return Section(f"Model {folder.name}", blocks)


def model_sections(paths: Sequence[PathLike], page: PathLike) -> list[Section]:
    """A section of `page` for each model among the files of the target `models`."""
    files = list(map(Path, paths))
    folders = [file.parent for file in files if file.name == "report.html"]
    return [
        _section(folder, [file for file in files if file.parent == folder / "screens"], page)
        for folder in folders
    ]
