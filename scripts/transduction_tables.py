"""Write a transduction study's table."""

from pathlib import Path
from typing import TYPE_CHECKING

from graphgram.papers.pipeline.jobs import job
from graphgram.papers.shivanna.report.tables import WRITERS, read_rows

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    stem = Path(snakemake.output[0]).with_suffix("")
    WRITERS[snakemake.params.study](read_rows(snakemake.input), stem, snakemake.params.recorded)
