"""A command's output folder: finish every file first, and overwrite only the command's own."""

import itertools
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from graphgram._utils.files import PathLike, atomic
from graphgram.errors import InputError

_PAGE = r'content="graphgram {}">|(initial-scale=1|content="graphgram)">\n<title>{}'
_SCORES = r"\A[^\n]*\tpi\t[^\n]*format_version"

# How a command knows a file that it wrote, in this or any earlier version: by a pattern that the
# start of the file matches. The folder `model` is judged as a whole, by its model.json.
_MARKS = {
    "select": {
        "summary.json": r'\A(?!.*"command": "fit").*"graphgram_version".*"n_skipped".*"classes"',
        "report.html": _PAGE.format("select", "Kernel selection for "),
        "grid.tsv": _SCORES,
        "model": r'"format": "graphgram-model".*\n  "C": ',
    },
    "score": {
        "report.html": _PAGE.format("score", "Scores of precomputed kernels<"),
        "scores.tsv": _SCORES,
    },
    "transduce": {
        "summary.json": r'"graphgram": .*"n_vertices": ',
        "report.html": _PAGE.format("transduce", "Vertex labels<"),
        "predictions.tsv": r"\Anode\tprediction\t[^\n]*status",
    },
    "fit": {
        "summary.json": r'"command": "fit"',
        "report.html": r'<meta name="generator" content="graphgram fit">',
        "held_out.tsv": r"\Aid\t[^\n]*prediction\b",
        "model": r'\A(?!.*\n  "C": ).*"format": "graphgram-',
    },
}
_MARKED_BYTES = 2**16


def protect_inputs(inputs: Sequence[PathLike], outputs: Sequence[PathLike]) -> None:
    for output in filter(os.path.isfile, outputs):
        if any(os.path.exists(path) and os.path.samefile(output, path) for path in inputs):
            raise InputError(f"{output}: the output would replace an input. Choose another --out.")


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """A hidden folder inside `folder`, in which to finish all outputs before any is published."""
    try:
        Path(os.path.realpath(folder)).mkdir(parents=True, exist_ok=True)
        stage = folder / Path(tempfile.mkdtemp(prefix=".staging-", dir=folder)).name
    except OSError as error:
        cause = "it is not a folder" if os.path.isfile(folder) else error.strerror
        raise InputError(f"{folder}: cannot write: {cause}") from error
    try:
        yield stage
    finally:
        shutil.rmtree(stage, ignore_errors=True)


def _is_foreign(path: Path, command: str) -> bool:
    """Whether writing here would destroy something that this command did not write."""
    file = path / "model.json" if path.is_dir() else path
    if not file.is_file() or not file.stat().st_size:
        return False
    mark = _MARKS[command].get(path.name)
    if mark is None or not os.access(file, os.R_OK):
        return True
    with file.open(encoding="utf-8", errors="replace") as stream:
        return not re.search(mark, stream.read(_MARKED_BYTES), re.DOTALL)


def _set_aside(path: Path, command: str) -> None:
    names = (f"{path.stem}.old{number if number > 1 else ''}" for number in itertools.count(1))
    places = (path.with_stem(name) for name in names)
    free = next(place for place in places if not os.path.lexists(place))
    path.rename(free)
    print(
        f"{path} was not written by `graphgram {command}`, so it is kept as {free.name}.",
        file=sys.stderr,
    )


def publish(stage: Path, files: Sequence[Path], command: str) -> None:
    """Move staged files to the same places in the folder above, in order.

    What stands in their way is renamed, with a note, unless `command` wrote it.
    """
    places = [file.relative_to(stage) for file in files]
    try:
        for target in (stage.parent / place for place in places):
            if target.is_dir() or (
                target.parent.is_dir() and not os.access(target.parent, os.W_OK)
            ):
                raise InputError(f"{target}: cannot write: a folder is in the way or read-only")
        for target in dict.fromkeys(stage.parent / place.parts[0] for place in places):
            if _is_foreign(target, command):
                _set_aside(target, command)
    except OSError as error:
        raise InputError(f"{target}: cannot write: {error.strerror}") from error
    for place in places:
        with atomic(stage.parent / place) as scratch:
            shutil.move(stage / place, scratch)
