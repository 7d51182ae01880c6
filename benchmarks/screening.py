"""`graphgram fit` on landmarks: HIV.csv, the cost of the approximation, and a million molecules."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import Row, timed
from benchmarks.learning import PEER, command, figures, forest, morgan
from graphgram.graphs.targets import Targets
from graphgram.learning.describe import describe
from graphgram.learning.splits import choose_split
from graphgram.learning.training import train

# A molecule is END-RING-LINK-RING-LINK-RING-TAIL, or shorter, with a side group on each ring.
ENDS = [
    "C",
    "CC",
    "CO",
    "F",
    "Cl",
    "N#C",
    "CN(C)",
    "FC(F)(F)",
    "CC(C)",
    "CS(=O)(=O)",
    "CC(=O)N",
    "OC",
    "NC(=O)",
    "COC(=O)",
    "Br",
    "CCO",
]
RINGS = [
    "c1ccc(cc1{})",
    "c1cc(ccc1{})",
    "c1ccc(nc1{})",
    "c1cnc(nc1{})",
    "c1cc(sc1{})",
    "c1nc(oc1{})",
    "c1nc(sc1{})",
    "c1nn(cc1{})",
    "C1CCN(CC1{})",
    "C1CCC(CC1{})",
    "C1CN(CC1{})",
    "C1CN(CCN1{})",
    "c1ccc2nc(ccc2c1{})",
    "c1ccc2[nH]c(nc2c1{})",
    "c1ccc2oc(cc2c1{})",
    "C1CC(OC1{})",
]
SIDES = ["", "", "", "", "C", "F", "Cl", "OC", "O", "N", "CC", "C#N"]
LINKS = [
    "C",
    "CC",
    "C(=O)",
    "C(=O)N",
    "C(=O)NC",
    "CO",
    "S(=O)(=O)",
    "CN(C)",
    "C(=O)NCC",
    "CC(=O)N",
    "[C@H](C)",
    "/C=C/",
]
TAILS = [
    "C",
    "CC",
    "CCO",
    "C(=O)O",
    "C(N)=O",
    "CCN(C)C",
    "C(F)(F)F",
    "C(C)C",
    "CC#N",
    "C(=O)OC",
    "S(C)(=O)=O",
    "C3CC3",
]


def generated(count: int, seed: int = 0) -> pd.DataFrame:
    """Drug-like SMILES, with a target that adds up effects of the parts and of their neighbours.

    The noise has a standard deviation of 0.3.
    """
    rng = np.random.default_rng(seed)
    rings = [ring.format(side) for ring in RINGS for side in SIDES]
    slots = [ENDS, rings, LINKS, rings, LINKS, rings, TAILS]
    effects = [rng.normal(0, 0.4, len(parts)) for parts in slots]
    pairs = rng.normal(0, 0.3, (len(RINGS), len(LINKS)))
    picks = [rng.integers(len(parts), size=count) for parts in slots]
    short, smiles = rng.random(count) < 0.6, np.full(count, "", dtype=object)
    y = pairs[picks[1] // len(SIDES), picks[2]] + rng.normal(0, 0.3, count)
    for slot, (parts, pick) in enumerate(zip(slots, picks, strict=True)):
        present = ~short if slot in (4, 5) else np.ones(count, bool)
        smiles[present] += np.array(parts, dtype=object)[pick[present]]
        if parts is rings:
            y += present * (effects[1][pick // len(SIDES)] + effects[3][pick % len(SIDES)] / 2)
        else:
            y += present * effects[2 if parts is LINKS else slot][pick]
    return pd.DataFrame({"smiles": smiles, "y": y.round(3)})


def hiv(data: Path, quick: bool, folder: Path) -> Row:
    """`fit` tests all five folds. The forest is fitted once, and both are scored on that fold."""
    table = pd.read_csv(data / "HIV.csv")[: 3000 if quick else None]
    table[["smiles", "HIV_active"]].to_csv(folder / "hiv.csv", index=False)
    fewer = ["--landmarks", 300] * quick
    took = command("fit", folder / "hiv.csv", "--out", folder / "hiv", *fewer)
    held_out = pd.read_csv(folder / "hiv/held_out.tsv", sep="\t")
    target = Targets.of_classes(table["HIV_active"])
    folds = np.where(held_out["fold"] == held_out["fold"].min(), 0, -1)
    found, seconds = timed(lambda: forest(morgan(describe(table["smiles"])), target, folds))
    ours, theirs = (figures(target, p, folds) for p in (held_out["probability_1"].values, found))
    [whole] = json.loads((folder / "hiv/summary.json").read_text())["targets"].values()
    note = ", ".join(f"{name} {ours[name]:.4f} against {theirs[name]:.4f}" for name in ours)
    note += f"; all folds {whole['auroc']:.3f}, {whole['average_precision']:.3f}"
    note += f"; peak {took.gigabytes:.2f} GB"
    return Row("HIV.csv, new scaffolds", took.cpu, PEER, seconds, note)


def approximation(data: Path, quick: bool) -> Row:
    table, count = (
        pd.read_csv(data / "Lipophilicity.csv")[: 400 if quick else None],
        100 if quick else 1000,
    )
    graphs, target = describe(table["smiles"]), Targets.of_numbers(table["exp"])
    folds = np.where(choose_split(graphs, target, "scaffold").folds == 0, 0, -1)
    (ours, seconds), (exact, exact_seconds) = (
        timed(lambda m=m: train(graphs, target, folds, landmarks=m)[1].columns[0].mean)
        for m in (count, None)
    )
    errors = [figures(target, found, folds)["RMSE"] for found in (ours, exact)]
    note = f"RMSE {errors[0]:.4f} against {errors[1]:.4f}: {errors[0] / errors[1] - 1:+.1%}"
    return Row(
        f"Lipophilicity, {count:,} landmarks", seconds, "The exact model", exact_seconds, note
    )


def generated_fit(count: int, jobs: int, quick: bool, folder: Path) -> Row:
    generated(count).to_csv(folder / "generated.csv", index=False)
    out, fewer = folder / f"{count}-{jobs}", ["--landmarks", 300] * quick
    took = command("fit", folder / "generated.csv", "--out", out, "--jobs", jobs, *fewer)
    found = json.loads((out / "summary.json").read_text())["targets"]["y"]
    note = f"{took.wall:.0f} s on the clock, peak {took.gigabytes:.2f} GB, "
    note += f"RMSE {found['rmse']:.3f}, coverage {found['coverage']:.1%}"
    return Row(f"{count:,} generated molecules, --jobs {jobs}", took.cpu, note=note)


def run(data: Path, quick: bool) -> Iterator[Row]:
    yield approximation(data, quick)
    with tempfile.TemporaryDirectory() as folder:
        yield hiv(data, quick, Path(folder))
        tenth = 2000 if quick else 100_000
        for count, jobs in ((tenth, 1), (tenth, 2), (10 * tenth, 2)):
            yield generated_fit(count, jobs, quick, Path(folder))
