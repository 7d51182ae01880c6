"""`graphgram predict`: apply a saved model, with a row for every record."""

import argparse
import sys
from pathlib import Path

from graphgram._utils.files import is_standard_output
from graphgram.cli import columns, common
from graphgram.commands.predict import predict
from graphgram.report.fit_explanations import MAX_DRAWINGS
from graphgram.report.rows import FORMATS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", type=Path, metavar="MODEL", help="the folder DIR/model from `fit` or `select`")
    add("data", type=Path, metavar="DATA", help="SMILES in a table, SDF, TU or gSpan")
    add("--out", type=Path, required=True, metavar="FILE", help="for the table of predictions")
    add("--format", type=str.lower, choices=FORMATS, default="tsv", help="default: tsv")
    columns.add_arguments(parser)
    add(
        "--explain",
        type=Path,
        metavar="PAGE.html",
        help=f"draw each atom's share of the first {MAX_DRAWINGS} predictions",
    )
    add("--explain-label", metavar="NAME", help="which of several targets (default: the first)")
    add("--jobs", type=common.bounded(int, 1, 1024), default=1, metavar="N", help="cores to use")


def run(args: argparse.Namespace) -> int:
    tally = predict(
        args.model,
        args.data,
        args.out,
        columns.chosen(args),
        format=args.format,
        explain=args.explain,
        explain_label=args.explain_label,
        jobs=args.jobs,
        note=common.note,
    )
    valid = tally.total - tally.invalid
    lines = [
        f"Predicted {valid:,} of {tally.total:,} records ({tally.invalid:,} invalid): {args.out}"
    ]
    if args.explain:
        lines.append(f"Explanations: {args.explain}")
    print(*lines, sep="\n", file=sys.stderr if is_standard_output(args.out) else sys.stdout)
    return 0
