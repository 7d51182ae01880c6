import numpy as np
import pandas as pd
import pytest

from graphgram import InputError
from graphgram.io.label_file import read_labels
from graphgram.io.matrices import read_matrix

K = np.array([[2, 0.5, 1], [0.5, 3, 0.25], [1, 0.25, 4]])
NUMBERED, NAMED = pd.DataFrame(K), pd.DataFrame(K, ["007", "NA", "c"], ["007", "NA", "c"])
BARE = NUMBERED.to_csv(header=False, index=False)
LIBSVM = "-1 0:2 1:0.5 2:3 3:0.25\n+1 0:1 1:2 2:0.5 3:1\n+1 0:3 1:1 2:0.25 3:4\n"
FORMS = {
    "bare": BARE,
    "title": "# a Gram matrix\n\n" + BARE.replace(",", "  "),
    "pandas": NUMBERED.to_csv(),
    "numbered-header": NUMBERED.to_csv(index=False),
    "numbered-rows": NUMBERED.to_csv(header=False),
    "named": NAMED.to_csv(sep="\t"),
    "r": NAMED.to_csv(sep=" ", index_label=False),
    "decimal-comma": NAMED.to_csv(sep=";", decimal=","),
    "libsvm": LIBSVM,
}


def write(tmp_path, text):
    (tmp_path / "file.txt").write_text(text)
    return tmp_path / "file.txt"


@pytest.mark.parametrize("form", FORMS)
def test_text_forms(tmp_path, form):
    matrix = read_matrix(write(tmp_path, FORMS[form]))
    assert np.array_equal(matrix.values, K)
    assert matrix.labels == (["+1", "-1", "+1"] if form == "libsvm" else [])


@pytest.mark.parametrize(
    "text, message",
    [
        (BARE.replace("4.0", "nan"), "row 3, column 3 is nan"),
        (BARE.replace("4.0", "#REF!"), "line 3, column 3: '#REF!'"),
        (BARE.replace("2.0", "#DIV/0!"), "line 1, column 1: '#DIV/0!'"),
        (BARE.replace(",4.0", ""), "line 3: 2 cells, not 3"),
        (BARE + "3,4,5\n", "square"),
        (BARE + BARE, "square"),
        (BARE.replace("2.0", "n/a"), "line 1, column 1: 'n/a'"),
        (
            NAMED.add_prefix("x").rename(index=lambda i: f"x{i}").to_csv() + "Total,3,3,5\n",
            "square",
        ),
        ("1,200\t5\n5\t1,300\n", "thousands comma"),
        ("a,b\nc,d\n", "no matrix"),
        (LIBSVM.replace("0:3", "0:1"), "line 3: row 1 is given twice"),
        (LIBSVM.replace("3:4", "4:4"), "line 3: rows and columns must count"),
        (LIBSVM.replace("3:4", "3:"), "line 3: expected"),
    ],
)
def test_bad_text(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read_matrix(write(tmp_path, text))


def test_npy(tmp_path):
    path = tmp_path / "a.npy"
    for bad, message in ((K[:2], "square"), (K * 1j, "real"), (K.astype(object), "plain values")):
        np.save(path, bad)
        with pytest.raises(InputError, match=message):
            read_matrix(path)
    np.save(path, K.astype(np.float32))
    assert np.array_equal(read_matrix(path).values, K)
    path.write_bytes(path.read_bytes()[:-5])
    with pytest.raises(InputError, match="not a whole"):
        read_matrix(path)


@pytest.mark.parametrize(
    "text",
    [
        "a\nb\nb\n",
        "a b b",
        "Title\n\nclass\na\nb\nb\n",
        "id;kind\nc;b\n007;a\nNA;b\n",
        "c,b\nNA,b\n007,a",
    ],
)
def test_labels_in_order_or_by_name(tmp_path, text):
    assert read_labels(write(tmp_path, text), 3, list(NAMED)).tolist() == ["a", "b", "b"]


@pytest.mark.parametrize(
    "text, message",
    [
        ("a\nb\n", "2 classes for a matrix of 3"),
        ("label\na\nb\n", "2 classes for a matrix of 3"),
        ("a\nb\na\nb\n", "4 rows for a matrix of 3"),
        ("a\na\na\n", "only one class"),
        ("0.1\n0.5\n0.7\n", "continuous"),
        ("1\nNA\n0\n", "line 2: the class is missing"),
        ("007,a\nNA,b\nd,b\n", "lacks the matrix's row 'c'"),
    ],
)
def test_bad_labels(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read_labels(write(tmp_path, text), 3, list(NAMED))


def test_names_that_do_not_match_never_fall_back_on_the_order(tmp_path):
    for text in ("id,class\n3,b\n1,a\n2,b\n", "z,b\nx,a\ny,b\n"):
        with pytest.raises(InputError, match="lacks the matrix's row '001'"):
            read_labels(write(tmp_path, text), 3, ["001", "002", "003"])
    with pytest.raises(InputError, match="lacks the matrix's row '0'"):
        read_labels(write(tmp_path, "id,class\n3,b\n1,a\n2,b\n"), 3, ["0", "1", "2"])
    with pytest.raises(InputError, match="not in the order of the rows"):
        read_matrix(write(tmp_path, NAMED.iloc[:, ::-1].to_csv()))


def test_a_series_as_pandas_writes_it_and_the_note_on_it(tmp_path):
    path, notes = write(tmp_path, pd.Series([0, 1, 1], [2, 0, 1]).to_csv()), []
    assert read_labels(path, 3, ["0", "1", "2"], notes=notes).tolist() == [1, 1, 0]
    assert notes == [f"{path}: the classes are read from '0', matched to the rows by 'column 1'."]
