"""Draw each kernel's features on paracetamol, for Figure 1."""

from pathlib import Path
from typing import TYPE_CHECKING

from graphgram.graphs import Graphs
from graphgram.papers.oneto.report.features_figure import draw_features
from graphgram.papers.pipeline.jobs import job
from graphgram.report.style import save_figure

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    ring = {(4, 5): 2, (5, 6): 1, (6, 7): 2, (7, 8): 1, (8, 9): 2, (9, 4): 1}
    bonds = {(0, 1): 1, (1, 2): 2, (1, 3): 1, (3, 4): 1, **ring, (7, 10): 1}
    molecule = Graphs.from_edges([11], list(bonds), list("CCONCCCCCCO"), list(bonds.values()))
    save_figure(draw_features(molecule), Path(snakemake.output[0]).with_suffix(""))
