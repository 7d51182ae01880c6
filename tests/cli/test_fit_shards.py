"""`fit` through landmarks and shards, and the steps that the workflow runs as jobs."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from graphgram import InputError
from graphgram.commands import fit_outputs, fit_shards, predict_shards
from graphgram.commands.fit import PROGRESS, fit
from graphgram.commands.predict import predict
from graphgram.io.columns import Columns
from graphgram.learning import hashed_splits

pytest.importorskip("rdkit")

POTENCY = pd.read_csv(Path(__file__).parents[2] / "examples" / "potency.csv")
BOTH = Columns(labels=("potency", "active"))
OPTIONS = {"kernels": ["skeleton"], "landmarks": 40, "shard_size": 70, "skip_invalid": True}


@pytest.fixture(scope="module", autouse=True)
def no_reports():
    """Drawing is the slowest part, so only `whole` does it."""
    with pytest.MonkeyPatch.context() as patch:
        yield lambda: patch.setattr(fit_outputs, "write_report", lambda path, *_: path.touch())


@pytest.fixture(scope="module")
def whole(tmp_path_factory, no_reports):
    folder, frame = tmp_path_factory.mktemp("whole"), POTENCY.tail(200).reset_index(drop=True)
    frame.loc[[5, 150], "smiles"] = "C1CC"
    frame.loc[10:20, "active"] = ""
    frame.loc[200] = ["twin", frame["smiles"][0], 9.5, "yes"]
    frame.to_csv(folder / "data.csv", index=False)
    fit(folder / "data.csv", folder, BOTH, **OPTIONS)
    no_reports()
    return folder


def held_out(folder):
    return pd.read_csv(folder / "held_out.tsv", sep="\t")


def test_every_row_is_accounted_for_and_the_model_is_good(whole):
    summary, rows = json.loads((whole / "summary.json").read_text()), held_out(whole)
    assert (summary["method"], summary["n_landmarks"]) == ("landmarks", 40)
    assert (summary["n_graphs"], summary["split"]) == (199, "scaffold")
    assert [one["place"] for one in summary["skipped"]] == ["line 7", "line 152"]
    given = pd.read_csv(whole / "data.csv").drop([5, 150])
    assert rows["id"].tolist() == given["name"].tolist()
    assert rows["potency.measured"].tolist() == given["potency"].tolist()
    assert rows.groupby("scaffold")["fold"].nunique().max() == 1
    assert all(one["better_than_trivial"] for one in summary["targets"].values())
    assert "twin: 9.5" in (whole / "report.html").read_text(encoding="utf-8")
    assert not (whole / PROGRESS).exists()


def test_a_killed_run_continues_unless_the_data_has_changed(whole, tmp_path, monkeypatch):
    data, summed, real = shutil.copy(whole / "data.csv", tmp_path), [], fit_shards.sum_shard

    def dies_at_the_last(folder, shard, skip_invalid):
        summed.append(shard)
        if shard == 2 and len(summed) < 9:
            raise KeyboardInterrupt
        real(folder, shard, skip_invalid)

    monkeypatch.setattr(fit_shards, "sum_shard", dies_at_the_last)
    for text in ((whole / "data.csv").read_text().replace("9.5", "9.4"), None):
        Path(data).write_text(text or (whole / "data.csv").read_text())
        with pytest.raises(KeyboardInterrupt):
            fit(data, tmp_path, BOTH, **OPTIONS)
    assert summed == [0, 1, 2, 0, 1, 2]
    (tmp_path / PROGRESS / "sums-0.npz").write_text("cut short")
    summed += [None] * 3
    fit(data, tmp_path, BOTH, **OPTIONS)
    assert summed[9:] == [0, 2]
    for name in ("held_out.tsv", "model/model.json"):
        assert (tmp_path / name).read_bytes() == (whole / name).read_bytes()


def test_two_jobs_and_separate_steps_give_the_same_files(whole, tmp_path):
    data = whole / "data.csv"
    fit(data, tmp_path, BOTH, **OPTIONS, jobs=2)
    assert (tmp_path / "held_out.tsv").read_bytes() == (whole / "held_out.tsv").read_bytes()
    predict(whole, data, tmp_path / "one.tsv")
    predict(tmp_path, data, tmp_path / "two.tsv", jobs=2)
    library = tmp_path / "library"
    parts = [library / f"{i}.part" for i in range(predict_shards.split_library(data, library, 77))]
    for shard, part in enumerate(parts):
        predict_shards.predict_shard(whole, library, shard, part)
    tally, _ = predict_shards.join_predictions(whole, library, parts, tmp_path / "joined.tsv")
    assert (len(parts), tally.total, tally.invalid) == (3, 201, 2)
    for name in ("two.tsv", "joined.tsv"):
        assert (tmp_path / name).read_text() == (tmp_path / "one.tsv").read_text()
    with pytest.raises(InputError, match="154 of 201"):
        predict_shards.join_predictions(whole, library, parts[:2], tmp_path / "short.tsv")


def test_an_invalid_record_stops_the_fit(whole, tmp_path):
    with pytest.raises(InputError, match=r"line (7|152): cannot parse"):
        fit(whole / "data.csv", tmp_path, BOTH, **OPTIONS | {"skip_invalid": False})


def test_a_test_row_whose_duplicate_was_trained_on_is_not_scored(whole, tmp_path):
    frame = pd.read_csv(whole / "data.csv").drop([5, 150])
    frame = frame.drop_duplicates("smiles", keep=False).head(100)
    frame = pd.concat([frame, frame.head(1)]).assign(set=["train"] * 80 + ["test"] * 21)
    frame.to_csv(tmp_path / "a.csv", index=False)
    summary = fit(
        tmp_path / "a.csv", tmp_path, Columns(labels=("potency",)), split="set", **OPTIONS
    )
    assert held_out(tmp_path)["id"].tolist() == frame["name"][80:100].tolist()
    assert summary["split_notes"] == ["Rows not scored, as a duplicate was trained on: 1."]


def test_only_some_whole_scaffolds_are_held_out_of_many_rows(whole, tmp_path, monkeypatch):
    monkeypatch.setattr(hashed_splits, "MAX_HELD_OUT", 60)
    summary, every = fit(whole / "data.csv", tmp_path, BOTH, **OPTIONS), held_out(whole)
    rows = held_out(tmp_path)
    assert summary["n_graphs"] == 199 and 30 < summary["n_held_out"] == len(rows) < 90
    assert rows["id"].tolist() == every["id"][np.isin(every["scaffold"], rows["scaffold"])].tolist()
