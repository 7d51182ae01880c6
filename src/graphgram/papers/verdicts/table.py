"""The table `verdicts`."""

import pandas as pd

from graphgram._utils.files import PathLike
from graphgram.papers.verdicts import claims
from graphgram.papers.verdicts.oneto import Selection
from graphgram.papers.verdicts.shivanna import Transduction
from graphgram.report.tables import write_table


def verdicts(selection: Selection, transduction: Transduction) -> pd.DataFrame:
    rows = [{"paper": "Oneto et al."} | claim.judge(selection) for claim in claims.ONETO]
    rows += [{"paper": "Shivanna et al."} | claim.judge(transduction) for claim in claims.SHIVANNA]
    return pd.DataFrame(rows)


def write_verdicts(table: pd.DataFrame, stem: PathLike, recorded: bool) -> None:
    shown = ["paper", "claim", "published", "ours", "verdict", "rule", "table"]
    write_table(
        table,
        stem,
        title="Verdicts: what holds in the two papers",
        note="Each claim's rule makes some tests of this run's results. The claim holds if all of "
        "them pass, holds in part if some do, and does not hold if none does. It is not tested if "
        "the run lacks the data. The rules are ours, and were written with the recorded results in "
        "view. A pair is one of Oneto et al.'s four kernels on one data set. π is the RCR, a "
        "kernel's complexity, plus the training error, and the shortlist has π ≤ (1 + ε)·min π. Δ "
        "is what keeping only the shortlist adds to the cross-validation error, in points.",
        headers={name: name.capitalize() for name in shown},
        recorded=recorded,
    )
