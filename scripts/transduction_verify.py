"""Recompute a sample of the recorded transduction rows, and fail on a mismatch."""

from typing import TYPE_CHECKING

from graphgram.papers.pipeline.jobs import job
from graphgram.papers.shivanna.verify import verify_all
from graphgram.report.tables import FORMAT_VERSION, write_tsv

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0], live=True):
    table = verify_all(snakemake.input.tables, snakemake.params.mirror, snakemake.params.seed)
    write_tsv(table.assign(format_version=FORMAT_VERSION), snakemake.output.table)
    print(f"transduction: {len(table)} recomputed values agree with the record.")
