"""Vertex features from tables, attributes, `.content` files and arrays."""

import zipfile

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from graphgram import InputError
from graphgram.io.network_data import read_networks
from graphgram.io.network_options import NetworkOptions


@pytest.fixture
def read(tmp_path):
    def read(features, labels="node,dept\na,x\nd,z\n", **options):
        files = {"net.csv": "source,target\na,b\nb,c\nc,d\n", "y.csv": labels, "X.csv": features}
        for name, text in files.items():
            (tmp_path / name).write_text(text)
        options = NetworkOptions(features=str(tmp_path / "X.csv"), **options)
        return read_networks([tmp_path / "net.csv"], tmp_path / "y.csv", options)

    return read


def columns(data):
    return dict(zip(data.feature_names, data.features.toarray().T.tolist(), strict=True))


def test_numbers_categories_gaps_and_a_vertex_without_edges(read):
    data = read("id,age,town,share\nd,40,Rome,50%\nb,NA,Oslo,25%\na,20,rome,0%\ne,90,,75%\n")
    assert data.names == list("abcde")
    assert columns(data) == {
        "age": [20, 40, 40, 40, 90],
        "town=Oslo": [0, 1, 0, 0, 0],
        "town=Rome": [1, 0, 0, 1, 0],
        "share": [0, 0.25, 0.375, 0.5, 0.75],
    }
    notes = "\n".join(data.notes)
    assert "isolated vertices: 1 ('e')" in notes
    assert "no row of features: 1" in notes
    assert "median: 1" in notes


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("Dept", "1122"),
        ("true_label", "1122"),
        ("y", "1122"),
        ("section", "xxzz"),
        ("split", "1122"),
    ],
)
def test_the_classes_never_become_a_feature(read, heading, cells):
    rows = "".join(
        f"{name},{cell},{age}\n" for name, cell, age in zip("abcd", cells, "5678", strict=True)
    )
    assert columns(read(f"node,{heading},age\n{rows}")) == {"age": [5, 6, 7, 8]}


def test_chosen_columns(read):
    text = "node,dept,age,ticket class\na,x,1,3\nb,x,2,1\nc,z,3,1\nd,z,4,2\n"
    data = read(text, feature_columns=("Ticket Class",))
    assert columns(data) == {"ticket class": [3, 1, 1, 2]}
    assert "'age' (see --feature)" in data.unused[0]
    with pytest.raises(InputError, match="'dept' holds the classes"):
        read(text, feature_columns=("dept",))


def test_a_column_that_only_shares_a_number_with_the_labels_is_kept(read):
    data = read(",0,1\na,1,5\nb,2,6\nc,3,7\nd,4,8\n", labels=",0\na,x\nd,z\n")
    assert columns(data) == {"0": [1, 2, 3, 4], "1": [5, 6, 7, 8]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("node,age\na,1\nb,2\na,3\n", "line 4: .*second for its vertex"),
        ("node,age\np,1\nq,2\n", "not vertices"),
        ("node,nickname\na,p\nb,q\nc,r\n", "no column that could be a feature"),
        (
            "node,age\na,old\nb,0\nc,0\n" + "".join(f"e{i},{i}\n" for i in range(12)),
            "line 2: 'age' is 'old'",
        ),
    ],
)
def test_bad_features(read, text, message):
    with pytest.raises(InputError, match=f"X.csv.*{message}"):
        read(text)


@given(
    st.integers(0, 999),
    st.sampled_from(",;\t"),
    st.sampled_from([None, "node", "paper"]),
    st.booleans(),
)
def test_a_data_frame_reads_back(tmp_path_factory, seed, sep, index_name, numbered):
    folder, rng = tmp_path_factory.getbasetemp(), np.random.default_rng(seed)
    frame = pd.DataFrame(rng.integers(0, 3, (12, 4)) * [1, 1, 0.5, 0.25], rng.permutation(12))
    frame.columns = frame.columns if numbered else list("pqrs")
    frame.rename_axis(index_name).to_csv(folder / "X.csv", sep=sep)
    nx.write_edgelist(nx.path_graph(12), folder / "path.txt")
    (folder / "y.txt").write_text("0 x\n11 y\n")
    options = NetworkOptions(features=str(folder / "X.csv"))
    data = read_networks([folder / "path.txt"], folder / "y.txt", options)
    assert np.array_equal(data.features.toarray(), frame.sort_index())


def test_attributes_of_the_network_are_features_only_when_asked(tmp_path):
    graph = nx.karate_club_graph()
    nx.set_node_attributes(graph, dict(graph.degree), "friends")
    nx.write_graphml(graph, path := tmp_path / "club.graphml")
    data = read_networks([path], path, NetworkOptions(label="club"), own_features=True)
    assert data.features is None
    assert "'friends' (see --features)" in data.unused[0]
    data = read_networks([path], path, NetworkOptions(label="club", features=str(path)))
    assert columns(data) == {"friends": [degree for _, degree in graph.degree]}


def test_content_beside_citations(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "papers.zip", "w") as archive:
        archive.writestr("p.cites", "7\t3\n3\t5\n")
        archive.writestr("p.content", "3\t0\t1\t1\n5\t1\t1\t2\n7\t0.5\t0\t2\n")
    data = read_networks([path], path, own_features=True)
    assert data.features.toarray().tolist() == [[0.5, 0], [0, 1], [1, 1]]
    assert data.codes.tolist() == [1, 0, 1]
    for data in (
        read_networks([path], path),
        read_networks([path], path, NetworkOptions(no_features=True), own_features=True),
    ):
        assert data.features is None
        assert "features" in data.unused[0]


def test_one_npz_holds_edges_labels_and_features(tmp_path):
    X = np.array([[1, 0], [np.nan, 2], [5, 0], [7, 0]])
    arrays = {"edge_index": [[0, 1, 2], [1, 2, 0]], "edge_weight": [1, 2, 3], "y": [0, -1, 1, 1]}
    np.savez(path := tmp_path / "all.npz", x=X, **arrays)
    data = read_networks([path], path, own_features=True)
    assert data.codes.tolist() == [0, -1, 1, 1]
    assert data.features.toarray().tolist() == np.nan_to_num(X, nan=5).tolist()
    assert data.networks[0].arcs[2, 0] == 3


def test_the_rows_of_an_array_are_the_vertices_from_zero(tmp_path):
    sparse.save_npz(tmp_path / "X.npz", sparse.csr_array([[10], [11], [12]]))
    (labels := tmp_path / "y.txt").write_text("1 x\n2 y\n")
    options = NetworkOptions(features=str(tmp_path / "X.npz"))
    (path := tmp_path / "net.txt").write_text("2 1\n1 0\n")
    assert columns(read_networks([path], labels, options)) == {"feature 1": [12, 11, 10]}
    path.write_text("1 2\n2 3\n")
    with pytest.raises(InputError, match="stand for the vertices 0 to 2"):
        read_networks([path], labels, options)


@pytest.mark.parametrize(
    ("name", "shape", "edges", "classes"),
    [
        ("cora.zip", (2708, 1433), 5278, 7),
        ("chameleon_filtered.npz", (890, 2325), 8854, 5),
        ("minesweeper.npz", (10_000, 7), 39_402, 2),
    ],
)
def test_published_networks(data_dir, name, shape, edges, classes):
    data = read_networks([data_dir / name], data_dir / name, own_features=True)
    assert (data.features.shape, len(data.networks[0].rows)) == (shape, edges)
    assert len(data.classes) == classes
