"""`graphgram transduce`: networks and some labels in, every vertex out."""

import argparse
from pathlib import Path
from typing import Any

from graphgram.cli import common, network_options
from graphgram.errors import InputError
from graphgram.transduction.memory import MAX_GIGABYTES
from graphgram.transduction.names import METHODS

_SIGNALS_SHOWN = 3


class _Default(str):
    """A value that the user did not type, and that another option may therefore change."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    network_options.add_arguments(parser)
    add = parser.add_argument
    add("--out", required=True, type=Path, metavar="DIR", help="the folder for the results")
    add = parser.add_argument_group("method").add_argument
    add(
        "--method",
        choices=METHODS,
        default=_Default("spore"),
        metavar="NAME",
        help="auto, which uses weights, directions and features and suits any network; or "
        f"{', '.join(METHODS[:-1])} (default: spore, or auto with --features)",
    )
    add(
        "--class-weight",
        action="append",
        metavar="CLASS=W",
        help="auto: multiply a class's probability by W; may be repeated, or be `balanced`",
    )
    add("--weighted", action="store_true", help="make a baseline use the edges' weights")
    add("--C", type=float, default=1.0, help="SPORE's cost of errors (default: 1)")
    add("--beta", type=float, default=1.0, help="SPORE's weight on the spectrum (default: 1)")
    add("--mu", type=float, default=1.0, help="SPORE's weight on the anchor (default: 1)")
    add("--steps", type=int, default=10, metavar="T", help="steps of spore-iip (default: 10)")
    add(
        "--folds",
        type=int,
        default=3,
        metavar="K",
        help="folds for the estimate of accuracy, or 0 for none (default: 3)",
    )
    add(
        "--max-gigabytes",
        type=float,
        default=MAX_GIGABYTES,
        metavar="GB",
        help=f"refuse a graph that needs more memory (default: {MAX_GIGABYTES:g})",
    )


def run(args: argparse.Namespace) -> int:
    from graphgram.commands.transduce import OUTPUTS, transduce

    passed = ("weighted", "C", "beta", "mu", "steps", "folds", "max_gigabytes")
    summary = transduce(
        args.graphs,
        args.labels,
        args.out,
        method=None if isinstance(args.method, _Default) else args.method,
        options=network_options.from_arguments(args),
        class_weight=_class_weight(args.class_weight),
        say=common.note,
        **{name: getattr(args, name) for name in passed},
    )
    _print(summary)
    print(f"Wrote {', '.join(OUTPUTS)} to {args.out}", flush=True)
    for caution in summary["warnings"]:
        common.note(f"warning: {caution}")
    return 0


def _class_weight(words: list[str] | None) -> str | dict[str, float] | None:
    if not words or [word.lower() for word in words] == ["balanced"]:
        return "balanced" if words else None
    weights = {}
    for word in words:
        name, _, number = word.rpartition("=")
        try:
            weights[name.strip()] = common.bounded(float, 1e-9)(number if name else "")
        except argparse.ArgumentTypeError:
            raise InputError(
                f"--class-weight takes `balanced` alone, or CLASS=W with W above 0, not {word!r}"
            ) from None
    return weights


def _print(summary: dict[str, Any]) -> None:
    from graphgram.report.transduction_report import alikeness_sentences

    print(", ".join(f"{count:,} {status}" for status, count in summary["statuses"].items()))
    rows = summary["cross_validation"]
    for row in rows:
        print(f"{row['method']}: accuracy {row['accuracy']:.3f} on {row['held_out']} hidden labels")
    if rows:
        print(f"Always naming the largest class: {rows[0]['majority_accuracy']:.3f}")
    if summary["not_compared"]:
        print(f"Not compared, to save time: {', '.join(summary['not_compared'])}")
    for sentence in filter(None, [summary["advice"], *alikeness_sentences(summary)]):
        print(sentence)
    if leading := list(summary["signals"].items())[:_SIGNALS_SHOWN]:
        print(
            "Signals with most weight:", "; ".join(f"{name} {part:.0%}" for name, part in leading)
        )
