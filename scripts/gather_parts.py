"""Join result tables and their provenance."""

from typing import TYPE_CHECKING

from graphgram.papers.pipeline.jobs import job
from graphgram.papers.pipeline.results import gather

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    gather(snakemake.input.parts, snakemake.output.table)
