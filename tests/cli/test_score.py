import io

import numpy as np
import pandas as pd
import pytest
from sklearn.svm import SVC

from graphgram.cli import main

Y = np.tile([1, -1], 15)
X = np.random.default_rng(0).normal(size=(30, 3)) + Y[:, None] / 2
K = X @ X.T


@pytest.fixture
def score(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    np.savetxt("y.txt", Y)

    def score(*words):
        status = main(["score", *words])
        out, err = capsys.readouterr()
        assert status == (0 if out else 2)
        return pd.read_csv(io.StringIO(out), sep="\t") if out else None, err

    return score


def test_every_format_gives_the_scores_of_the_definitions(score):
    np.save("k.npy", K)
    np.savetxt("k.csv", K, delimiter=",", fmt="%.4f")
    with open("k.libsvm", "w") as stream:
        for i, row in enumerate(K):
            print(Y[i], f"0:{i + 1}", *(f"{j}:{v}" for j, v in enumerate(row, 1)), file=stream)
    found, notes = score("k.npy", "k.csv", "--labels", "y.txt", "--C", "2", "--out", "out")
    found = pd.concat([found, score("k.libsvm", "--C", "2")[0]])
    unit = K / np.sqrt(np.outer(K.diagonal(), K.diagonal()))
    values, r = np.linalg.eigvalsh(unit).clip(min=0), np.linspace(0, 1, 20001)
    rcr = np.trapezoid(np.sqrt(np.minimum(30 * r[:, None], values).sum(axis=1) / 30), r)
    f = SVC(kernel="precomputed", C=2, tol=1e-6).fit(unit, Y).decision_function(unit)
    assert found["grc"].tolist() == pytest.approx([30**-0.5] * 3, rel=1e-5)
    pi = rcr + np.clip((1 - Y * f) / 2, 0, 1).mean()
    assert found["pi"].tolist() == pytest.approx([pi] * 3, abs=2e-3)
    assert "k.csv: negative eigenvalues from rounding" in notes and "says nothing" in notes
    assert pd.read_csv("out/scores.tsv", sep="\t")["matrix"].tolist() == ["k.npy", "k.csv"]


@pytest.mark.parametrize(
    "matrix, message",
    [
        (K + np.eye(30, k=29), "not symmetric: row 1, column 30"),
        (K + 0.3 * (1 - np.eye(30)), "indefinite"),
        (np.where(np.eye(30, k=2), np.inf, K), "row 1, column 3 is inf"),
        (1 - np.eye(30), "Distances must be"),
        (K[:20, :20], "30 rows for a matrix of 20"),
    ],
)
def test_bad_matrices(score, matrix, message):
    np.save("k.npy", matrix)
    found, error = score("k.npy", "--labels", "y.txt")
    assert found is None and message in error and "k.npy" in error


def test_three_classes_have_pi_but_no_bounds(score):
    np.save("k.npy", np.eye(30))
    np.save("y.npy", np.arange(30) % 3)
    found, notes = score("k.npy", "--labels", "y.npy")
    assert found["train_01"][0] == 0 and found["bound_local"].isna().all()
    assert "for two classes" in notes
    assert "--labels" in score("k.npy")[1]
