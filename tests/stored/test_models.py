"""A model of each format version, as `select` saved it. Never write these folders again."""

from pathlib import Path

import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.svm import SVC

from graphgram import read_graphs
from graphgram.cli import main
from graphgram.kernels import WeisfeilerLehman

pytest.importorskip("rdkit")

HERE = Path(__file__).parent
MOLECULES = HERE.parents[1] / "examples" / "molecules.csv"


def test_version_1_predicts_as_an_svm_on_its_training_molecules(tmp_path):
    out = tmp_path / "predictions.tsv"
    assert main(["predict", str(HERE / "model-1"), str(MOLECULES), "--out", str(out)]) == 0
    found = pd.read_csv(out, sep="\t")
    graphs, y = read_graphs(MOLECULES)
    K = WeisfeilerLehman(eta=1, normalize=True).fit_transform(graphs)
    peer = SVC(C=10, kernel="precomputed", tol=1e-6).fit(K, y)
    assert_allclose(found["score"], peer.decision_function(K), atol=2e-3)
    assert found["prediction"].tolist() == peer.predict(K).tolist()
