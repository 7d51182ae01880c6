"""Streamed tables read back as they were written, and the blocks of pages that hold drawings."""

import base64
import csv

import numpy as np
import openpyxl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from graphgram.errors import InputError
from graphgram.report import html, rows
from graphgram.report.rows import format_note, row_writer

texts = st.text("a0 1\n\r\t,;\"'=+@#é", min_size=1, max_size=8) | st.sampled_from(["#N/A", "007"])


@pytest.mark.parametrize(("format", "separator"), [("tsv", "\t"), ("csv", ",")])
@given(st.lists(texts, max_size=5))
@example(["a\rb"])
def test_delimited_text_reads_back(tmp_path_factory, format, separator, names):
    path = tmp_path_factory.mktemp("rows") / "table"
    with row_writer(path, ["id", "x", "n", "gap"], format) as write:
        for name in names:
            write([[name, -1 / 3, np.int64(1234567), np.nan]])
    with path.open(encoding="utf-8", newline="") as stream:
        _, *found = csv.reader(stream, delimiter=separator)
    for name, row in zip(names, found, strict=True):
        assert name.splitlines() in (row[0].splitlines(), row[0][1:].splitlines())
        assert not row[0].lstrip().startswith(("=", "@"))
        assert row[1:] == ["-0.333333", "1234567", ""]


def test_a_workbook_keeps_text_as_text_and_numbers_as_numbers(tmp_path):
    names = ["=1+1", "#N/A", "007", "1e5", "-x", "a\x07b", "caf\udce9", "C" * 40_000]
    with row_writer(tmp_path / "p.xlsx", ["=id", "x", "gap", "far"], "xlsx") as write:
        write([name, np.float32(0.25), None, np.inf] for name in names)
    header, *found = openpyxl.load_workbook(tmp_path / "p.xlsx").active.rows
    assert {row[0].data_type for row in [header, *found]} == {"s"}
    assert [row[0].value for row in found[:-1]] == [*names[:5], r"a\x07b", r"caf\udce9"]
    assert len(found[-1][0].value) == 32_767 and found[-1][0].value.endswith("C…")
    assert [cell.value for cell in found[0][1:]] == [0.25, None, "inf"]


def test_a_workbook_past_its_limit_is_refused_and_the_old_file_stays(tmp_path, monkeypatch):
    monkeypatch.setattr(rows, "MAX_SHEET_ROWS", 3)
    path = tmp_path / "p.xlsx"
    with row_writer(path, ["id"], "xlsx") as write:
        write([["a"], ["b"]])
    old = path.read_bytes()
    with pytest.raises(InputError, match="--format csv"), row_writer(path, ["id"], "xlsx") as write:
        write([["a"], ["b"], ["c"]])
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == old


def test_a_misleading_name_gets_a_note():
    assert "--format csv" in format_note("p.CSV", "tsv")
    assert not format_note("p.csv", "csv") and not format_note("p.txt", "tsv")


def test_galleries_and_folds_escape_their_text(tmp_path):
    text, svg = "<script>", "<svg><script/></svg>"
    gallery = html.Gallery([html.Drawing(svg, text, text), html.Drawing(b"\x89PNG")])
    html.write_page(tmp_path / "p.html", "T", [], [html.Fold(text, [html.Fold("in", [gallery])])])
    page = (tmp_path / "p.html").read_text()
    assert "<script" not in page and page.count("<details>") == page.count("<img") == 2
    assert f"image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}" in page
