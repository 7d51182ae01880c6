"""`graphgram run`: Snakemake on the packaged workflow, in the current folder."""

import argparse
import os
import sys
from pathlib import Path

from graphgram.papers.layout import workflow_root


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("snakemake_args", nargs=argparse.REMAINDER, metavar="SNAKEMAKE ARGS")


def _packaged(argument: str) -> str:
    """Let config/paper.yaml or profiles/slurm mean the packaged one, unless there is one here."""
    option, equals, value = argument.partition("=") if argument[:2] == "--" else ("", "", argument)
    ours = workflow_root() / value
    if value.startswith(("config/", "profiles/")) and ours.exists() and not Path(value).exists():
        return f"{option}{equals}{ours}"
    return argument


def command(arguments: list[str]) -> list[str]:
    snakefile = str(workflow_root() / "Snakefile")
    return [sys.executable, "-m", "snakemake", "--snakefile", snakefile, *map(_packaged, arguments)]


def run(args: argparse.Namespace) -> int:
    # Snakemake takes this process's place, so that it receives the signals meant for the run.
    os.execv(sys.executable, command(args.snakemake_args))
