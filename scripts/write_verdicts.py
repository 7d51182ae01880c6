"""Judge each claim of both papers by the results of this run."""

from pathlib import Path
from typing import TYPE_CHECKING

from graphgram.papers.pipeline.jobs import job
from graphgram.papers.pipeline.results import read_datasets, read_result, sidecar
from graphgram.papers.verdicts.oneto import Selection
from graphgram.papers.verdicts.shivanna import Transduction
from graphgram.papers.verdicts.table import verdicts, write_verdicts

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    settings, given = snakemake.params.settings, snakemake.input
    grid, preselection, exhaustive = (
        read_datasets(paths, settings["kernels"])
        for paths in (given.grids, given.preselection, given.exhaustive)
    )
    table = verdicts(
        Selection(grid, preselection, exhaustive, settings["loss"], settings["epsilons"]),
        Transduction({sidecar(path).stem: read_result(path) for path in given.studies}),
    )
    write_verdicts(table, Path(snakemake.output[0]).with_suffix(""), settings["from_record"])
