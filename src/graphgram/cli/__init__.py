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


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if words[:1] == ["run"]:  # Its arguments are Snakemake's, and pass through unparsed.
            args = argparse.Namespace(command="run", snakemake_args=words[1:])
        else:
            args = _parse(words)
        return import_module(f"graphgram.cli.{args.command}").run(args)
    except InputError as error:
        print(f"graphgram: error: {error}", file=sys.stderr)
        return 2
    except MemoryError:
        print(
            "graphgram: error: out of memory. Use less data or a larger machine.", file=sys.stderr
        )
        return 1
    except KeyboardInterrupt:
        print("graphgram: interrupted", file=sys.stderr)
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
