"""Networks as R, Gephi, Cytoscape and other programs write them, with weights and directions."""

import argparse
import io

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from graphgram import InputError
from graphgram.cli import network_options
from graphgram.io.network_data import read_networks
from graphgram.io.network_options import Account, NetworkOptions
from graphgram.io.networks import read_network

EDGES = [("ash", "elm"), ("elm", "fir"), ("fir", "ash"), ("fir", "oak"), ("oak", "yew")]
PAIRS = set(map(frozenset, EDGES))


@pytest.fixture
def save(tmp_path):
    def write(text, name="net.txt"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def lines(head, pattern):
    return head + "".join(pattern.format(*edge, i=i) + "\n" for i, edge in enumerate(EDGES, 1))


def weights_of(path, weighing=True, **options):
    """The weight of each edge, by the names of its ends."""
    file = read_network(path, NetworkOptions(**options), weighing=weighing)
    names, entries = file.namings[0].index, file.network.weights.tocoo()
    return {
        frozenset((names[i], names[j])): weight
        for i, j, weight in zip(entries.row, entries.col, entries.data, strict=True)
    }


@pytest.mark.parametrize(
    ("head", "pattern"),
    [
        ('"gene1"\t"gene2"\n', '"{i}"\t"{0}"\t"{1}"'),  # R's write.table
        ('"","V1","V2"\n', '"{i}","{0}","{1}"'),  # R's write.csv
        (",0,1\n", "{i},{0},{1}"),  # pandas
        ("#Interaction ID\tInteractor A\tInteractor B\n", "90{i}\t{0}\t{1}"),  # BioGRID
        ("protein1 protein2 combined_score\n", "{0} {1} {i}00"),  # STRING
        ("Source,Target,Type,Id,Label,timeset\n", "{0},{1},Undirected,{i},,"),  # Gephi
        ("SUID,interaction,name,selected\n", "7{i},pp,{0} (pp) {1},false"),  # Cytoscape
        ("time,who,whom\n", "170{i},{0},{1}"),
        ("", "{0},{1},{{'colour': 'red, dark'}}"),  # networkx
        ("", "{0} {1} 0,{i}"),
        ("", "{0} {1} # a remark"),
    ],
)
def test_edge_lists_of_other_programs(save, head, pattern):
    assert weights_of(save(lines(head, pattern))) == dict.fromkeys(PAIRS, 1)


@pytest.mark.parametrize(
    ("head", "pattern", "options"),
    [
        ("", "{i},{0},{1}", {"source": "column 2", "target": "column 3"}),
        ("", "{0} binds {1}", {"source": "column 1", "target": "column 3"}),
        (
            "n,Symbol A,Symbol B,Id A,Id B\n",
            "{i},{0},{1},x{0},x{1}",
            {"source": "symbol a", "target": "symbol b"},
        ),
    ],
)
def test_ends_in_doubt_are_refused_until_named(save, head, pattern, options):
    path = save(lines(head, pattern))
    with pytest.raises(InputError, match=r"any two of .*--source and --target"):
        read_network(path)
    assert weights_of(path, **options).keys() == PAIRS


def test_a_first_line_that_may_be_a_header(save):
    path, labels = save(lines("tree,beside\n", "{0},{1}")), save("ash,x\nyew,y\n", "y.csv")
    with pytest.raises(InputError, match=r"line 1: 'tree', 'beside' .*--header or --no-header"):
        read_networks([path], labels)
    assert len(read_networks([path], labels, NetworkOptions(header=True)).names) == 5
    assert len(read_networks([path], labels, NetworkOptions(header=False)).names) == 7
    assert len(read_networks([path], save("tree,x\nyew,y\n", "y.csv")).names) == 7


def test_no_record_is_taken_for_a_header_or_a_comment(save):
    assert len(weights_of(save("the,cat\ncat,sat\nfrom,to\nto,sat\n"))) == 4
    assert len(weights_of(save("source,target\n#ai,bob\ncat,bob\n"))) == 2
    assert len(weights_of(save("#ai,bob\ncat,bob\n"))) == 2
    assert len(weights_of(save("user1,user2\nuser3,user4\n"))) == 2


def test_konect_numbers_each_side_from_one(save):
    found = weights_of(save("% bip posweighted\n% 3 2 2\n1 1 5\n1 2 2\n2 1 1\n"))
    pairs = [("1", "right:1"), ("1", "right:2"), ("2", "right:1")]
    assert found == dict(zip(map(frozenset, pairs), [5, 2, 1], strict=True))


def test_sif(save):
    file = read_network(save("big ash\tpp\telm\tfir\nelm\tpd\tfir\nyew\n", "a.sif"))
    assert list(file.namings[0].index) == ["big ash", "elm", "fir", "yew"]
    assert np.c_[file.network.rows, file.network.cols].tolist() == [[0, 1], [0, 2], [1, 2]]


def test_pajek_mixes_arcs_and_edges(save):
    text = (
        '*Vertices 4\n1 "a b" 0.1 0.2\n2 c\n*Arcs\n1 2 3.5\n*Edges\n2 3 c Red\n*Arcslist\n4 1 2\n'
    )
    file = read_network(save(text, "a.net"))
    assert list(file.namings[0].index) == ["a b", "c", "3", "4"]
    expected = [[0, 3.5, 0, 0], [0, 0, 1, 0], [0, 1, 0, 0], [1, 1, 0, 0]]
    assert file.network.arcs.toarray().tolist() == expected


def test_graphml_defaults_nested_graphs_and_any_type(save):
    text = """<graphml><key id="w" for="edge" attr.name="weight"><default>2</default></key>
    <key id="k" attr.name="kind" attr.type="vector_float" for="node"><default>x</default></key>
    <graph><node id="a"/><node id="g"><data key="k">y</data><graph><node id="b"/></graph></node>
    <edge source="a" target="b"/><edge source="a" target="g"><data key="w">5</data></edge>
    </graph></graphml>"""
    path = save(text, "a.graphml")
    assert weights_of(path) == {frozenset("ab"): 2, frozenset("ag"): 5}
    assert read_network(path).attributes == {"kind": ["x", "y", "x"]}


def test_gml_with_bare_words_and_entities(save):
    text = 'graph [ node [ id 1 label "R&amp;D" h NaN ] node [ id 2 label "[x]" h Inf ] ]'
    file = read_network(save(text, "a.gml"))
    assert (list(file.namings[0].index), file.attributes) == (["R&D", "[x]"], {"h": ["", "Inf"]})


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["12.5%", "50%"], [0.125, 0.5]),
        (['"1,000"', "2.5"], [1000, 2.5]),
        (['"1,000"', '"2,5"'], [1, 2.5]),
        (["", "1e-3"], [1, 0.001]),
    ],
)
def test_weights_as_people_type_them(save, cells, expected):
    path = save(f"source,target,Weight\na,b,{cells[0]}\nb,c,{cells[1]}\n")
    assert list(weights_of(path).values()) == expected


