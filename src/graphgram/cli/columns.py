"""The options that name a file's columns."""

import argparse

from graphgram.io.columns import TASKS, Columns


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--smiles", metavar="NAME", help="the column of SMILES, if in doubt")
    add("--id", metavar="NAME", help="the column or SDF field of identifiers")
    add("--sheet", metavar="NAME", help="the sheet of a workbook, if in doubt")


def add_target_arguments(parser: argparse.ArgumentParser) -> None:
    labels = parser.add_mutually_exclusive_group()
    labels.add_argument(
        "--label",
        action="append",
        metavar="NAME",
        help="the column or SDF field to learn, if in doubt; repeat it for several",
    )
    labels.add_argument(
        "--all-labels", action="store_true", help="learn every column of numbers or classes"
    )
    parser.add_argument("--task", choices=TASKS, help="classes or numbers, if in doubt")


def chosen(args: argparse.Namespace) -> Columns:
    """What was given for those of the options that the command has."""
    given = vars(args)
    label = given.get("label") or ()
    labels = (label,) if isinstance(label, str) else tuple(label)
    names = ("smiles", "id", "sheet", "all_labels", "task")
    return Columns(labels=labels, **{name: given[name] for name in names if name in given})
