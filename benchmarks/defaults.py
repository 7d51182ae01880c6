"""What `graphgram select`'s default grid and ε lose against the paper's whole grid.

Reads the recorded grids, prints a table, and with --write puts it into docs/select.md.
"""

import argparse
import math
import re
from pathlib import Path

import numpy as np
import pandas as pd

from graphgram._utils.files import write_text
from graphgram.kernels.parameters import STANDARD
from graphgram.search import grid
from graphgram.search.shortlist import shortlisted

ROOT = Path(__file__).parents[1]
DATASETS = ("MUTAG", "CPDB", "AIDS", "CAS", "NCI1", "NCI109")
EPSILONS = sorted({0.0, 0.01, 0.05, 0.1, 0.2, grid.EPSILON})
FOLDS = 5
KEY = ["kernel", *STANDARD, "C"]


def default_rows(whole: pd.DataFrame) -> pd.DataFrame:
    """The default grid's rows, in the order that a search has them."""
    candidates, _ = grid.candidates(None, grid.points(None, None))
    wanted = grid.table(candidates)[KEY]
    floats = dict.fromkeys(KEY[1:], float)
    rows = wanted.astype(floats).merge(whole.astype(floats), on=KEY)
    if len(rows) != len(wanted):
        raise SystemExit(f"The record has {len(rows)} of the default {len(wanted)} configurations.")
    return rows


def error_of_winner(rows: pd.DataFrame) -> float:
    """Choose as `select` does, by 5CV and then π. Judge by the other folds, those of 10CV."""
    winner = np.lexsort((rows["pi_ramp"].round(9), rows["cv5_01"]))[0]
    return 100 * rows["cv10_01"].iloc[winner]


def searches(whole: pd.DataFrame) -> dict[str, tuple[float, int]]:
    """Each way to search, with its error in percent and the number of SVMs that it fits."""
    found = {"Whole grid, all cross-validated": (error_of_winner(whole), FOLDS * len(whole))}
    rows = default_rows(whole)
    for epsilon in [math.inf, *reversed(EPSILONS)]:
        listed = rows[shortlisted(rows["kernel"], rows["pi_ramp"], epsilon)]
        name = "`--exhaustive`" if epsilon == math.inf else f"ε = {epsilon:g}"
        name = f"**{name}**" if epsilon == grid.EPSILON else name
        found[f"Default grid, {name}"] = error_of_winner(listed), len(rows) + FOLDS * len(listed)
    return found


def table(folder: Path) -> str:
    paths = {name: folder / name / "grid.tsv.gz" for name in DATASETS}
    found = {n: searches(pd.read_csv(p, sep="\t")) for n, p in paths.items() if p.is_file()}
    if not found:
        raise SystemExit(f"{folder} holds no DATASET/grid.tsv.gz")
    errors, fits = np.array([list(ways.values()) for ways in found.values()]).T
    lines = [["Search", *found, "Mean", "Fits"], ["---", *["--:"] * (len(found) + 2)]]
    for i, name in enumerate(next(iter(found.values()))):
        values, spec = (errors[i] - errors[0], "+z.1f") if i else (errors[0], ".1f")
        cells = [format(value, spec) for value in (*values, values.mean())]
        lines.append([name, *cells, f"{fits[i].sum() / fits[0].sum():.1%}"])
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.defaults", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "resources" / "recorded")
    parser.add_argument("--write", action="store_true", help="refresh the table in docs/select.md")
    args = parser.parse_args()
    print(text := table(args.folder), end="")
    if args.write:
        page = ROOT / "docs" / "select.md"
        old = page.read_text(encoding="utf-8")
        write_text(page, re.sub(r"(?m)^\| Search \|.*\n(\|.*\n)*", lambda _: text, old))


if __name__ == "__main__":
    main()
