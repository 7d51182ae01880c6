"""Evaluate part of a kernel's grid on one data set."""

from typing import TYPE_CHECKING

from graphgram.papers.datasets.store import load_graphs
from graphgram.papers.oneto.grid import evaluate_grid
from graphgram.papers.oneto.protocol import Protocol
from graphgram.papers.pipeline.jobs import job
from graphgram.papers.pipeline.provenance import read_json
from graphgram.papers.pipeline.results import write_result

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    settings = snakemake.params.settings
    graphs, y = load_graphs(snakemake.input.graphs)
    inputs = read_json(snakemake.input.summary)["inputs"]
    protocol = Protocol.of(settings["protocol"])
    table = evaluate_grid(graphs, y, settings["kernel"], settings["points"], protocol)
    write_result(table, snakemake.output.table, settings, inputs, snakemake.params.code)
