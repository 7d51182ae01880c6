"""Recompute a sample of a recorded grid, and fail on a mismatch."""

from typing import TYPE_CHECKING

from graphgram.papers.datasets.store import load_graphs
from graphgram.papers.oneto.verify import verify_grid
from graphgram.papers.pipeline.jobs import job
from graphgram.report.tables import FORMAT_VERSION, write_tsv

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0], live=True):
    graphs, y = load_graphs(snakemake.input.graphs)
    table = verify_grid(graphs, y, snakemake.input.record, **snakemake.params.settings)
    write_tsv(table.assign(format_version=FORMAT_VERSION), snakemake.output.table)
    print(f"{snakemake.wildcards.dataset}: {len(table)} recomputed values agree with the record.")
