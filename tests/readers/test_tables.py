import csv
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphgram import InputError
from graphgram.io.columns import Role, choose
from graphgram.io.frames import read_frame
from graphgram.io.sheets import open_sheet
from graphgram.io.tables import find_table
from graphgram.io.values import parse_numbers


def table_of(folder, text, name="a.txt"):
    (folder / name).write_text(text, newline="")
    return find_table(
        open_sheet(folder / name),
        lambda row: any(cell.startswith("v") or cell.isdigit() for cell in row.cells),
        lambda row: "from" in row.cells or "# from" in row.cells,
        "#%",
    )


@pytest.mark.parametrize(
    "text, names, lines, passed",
    [
        ("from,to\nv1,v2\n", ["from", "to"], [2], ""),
        (
            "A title\n\na;b\nv1;v2\n\n;\nv2;v3",
            ["a", "b"],
            [4, 7],
            "1 line above the table, 2 lines",
        ),
        ("v1 v2 0,5\n# gone\nv2 v3 1,5\n", ["column 1", "column 2", "column 3"], [1, 3], "1 line"),
        ('"from" "to"\n"1" "v1" "v2"\n"2" "v1" "v3"\n', ["column 1", "from", "to"], [2, 3], ""),
        ("from,to\nv1,v2,\nv2,v3,\n", ["from", "to"], [2, 3], ""),
        (",0,1\n0,v1,v2\n", ["column 1", "0", "1"], [2], ""),
        ("# a b c d e\n# from\tto\n1\t2\n#3\t4\n5\t6", ["from", "to"], [3, 5], "1 line above"),
        ("from,to\n#ai,v1\n# gone\nfrom,to\nv1,v2\n", ["from", "to"], [2, 5], "1 line repeating"),
        ("m1,\nm2,v1\nm3,v2\n", ["column 1", "column 2"], [1, 2, 3], ""),
        ('from,to\n"v\n1",v2\nv2,v3\n', ["from", "to"], [2, 4], ""),
        ("from\tto\nv1\tv2\tx\ty\nv2\tv3\n", ["from", "to"], [2, 3], ""),
    ],
)
def test_every_line_is_a_record_or_is_counted(tmp_path, text, names, lines, passed):
    table = table_of(tmp_path, text)
    assert table.names == names and [row.line for row in table.rows()] == lines
    assert passed in "".join(table.notes()) and bool(passed) == bool(table.notes())
    frame = read_frame(table, names)
    assert frame.index.tolist() == lines
    assert {name: frame[name].tolist() for name in names} == table.columns()


CELLS = [
    "1",
    "01",
    "+1",
    "-0",
    "1.0",
    "1e3",
    "v",
    " v ",
    "",
    " ",
    "NA",
    "True",
    "#v",
    '"v,\n"',
    "é",
]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(st.lists(st.sampled_from([*CELLS, "9" * 20, "7", "8"]), max_size=3), max_size=4),
    st.sampled_from(",\t "),
)
def test_whole_columns_equal_the_stream_of_rows(tmp_path_factory, rows, separator):
    lines = [["from", "to"], *[["1", "2"]] * 6, *rows]
    table = table_of(tmp_path_factory.mktemp("t"), "\n".join(map(separator.join, lines)))
    try:
        expected = table.columns()
    except InputError:
        with pytest.raises(InputError):
            read_frame(table, table.names)
    else:
        frame = read_frame(table, table.names)
        assert {name: frame[name].tolist() for name in table.names} == expected


def test_columns_of_numbers(tmp_path):
    table = table_of(tmp_path, "from;w\nv1;0,5\nv2;NA\nv3;1,250\n")
    np.testing.assert_array_equal(read_frame(table, [], ["w"])["w"], [0.5, np.nan, 1.25])
    with pytest.raises(InputError, match="line 3: 'w' is 'inf', not a number"):
        read_frame(table_of(tmp_path, "from,w\nv1,1\nv2,inf\n"), ["from"], ["w"])


@pytest.mark.parametrize(
    "cells, expected",
    [
        (["1,234", "5.5"], [1234, 5.5]),
        (["1,234", "5,5"], [1.234, 5.5]),
        (["1.234", "5,5", "1.234,5"], [1234, 5.5, 1234.5]),
        (["1.234", "1 234", "−2e1"], [1.234, 1234, -20]),
        (["1,234", "1,234,567.5"], [1234, 1234567.5]),
    ],
)
def test_a_column_settles_what_its_commas_mean(cells, expected):
    assert list(parse_numbers("", cells).values()) == expected


def test_a_comma_that_nothing_settles_is_refused():
    with pytest.raises(InputError, match="thousands comma"):
        parse_numbers("", ["1,234", "5"])


def test_the_rule_for_a_column():
    role = Role("the ends", "--end", "end( id)?")
    assert choose("", role, ["a", "EndID"], " A") == "a"
    assert choose("", role, ["a", "EndId"]) == "EndId"
    assert choose("", role, ["a", "b"], could=lambda name: name == "b") == "b"
    with pytest.raises(InputError, match=r"any of 'a', 'b'\. Name one with --end"):
        choose("", role, ["a", "b"])


CELL = st.text('ab1 ,;"\n', max_size=5).map(lambda text: f"x{text}y")


@given(st.lists(st.tuples(CELL, CELL, CELL), min_size=1, max_size=6), st.sampled_from(",;\t"))
def test_whatever_csv_writes_is_read_back(tmp_path_factory, rows, separator):
    buffer = io.StringIO()
    rows = [["a", "b", "c"], *map(list, rows)]
    csv.writer(buffer, delimiter=separator, quoting=csv.QUOTE_ALL).writerows(rows)
    path = tmp_path_factory.mktemp("table") / "a.csv"
    path.write_text(buffer.getvalue(), newline="")
    assert [row.cells for row in open_sheet(path).rows()] == rows


def test_joined_emoji_are_text(tmp_path):
    table = table_of(tmp_path, "from,to\n" + "v1,👩\u200d🔬\n" * 9)
    assert table.columns()["to"] == ["👩\u200d🔬"] * 9
