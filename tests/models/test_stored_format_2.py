"""A model of format 2 keeps its answers, in any later version and with any RDKit.

stored/ came from the first 40 rows of examples/potency.csv, and must not be made again:

    graphgram fit first-40.csv --all-labels --strip-salts --out stored
    graphgram predict stored stored/new.smi --out stored/answers.tsv
"""

from pathlib import Path

import pandas as pd
import pytest

from graphgram.commands.predict import predict

pytest.importorskip("rdkit")

STORED = Path(__file__).parent / "stored"


def test_the_stored_model_answers_as_it_did(tmp_path):
    predict(STORED, STORED / "new.smi", tmp_path / "answers.tsv")
    found, stored = (pd.read_csv(one / "answers.tsv", sep="\t") for one in (tmp_path, STORED))
    pd.testing.assert_frame_equal(found[stored.columns], stored, rtol=1e-4, atol=1e-4)
