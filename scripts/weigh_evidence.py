"""Run our learner on one data set, and time a sample of the paper's searches beside it."""

from typing import TYPE_CHECKING

from graphgram.papers.datasets.store import load_graphs
from graphgram.papers.oneto.evidence import evaluate_evidence, time_sample
from graphgram.papers.oneto.protocol import Protocol
from graphgram.papers.pipeline.jobs import job
from graphgram.papers.pipeline.provenance import read_json
from graphgram.papers.pipeline.results import write_result

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    settings, code = snakemake.params.settings, snakemake.params.code
    graphs, y = load_graphs(snakemake.input.graphs)
    inputs = read_json(snakemake.input.summary)["inputs"]
    protocols = {name: Protocol.of(values) for name, values in settings["protocols"].items()}
    evidence = evaluate_evidence(graphs, y, next(iter(protocols.values())))
    write_result(evidence, snakemake.output.evidence, settings, inputs, code)
    pace = time_sample(graphs, y, settings["sample"], protocols)
    write_result(pace, snakemake.output.pace, settings, inputs, code)
