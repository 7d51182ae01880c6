"""Write the page with every table and figure."""

from typing import TYPE_CHECKING

from graphgram.papers.index import write_index
from graphgram.papers.pipeline.jobs import job
from graphgram.papers.pipeline.provenance import read_json
from graphgram.papers.pipeline.results import read_datasets

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    write_index(
        snakemake.output.page,
        tables=[path for path in snakemake.input.tables if path.endswith(".json")],
        figures=[path for path in snakemake.input.figures if path.endswith(".png")],
        captions=snakemake.params.captions,
        backends=read_datasets(snakemake.input.backends),
        models=snakemake.input.models,
        provenance=read_json(snakemake.input.provenance),
    )
