"""Draw π against the error, and Δ against ε, for all data sets."""

from pathlib import Path
from typing import TYPE_CHECKING

from graphgram.papers.oneto.report.overview import draw_delta_epsilon, draw_pi_error
from graphgram.papers.pipeline.jobs import job
from graphgram.papers.pipeline.results import read_datasets
from graphgram.report.style import save_figure

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    settings, folder = snakemake.params.settings, Path(snakemake.output[0]).parent
    grid = read_datasets(snakemake.input, settings["kernels"])
    figures = {
        "pi_error": draw_pi_error(grid, settings["loss"]),
        "delta_epsilon": draw_delta_epsilon(grid, settings["epsilons"]),
    }
    for name, figure in figures.items():
        save_figure(figure, folder / name, recorded=settings["from_record"])
