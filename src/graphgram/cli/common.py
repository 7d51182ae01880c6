"""Arguments and output handling that several commands share."""

import argparse
import math
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from graphgram.errors import InputError


def bounded(kind: type, least: float, most: float = math.inf) -> Callable[[str], Any]:
    """An argument type: a finite number of this kind, within these limits."""

    def parse(text: str) -> Any:
        try:
            value = kind(text)
        except ValueError:
            value = math.nan
        if not (least <= value <= most and value != math.inf):
            noun = "a whole number" if kind is int else "a number"
            limits = f"of at least {least}" if most == math.inf else f"from {least} to {most}"
            raise argparse.ArgumentTypeError(f"expected {noun} {limits}, not {text!r}")
        return value

    return parse


def add_column_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--smiles", metavar="NAME", help="the column of SMILES, if in doubt")
    parser.add_argument("--id", metavar="NAME", help="the column or SDF field of identifiers")


def note(text: str) -> None:
    print(text, file=sys.stderr)


def protect_inputs(inputs: Sequence[Path], outputs: Sequence[Path]) -> None:
    for output in filter(os.path.exists, outputs):
        if any(os.path.exists(path) and output.samefile(path) for path in inputs):
            raise InputError(f"{output}: the output would replace an input. Choose another --out.")


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """A hidden folder inside `folder`, in which to finish all outputs before any is published."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        stage = Path(tempfile.mkdtemp(prefix=".staging-", dir=folder))
    except OSError as error:
        cause = "it is not a folder" if os.path.isfile(folder) else error.strerror
        raise InputError(f"{folder}: cannot write: {cause}") from error
    try:
        yield stage
    finally:
        shutil.rmtree(stage, ignore_errors=True)


def publish(stage: Path, files: Sequence[Path]) -> None:
    """Move staged files to the same places in the folder above, in order."""
    moves = [(file, stage.parent / file.relative_to(stage)) for file in files]
    try:
        for _, target in moves:
            target.parent.mkdir(exist_ok=True)
            if target.is_dir() or not os.access(target.parent, os.W_OK):
                raise InputError(f"{target}: cannot write: a folder is in the way or read-only")
        for file, target in moves:
            os.replace(file, target)
    except OSError as error:
        raise InputError(f"{target}: cannot write: {error.strerror}") from error
