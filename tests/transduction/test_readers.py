"""Networks and vertex labels, as people save them."""

import gzip
import zipfile

import networkx as nx
import numpy as np
import openpyxl
import pytest
import scipy.io
from hypothesis import given
from hypothesis import strategies as st

from graphgram import InputError
from graphgram.io.network_data import read_networks
from graphgram.io.network_options import Account, NetworkOptions
from graphgram.io.networks import read_network

EDGES = [("Zoë", "007"), ("007", "NA"), ("NA", "7"), ("7", "Van Dyke"), ("Van Dyke", "Zoë")]
CLEAN = "source,target\n" + "".join(f"{a},{b}\n" for a, b in EDGES)
LABELS = "node,class\nZoë,red\n007,blue\nNA,red\n"
LABELLED = {"Zoë": "red", "007": "blue", "NA": "red"}
RING = "1,2\n2,3\n3,1001\n1001,1\n"
RING_EDGES = [line.split(",") for line in RING.split()]

SAVINGS = {
    "clean": lambda text: text.encode(),
    "semicolons": lambda text: text.replace(",", ";").encode(),
    "tabs": lambda text: text.replace(",", "\t").encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "Windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "title": lambda text: f"Our survey, second round\n\n{text}".encode(),
    "comments": lambda text: f"# Exported in May\n{text}# The end\n".encode(),
    "blank rows": lambda text: text.replace("\n", "\n,\n\n").encode(),
    "loud header": lambda text: text.replace(text[:4], f" {text[:4].upper()}", 1).encode(),
    "columns swapped": lambda text: "\n".join(
        ",".join(line.split(",")[::-1]) for line in text.splitlines()
    ).encode(),
    "row numbers": lambda text: "\n".join(
        f"{i - 1 if i else ''},{line}" for i, line in enumerate(text.splitlines())
    ).encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.fixture
def save(tmp_path):
    def write(content, name="edges.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


def pairs(edges):
    return {frozenset(map(str, edge)) for edge in edges}


def edges_of(path):
    file = read_network(path)
    names = file.namings[0].index
    return pairs(zip(names[file.network.rows], names[file.network.cols], strict=True))


def labels_of(data):
    return {n: data.classes[c] for n, c in zip(data.names, data.codes, strict=True) if c >= 0}


@pytest.mark.parametrize("how", SAVINGS)
def test_a_saved_table_reads_as_the_clean_one(save, how):
    edges, labels = save(SAVINGS[how](CLEAN)), save(SAVINGS[how](LABELS), "labels.csv")
    assert edges_of(edges) == pairs(EDGES)
    assert labels_of(read_networks([edges], labels)) == LABELLED


def test_workbooks_and_zips(tmp_path):
    book = openpyxl.Workbook()
    for row in [("From", "To"), *EDGES]:
        book.active.append(row)
    book.save(tmp_path / "edges.xlsx")
    with zipfile.ZipFile(tmp_path / "edges.zip", "w") as archive:
        archive.writestr("study/edges.csv", CLEAN)
        archive.writestr("study/README.txt", "About these data")
        archive.writestr("__MACOSX/study/._edges.csv", b"\0\5")
    assert edges_of(tmp_path / "edges.xlsx") == edges_of(tmp_path / "edges.zip") == pairs(EDGES)


@pytest.mark.parametrize(
    "text",
    [
        RING,
        f"u,v\n{RING}",
        "# Nodes: 4 Edges: 4\n# FromNodeId\tToNodeId\n" + RING.replace(",", "\t"),
        "% sym positive\n" + RING.replace(",", " ").replace("\n", " 2.5\n"),
        ",0,1\n0,1,2\n1,2,3\n2,3,1001\n3,1001,1\n",
        "1.0,2\n2.0,3\n3.0,1001\n1001.0,1\n",
        "1E+00,2\n2E+00,3\n3E+00,1001\n1.001E+03,1\n",
        '1,2\n2,3\n3,1001\n"1,001",1\n',
    ],
)
def test_numbered_edge_lists(save, text):
    assert edges_of(save(text, "edges.txt")) == pairs(RING_EDGES)


WRITERS = {
    "a.edgelist": nx.write_edgelist,
    "a.txt": nx.write_weighted_edgelist,
    "a.graphml": nx.write_graphml,
    "a.gml": nx.write_gml,
    "a.mtx": lambda graph, path: scipy.io.mmwrite(path, nx.to_scipy_sparse_array(graph)),
}


@pytest.mark.parametrize("name", WRITERS)
@given(n=st.integers(2, 12), seed=st.integers(0, 1000), directed=st.booleans())
def test_what_other_libraries_write_reads_back(tmp_path_factory, name, n, seed, directed):
    graph = nx.gnp_random_graph(n, 0.4, seed, directed)
    graph.add_edge(0, 1)
    graph = nx.convert_node_labels_to_integers(graph, 1)
    nx.set_edge_attributes(graph, 0.5, "weight")
    path = tmp_path_factory.getbasetemp() / name
    WRITERS[name](graph, path)
    assert edges_of(path) == pairs(graph.edges)


def test_what_is_lost_or_doubtful_is_noted(save):
    account = Account()
    text = "Mail\nsource,target,weight\na,b,1\n\nb,a,2\na,a,1\nb,c,0\nA,c,\n"
    network = read_network(save(text), account=account).network
    assert [note.split(": ", 1)[1] for note in account.notes if "Passed over" not in note] == [
        "edges without a weight, taken as 1: 1",
        "names such as 'a' and 'A' kept apart",
        "edges of weight 0 left out: 1",
        "loops left out: 1",
    ]
    assert any("1 line above the table, 1 line" in note for note in account.notes)
    assert network.simplified == ("repeated edges counted once: 1", "weights ignored")
    missing = save(f"u,v\nNaN,2\n{RING}")
    assert edges_of(missing) == pairs([("NaN", "2"), *RING_EDGES])
    read_network(missing, account=account)
    assert "not numbers, as most are: 1 ('NaN')" in account.notes[-1]


GRAPHML = '<graphml xmlns="http://graphml.graphdrawing.org/xmlns"><graph edgedefault="undirected">'
MATRIX = "%%MatrixMarket matrix coordinate pattern general\n"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "", "empty"),
        ("a.csv", "source,target\n", "no edges"),
        ("a.csv", f"{RING}5\n", "line 5: .*two vertices"),
        ("a.csv", f"u,v\n,2\n{RING}", "line 2: .*two vertices"),
        ("a.csv", f"u,v\n#DIV/0!,2\n{RING}", "line 2: .*two vertices"),
        ("a.csv", "source,target\nSmith, J.,Ada\nAda,Ben\nBen,Cy\n", "line 2: .*quotes"),
        ("a.csv", "source,target,weight\na,b,-1\n", "line 2: .*negative"),
        ("a.csv", "source,target,weight\na,b,high\n", "line 2: .*not a number"),
        ("a.csv", "0,1,0,0\n1,0,1,0\n0,1,0,1\n0,0,1,0\n", "adjacency matrix"),
        ("a.json", '{"nodes": []}', "not an edge list"),
        ("a.gml", "graph [ node [ id 1 ] edge [ source 1 target 2 ] ]", "'2', which is not a node"),
        ("a.gml", "graph [ node [ id 1", "cannot read as GML"),
        ("a.graphml", GRAPHML, "cannot read as GraphML"),
        (
            "a.graphml",
            f'{GRAPHML}<node id="a"/><edge source="a" target="b"/></graph></graphml>',
            "'b', which is not a node",
        ),
        ("a.mtx", f"{MATRIX}2 3 1\n1 2\n", "no adjacency matrix"),
        ("a.mtx", f"{MATRIX}2 2 1\n1 3\n", "cannot read as Matrix Market"),
        ("a.mtx", f"{MATRIX}2 2 2\n1 2\n", "cannot read as Matrix Market"),
        ("a.mtx", f"{MATRIX}999999999 999999999 0\n", "limit"),
        ("a.zip", "PK\3\4 cut short", "truncated"),
    ],
)
def test_bad_networks_name_the_file_and_the_cause(save, name, text, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read_network(save(text, name))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 a\n3 b\n", {"1": "a", "3": "b"}),
        ("id,class\n1,a\n2,\n3,b\n1001,NA\n", {"1": "a", "3": "b"}),
        ("id,class\n1.0,a\n3.0,b\n1.001e+03,b\n", {"1": "a", "3": "b", "1001": "b"}),
        ("id,class\n1,-1\n3,+1\n", {"1": "-1", "3": "1"}),
        ("id,class\n1,0\n2,-1\n3,1\n1001,-1\n", {"1": "0", "3": "1"}),
        ("id,class\n1,Red\n2,red\n3,blue\n1,Red\n", {"1": "Red", "2": "Red", "3": "blue"}),
    ],
)
def test_label_files(save, text, expected):
    assert labels_of(read_networks([save(RING)], save(text, "y.txt"))) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,class\n1,a\n2,a\n", "only one class"),
        ("id,class\n1,\n2,\n", "is empty"),
        ("id,class\n1,0.1\n2,0.7\n3,1.9\n", "continuous"),
        ("id,class\n1,a\n2,b\n1,b\n", "line 4: '1' is labelled 'b' here"),
        ("id,class\n1,a\n2,b\n,b\n", "line 4: the label 'b' has no vertex"),
        ("id,class\n1,0\n2,1\nTotal,1\n", "line 4: 'Total' is not a vertex"),
        ("id,class\n1,0\n2,1\n#N/A,1\n", "line 4: '#N/A' is not a vertex"),
        ("id,class\nx,a\ny,b\n", "not vertices"),
        ("id,team,floor\n1,a,x\n2,b,y\n3,a,y\n1001,b,x\n", "'team', 'floor'.*--label"),
        ("a\nb\na\nb\n", "two columns"),
    ],
)
def test_bad_label_files(save, text, message):
    with pytest.raises(InputError, match=f"y.csv.*{message}"):
        read_networks([save(RING)], save(text, "y.csv"))


