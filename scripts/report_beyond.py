"""Write the table and the figure of one of our own methods."""

from typing import TYPE_CHECKING

from graphgram.papers.beyond.report import REPORTS
from graphgram.papers.pipeline.jobs import job
from graphgram.papers.pipeline.results import read_result
from graphgram.report.style import save_figure

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    tabulate, write, draw = REPORTS[snakemake.params.study]
    made, recorded = snakemake.output, snakemake.params.recorded
    table = tabulate(read_result(snakemake.input[0]))
    write(table, made.table[0].removesuffix(".tsv"), recorded)
    save_figure(draw(table), made.figure[0].removesuffix(".png"), recorded=recorded)
