import gzip
import io
import tarfile
import zipfile

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphgram import InputError, read_graphs
from graphgram.io import archives, records
from graphgram.io.datasets import read_classified

TU = {
    "X_A.txt": "1, 2\n2, 1\n2, 3\n3, 2\n4, 5\n5, 4\n",
    "X_graph_indicator.txt": "1\n1\n1\n2\n2\n2\n",
    "X_graph_labels.txt": "1\n-1\n",
    "X_node_labels.txt": "0\n1\n0\n2\n2\n1\n",
    "X_edge_labels.txt": "7\n7\n8\n8\n7\n7\n",
}
PLAIN = [(["0", "1", "0"], {(0, 1): "7", (1, 2): "8"}), (["2", "2", "1"], {(0, 1): "7"})]
BODIES = ["v 0 0\nv 1 1\nv 2 0\ne 0 1 7\ne 1 2 8\n", "v 1 2\nv 2 2\nv 3 1\ne 1 2 7\n\n"]


def plain(graphs):
    return [
        (
            [graph.label_names[code] for code in graph.node_labels.tolist()],
            {
                (u, int(graph.neighbours[arc])): graph.label_names.get(int(graph.edge_labels[arc]))
                for u in range(len(graph.node_labels))
                for arc in range(*graph.edge_ptr[u : u + 2])
                if u < graph.neighbours[arc]
            },
        )
        for graph in graphs
    ]


def write_folder(folder, files, encoding="utf-8", newline="\n"):
    for name, text in files.items():
        if text is not None:
            (folder / name).write_text(text, encoding=encoding, newline=newline)
    return folder


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_tu_folder_or_one_of_its_files(tmp_path, encoding):
    write_folder(tmp_path, TU, encoding, "\r\n")
    for path in (tmp_path, tmp_path / "X_A.txt"):
        graphs, y = read_graphs(path)
        assert plain(graphs) == PLAIN and y.tolist() == [1, -1]


def test_tu_zip_with_nesting_and_macos_files(tmp_path):
    files = {f"data/X//{name}": text for name, text in TU.items()}
    files |= {f"__MACOSX/data/X/._{name}": "\0\5junk" for name in TU} | {"data/.DS_Store": "x"}
    assert plain(read_graphs(write_zip(tmp_path / "é x.zip", files))[0]) == PLAIN


def test_degrees_replace_missing_node_labels_and_it_is_said(tmp_path):
    write_folder(tmp_path, TU | {"X_node_labels.txt": None})
    with pytest.warns(UserWarning, match="2 graphs without node labels: degrees"):
        graphs, _ = read_graphs(tmp_path)
    assert [nodes for nodes, _ in plain(graphs)] == [["1", "2", "1"], ["1", "1", "0"]]


@pytest.mark.parametrize(
    "change, message",
    [
        ({"X_A.txt": TU["X_A.txt"].replace("5, 4", "5, 9")}, "line 6 .* missing vertex"),
        ({"X_A.txt": TU["X_A.txt"].replace("5, 4", "5, 1")}, "line 6 .* joins two graphs"),
        ({"X_A.txt": TU["X_A.txt"].replace("5, 4", "0, 9")}, "line 6: an edge between missing"),
        ({"X_A.txt": TU["X_A.txt"].replace("5, 4", "5")}, "line 6: expected two"),
        ({"X_A.txt": None}, "lacks X_A.txt"),
        ({"X_node_labels.txt": "0\n"}, "1 labels for 6 vertices"),
        ({"X_graph_labels.txt": "\n1\n"}, "graph 1: the class is missing"),
        ({"X_graph_labels.txt": None}, "no graph has a class"),
        ({"X_graph_indicator.txt": "0\n0\n0\n1\n1\n1\n"}, "line 1: graphs count from 1"),
    ],
)
def test_bad_tu(tmp_path, change, message):
    with pytest.raises(InputError, match=message):
        read_graphs(write_folder(tmp_path, TU | change))


@pytest.mark.parametrize(
    "headers, ids",
    [
        (["t # id 1 target: 1", "t # id 2 target: -1"], ["1", "2"]),
        (["t # 0 1.000000 a.mol", "t # 0 -1.000000 b.mol"], ["a.mol", "b.mol"]),
        (["t # 0 +1 007", "t # 0 -1 NA"], ["007", "NA"]),
    ],
)
def test_gspan_dialects_gzipped_under_any_name(tmp_path, headers, ids):
    text = "".join(f"{h}\n{body}" for h, body in zip(headers, BODIES, strict=True)) + "t # -1\n"
    (tmp_path / "data.gz").write_bytes(gzip.compress(text.encode()))
    graphs, y = read_graphs(tmp_path / "data.gz")
    assert plain(graphs) == PLAIN and y.tolist() == [1, -1] and graphs.ids.tolist() == ids


def test_gspan_with_a_target_file(tmp_path):
    write_folder(tmp_path, {"a.gspan": f"t # 0\n{BODIES[0]}t # 1\n{BODIES[1]}", "a.target": "b\na"})
    assert read_graphs(tmp_path / "a.gspan")[1].tolist() == ["b", "a"]
    (tmp_path / "a.target").write_text("b\n")
    with pytest.raises(InputError, match="too few"):
        read_graphs(tmp_path / "a.gspan")


