import gzip

import numpy as np
import openpyxl
import pytest

from graphgram import InputError
from graphgram.io import classes
from graphgram.io.columns import Columns
from graphgram.io.datasets import read_classified
from graphgram.io.formats import open_source
from graphgram.kernels import WeisfeilerLehman
from graphgram.papers.datasets.prepare import without_label

Chem = pytest.importorskip("rdkit.Chem")

ROWS = [
    ["007", "CCO", "1"],
    ["NA", "c1ccccc1O", "0"],
    ["café", "C[N+](=O)[O-]", "1"],
    ["1e5", "C", "0"],
]
CLEAN = "id,smiles,class\n" + "".join(",".join(row) + "\n" for row in ROWS)


def read(tmp_path, content, name="a.csv", smiles=None, label=None, **options):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_classified(
        tmp_path / name, Columns(smiles, labels=(label,) * bool(label)), **options
    )


def assert_clean(data):
    assert data.graphs.ids.tolist() == [row[0] for row in ROWS]
    assert data.y.tolist() == [1, 0, 1, 0] and data.graphs.sizes.tolist() == [3, 7, 4, 1]


FORMS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "spaces": CLEAN.replace(",", "  "),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old-mac": CLEAN.replace("\n", "\r"),
    "decomposed": CLEAN.replace("é", "e\u0301"),
    "title": "Screen 4, final\n\nExported by,me,today\n" + CLEAN,
    "blank-rows": CLEAN.replace("\n", "\n\n,,\n"),
    "headers": CLEAN.replace("id,smiles,class", " Compound ID , SMILES ,Class "),
    "other-names": CLEAN.replace("id,smiles,class", "code,structure,toxic"),
    "no-header": CLEAN.partition("\n")[2],
    "excel-hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "decimal-comma": CLEAN.replace(",", ";").replace(";1\n", ";1,0\n"),
    "reversed": "".join(",".join(line.split(",")[::-1]) + "\n" for line in CLEAN.splitlines()),
    "gzip": gzip.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_table_as_people_save_it(tmp_path, form):
    assert_clean(read(tmp_path, FORMS[form]))


def test_workbook_with_a_cover_sheet_and_numbers_shown_with_zeros(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About this screen"])
    sheet = book.create_sheet("Data")
    for row in [["Title"], [], ["ID", "Smiles", "Class"], *([a, b, int(c)] for a, b, c in ROWS)]:
        sheet.append(row)
    sheet["A4"], sheet["A4"].number_format = 7, "000"
    book.save(tmp_path / "a.xlsx")
    assert_clean(read_classified(tmp_path / "a.xlsx"))
    book.copy_worksheet(sheet)
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="sheet 'Data', sheet 'Data Copy'"):
        read_classified(tmp_path / "a.xlsx")
    assert_clean(read_classified(tmp_path / "a.xlsx", Columns(sheet="data copy")))


def test_smi_files(tmp_path):
    text = "# made up\n" + "".join(f"{smiles} {name} {y}\n" for name, smiles, y in ROWS)
    assert_clean(read(tmp_path, text, "a.smi"))
    (tmp_path / "b.smi").write_text("oops first\nCC(=O)O acetic acid\nCCO ethyl alcohol\nCCN\n")
    found = [(r.id, bool(r.error)) for r in open_source(tmp_path / "b.smi").records]
    assert found == [
        ("first", True),
        ("acetic acid", False),
        ("ethyl alcohol", False),
        ("line 4", False),
    ]


def sdf(rows):
    return "".join(
        name + Chem.MolToMolBlock(Chem.AddHs(Chem.MolFromSmiles(smiles))) + f"> <y>\n{y}\n\n$$$$\n"
        for name, smiles, y in rows
    )


def test_sdf_with_hydrogens_and_kekule_rings_equals_smiles(tmp_path):
    from_sdf = read(tmp_path, sdf(ROWS).replace("\n", "\r\n"), "a.sdf")
    assert_clean(from_sdf)
    kernel = WeisfeilerLehman(3, edge_labels=True)
    keys = [kernel.hashed_features(d.graphs)[1] for d in (from_sdf, read(tmp_path, CLEAN))]
    assert np.array_equal(*keys)


def test_sdf_faults(tmp_path):
    with pytest.raises(InputError, match=r"line \d+ \(molecule 4\): the molecule is cut short"):
        read(tmp_path, sdf(ROWS)[:-150], "a.sdf")
    with pytest.raises(InputError, match=r"molecule 1\): two molecules"):
        read(tmp_path, sdf(ROWS).replace("$$$$\n", "", 1), "a.sdf")
    with pytest.raises(InputError, match=r"molecule 1\): cannot parse"):
        read(tmp_path, sdf(ROWS).replace("  9  8", "  é  8", 1), "a.sdf")
    untitled = read(tmp_path, sdf([["", *row[1:]] for row in ROWS]) + "\n", "a.sdf")
    assert untitled.graphs.ids.tolist() == ["1", "2", "3", "4"]


