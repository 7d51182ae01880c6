"""Cut a library into shards."""

from pathlib import Path
from typing import TYPE_CHECKING

from graphgram.commands.predict_shards import split_library
from graphgram.io.columns import Columns
from graphgram.papers.pipeline.jobs import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    file, folder = snakemake.params.file, Path(snakemake.output.folder)
    split_library(file["data"], folder, snakemake.params.shard_size, Columns(**file["columns"]))
