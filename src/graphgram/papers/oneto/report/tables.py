"""Tables I to IV and those that test the other claims, with their headings and notes."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from graphgram.papers.oneto.report import statistics as evidence
from graphgram.papers.oneto.report.published import beside_published, kernel_title
from graphgram.papers.oneto.report.statistics import LOSSES, TIE
from graphgram.papers.oneto.report.trends import rcr_trends
from graphgram.report.tables import write_table

# The columns that people see, with their headings and formats.
_COLUMNS = {
    "dataset": ("Data set", ""),
    "kernel_title": ("Kernel", ""),
    "solver": ("Solver", ""),
    "method": ("Method", ""),
    "loss_title": ("Loss", ""),
    "correlation": ("Cosine", ".3f"),
    "published": ("Cosine, paper", ".3f"),
    "constant": ("Cosine of a constant", ".3f"),
    "pearson": ("Pearson", ".2f"),
    "spearman": ("Spearman", ".2f"),
    "pearson_train": ("Pearson, training error", ".2f"),
    "best_accuracy": ("Best accuracy", ".1%"),
    "configurations": ("Configurations", ""),
    "epsilon": ("ε", "g"),
    "epsilon_needed": ("Least ε", ".3f"),
    "size": ("Size", ""),
    "published_size": ("Size, paper", ""),
    "percent": ("% of grid", ".1f"),
    "published_percent": ("% of grid, paper", ".1f"),
    "percent_random": ("% of grid, random", ".1f"),
    "delta": ("Δ", ".1f"),
    "published_delta": ("Δ, paper", ".1f"),
    "delta_random": ("Δ, random", ".1f"),
    "delta_train": ("Δ, training error", ".1f"),
    "delta_alignment": ("Δ, alignment", ".1f"),
    "seconds": ("CPU seconds", ".2f"),
    "published_seconds": ("Seconds, paper", ".0f"),
    "speedup": ("Speed-up", ".2f"),
    "published_speedup": ("Speed-up, paper", ".2f"),
    "unconverged": ("Unconverged", ""),
    "matrices": ("Matrices", ""),
    "bound_global": ("Least global bound", ".2f"),
    "global_at": ("Global, at", ""),
    "global_below_1": ("Global below 1", ""),
    "bound_local": ("Least local bound", ".2f"),
    "local_at": ("Local, at", ""),
    "local_below_1": ("Local below 1", ""),
    "vacuous": ("All vacuous", ""),
    "best_error": ("Best 0/1 error", ".3f"),
    "parameter": ("Parameter", ""),
    "steps": ("Steps", ""),
    "rising": ("Rising", ""),
    "falling": ("Falling", ""),
    "first": ("First RCR", ".3f"),
    "last": ("Last RCR", ".3f"),
    "early": ("In two steps", ".0%"),
    "linearity": ("R² of a line", ".2f"),
}


def _write(table: pd.DataFrame, stem: Path, title: str, note: str, recorded: bool) -> None:
    if "kernel" in table:
        table = table.assign(kernel_title=table["kernel"].map(kernel_title))
    if "loss" in table:
        table = table.assign(loss_title=table["loss"].replace("01", "0/1"))
    shown = [
        name
        for name in _COLUMNS
        if name in table and not (name.startswith("published") and table[name].isna().all())
    ]
    if "seconds" in shown and "published_percent" in shown:
        shown.remove("published_percent")  # Tables III and IV would not fit on a page
    write_table(
        table,
        stem,
        title=title,
        note=note,
        headers={name: _COLUMNS[name][0] for name in shown},
        formats={name: spec for name, (_, spec) in _COLUMNS.items() if spec},
        recorded=recorded,
    )


def _score_sheet(controls: pd.DataFrame) -> str:
    """How often π does better and worse than each control, where its shortlist leaves some out."""
    sentences = []
    for loss, name in LOSSES.items():
        rows = controls[(controls["loss"] == loss) & (controls["percent"] < 100)]
        rows = rows.drop_duplicates(["dataset", "kernel", "size"])  # two ε may give one shortlist
        margins = {
            rival: rows[f"delta_{column}"] - rows["delta"]
            for rival, column in [
                ("random choice", "random"),
                ("training error", "train"),
                ("alignment", "alignment"),
            ]
        }
        counts = [
            f"beats {rival} in {(margin > TIE).sum()} and loses in {(margin < -TIE).sum()}"
            for rival, margin in margins.items()
        ]
        sentences.append(
            f"Under the {name}, of {len(rows)} distinct shortlists smaller than the grid, "
            f"π {'; '.join(counts)}."
        )
    return " ".join(sentences)


def write_grid_tables(
    grid: pd.DataFrame, folder: Path, loss: str, epsilons: Sequence[float], recorded: bool
) -> None:
    """Write table1, table2, shortlists, controls and its summary, bounds and trends."""
    cv = f"{evidence.fold_counts(grid)[0]}CV"
    error = f"{cv} {LOSSES[loss]}"
    paper = "The paper's values are for its own grid and 10CV. Its scripts use the ramp loss."

    table = beside_published(evidence.correlations(grid, loss), "table1")
    _write(
        table.rename(columns={"published_correlation": "published"}),
        folder / "table1",
        f"Table I: correlation between π and the {cv} error",
        f"π is the RCR plus the training error. The paper's statistic is the uncentred cosine "
        f"between π and the {error} over a kernel's grid. A constant scores high on it too, so "
        "read it with Pearson's and Spearman's coefficients. The best accuracy was chosen on the "
        f"folds that measure it, so it is optimistic. {paper} It gives none for shortest path, or "
        "for η-RW on NCI1 and NCI109.",
        recorded,
    )
    _write(
        beside_published(evidence.shortlists(grid, loss, epsilons), "table2"),
        folder / "table2",
        "Table II: what keeping only the shortlist costs",
        f"The shortlist holds the configurations with π ≤ (1 + ε)·min π. Δ is its best {error} "
        "minus the whole grid's, in points, beside the mean Δ of a random shortlist of that size. "
        f"{paper} They are empty where it gives none or our copy is illegible.",
        recorded,
    )
    _write(
        evidence.shares_needed(grid, loss),
        folder / "shortlists",
        "Shortlists: how much of the grid reaches Δ < 1?",
        f"The shortest shortlist whose best {error} is within one point of the whole grid's. "
        "Beside it is the mean share that trying configurations in random order needs. Both stop "
        "with hindsight, which a real search lacks. The paper claims under 25%.",
        recorded,
    )
    controls = evidence.controls(grid, epsilons)
    _write(
        controls,
        folder / "controls",
        "Controls: does π earn its keep?",
        f"Each Δ is for a shortlist of the same size, by {cv}; lower is better. The controls "
        "choose at random, by training error alone, and by centred kernel-target alignment "
        "(then by training error, as alignment does not depend on C). Their Δ is the exact mean "
        f"over all ways to break ties. {_score_sheet(controls)} The rest are within {TIE} points.",
        recorded,
    )
    _write(
        evidence.mean_controls(grid),
        folder / "controls_summary",
        "Controls, in short",
        "Means over the data sets and the paper's kernels. Δ is π's, and lower is better.",
        recorded,
    )
    bounds = evidence.bounds(grid)
    _write(
        bounds,
        folder / "bounds",
        "Bounds: are they ever below 1?",
        "The least generalization bound over each kernel's matrices, from the global (Corollary 7) "
        f"and the local (Corollary 10) Rademacher complexity, beside the best {cv} error. A bound "
        f"of 1 or more says nothing about an error rate. Of {bounds['matrices'].sum()} matrices, "
        f"{bounds['global_below_1'].sum()} have a global and {bounds['local_below_1'].sum()} a "
        "local bound below 1.",
        recorded,
    )
    _write(
        rcr_trends(grid),
        folder / "trends",
        "Trends: how the RCR moves with each parameter",
        "A step takes a parameter to its next value with the others fixed, and rises or falls if "
        "it exceeds the RCR's certified error. The last four columns describe the mean over the "
        "other parameters: its two ends, the share of its whole change that its first two steps "
        "make, and how well a straight line fits it.",
        recorded,
    )


def write_timing_tables(
    preselection: pd.DataFrame,
    exhaustive: pd.DataFrame,
    folder: Path,
    loss: str,
    epsilons: Sequence[float],
    recorded: bool,
) -> None:
    """Write table3 for the larger number of folds, and table4 for the smaller."""
    fold_counts = [] if exhaustive.empty else evidence.fold_counts(exhaustive)
    for position, (stem, name) in enumerate([("table3", "Table III"), ("table4", "Table IV")]):
        if position >= len(fold_counts):
            empty = pd.DataFrame(columns=["dataset", "kernel", "epsilon", "delta", "seconds"])
            reason = (
                "The setting folds has only one number."
                if fold_counts
                else "No data set of this run was timed: list one in the setting timing.datasets."
            )
            _write(empty, folder / stem, f"{name}: the time of preselection", reason, recorded)
            continue
        folds = fold_counts[position]
        table = evidence.timings(preselection, exhaustive, folds, loss, epsilons)
        if theirs := {10: "table3", 5: "table4"}.get(folds):
            table = beside_published(table, theirs)
            # The exhaustive row is the last of each run.
            runs = table.groupby(["dataset", "kernel", "solver"])["published_seconds"]
            table["published_speedup"] = runs.transform("last") / table["published_seconds"]
        _write(
            table,
            folder / stem,
            f"{name}: the time of preselection against {folds}CV",
            "Real runs on one thread. Preselection builds and scores every matrix, fits every "
            f"configuration once, and runs {folds}CV on the shortlist alone. A speed-up below 1 "
            f"means that exhaustive {folds}CV was faster. Δ is in points of {LOSSES[loss]}. The "
            "solver path is graphgram's own, and svc is scikit-learn's with a cap on its steps. "
            "The paper timed only AIDS, with its own software and hardware.",
            recorded,
        )
