"""The arguments that name a network's files, and the role of each column in them."""

import argparse
from dataclasses import fields

from graphgram.io.network_options import NetworkOptions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "graphs",
        nargs="+",
        metavar="GRAPH",
        help="an edge list, or a GraphML, GML, Pajek, SIF, Matrix Market or .npz file",
    )
    parser.add_argument(
        "--labels", required=True, metavar="FILE", help="a table of vertices and their classes"
    )
    switch = argparse.BooleanOptionalAction

    edges = parser.add_argument_group("edges", "Without a header, name a column by its number.")
    edges.add_argument("--source", metavar="NAME", help="the column of each edge's first vertex")
    edges.add_argument("--target", metavar="NAME", help="the column of each edge's second vertex")
    edges.add_argument("--header", action=switch, help="whether the edge lists have a header")
    edges.add_argument("--sheet", metavar="NAME", help="the workbook's sheet of edges")
    add = edges.add_mutually_exclusive_group().add_argument
    add("--weight", metavar="NAME", help="the column or attribute of weights (default: `weight`)")
    add("--unweighted", action="store_true", help="read no weights")
    add = edges.add_mutually_exclusive_group().add_argument
    add("--directed", action="store_const", const=True, help="edges run from source to target")
    add(
        "--undirected",
        action="store_const",
        const=False,
        dest="directed",
        help="edges have no direction",
    )

    vertices = parser.add_argument_group("vertices")
    add = vertices.add_argument
    add("--node", metavar="NAME", help="the column of vertices, among labels or features")
    add("--label", metavar="NAME", help="the column or attribute of classes")
    add("--labels-header", action=switch, help="whether the labels' table has a header")
    add("--labels-sheet", metavar="NAME", help="the workbook's sheet of labels or features")
    add = vertices.add_mutually_exclusive_group().add_argument
    add("--features", metavar="FILE", help="what else is known of each vertex; implies auto")
    add("--no-features", action="store_true", help="leave out those of a .content or .npz file")
    vertices.add_argument(
        "--feature",
        action="append",
        dest="feature_columns",
        metavar="NAME",
        help="a column or attribute of --features to take; may be repeated (default: all)",
    )


def from_arguments(args: argparse.Namespace) -> NetworkOptions:
    given = {one.name: getattr(args, one.name) for one in fields(NetworkOptions)}
    given["feature_columns"] = tuple(args.feature_columns or ())
    return NetworkOptions(**given)
