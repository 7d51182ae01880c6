"""The commands under each page's "Tutorial" heading run, and so does the Python in the docs."""

import re
import shlex
from pathlib import Path

import pytest

import graphgram
from graphgram import kernels
from graphgram.cli import main

ROOT = Path(__file__).parents[2]

pytestmark = pytest.mark.usefixtures("beside_examples")


@pytest.mark.parametrize("page", ["fit", "select", "predict", "score"])
def test_tutorial(page):
    if page in ("fit", "select", "predict"):
        pytest.importorskip("rdkit")
    text = (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")
    tutorial = text.partition("\n## Tutorial\n")[2].partition("\n## ")[0]
    script = "".join(re.findall(r"```sh\n(.*?)```", tutorial, re.DOTALL)).replace("\\\n", "")
    lines = [line for line in script.splitlines() if line.startswith("graphgram ")]
    commands = [shlex.split(line, comments=True)[1:] for line in lines]
    assert page in [words[0] for words in commands]
    for words in commands:
        assert main(words) == 0
        assert "--out" not in words or Path(words[words.index("--out") + 1]).exists()


def test_python_page():
    pytest.importorskip("rdkit")
    text, names = (ROOT / "docs" / "python.md").read_text(encoding="utf-8"), {}
    exec("".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), names)
    assert names["search"].predict(names["new"]).tolist() == ["alert", "clear"]
    assert [n for n in (*graphgram.__all__, *kernels.__all__) if f"`{n}" not in text] == []
