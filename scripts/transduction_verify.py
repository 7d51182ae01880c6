"""Recompute a sample of the recorded transduction rows, and fail on a mismatch."""

from typing import TYPE_CHECKING

from graphgram.pipeline.jobs import job
from graphgram.reporting.tables import FORMAT_VERSION, write_tsv
from graphgram.transduction.studies.verify import verify_all

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0], live=True):
    table = verify_all(snakemake.input.tables, snakemake.params.mirror, snakemake.params.seed)
    write_tsv(table.assign(format_version=FORMAT_VERSION), snakemake.output.table)
    print(f"transduction: {len(table)} recomputed values agree with the record.")
