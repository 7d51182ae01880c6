"""Predict one shard of a library."""

from pathlib import Path
from typing import TYPE_CHECKING

from graphgram.commands.predict_shards import predict_shard
from graphgram.papers.pipeline.jobs import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    folder, shard = Path(snakemake.input.shard).parent, int(snakemake.wildcards.shard)
    predict_shard(snakemake.input.model, folder, shard, Path(snakemake.output.part))
