"""`graphgram fit`: learn numbers or classes, test the model, and save it."""

import argparse
from pathlib import Path

from graphgram.cli import columns, common
from graphgram.commands.fit import fit
from graphgram.kernels import KERNELS
from graphgram.learning.landmarks import MAX_LANDMARKS
from graphgram.learning.views import ATTRIBUTE_VIEWS, GRAPH_VIEWS, MOLECULE_VIEWS
from graphgram.report.fit_text import headline

_KERNELS = [*KERNELS, *(view.name for view in MOLECULE_VIEWS + GRAPH_VIEWS + ATTRIBUTE_VIEWS)]


def _kernels(text: str) -> tuple[str, ...]:
    names = tuple(dict.fromkeys(text.lower().replace(",", " ").split()))
    if not names or not set(names) <= set(_KERNELS):
        raise argparse.ArgumentTypeError(f"expected some of {','.join(_KERNELS)}, not {text!r}")
    return names


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", type=Path, metavar="DATA", help="SMILES in a table, SDF, TU or gSpan")
    add("--out", type=Path, required=True, metavar="DIR", help="for the model and the report")
    columns.add_target_arguments(parser)
    columns.add_arguments(parser)
    add(
        "--split",
        metavar="HOW",
        help="what to hold out: scaffold (the default for molecules), random, or a column that "
        "holds train and test, or groups",
    )
    add("--skip-invalid", action="store_true", help="list invalid records and go on without them")
    add("--strip-salts", action="store_true", help="keep the largest organic part of a molecule")
    add(
        "--kernels",
        type=_kernels,
        metavar="A,B",
        help=f"in place of the default set, some of that set or of {', '.join(KERNELS)}",
    )
    add("--seed", type=common.bounded(int, 0, 2**32 - 1), default=0, help="default: 0")
    large = parser.add_argument_group("past some thousands of graphs")
    add, count = large.add_argument, common.bounded(int, 1)
    add("--jobs", type=common.bounded(int, 1, 1024), default=1, metavar="N", help="cores to use")
    add(
        "--landmarks",
        type=common.bounded(int, 10, MAX_LANDMARKS),
        metavar="M",
        help="let this many graphs stand in for all (default: only where it is needed)",
    )
    add("--shard-size", type=count, metavar="N", help="graphs in one resumable piece of work")


def run(args: argparse.Namespace) -> int:
    summary = fit(
        args.data,
        args.out,
        columns.chosen(args),
        split=args.split,
        skip_invalid=args.skip_invalid,
        strip_salts=args.strip_salts,
        kernels=args.kernels,
        seed=args.seed,
        landmarks=args.landmarks,
        shard_size=args.shard_size,
        jobs=args.jobs,
        note=common.note,
    )
    print(*headline(summary), f"Report: {args.out / 'report.html'}", sep="\n")
    return 0
