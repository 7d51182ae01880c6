"""The report of `graphgram score`."""

from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from graphgram._utils.files import PathLike
from graphgram.report import style
from graphgram.report.html import Block, Facts, Image, Notice, Section, Table, write_page

_COLUMNS = {
    **{"matrix": "Matrix", "n": "n", "pi": "π", "C": "C", "rcr": "RCR"},
    **{"train_ramp": "Training loss", "grc": "GRC", "alignment": "Alignment"},
    **{"bound_global": "Global bound", "bound_local": "Local bound"},
}
_MEANINGS = {
    "π": "RCR plus the SVM's training loss (ramp). Lower is more promising.",
    "RCR": "Local over global Rademacher complexity: 2/3 at rank one, about 1 for the identity.",
    "GRC": "Global Rademacher complexity. After cosine normalisation it depends only on n.",
    "Alignment": "The centred cosine between the matrix and the classes.",
    "Bounds": "On the error of the best bounded linear classifier, each at 95% confidence.",
}


def _short_names(paths: list[str]) -> dict[str, str]:
    names = [Path(path).name for path in paths]
    return dict(zip(paths, names if len(set(names)) == len(names) else paths, strict=True))


def _figure(scores: pd.DataFrame, names: list[str]) -> Figure:
    figure, axes = style.new_figure(size=(5.5, 2.9))
    for index, name in enumerate(names):
        rows = scores[scores["matrix"] == name]
        axes.plot(rows["C"], rows["pi"], **style.series(index))
    axes.set(xscale="log", xlabel="C", ylabel="π = RCR + training loss")
    figure.legend(axes.lines, [style.plain(n[-40:]) for n in names], loc="outside right upper")
    return figure


def write_report(
    path: PathLike, scores: pd.DataFrame, best: pd.DataFrame, normalization: str, notes: list[str]
) -> None:
    short = _short_names(best["matrix"].tolist())
    scores = scores.assign(matrix=scores["matrix"].map(short))
    best = best.assign(matrix=best["matrix"].map(short)).sort_values("pi", kind="stable")
    table = best[list(_COLUMNS)].dropna(axis=1).rename(columns=_COLUMNS)
    formats = {name: ".3f" for name in table.columns if name not in ("Matrix", "n", "C")}
    drawn = best["matrix"].head(len(style.COLOURS)).tolist()
    blocks: list[Block] = [
        "π uses no held-out data. Use it to choose which matrices to cross-validate, "
        "not to declare a winner.",
        Table(table, f"Each matrix at its least π. Normalisation: {normalization}.", formats),
        *map(Notice, notes),
        Image(_figure(scores, drawn), f"π against C, for the first {len(drawn)} of the table."),
    ]
    sections = [Section("Scores", blocks), Section("What they mean", [Facts(_MEANINGS)])]
    write_page(path, "Scores of precomputed kernels", sections, command="score")
