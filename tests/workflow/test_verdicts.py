"""Verdicts follow the results, and the manual follows the verdicts."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import yaml

from graphgram.papers.layout import workflow_root
from graphgram.papers.oneto.report.published import published
from graphgram.papers.pipeline.results import read_datasets, read_result, sidecar
from graphgram.papers.pipeline.settings import resolve
from graphgram.papers.verdicts import claims
from graphgram.papers.verdicts.oneto import Selection
from graphgram.papers.verdicts.shivanna import Transduction
from graphgram.papers.verdicts.table import verdicts, write_verdicts

ROOT = workflow_root()
RECORD = ROOT / "resources" / "recorded"
CLAIMS = {claim.key: claim for claim in [*claims.ONETO, *claims.SHIVANNA]}


@pytest.fixture(scope="module")
def selection():
    paper = resolve(yaml.safe_load((ROOT / "config/paper.yaml").read_text()), has_grakel=False)
    grid = read_datasets(RECORD / name / "grid.tsv.gz" for name in paper["datasets"])
    timed = [
        read_datasets(RECORD / name / f"{table}.tsv.gz" for name in paper["timing"]["datasets"])
        for table in ("preselection", "exhaustive")
    ]
    return Selection(grid, *timed, paper["loss"], paper["epsilons"])


@pytest.fixture(scope="module")
def transduction():
    paths = RECORD.glob("transduction/*.tsv.gz")
    return Transduction({sidecar(path).stem: read_result(path) for path in sorted(paths)})


def test_the_manual_has_the_records_verdicts(selection, transduction):
    manual = (ROOT / "docs/reproduction.md").read_text(encoding="utf-8")
    for _, rows in verdicts(selection, transduction).groupby("paper"):
        lines = ["| Claim | Verdict | Published | Ours |", "|---|---|---|---|"]
        lines += [
            f"| {row.claim} | **{row.verdict.capitalize()}** | {row.published} | {row.ours} |"
            for row in rows.itertuples()
        ]
        table = "\n".join(lines)
        assert f"\n{table}\n\n" in manual, f"docs/reproduction.md should have:\n\n{table}"


def test_the_published_values_are_those_of_the_papers_tables():
    cosines = published("table1")["correlation"]
    assert CLAIMS["cosine"].published == f"{cosines.min()} to {cosines.max()}"
    seconds = published("table3").query("method == 'exhaustive'")["seconds"].sum()
    assert CLAIMS["times"].published == f"{seconds:,} s"


def test_verdicts_change_with_the_results(selection, transduction):
    def judged(key, **columns):
        grid = selection.grid.query("dataset == 'CPDB'").assign(**columns)
        return CLAIMS[key].judge(replace(selection, grid=grid))["verdict"]

    for key in ("correlation", "quarter", "alone"):
        assert judged(key, pi_ramp=lambda rows: 1 + rows["cv10_ramp"]) == "holds"
        assert judged(key, pi_ramp=lambda rows: 2 - rows["cv10_ramp"]) == "does not hold"
    assert judged("rcr_d", rcr=lambda rows: rows["d"] / 10) == "holds"
    assert judged("rcr_d", rcr=lambda rows: rows["d"] ** 4) == "holds in part"
    assert judged("rcr_eta", rcr=lambda rows: -rows["rcr"]) == "does not hold"

    slow = selection.exhaustive.assign(seconds_cv10=lambda rows: 20 * rows["seconds_cv10"])
    found = CLAIMS["faster_cv10_path"].judge(replace(selection, exhaustive=slow))
    assert (found["verdict"], found["tests"]) == ("holds", 6)

    rows = transduction.studies["accuracy"].query("method in ('ls', 'laplacian')")
    for accuracy, expected in (1.0, "holds"), (0.1, "does not hold"):
        tuned = rows.query("method == 'ls'").assign(method="spore-iip-cv", accuracy=accuracy)
        run = Transduction({"accuracy": rows, "tuning": tuned})
        assert CLAIMS["baselines"].judge(run)["verdict"] == expected


@pytest.mark.parametrize("kernel", ["shortest_path", "wl", "random_walk", "nspdk"])
def test_what_a_run_lacks_is_not_tested(selection, kernel, tmp_path):
    grid = selection.grid.query("dataset == 'MUTAG' and kernel == @kernel and not eta > 1")
    grid = grid[~(grid["d"] > 1)].assign(dataset="mine")
    run = Selection(grid, pd.DataFrame(), pd.DataFrame(), "01", [0])
    table = verdicts(run, Transduction({})).set_index("key")
    tested = {"bounds"} | (set() if kernel == "shortest_path" else {"correlation", "quarter"})
    tested |= {"alone"} if kernel == "random_walk" else set()
    assert set(table.index[table["verdict"] != "not tested"]) - {"controls"} == tested
    assert table["ours"]["cosine"].startswith("This run lacks the paper's")
    assert np.array_equal(table["tests"] == 0, table["verdict"] == "not tested")
    write_verdicts(table, tmp_path / "verdicts", recorded=False)
    assert r"\linewidth}p{" in (tmp_path / "verdicts.tex").read_text()