def test_cpdb_sdf_keeps_what_rdkit_rejects_and_equals_the_gspan_file(data_dir):
    data = read_classified(data_dir / "cpdb.sdf")
    assert len(data.graphs) == 684 and (data.y == "Active").sum() == 341
    assert data.remarks[0].startswith("82 graphs")
    other = without_label(read_classified(data_dir / "mutagen.gsp").graphs, "1")
    spectra = [np.sort(WeisfeilerLehman(3).fit_transform(g).ravel()) for g in (data.graphs, other)]
    assert np.array_equal(*spectra)


@pytest.mark.parametrize(
    "text, message",
    [
        (CLEAN.replace("CCO", "C1CC"), "line 2: cannot parse the SMILES 'C1CC'"),
        (CLEAN.replace("CCO", "CC O"), "line 2: .* a space"),
        (CLEAN.replace("CCO", "CCÖ"), "line 2: .* a character"),
        (CLEAN.replace("CCO", ""), "line 2: the SMILES is missing"),
        (FORMS["no-header"].replace("CCO", "oops"), "line 1: cannot parse"),
        (CLEAN.replace("CCO,1", "CCO,"), "line 2: the class is missing"),
        (CLEAN.replace("CCO,1", "CCO,NA"), "line 2: the class is missing"),
        (CLEAN.replace("007", "1,2-diol"), "line 2: 4 cells"),
    ],
)
def test_a_bad_row_stops_or_is_listed(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)
    data = read(tmp_path, text, skip_invalid=True)
    assert len(data.skipped) == 1 and data.y.tolist() == [0, 1, 0]


@pytest.mark.parametrize(
    "text, message",
    [
        ("smiles,logp\nC,0.5\nCC,1.25\nCCC,2\n", "'logp' is continuous"),
        ("smiles,a,b\nC,0,x\nCC,1,y\nCCC,0,y\n", "any of 'a', 'b'"),
        ("from,to,y\nCCO,CC=O,0\nCCN,CC=N,1\n", "any of 'from', 'to'"),
        ("a,b\n1,2\n3,4\n", "no column holds SMILES"),
        ("smiles\nC\nCC\n", "no graph has a class"),
        ("id,smiles,class\n", "no rows"),
        (CLEAN.replace("NA", '"NA'), "line 3: a quote is never closed"),
        (bytes(range(256)) * 9, "a binary file"),
        ("\n", "empty"),
    ],
)
def test_files_that_need_the_users_help(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_the_number_of_records_is_limited_before_any_is_parsed(tmp_path):
    assert_clean(read(tmp_path, FORMS["title"], limit=4))
    with pytest.raises(InputError, match="more than the limit of 4"):
        read(tmp_path, CLEAN.replace("007", "bad,C1C,1\n007"), limit=4)


def test_naming_columns_settles_a_doubt(tmp_path):
    text = "from,to,a,b\nCCO,CCC=O,0,x\nCCN,CCC=N,1,y\n"
    data = read(tmp_path, text, smiles="TO", label=" B")
    assert data.graphs.sizes.tolist() == [4, 4] and data.y.tolist() == ["x", "y"]
    with pytest.raises(InputError, match="no column is named 'c'"):
        read(tmp_path, text, smiles="to", label="c")


def test_codes_that_spell_smiles_are_not_taken_for_them(tmp_path):
    data = read(tmp_path, "C001,CCO,N\nC002,CCN,P\nC103,CCC,N\nC104,CCS,P\n")
    assert data.y.tolist() == list("NPNP") and data.graphs.ids[0] == "C001"


@pytest.mark.parametrize(
    "values, expected",
    [
        (["+1", "1.0", "-1", "n/a"], ["1", "1", "-1", ""]),
        (["Active", "active ", "Active", "weak"], ["Active", "Active", "Active", "weak"]),
        (["yes.", "yes", "ｙｅｓ", "yes", "no"], ["yes", "yes", "yes", "yes", "no"]),
        (["A", "NA", ""], ["A", "NA", ""]),
        (["+", "-", "NA", "++"], ["+", "-", "", "++"]),
        (["1", "1.0", "unsure"], ["1", "1", "unsure"]),
        (["none", "weak", "strong", "NA"], ["none", "weak", "strong", ""]),
        (["None", "active", "inactive"], ["", "active", "inactive"]),
        (["１", "0", "#DIV/0!"], ["1", "0", ""]),
        (["007", "7"], ["007", "7"]),
    ],
)
def test_spellings_of_classes(values, expected):
    assert classes.tidy(values) == expected
