"""Fetch one file of the registry."""

from typing import TYPE_CHECKING

from graphgram.papers.datasets.download import fetch
from graphgram.papers.pipeline.jobs import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0], live=True):
    # The mirror is no param: moving it must not fetch, and so compute, everything again.
    fetch(snakemake.wildcards.file, snakemake.output.file, mirror=snakemake.config["mirror"])
