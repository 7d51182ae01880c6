"""Sum one shard of a fit against the landmarks."""

import time
from pathlib import Path
from typing import TYPE_CHECKING

from graphgram.commands.fit_shards import sum_shard
from graphgram.papers.pipeline.jobs import job
from graphgram.papers.pipeline.provenance import write_json

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    start = time.time()
    sum_shard(Path(snakemake.input.plan).parent, int(snakemake.wildcards.shard))
    write_json(snakemake.output.timing, {"seconds": time.time() - start})
