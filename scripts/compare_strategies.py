"""Write the table and the figure of the ways to choose a kernel."""

from typing import TYPE_CHECKING

from graphgram.papers.oneto.report.strategies import draw_strategies, strategies, write_strategies
from graphgram.papers.pipeline.jobs import job
from graphgram.papers.pipeline.results import read_datasets
from graphgram.report.style import save_figure

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    settings, given, made = snakemake.params.settings, snakemake.input, snakemake.output
    grid, evidence, pace = map(read_datasets, (given.grids, given.evidence, given.pace))
    table = strategies(grid, evidence, pace, settings["kernels"], settings["loss"])
    recorded = settings["from_record"]
    write_strategies(table, made.tables[0].removesuffix(".tsv"), settings["loss"], recorded)
    save_figure(draw_strategies(table), made.figure[0].removesuffix(".png"), recorded=recorded)