def test_an_ambiguous_weight_stops_only_a_method_that_uses_it(save):
    path = save('source,target,weight\na,b,"1,000"\nb,c,20\nc,d,0\n')
    with pytest.raises(InputError, match="'1,000' may have"):
        weights_of(path)
    assert weights_of(path, weighing=False) == {frozenset("ab"): 1, frozenset("bc"): 1}


def test_other_columns_are_weights_only_when_named(save):
    path, account = save("source,target,value\na,b,3\nb,c,2\nc,d,0\n"), Account()
    read_network(path, account=account)
    assert "'value' (see --weight)" in account.unused[0]
    assert list(weights_of(path).values()) == [1, 1]
    assert list(weights_of(path, weight="Value").values()) == [3, 2]
    assert list(weights_of(path, unweighted=True).values()) == [1, 1, 1]
    with pytest.raises(InputError, match="no column named 'calls'"):
        read_networks([save("a,b\nb,c\n")], path, NetworkOptions(weight="calls"))


@pytest.mark.parametrize(
    ("text", "stated", "arcs"),
    [
        ("source,target\na,b\nb,c\n", None, 2),
        ("source,target\na,b\nb,c\n", False, 4),
        ("% sym unweighted\n1 2\n2 3\n", None, 4),
        ("# Undirected graph: x\n# FromNodeId\tToNodeId\n1\t2\n2\t3\n", None, 4),
        ("Source,Target,Type\na,b,Directed\nb,c,Undirected\n", None, 3),
    ],
)
def test_directions(save, text, stated, arcs):
    network = read_network(save(text), NetworkOptions(directed=stated)).network
    assert (network.adjacency if network.arcs is None else network.arcs).nnz == arcs


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("node\tclass\n1\t3\tx\n2\t4\ty\n", {"3": "x", "4": "y"}),  # R's row names
        (
            "Id,Label,timeset,kind\n1,ash,,x\n2,elm,,x\n3,fir,,y\n4,oak,,y\n",
            dict(zip("1234", "xxyy", strict=True)),
        ),
        (",0\n3,x\n4,y\n", {"3": "x", "4": "y"}),  # a pandas Series
        (",who,team\n0,4,x\n1,3,y\n2,2,y\n", {"4": "x", "3": "y", "2": "y"}),
        ("node\tprediction\n'=5\t'+\n1\t'-\n", {"=5": "+", "1": "-"}),  # our own predictions.tsv
    ],
)
def test_label_tables_of_other_programs(save, text, expected):
    data = read_networks([save("source,target\n1,2\n2,3\n3,4\n4,=5\n")], save(text, "y.txt"))
    found = zip(data.names, data.codes, strict=True)
    assert {name: data.classes[code] for name, code in found if code >= 0} == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,user,class\n1,4,x\n2,3,y\n", "any of 'id', 'user'.*--node"),
        ("node,class\np,1\nq,2\n", "not vertices"),
        ("node,class\n1,x\n2,y\n7,x\n8,y\n", "line 4: '7' is not a vertex"),
        ("id,Label,kind\n1,a,x\n2,b,x\n3,c,y\n4,d,y\n07,e,y\n", "'Label', 'kind'.*--label"),
    ],
)
def test_labels_in_doubt_are_refused(save, text, message):
    with pytest.raises(InputError, match=message):
        read_networks([save("1,2\n2,3\n3,4\n4,07\n07,08\n")], save(text, "y.txt"))


