"""The `graphgram` command. Each subcommand is a module with `add_arguments` and `run`."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from graphgram import __version__
from graphgram.errors import InputError

COMMANDS = {
    "fit": "learn numbers or classes from molecules or graphs, test the model, and save it",
    "select": "choose a graph kernel and C for labelled graphs, and save a model",
    "predict": "apply a saved model to new molecules or graphs",
    "score": "complexities, bounds and π for precomputed Gram matrices",
    "transduce": "label every vertex of a network from a few",
    "run": "run the papers' workflow in the current folder",
}


def _parse(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="graphgram",
        description="Choose kernels between graphs, and learn kernels between vertices.",
    )
    parser.add_argument("--version", action="version", version=f"graphgram {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if argv[:1] == [name]:  # Only the chosen command pays for its imports.
            import_module(f"graphgram.cli.{name}").add_arguments(command)
    return parser.parse_args(argv)


def _run(words: list[str]) -> int:
    try:
        if words[:1] == ["run"]:  # Its arguments are Snakemake's, and pass through unparsed.
            args = argparse.Namespace(command="run", snakemake_args=words[1:])
        else:
            args = _parse(words)
        return import_module(f"graphgram.cli.{args.command}").run(args)
    finally:
        print(end="", flush=True)  # A failure to print must come now, and not as Python exits.


def _fail(message: object, status: int) -> int:
    print(f"graphgram: {message}", file=sys.stderr)
    return status


def _discard_unprinted() -> bool:
    """Whether the standard output is failing. If so, what still waits for it is dropped."""
    try:
        print(end="", flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return True
    return False


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # for a file's name that is not UTF-8
            stream.reconfigure(errors="backslashreplace")
    try:
        return _run(list(sys.argv[1:] if argv is None else argv))
    except InputError as error:
        return _fail(f"error: {error}", 2)
    except MemoryError:
        return _fail("error: out of memory. Use less data or a larger machine.", 1)
    except KeyboardInterrupt:
        return _fail("interrupted", 130)
    except BrokenPipeError:
        _discard_unprinted()
        return 141
    except OSError as error:
        place = "standard output" if _discard_unprinted() else "cannot read or write"
        return _fail(f"error: {error.filename or place}: {error.strerror or error}", 2)
