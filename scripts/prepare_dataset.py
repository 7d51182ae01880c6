"""Read a registered data set or a user's own file, and store it as arrays."""

from pathlib import Path
from typing import TYPE_CHECKING

from graphgram.papers.datasets.prepare import load_dataset, load_file
from graphgram.papers.datasets.store import save_graphs
from graphgram.papers.pipeline.jobs import job
from graphgram.papers.pipeline.provenance import checksums, write_json

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0], live=True):
    files = snakemake.input
    if own := snakemake.params.source.get("own"):
        path = Path(own.pop("path")).expanduser()
        graphs, y = load_file(path, **own, folds=max(snakemake.config["folds"]))
    else:
        graphs, y = load_dataset(snakemake.wildcards.dataset, list(files))
    save_graphs(snakemake.output.graphs, graphs, y)
    summary = {
        "graphs": len(graphs),
        "positives": int((y > 0).sum()),
        "nodes": len(graphs.node_labels),
        "edges": len(graphs.neighbours) // 2,
        "inputs": checksums(files),
    }
    write_json(snakemake.output.summary, summary)
