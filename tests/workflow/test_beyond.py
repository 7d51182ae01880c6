"""The protocols and tables of our own methods."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import root_mean_squared_error

from graphgram import GraphRegressor
from graphgram.papers.beyond import networks, potency, report
from graphgram.papers.layout import workflow_root
from graphgram.papers.pipeline.results import read_result

ROOT = workflow_root()


def test_potency_is_fitted_to_the_training_rows_and_scored_on_the_others(tmp_path):
    rows = pd.read_csv(ROOT / "examples/potency.csv")[:60].rename(columns={"potency": "y"})
    rows["split"] = np.where(rows.index % 3, "train", "test")
    rows[["smiles", "y", "split"]].to_csv(tmp_path / "set.csv", index=False)
    train, test = rows.query("split == 'train'"), rows.query("split == 'test'")
    predicted = GraphRegressor().fit(train["smiles"], train["y"]).predict(test["smiles"])
    row = potency.run(tmp_path / "set.csv")
    assert (row["dataset"], row["n"], row["n_test"]) == ("set", 60, 20)
    assert row["rmse"] == pytest.approx(root_mean_squared_error(test["y"], predicted))


def test_a_peer_sees_only_the_shown_labels_and_an_absent_one_is_named(monkeypatch, tmp_path):
    def echo(weights, shown):
        return np.eye(3)[shown.clip(0)]

    monkeypatch.setattr(networks, "peers", lambda: {"scikit-network echo": echo})
    table = report.networks_table(networks.run("blocks", tmp_path, draws=1))
    assert list(table["labels"]) == ["3 a class", "20 a class"]
    assert table["auto"].min() > 70 and table["scikit_network"].max() < 40
    assert set(table["scikit_network_method"]) == {"echo"}
    assert set(table["graphlearning_method"]) == {"not installed"}
    [legend] = report.draw_networks(table).legends
    assert [text.get_text() for text in legend.texts] == ["auto (ours)", "Best of scikit-network"]


def test_the_record_stands_beside_every_published_figure(tmp_path):
    tables = {}
    for study, (tabulate, write, _) in report.REPORTS.items():
        tables[study] = tabulate(read_result(ROOT / f"resources/recorded/beyond/{study}.tsv.gz"))
        write(tables[study], tmp_path / study, recorded=True)
        assert "were developed on" in (tmp_path / f"{study}.md").read_text(encoding="utf-8")
    assert len(tables["potency"]) == 15 + 1
    assert tables["potency"]["chemeleon"].iloc[-1] == pytest.approx(0.670, abs=5e-4)
    assert list(tables["networks"]["gcn"].dropna()) == [40.9, 89.8]
    assert tables["networks"][["scikit_network", "graphlearning"]].notna().all(axis=None)
