"""Draw Figures 3 to 8 for one data set, and their like for a user's kernels."""

from pathlib import Path
from typing import TYPE_CHECKING

from graphgram.papers.oneto.report.figures import draw_rcr_by_depth, draw_rcr_by_parameter
from graphgram.papers.pipeline.jobs import job
from graphgram.papers.pipeline.results import read_datasets
from graphgram.report.style import save_figure

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    settings, dataset = snakemake.params.settings, snakemake.wildcards.dataset
    grid = read_datasets([snakemake.input.grid], settings["kernels"])
    figures = {"figure3_4": draw_rcr_by_depth(grid, dataset)}
    for name, (kernel, parameter) in snakemake.params.varied.items():
        figures[name] = draw_rcr_by_parameter(grid, dataset, kernel, parameter)
    folder = Path(snakemake.output[0]).parent
    for name, figure in figures.items():
        save_figure(figure, folder / f"{name}_{dataset}", recorded=settings["from_record"])
