"""Decide between an exact fit and one in shards, and write the shards."""

import time
from pathlib import Path
from typing import TYPE_CHECKING

from graphgram.commands.fit_inputs import Settings, read_input
from graphgram.commands.fit_plan import split_input
from graphgram.io.columns import Columns
from graphgram.papers.pipeline.jobs import job
from graphgram.papers.pipeline.model_sizes import Fit
from graphgram.papers.pipeline.provenance import write_json

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0], live=True):
    start, params, folder = time.time(), snakemake.params, Path(snakemake.output.plan).parent
    columns = Columns(**params.file["columns"])
    given = read_input(params.file["data"], columns, Settings(**params.learning))
    size = Fit(len(given.usable), len(given.targets.names))
    if given.needs_landmarks:
        plan = split_input(given, folder, params.shard_size)
        shards = len(plan.shard_sizes)
        size = size._replace(landmarks=plan.landmarks, shards=shards, digest=plan.digest)
        print(*plan.account.layout, f"Shards of the fit: {shards:,}.", sep="\n")
    for file in folder.glob("*-*.*"):  # An earlier plan may have had more shards.
        number = file.stem.rpartition("-")[2]
        if number.isdigit() and int(number) >= size.shards:
            file.unlink()
    write_json(snakemake.output.plan, {"fit": size._asdict()})
    write_json(snakemake.output.timing, {"seconds": time.time() - start})
