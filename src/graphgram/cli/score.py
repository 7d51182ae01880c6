"""`graphgram score`: complexities, bounds and π for precomputed Gram matrices."""

import argparse
import sys
from pathlib import Path

from graphgram.cli import common
from graphgram.commands.score import score
from graphgram.complexity.normalization import METHODS
from graphgram.report.tables import spreadsheet_text
from graphgram.search import grid


def _values_of_c(text: str) -> list[float]:
    return list(map(common.bounded(float, 1e-100), text.split(",")))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("matrices", type=Path, nargs="+", metavar="MATRIX", help=".npy, delimited text or LIBSVM")
    add(
        "--labels", type=Path, metavar="FILE", help="the rows' classes; LIBSVM files hold their own"
    )
    add("--label", metavar="NAME", help="the column of classes in that file, if in doubt")
    add("--id", metavar="NAME", help="the column of that file that names the rows, if in doubt")
    add("--normalization", choices=METHODS, default="cosine", help="default: cosine")
    default = ",".join(f"{C:g}" for C in grid.CS)
    add("--C", type=_values_of_c, default=default, metavar="A,B", help="default: %(default)s")
    add(
        "--out", type=Path, metavar="DIR", help="also write scores.tsv, for each C, and report.html"
    )


def run(args: argparse.Namespace) -> int:
    _, best, notes = score(
        args.matrices,
        labels=args.labels,
        label=args.label,
        id_column=args.id,
        normalization=args.normalization,
        Cs=args.C,
        out=args.out,
    )
    shown = best.assign(matrix=best["matrix"].map(spreadsheet_text))
    shown.to_csv(sys.stdout, sep="\t", index=False, float_format="%.6g", lineterminator="\n")
    for text in notes:
        common.note(text)
    return 0
