"""Run one study on one data set."""

from importlib import import_module
from typing import TYPE_CHECKING

from graphgram.papers.pipeline.jobs import job
from graphgram.papers.pipeline.provenance import read_json
from graphgram.papers.pipeline.results import write_result
from graphgram.papers.shivanna.data import load_data

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    settings = snakemake.params.settings
    data, inputs = None, {}
    if "data" in settings:
        data = load_data(snakemake.input.graphs)
        inputs = read_json(snakemake.input.summary)["inputs"]
    study = import_module(f"graphgram.papers.shivanna.{settings['study']}")
    table = study.run(data, settings)
    write_result(table, snakemake.output.table, settings, inputs, snakemake.params.code)
