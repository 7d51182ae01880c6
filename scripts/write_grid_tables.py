"""Write Tables I and II, and the other tables that need only the grids."""

from pathlib import Path
from typing import TYPE_CHECKING

from graphgram.papers.oneto.report.tables import write_grid_tables
from graphgram.papers.pipeline.jobs import job
from graphgram.papers.pipeline.results import read_datasets

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    settings = snakemake.params.settings
    write_grid_tables(
        read_datasets(snakemake.input, settings["kernels"]),
        Path(snakemake.output[0]).parent,
        settings["loss"],
        settings["epsilons"],
        settings["from_record"],
    )
