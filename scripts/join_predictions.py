"""Join the predictions for a library's shards."""

from pathlib import Path
from typing import TYPE_CHECKING

from graphgram.commands.predict_shards import join_predictions
from graphgram.papers.pipeline.jobs import job
from graphgram.papers.pipeline.provenance import write_json

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0], live=True):
    given, table = snakemake.input, snakemake.output.table
    tally, notes = join_predictions(given.model, Path(given.folder), map(Path, given.parts), table)
    summary = {"records": tally.total, "invalid": tally.invalid, "noted": tally.noted}
    write_json(snakemake.output.summary, summary | {"notes": notes})
    print(
        *notes, f"Predicted {tally.total - tally.invalid:,} of {tally.total:,}: {table}", sep="\n"
    )
