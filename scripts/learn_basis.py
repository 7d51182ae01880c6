"""Choose the landmarks of a fit in shards."""

import time
from pathlib import Path
from typing import TYPE_CHECKING

from graphgram.commands.fit_shards import learn_basis
from graphgram.papers.pipeline.jobs import job
from graphgram.papers.pipeline.provenance import write_json

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    start = time.time()
    learn_basis(Path(snakemake.input.plan).parent)
    write_json(snakemake.output.timing, {"seconds": time.time() - start})