def test_a_label_for_a_vertex_without_edges(save):
    labels = save("id,class\n1,a\n2,b\n9,b\n", "y.csv")
    data = read_networks([save(RING)], labels)
    assert data.names[-1] == "9"
    assert "isolated vertices: 1 ('9')" in data.notes[0]
    with pytest.raises(InputError, match="line 4: '9' is not a vertex"):
        read_networks([save(f"{MATRIX}3 3 1\n1 2\n", "a.mtx")], labels)


def test_words_that_are_taken_as_unlabelled_are_named(save):
    labels = save("id,class\n1,low\n2,n/a\n3,high\n1001,n/a\n", "y.csv")
    data = read_networks([save(RING)], labels)
    assert labels_of(data) == {"1": "low", "3": "high"}
    assert "taken as unlabelled: 2 ('n/a')" in data.notes[0]


def test_labels_in_the_order_of_a_matrix(save):
    graph, labels = save(f"{MATRIX}3 3 1\n1 2\n", "a.mtx"), save("a\nNA\nb\n", "y.txt")
    assert labels_of(read_networks([graph], labels)) == {"1": "a", "3": "b"}


@pytest.mark.parametrize("name", ["a.graphml", "a.gml"])
def test_labels_from_a_networks_own_attributes(tmp_path, name):
    graph = nx.karate_club_graph()
    WRITERS[name](graph, tmp_path / name)
    data = read_networks([tmp_path / name], tmp_path / name)
    assert labels_of(data) == {str(node): club for node, club in graph.nodes(data="club")}


def test_several_networks_are_joined_by_name(save):
    paths = [save("a b\nb c\n", "1.txt"), save("d c\nc a\n", "2.txt")]
    labels = save("a x\nd y\n", "y.txt")
    data = read_networks(paths, labels)
    assert data.names == ["a", "b", "c", "d"]
    assert [np.c_[g.rows, g.cols].tolist() for g in data.networks] == [
        [[0, 1], [1, 2]],
        [[0, 2], [2, 3]],
    ]
    with pytest.raises(InputError, match="shares no vertex"):
        read_networks([paths[0], save(RING)], labels)


def test_polblogs_loads_despite_its_repeated_edges(data_dir):
    path = data_dir / "polblogs.zip"
    data = read_networks([path], path, NetworkOptions(label="value"))
    assert np.bincount(data.codes).tolist() == [758, 732]
    assert len(data.networks[0].rows) == 16_715
    assert any(note.endswith("repeated edges counted once: 65") for note in data.notes)


def test_cora_loads_with_its_own_classes(data_dir):
    data = read_networks([data_dir / "cora.zip"], data_dir / "cora.zip")
    assert (len(data.names), len(data.networks[0].rows), len(data.classes)) == (2708, 5278, 7)
    assert data.codes.min() == 0
