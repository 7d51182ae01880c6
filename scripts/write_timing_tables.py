"""Write Tables III and IV."""

from pathlib import Path
from typing import TYPE_CHECKING

from graphgram.papers.oneto.report.tables import write_timing_tables
from graphgram.papers.pipeline.jobs import job
from graphgram.papers.pipeline.results import read_datasets, read_settings

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    settings, timed = snakemake.params.settings, snakemake.input.preselection
    write_timing_tables(
        read_datasets(timed, settings["kernels"]),
        read_datasets(snakemake.input.exhaustive, settings["kernels"]),
        Path(snakemake.output[0]).parent,
        read_settings(timed[0])[0]["loss"] if timed else "ramp",  # the loss that ranked them
        settings["epsilons"],
        settings["from_record"],
    )
