"""Tables and pages keep text as text, and result files are whole or refused."""

import gzip
import json
import re
from html.parser import HTMLParser

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphgram.errors import InputError
from graphgram.papers.pipeline.jobs import job
from graphgram.papers.pipeline.record import record
from graphgram.papers.pipeline.results import gather, read_result, write_result
from graphgram.report import html, style
from graphgram.report.tables import latex_text, read_table, spreadsheet_text, write_table

awkward = st.text("a1 \n\t|\\*_`<>&#$%{}[]~^=+-@\"'éη", max_size=12)


@given(awkward, awkward)
def test_a_table_gives_back_its_text(tmp_path_factory, cell, note):
    stem = tmp_path_factory.mktemp("table") / "t"
    write_table(pd.DataFrame({"a|b": [cell], "n": [0.5]}), stem, title="T_1", note=note)
    title, read_note, cells = read_table(f"{stem}.json")
    assert (title, read_note) == ("T_1", note)
    assert cells.to_dict("list") == {"a|b": [cell], "n": ["0.5"]}
    row = stem.with_suffix(".md").read_text(encoding="utf-8").splitlines()[-1]
    assert not set(re.sub(r"\\.", "", row)) & set("*_`<>&#$[]~")
    assert re.sub(r"\\(.)", r"\1", row) == f"| {' '.join(cell.split())} | 0.5 |"
    stem.with_suffix(".json").write_text('{"format_version": 1')
    with pytest.raises(InputError, match="damaged table"):
        read_table(f"{stem}.json")


@given(awkward)
def test_latex_has_no_bare_special_character(text):
    escapes = r"\\text[a-z]+\{\}|\$(\\eta|[<>|])\$|\\[&%$#_{}]|\{[\[\]*]\}"
    assert not set(re.sub(escapes, "", latex_text(text))) & set("\\&%$#_{}~^[]η")


def test_formulas_are_disarmed_and_numbers_are_not(tmp_path):
    assert [spreadsheet_text(t) for t in ("-1", "+1.5e3", "a=b")] == ["-1", "+1.5e3", "a=b"]
    write_table(pd.DataFrame({"=h": ["=1+1", " @x", "-2+3"], "n": -0.25}), tmp_path / "t")
    read = pd.read_csv(tmp_path / "t.tsv", sep="\t")
    assert list(read["'=h"]) == ["'=1+1", "' @x", "'-2+3"]
    assert list(read.iloc[0, 1:]) == [-0.25, "computed", 1]


def test_a_page_escapes_every_block_and_needs_no_other_file(tmp_path):
    text = '"><script>x</script>'
    figure, axes = style.new_figure()
    axes.set_title(style.plain(r"$\nosuch$"))
    blocks = [text, html.Notice(text), html.Code(text, text), html.Facts({text: text})]
    blocks += [html.Table(pd.DataFrame({text: [text]}), text), html.Image(figure, text)]
    html.write_page(tmp_path / "p.html", text, [html.Section(text, blocks)], [text])
    tags = {}
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.update({tag: dict(attributes)})
    parser.feed((tmp_path / "p.html").read_text())
    assert not {"script", "link"} & set(tags)
    assert tags["img"]["alt"] == text
    assert tags["img"]["src"].startswith("data:image/png;base64,iVBOR")


@pytest.fixture
def grid(tmp_path):
    parts = [tmp_path / f"wl.eta{eta}.tsv" for eta in (1, 2)]
    for eta, part in enumerate(parts, 1):
        frame = pd.DataFrame({"kernel": "NA", "eta": eta, "x": [0.1 + 0.2, None]})
        write_result(frame, part, {"eta": eta}, {"data.zip": "abc"})
    gather(parts, tmp_path / "selection" / "toy" / "grid.tsv")
    return tmp_path / "selection" / "toy" / "grid.tsv"


def test_gathering_keeps_every_digit_and_the_provenance(grid):
    rows = read_result(grid)
    assert rows.dropna().to_dict("list") == {
        "kernel": ["NA"] * 2,
        "eta": [1, 2],
        "x": [0.1 + 0.2] * 2,
    }
    provenance = json.loads(grid.with_suffix(".json").read_text())
    assert provenance["settings"] == [{"eta": 1}, {"eta": 2}]
    assert list(provenance["jobs"]) == ["wl.eta1", "wl.eta2"]
    [environment] = provenance["environments"]
    assert environment["packages"]["pandas"] == pd.__version__


@pytest.mark.parametrize("suffix", [".tsv", ".json"])
def test_a_file_cut_short_anywhere_is_refused(grid, suffix):
    path = grid.with_suffix(suffix)
    whole = path.read_bytes()
    for length in range(0, len(whole) - 1, 1 if suffix == ".tsv" else 37):
        path.write_bytes(whole[:length])
        with pytest.raises(InputError, match=re.escape(str(path))):
            read_result(grid)


def test_a_later_format_is_refused(grid):
    path = grid.with_suffix(".json")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format_version": 2}))
    with pytest.raises(InputError, match="format_version"):
        read_result(grid)


def test_the_record_is_an_exact_copy(grid, tmp_path):
    table, _ = record("toy", tmp_path, tmp_path / "recorded")
    assert gzip.decompress(table.read_bytes()) == grid.read_bytes()
    pd.testing.assert_frame_equal(read_result(table), read_result(grid))
    grid.write_text("kernel\n")
    with pytest.raises(InputError, match="damaged"):
        record("toy", tmp_path, tmp_path / "recorded")
    assert len(read_result(table)) == 4
    table.write_bytes(table.read_bytes()[:-9])
    with pytest.raises(InputError, match=r"grid\.tsv\.gz: damaged"):
        read_result(table)
    with pytest.raises(InputError, match="no finished table"):
        record("other", tmp_path, tmp_path / "recorded")


def test_a_job_logs_its_failure(tmp_path):
    with pytest.raises(SystemExit, match=r"^error: x\.tsv: bad$"), job(tmp_path / "log"):
        print("so far")
        raise InputError("x.tsv: bad")
    assert (tmp_path / "log").read_text() == "so far\nerror: x.tsv: bad\n"