@pytest.mark.parametrize(
    "body, message",
    [
        ("v 0 C\ne 0 4 1\n", "line 3: an edge to the missing vertex 4"),
        ("v 0 C\nv 0 N\n", "line 3: vertex 0 is declared twice"),
        ("v 0 C\ne 0\n", "line 3: expected"),
        ("", "line 1: the graph has no vertices"),
        ("".join(f"v {i} C\n" for i in range(records.MAX_NODES + 1)), "past the limits"),
    ],
    ids=["edge", "twice", "short", "empty", "large"],
)
def test_a_bad_record_stops_or_is_skipped(tmp_path, body, message):
    path = tmp_path / "a.gsp"
    path.write_text(f"t # 0 1 bad\n{body}t # 0 1\n{BODIES[0]}t # 0 2\n{BODIES[1]}")
    with pytest.raises(InputError, match=message):
        read_graphs(path)
    data = read_classified(path, skip_invalid=True)
    assert plain(data.graphs) == PLAIN and [record.id for record in data.skipped] == ["bad"]


@given(st.lists(st.tuples(st.integers(1, 7), st.integers(0, 999)), min_size=1, max_size=5))
def test_random_graphs_survive_both_formats(tmp_path_factory, shapes):
    graphs = [nx.gnp_random_graph(n, 0.4, seed) for n, seed in shapes]
    expected = [([str(u % 3) for u in g], dict.fromkeys(g.edges)) for g in graphs]
    whole = nx.disjoint_union_all(graphs)
    files = {
        "X_A.txt": "".join(f"{u + 1}, {v + 1}\n" for u, v in whole.to_directed().edges),
        "X_graph_indicator.txt": "".join(f"{i}\n" * len(g) for i, g in enumerate(graphs, 1)),
        "X_node_labels.txt": "".join(f"{u % 3}\n" for g in graphs for u in g),
        "X_graph_labels.txt": "1\n" * len(graphs),
        "X.gsp": "".join(
            "t # 0 1\n"
            + "".join(f"v {u} {u % 3}\n" for u in g)
            + "".join(f"e {v} {u}\n" for u, v in g.edges)
            for g in graphs
        ),
    }
    folder = write_folder(tmp_path_factory.mktemp("random"), files)
    assert plain(read_graphs(folder)[0]) == plain(read_graphs(folder / "X.gsp")[0]) == expected


def test_mutag_counts(mutag_dir):
    graphs, y = read_graphs(mutag_dir)
    assert (len(graphs), len(graphs.node_labels), len(graphs.neighbours)) == (188, 3371, 7442)
    assert (y == 1).sum() == 125 and len(np.unique(graphs.edge_labels)) == 4


def tarred(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, text in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(text)
            archive.addfile(info, io.BytesIO(text.encode()))
    return buffer.getvalue()


def test_truncated_archives_are_named(tmp_path):
    whole = {
        "a.zip": write_zip(tmp_path / "a.zip", TU).read_bytes(),
        "a.tgz": tarred(TU),
        "a.gsp.gz": gzip.compress("".join(f"t # {i} 1\nv 0 C\n" for i in range(9999)).encode()),
    }
    for name, data in whole.items():
        (tmp_path / name).write_bytes(data[: len(data) * 2 // 3])
        with pytest.raises(InputError, match=f"{name}: the archive is truncated"):
            read_graphs(tmp_path / name)


def test_an_archive_writes_nothing_outside_its_folder(tmp_path, monkeypatch):
    inside = tmp_path / "inside"
    inside.mkdir()
    monkeypatch.chdir(inside)
    files = {f"../{name}": text for name, text in TU.items()} | {str(tmp_path / "escaped"): "x"}
    (inside / "a.tgz").write_bytes(tarred(files))
    for path in (write_zip(inside / "a.zip", files), inside / "a.tgz"):
        assert plain(read_graphs(path)[0]) == PLAIN
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a.tgz", "a.zip", "inside"]


def test_limits_on_unpacked_size_and_on_the_number_of_graphs(tmp_path, monkeypatch):
    text = "t # 0 1\nv 0 C\n" * 100
    (tmp_path / "a.gsp.gz").write_bytes(gzip.compress(text.encode()))
    (tmp_path / "a.tgz").write_bytes(tarred({"a.gsp": text}))
    with pytest.raises(InputError, match="limit of 99 graphs"):
        read_classified(tmp_path / "a.tgz", limit=99)
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 1000)
    write_zip(tmp_path / "a.zip", {"a.gsp": text})
    for path in tmp_path.iterdir():
        with pytest.raises(InputError, match="Unpack it yourself"):
            read_graphs(path)


def test_missing_and_ambiguous_files(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv: cannot read"):
        read_graphs(tmp_path / "absent.csv")
    with pytest.raises(InputError, match=r"several files \(a\.gsp, b\.gsp\)"):
        read_graphs(write_zip(tmp_path / "a.zip", {"a.gsp": "", "b.gsp": ""}))
