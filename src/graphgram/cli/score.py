"""`graphgram score`: complexities, bounds and π for precomputed Gram matrices."""

import argparse
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from graphgram.cli import common
from graphgram.complexity.normalization import METHODS
from graphgram.errors import InputError
from graphgram.io import label_file
from graphgram.io.matrices import Matrix, read_matrix
from graphgram.report.tables import spreadsheet_text, write_tsv
from graphgram.search import grid
from graphgram.search.precomputed import as_gram, score_precomputed

FORMAT_VERSION = 1

_OUTPUTS = ("scores.tsv", "report.html")


def _values_of_c(text: str) -> list[float]:
    return sorted(set(map(common.bounded(float, 1e-100), text.split(","))))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("matrices", type=Path, nargs="+", metavar="MATRIX", help=".npy, delimited text or LIBSVM")
    add(
        "--labels", type=Path, metavar="FILE", help="the rows' classes; LIBSVM files hold their own"
    )
    add("--label", metavar="NAME", help="the column of classes in that file, if in doubt")
    add("--normalization", choices=METHODS, default="cosine", help="default: cosine")
    default = ",".join(f"{C:g}" for C in grid.CS)
    add("--C", type=_values_of_c, default=default, metavar="A,B", help="default: %(default)s")
    add(
        "--out", type=Path, metavar="DIR", help="also write scores.tsv, for each C, and report.html"
    )


def _classes(args: argparse.Namespace, path: Path, matrix: Matrix) -> np.ndarray:
    n = len(matrix.values)
    if n < 2:
        raise InputError(f"{path}: a Gram matrix needs at least two rows")
    if args.labels:
        try:
            return label_file.read_labels(args.labels, n, matrix.ids, args.label)
        except InputError as error:
            raise InputError(f"the classes for {path}: {error}") from error
    if not matrix.labels:
        raise InputError(f"{path}: the file holds no classes. Give them with --labels FILE.")
    return label_file.checked(str(path), matrix.labels, [f"row {i + 1}" for i in range(n)])


def run(args: argparse.Namespace) -> int:
    if args.out:
        inputs = [*args.matrices, *filter(None, [args.labels])]
        common.protect_inputs(inputs, [args.out / name for name in _OUTPUTS])
    tables, notes = {}, []
    for path in dict.fromkeys(args.matrices):
        matrix = read_matrix(path)
        K, mended = as_gram(str(path), matrix.values)
        y = _classes(args, path, matrix)
        names, counts = np.unique(y, return_counts=True)
        if counts.min() < 2:
            lone = str(names[counts.argmin()])
            raise InputError(f"{args.labels or path}: the class {lone!r} has only one row. A typo?")
        tables[str(path)] = score_precomputed(K, y, args.C, args.normalization)
        notes += mended
    scores = pd.concat(tables, names=["matrix"]).reset_index("matrix").reset_index(drop=True)
    # π is level once the classes are separated, so take the smallest C that reaches the level.
    best = scores.loc[scores["pi"].round(4).groupby(scores["matrix"], sort=False).idxmin()]
    if scores["bound_global"].isna().any():
        notes.append("The alignment and the bounds are for two classes, so they are left empty.")
    if (best[["bound_global", "bound_local"]] >= 1).any(axis=None):
        notes.append("A bound of 1 or more says nothing about the error.")
    if not scores["converged"].all():
        notes.append("Some fits did not converge, so their training error is approximate.")
    if args.out:
        from graphgram.report.score_report import write_report  # matplotlib is slow to load

        with common.staging(args.out) as stage:
            write_tsv(scores.assign(format_version=FORMAT_VERSION), stage / "scores.tsv")
            write_report(stage / "report.html", scores, best, args.normalization, notes)
            common.publish(stage, [stage / name for name in _OUTPUTS])
    shown = best.assign(matrix=best["matrix"].map(spreadsheet_text))
    shown.to_csv(sys.stdout, sep="\t", index=False, float_format="%.6g", lineterminator="\n")
    for text in notes:
        common.note(text)
    return 0
