"""Write a model with its report: from the sums of its shards, or by one exact fit."""

import time
from pathlib import Path
from typing import TYPE_CHECKING

from graphgram.commands.fit import fit
from graphgram.commands.fit_finish import finish
from graphgram.commands.fit_outputs import write_outputs
from graphgram.commands.fit_plan import Plan
from graphgram.io.columns import Columns
from graphgram.papers.pipeline.jobs import job
from graphgram.papers.pipeline.provenance import read_json
from graphgram.report.fit_text import headline

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0], live=True):
    params, out = snakemake.params, Path(snakemake.output.summary).parent
    if snakemake.input.sums:
        folder = Path(snakemake.input.sums[0]).parent
        timings = [snakemake.input.planning, *snakemake.input.timings]
        start = time.time() - sum(read_json(path)["seconds"] for path in timings)
        found, account = finish(folder, params.skip_invalid)
        summary = write_outputs(out, found, account, Plan.read(folder).settings, start)
        print(*summary["notes"], *summary["split_notes"], sep="\n")
        if account.skipped:
            print(f"Skipped {len(account.skipped):,} invalid, all listed in summary.json.")
    else:
        data, columns = params.file["data"], Columns(**params.file["columns"])
        options = params.learning | {"skip_invalid": params.skip_invalid}
        summary = fit(data, out, columns, **options, note=print)
    print(*headline(summary), f"Report: {snakemake.output.page}", sep="\n")
