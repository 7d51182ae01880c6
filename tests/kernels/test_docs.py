"""The examples in the manual's pages on kernels and complexities."""

import re
from pathlib import Path

import pytest
from numpy.testing import assert_allclose, assert_array_equal

from graphgram.kernels import gram_matrices


def run_examples(page):
    text = (Path(__file__).parents[2] / "docs" / page).read_text(encoding="utf-8")
    names = {}
    for code in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(code, names)
    return names


def test_kernels_page():
    pytest.importorskip("rdkit")
    names = run_examples("kernels.md")
    fitted = names["kernel"].features(names["known"])
    assert_allclose(names["rows"], (names["vectors"] @ fitted.T).toarray())
    [(_, K)] = gram_matrices(names["known"], names["Degrees"](), [{"cap": 2}])
    # Atoms with one neighbour, and with more: (2, 1), (3, 1) and (1, 6).
    assert_array_equal(K, [[5, 7, 8], [7, 10, 9], [8, 9, 37]])


def test_complexity_page():
    names = run_examples("complexity.md")
    assert_allclose([names["alike"], names["unlike"]], [2 / 3, 1 - 1 / 300])
