"""`graphgram select`: choose a kernel and C, estimate their accuracy, and save the model."""

import argparse
from pathlib import Path
from typing import Any

from graphgram.cli import columns, common
from graphgram.commands.select import select
from graphgram.errors import InputError
from graphgram.io.values import parse_number
from graphgram.kernels import KERNELS
from graphgram.report.select_report import headline
from graphgram.search import grid
from graphgram.search.journal import progress_bar


def _kernels(text: str) -> tuple[str, ...]:
    names = tuple(dict.fromkeys(text.lower().replace(",", " ").split()))
    if not names or not set(names) <= set(KERNELS):
        raise argparse.ArgumentTypeError(f"expected some of {','.join(KERNELS)}, not {text!r}")
    return names


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", type=Path, metavar="DATA", help="TU, gSpan, SDF, or SMILES in a table")
    add("--out", type=Path, required=True, metavar="DIR", help="for the model and the report")
    add("--label", metavar="NAME", help="the column or SDF field of classes, if in doubt")
    columns.add_arguments(parser)
    add("--skip-invalid", action="store_true", help="list invalid records and go on without them")
    add(
        "--kernels",
        type=_kernels,
        default=grid.DEFAULT_KERNELS,
        metavar="A,B",
        help=f"any of {', '.join(KERNELS)} (default: {','.join(grid.DEFAULT_KERNELS)})",
    )
    breadth = parser.add_mutually_exclusive_group()
    breadth.add_argument(
        "--epsilon",
        type=common.bounded(float, 0),
        default=grid.EPSILON,
        metavar="E",
        help="cross-validate where π is within this share of the least (default: %(default)s)",
    )
    breadth.add_argument("--exhaustive", action="store_true", help="cross-validate the whole grid")
    add("--class-weight", metavar="W", help="`balanced`, or weights such as active=5,inactive=1")
    add("--folds", type=common.bounded(int, 3), default=5, metavar="K", help="default: 5")
    add("--seed", type=common.bounded(int, 0, 2**32 - 1), default=42, help="default: 42")


def _class_weight(text: str | None) -> Any:
    if text is None or text == "balanced":
        return text
    weights = {}
    for part in text.split(","):
        name, _, weight = (word.strip() for word in part.rpartition("="))
        if not name or parse_number(weight) is None:
            raise InputError(f"--class-weight: expected `balanced` or CLASS=WEIGHT, not {part!r}")
        weights[name] = parse_number(weight)
    return weights


def run(args: argparse.Namespace) -> int:
    result = select(
        args.data,
        args.out,
        columns=columns.chosen(args),
        skip_invalid=args.skip_invalid,
        kernels=args.kernels,
        epsilon=None if args.exhaustive else args.epsilon,
        class_weight=_class_weight(args.class_weight),
        folds=args.folds,
        seed=args.seed,
        note=common.note,
        progress=progress_bar,
    )
    print(*headline(result.summary), f"Report: {args.out / 'report.html'}", sep="\n")
    return 0
