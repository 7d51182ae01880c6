"""Run the benchmarks on one thread and print a Markdown table."""

import argparse
import os
from importlib import import_module
from pathlib import Path

AREAS = ("kernels", "complexity", "svm", "transduction", "learning", "networks", "screening")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("areas", nargs="*", metavar="AREA", help=f"any of {', '.join(AREAS)}")
    parser.add_argument("--quick", action="store_true", help="small inputs, to try the code")
    args = parser.parse_args()
    if unknown := set(args.areas) - set(AREAS):
        parser.error(f"no such area: {', '.join(sorted(unknown))}")
    for library in ("OMP", "OPENBLAS", "MKL", "NUMBA"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
    data = Path(os.environ.get("GRAPHGRAM_DATA") or "resources/downloads")
    print("| Work | CPU s | Peer | Peer's CPU s | Ratio | Note |\n|---|---|---|---|---|---|")
    for area in args.areas or AREAS:
        for row in import_module(f"benchmarks.{area}").run(data, args.quick):
            print(row, flush=True)


if __name__ == "__main__":
    main()
