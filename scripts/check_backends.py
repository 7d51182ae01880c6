"""Compare GraKeL's matrices with the native ones on a sample of a data set."""

from typing import TYPE_CHECKING

import pandas as pd

from graphgram.papers.datasets.store import load_graphs
from graphgram.papers.oneto.backends import compare_backends
from graphgram.papers.pipeline.jobs import job
from graphgram.papers.pipeline.provenance import read_json
from graphgram.papers.pipeline.results import write_result

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    settings = snakemake.params.settings
    graphs, _ = load_graphs(snakemake.input.graphs)
    inputs = read_json(snakemake.input.summary)["inputs"]
    table = pd.concat(
        compare_backends(graphs, kernel, points, settings["seed"])
        for kernel, points in settings["points"].items()
    )
    write_result(table, snakemake.output.table, settings, inputs, snakemake.params.code)
