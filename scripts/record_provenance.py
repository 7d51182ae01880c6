"""Collect the provenance of every table that the run shows."""

from typing import TYPE_CHECKING

from graphgram.papers.pipeline.jobs import job
from graphgram.papers.pipeline.provenance import write_json
from graphgram.papers.pipeline.summary import summarise

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    write_json(snakemake.output.provenance, summarise(snakemake.params.settings, snakemake.input))
