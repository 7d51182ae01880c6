"""Copy finished result tables, with their provenance, into resources/recorded/."""

import argparse
import gzip
import sys
from collections.abc import Sequence
from pathlib import Path

from graphgram._utils.files import atomic
from graphgram.errors import InputError
from graphgram.papers.layout import workflow_root
from graphgram.papers.pipeline.results import read_result, sidecar


def record(name: str, results: Path, destination: Path) -> list[Path]:
    """Record the finished tables of a data set, "transduction" or "beyond". Return the files."""
    source = results / name if name in ("transduction", "beyond") else results / "selection" / name
    tables = sorted(source.glob("[!.]*.tsv"))
    if not tables:
        raise InputError(f"{source}: no finished table to record")
    for table in tables:
        read_result(table)  # refuse a damaged table before anything is replaced
    written = []
    for table in tables:
        copies = {
            f"{table.name}.gz": gzip.compress(table.read_bytes(), mtime=0),
            sidecar(table).name: sidecar(table).read_bytes(),
        }
        for file_name, content in copies.items():
            written.append(destination / name / file_name)
            with atomic(written[-1]) as scratch:
                scratch.write_bytes(content)
    return written


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="make record", description=__doc__)
    parser.add_argument("names", nargs="+", metavar="SETS", help="data sets, transduction, beyond")
    parser.add_argument("--results", type=Path, default=Path("results"))
    options = parser.parse_args(arguments)
    try:
        for name in options.names:
            for path in record(name, options.results, workflow_root() / "resources" / "recorded"):
                print(f"{path} ({path.stat().st_size:,} bytes)")
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
