"""Write the transduction tables."""

from pathlib import Path
from typing import TYPE_CHECKING

from graphgram.papers.pipeline.jobs import job
from graphgram.papers.pipeline.results import read_result
from graphgram.papers.shivanna.report.tables import WRITERS

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    folder = Path(snakemake.output[0]).parent
    for study, stem in snakemake.params.stems.items():
        rows = read_result(snakemake.input[study])
        WRITERS[study](rows, folder / stem, snakemake.params.recorded)
