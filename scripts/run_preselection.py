"""Run and time π-preselection for one kernel."""

from typing import TYPE_CHECKING

from graphgram.papers.datasets.store import load_graphs
from graphgram.papers.oneto.preselect import run_preselection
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
    table = run_preselection(
        graphs,
        y,
        settings["kernel"],
        settings["points"],
        protocol,
        loss=settings["loss"],
        max_epsilon=settings["max_epsilon"],
    )
    table.insert(1, "solver", protocol.svm.solver)
    write_result(table, snakemake.output.table, settings, inputs, snakemake.params.code)
