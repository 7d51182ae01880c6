"""Files as R, pandas, RDKit and the public databases write them."""

import csv
import re

import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from graphgram import InputError
from graphgram.io import archives
from graphgram.io.columns import Columns
from graphgram.io.datasets import read_classified
from graphgram.io.formats import open_source

Chem = pytest.importorskip("rdkit.Chem")

SMILES = ["CCO", "c1ccccc1O", "CC(=O)O", "CCCCN", "C[C@H](N)CCC", "C1CCCCCCC1"]
SIZES, Y = [3, 7, 4, 5, 6, 8], [0, 1, 0, 1, 1, 0]
NAMES = ["ethyl alcohol", "phenol", "acetic acid", "1,2-x", "formic acid", "cyclo octane"]
CODES, NUMBERS = [f"m{i}" for i in range(1, 7)], list("123456")


def write(folder, name, header, line):
    rows = zip(range(1, 7), SMILES, NAMES, Y, strict=True)
    text = "".join(line.format(i=i, s=s, n=n, y=y, z=i // 4) + "\n" for i, s, n, y in rows)
    (folder / name).write_text(header + text)
    return folder / name


@pytest.mark.parametrize(
    "name, header, line, ids",
    [
        ("r.txt", '"smiles" "name" "toxic"\n', '"{i}" "{s}" "{n}" {y}', NAMES),
        ("r.tsv", "smiles\tbasic\tclass\n", "m{i}\t{s}\t{z}\t{y}", CODES),
        ("r-blank.tsv", "smiles\tclass\tnote\n", "m{i}\t{s}\t{y}\t", CODES),
        ("r-resaved.csv", "smiles,basic,class,\n", "m{i},{s},{z},{y}", CODES),
        ("r-unnamed.tsv", "mol\ttox\n", "m{i}\t{s}\t{y}", CODES),
        ("pandas.csv", ",0,1\n", "{i},{s},{y}", NUMBERS),
        ("title.csv", "List of SMILES,\nstructure,tox\n", "{s},{y}", NUMBERS),
        ("rdkit.smi", "SMILES Name act\n", "{s} {n} {y}", NAMES),
        ("names.smi", "# my smiles\n", "{s} {n} {y}", NAMES),
        ("tabs.smi", "", "{s} |$a;b c$|\t{n}\t{y}", NAMES),
        ("commas.smi", "", "{s},m{i},{y}", CODES),
        ("batch.csv", "id,smiles,name,class\n", 'b1,{s},"{n}",{y}', NAMES),
        ("split.csv", "smiles,set,tox\n", "{s},train,{y}", NUMBERS),
        ("bindingdb.tsv", "MonomerID\tLigand SMILES\tclass\n", "m{i}\t{s}\t{y}\tMKV\t{z}", CODES),
        (
            "chembl.csv",
            "Assay ChEMBL ID;Molecule ChEMBL ID;Smiles;Comment;Target Name\n",
            "a{i};m{i};{s};{y};Kinase",
            CODES,
        ),
        (
            "pubchem.csv",
            "PUBCHEM_RESULT_TAG,PUBCHEM_CID,PUBCHEM_EXT_DATASOURCE_SMILES,PUBCHEM_ACTIVITY_OUTCOME\n"
            "RESULT_TYPE,,,\nRESULT_UNIT,,,\n",
            "9{i},{i},{s},{y}",
            NUMBERS,
        ),
    ],
)
def test_layouts(tmp_path, name, header, line, ids):
    path = write(tmp_path, name, header, line)
    data = read_classified(path)
    assert (data.graphs.sizes.tolist(), data.y.tolist()) == (SIZES, Y)
    assert data.graphs.ids.tolist() == [record.id for record in open_source(path).raws()] == ids


@pytest.mark.parametrize(
    "header, line, message",
    [
        ("Smiles,Comment,BAO Label\n", "{s},{y},{z}", "any of 'Comment', 'BAO Label'"),
        ("smiles,pKi,split\n", "{s},{i}.5,{y}", "'pKi' is continuous"),
        ("smiles,logp\n", "{s},{i},5", "3 cells in a table of 2"),
    ],
)
def test_what_is_in_doubt_is_refused(tmp_path, header, line, message):
    with pytest.raises(InputError, match=message):
        read_classified(write(tmp_path, "a.csv", header, line))


@pytest.mark.parametrize(
    "name, text, expected",
    [
        ("a.smi", "C[C@H](N)CO |&1:1| one name\nCCO two\n", {"one name": 5, "two": 3}),
        ("a.smi", 'ClCCCl 1,2-di "x\n', {'1,2-di "x': 4}),
        ("a.smi", "CCO compound 1\nCC compound 2\n", {"compound 1": 3, "compound 2": 2}),
        ("a.csv", 'smiles\nCCO\n""\nCC\n', {"1": 3, "2": 0, "3": 2}),
        ("a.csv", "m1,\nm2,CCO\nm3,CC\n", {"m1": 0, "m2": 3, "m3": 2}),
        ("a.csv", "x,,tea\ny,CCO,a\nz,CC,b\n", {"x": 0, "y": 3, "z": 2}),
        ("a.csv", f"smiles\n{'C' * 140_000}\nCC\n", {"1": 0, "2": 2}),
        ("a.csv", f"smiles\nC1{'C' * 9_000}1\nCC\n", {"1": 0, "2": 2}),
    ],
    ids=range(8),
)
def test_each_line_gives_a_record(tmp_path, name, text, expected):
    (tmp_path / name).write_text(text)
    assert {r.id: len(r.nodes) for r in open_source(tmp_path / name).records} == expected


def test_sdf_fields_follow_the_specification(tmp_path):
    fields = "> <IC50>\n>10 <uM>\n\n> DT12\n7\n\n> 25 <note> (x1)\ntwo\nlines\n> <y>\n1\n\n$$$$\n"
    (tmp_path / "a.sdf").write_text(Chem.MolToMolBlock(Chem.MolFromSmiles("CC")) + fields)
    (record,) = open_source(tmp_path / "a.sdf").raws()
    assert record.fields == {"IC50": ">10 <uM>", "DT12": "7", "note": "two lines", "y": "1"}


@pytest.mark.parametrize("name", ["a.csv", "a.smi", "a.sdf", "a.gsp"])
def test_a_line_past_the_limit_is_refused(tmp_path, name):
    (tmp_path / name).write_text("\n" * 200_000 + "C" * 2 * archives.MAX_LINE)
    with pytest.raises(InputError, match="line 200001: longer than the limit"):
        list(open_source(tmp_path / name).records)


IDS = st.lists(st.text("aZ07 ,;'\"#é|", max_size=4), min_size=6, max_size=6).map(
    lambda texts: [f"x{text}{i}" for i, text in enumerate(texts)]
)


@settings(max_examples=120, derandomize=True, deadline=None, phases=[Phase.generate])
@given(
    IDS,
    st.permutations(["id", "smiles", "class", "logp"]),
    st.fixed_dictionaries(
        {
            "sep": st.sampled_from(",;\t| "),
            "decimal": st.sampled_from(".,"),
            "index": st.booleans(),
            "index_label": st.sampled_from([None, False]),
            "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]),
            "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
            "lineterminator": st.sampled_from(["\n", "\r\n"]),
        }
    ),
    st.sampled_from(["a.csv", "a.txt.gz", "a.zip"]),
)
def test_what_pandas_writes_is_read_back(tmp_path_factory, ids, order, options, name):
    frame = pd.DataFrame({"id": ids, "smiles": SMILES, "class": Y, "logp": [0.5, 1.25] * 3})
    if options["sep"] == " ":  # Another separator on most lines, unquoted, would be taken instead.
        frame["id"] = ids = [re.sub("[,;|]", "", one) for one in ids]
    frame[order].to_csv(path := tmp_path_factory.mktemp("pandas") / name, **options)
    data = read_classified(path)
    assert (data.graphs.sizes.tolist(), data.y.tolist()) == (SIZES, Y)
    assert data.graphs.ids.tolist() == ids


@settings(max_examples=40, derandomize=True, deadline=None)
@given(IDS, st.sampled_from(["sdf", "v3000", " ", "\t"]), st.booleans())
def test_what_rdkit_writes_is_read_back(tmp_path_factory, ids, form, flag):
    ids = [" ".join(name.split()) for name in ids]
    path = tmp_path_factory.mktemp("rdkit") / ("a.sdf" if len(form) > 1 else "a.smi")
    if len(form) > 1:
        writer = Chem.SDWriter(str(path))
        writer.SetForceV3000(form == "v3000")
        writer.SetKekulize(flag)
    else:
        writer = Chem.SmilesWriter(str(path), form, includeHeader=flag)
    with writer:
        writer.SetProps(["tox"])
        for name, smiles, y in zip(ids, SMILES, Y, strict=True):
            molecule = Chem.MolFromSmiles(smiles)
            molecule.SetProp("_Name", name)
            molecule.SetProp("tox", str(y))
            writer.write(molecule)
    try:
        data = read_classified(path, Columns())
    except InputError:
        assert form == " " and not flag  # Names of several words may look like columns.
    else:
        assert (data.graphs.sizes.tolist(), data.y.tolist()) == (SIZES, Y)
        assert data.graphs.ids.tolist() == ids or (form == " " and not flag)
