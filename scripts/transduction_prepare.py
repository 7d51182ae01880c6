"""Make a data set's graphs, and store them as arrays."""

from typing import TYPE_CHECKING

from graphgram.papers.pipeline.jobs import job
from graphgram.papers.pipeline.provenance import checksums, write_json
from graphgram.papers.shivanna.data import save_data
from graphgram.papers.shivanna.prepare import prepare

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0], live=True):
    files = list(snakemake.input)
    data = prepare(snakemake.params.recipe, files)
    save_data(snakemake.output.graphs, data)
    counts = {"vertices": len(data.y), "classes": int(data.y.max()) + 1}
    write_json(snakemake.output.summary, {**counts, "inputs": checksums(files)})
