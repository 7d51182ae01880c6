"""Draw a transduction study's figure."""

from pathlib import Path
from typing import TYPE_CHECKING

from graphgram.papers.pipeline.jobs import job
from graphgram.papers.shivanna.report.figures import DRAWERS
from graphgram.papers.shivanna.report.tables import read_rows
from graphgram.report.style import save_figure

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    stem = Path(snakemake.output[0]).with_suffix("")
    figure = DRAWERS[snakemake.params.study](read_rows(snakemake.input))
    save_figure(figure, stem, recorded=snakemake.params.recorded)
