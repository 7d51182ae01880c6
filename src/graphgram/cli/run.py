"""`graphgram run`: Snakemake on the packaged workflow, in the current folder."""

import argparse
import os
import sys
from pathlib import Path

from graphgram.errors import InputError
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


def _check_config_files(arguments: list[str]) -> None:
    """Snakemake would end with a traceback."""
    parser = argparse.ArgumentParser(prog="graphgram run", add_help=False, allow_abbrev=False)
    parser.add_argument("--configfile", "--configfiles", nargs="*", default=[])
    for position, name in enumerate(parser.parse_known_args(arguments)[0].configfile):
        if position and not os.path.exists(name):
            raise InputError(f"{name}: no such file of settings. Targets go before --configfile.")
        if os.path.isdir(name) or not os.access(name, os.R_OK):
            raise InputError(f"{name}: --configfile must name a file that can be read")


def command(arguments: list[str]) -> list[str]:
    snakefile = str(workflow_root() / "Snakefile")
    return [sys.executable, "-m", "snakemake", "--snakefile", snakefile, *map(_packaged, arguments)]


def run(args: argparse.Namespace) -> int:
    words = command(args.snakemake_args)
    _check_config_files(words)
    # Snakemake takes this process's place, so that it receives the signals meant for the run.
    os.execv(sys.executable, words)
