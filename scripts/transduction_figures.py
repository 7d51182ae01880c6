"""Draw the transduction figures."""

from pathlib import Path
from typing import TYPE_CHECKING

from graphgram.papers.pipeline.jobs import job
from graphgram.papers.pipeline.results import read_result
from graphgram.papers.shivanna.report.figures import DRAWERS
from graphgram.report.style import save_figure

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    folder = Path(snakemake.output[0]).parent
    for study, stem in snakemake.params.stems.items():
        figure = DRAWERS[study](read_result(snakemake.input[study]))
        save_figure(figure, folder / stem, recorded=snakemake.params.recorded)