def test_edges_and_labels_on_two_sheets_of_a_workbook(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "both.xlsx") as book:
        pd.DataFrame(EDGES, columns=["from", "to"]).to_excel(book, sheet_name="links")
        pd.Series({"ash": "x", "yew": "y"}, name="kind").to_excel(book, sheet_name="trees")
    assert read_networks([path], path).codes.tolist() == [0, -1, -1, -1, 1]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.gml", "graph [" + "a [" * 2000 + "]" * 2001, "nested past the limit"),
        ("a.graphml", "<graphml>" + "<graph><node id='a'>" * 2000, "nested past the limit"),
        ("a.graphml", "<graphml><graph><hyperedge/></graph></graphml>", "hyperedges"),
        ("a.gml", "graph [ node [ id 1 ] node [ id 1 ] ]", "two nodes have the id '1'"),
        ("a.net", "*Vertices 2\n*Edges\n1 3\n", "line 3: '3' is not a number from 1 to 2"),
        ("a.net", "*Vertices 9000000\n", "past the limit"),
        ("a.sif", "ash pp\n", "line 1: a line of SIF"),
        ("a.npz", "no archive", "cannot read as .npz"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_files_name_the_cause(save, name, text, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read_network(save(text, name))


def test_every_option_has_a_flag():
    parser = argparse.ArgumentParser()
    network_options.add_arguments(parser)
    args = parser.parse_args(
        ["a", "--labels", "b", "--undirected", "--no-header", "--feature", "x", "--feature", "y"]
    )
    expected = NetworkOptions(directed=False, header=False, feature_columns=("x", "y"))
    assert network_options.from_arguments(args) == expected


@st.composite
def graphs(draw):
    """Weighted graphs whose names are numbers, words, or words around an awkward character."""
    rng = np.random.default_rng(draw(st.integers(0, 9999)))
    graph = nx.gnp_random_graph(9, 0.3, int(rng.integers(1000)))
    graph.add_edges_from([(0, 1), (1, 2), (2, 0)])
    for k, (_, _, data) in enumerate(graph.edges(data=True)):
        data["weight"] = 0.25 + k
    patterns = draw(
        st.sampled_from([["{}"], ["v{}"], ["é{}", "#a{}", "a b{}", "a,{}", 'a"{}', "a;{}"]])
    )
    names = [str(rng.choice(patterns)).format(number) for number in rng.permutation(12)[:9]]
    return nx.relabel_nodes(graph, dict(enumerate(names)))


def expected_weights(graph):
    return {frozenset(edge[:2]): edge[2] for edge in graph.edges(data="weight")}


@settings(max_examples=60)
@given(
    graphs(),
    st.sampled_from(",;\t "),
    st.booleans(),
    st.booleans(),
    st.integers(0, 2),
    st.sampled_from(".,"),
)
def test_what_pandas_writes_reads_back_or_is_refused(
    tmp_path_factory, graph, sep, index, header, quoting, decimal
):
    path = tmp_path_factory.getbasetemp() / "frame.txt"
    nx.to_pandas_edgelist(graph).to_csv(
        path, sep=sep, index=index, header=header, quoting=quoting, decimal=decimal
    )
    try:
        found = weights_of(path, weight=None if header else f"column {3 + index}")
    except InputError:
        assert not header or sep == " "
    else:
        assert found == expected_weights(graph)


@given(graphs(), st.sampled_from([" ", ",", "\t", ";", "|", ", ", "::"]))
def test_a_networkx_edge_list_reads_back_or_is_refused(tmp_path_factory, graph, delimiter):
    path = tmp_path_factory.getbasetemp() / "list.txt"
    nx.write_edgelist(graph, path, delimiter=delimiter)
    try:
        found = weights_of(path)
    except InputError:
        assert not all(name.isalnum() for name in graph)
    else:
        assert found == expected_weights(graph)


@pytest.mark.parametrize("write", [nx.write_gml, nx.write_graphml, nx.write_pajek])
@settings(max_examples=15)
@given(graph=graphs())
def test_networkx_attributes_read_back(tmp_path_factory, write, graph):
    graph = nx.relabel_nodes(graph, lambda name: name.replace('"', "q"))  # Pajek has no escape.
    nx.set_node_attributes(graph, {name: f"team {i % 2}" for i, name in enumerate(graph)}, "team")
    write(graph, path := tmp_path_factory.getbasetemp() / "network")
    assert weights_of(path) == expected_weights(graph)
    assert read_network(path).attributes == {"team": [team for _, team in graph.nodes("team")]}


@pytest.mark.parametrize("name", ["a.mtx", "a.npz", "a.npy"])
def test_matrices_keep_weights_and_directions(tmp_path, name):
    matrix = sparse.csr_array([[0, 2.5, 0], [0, 0, 1], [4, 0, 0]])
    writers = {
        "mtx": scipy.io.mmwrite,
        "npz": sparse.save_npz,
        "npy": lambda f, m: np.save(f, m.toarray()),
    }
    writers[name[2:]](stream := io.BytesIO(), matrix)
    (tmp_path / name).write_bytes(stream.getvalue())
    assert (read_network(tmp_path / name).network.arcs != matrix).nnz == 0
