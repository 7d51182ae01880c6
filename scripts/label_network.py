"""Label one network by our method and by its peers."""

from pathlib import Path
from typing import TYPE_CHECKING

from graphgram.papers.beyond import networks, peers
from graphgram.papers.pipeline.jobs import job
from graphgram.papers.pipeline.provenance import checksums
from graphgram.papers.pipeline.results import write_result

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    table = networks.run(snakemake.wildcards.dataset, Path("resources/downloads"))
    settings = {"draws": networks.DRAWS, "peers": peers.versions()}
    inputs = checksums(snakemake.input)
    write_result(table, snakemake.output.table, settings, inputs, snakemake.params.code)
