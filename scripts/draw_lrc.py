"""Draw Figure 2 for one data set."""

from pathlib import Path
from typing import TYPE_CHECKING

from graphgram.papers.oneto.report.figures import draw_lrc
from graphgram.papers.pipeline.jobs import job
from graphgram.papers.pipeline.results import read_result
from graphgram.report.style import save_figure

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    figure = draw_lrc(read_result(snakemake.input.curve), snakemake.wildcards.dataset)
    stem = Path(snakemake.output[0]).with_suffix("")
    save_figure(figure, stem, recorded=snakemake.params.settings["from_record"])
