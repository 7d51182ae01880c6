"""Tabulate LRC(r) and the GRC of one Gram matrix."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from graphgram.complexity import grc, lrc_curve, normalize
from graphgram.kernels import gram_matrices
from graphgram.papers.datasets.store import load_graphs
from graphgram.papers.pipeline.jobs import job
from graphgram.papers.pipeline.provenance import read_json
from graphgram.papers.pipeline.results import write_result

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    settings = snakemake.params.settings
    graphs, _ = load_graphs(snakemake.input.graphs)
    inputs = read_json(snakemake.input.summary)["inputs"]
    point, K = next(gram_matrices(graphs, settings["kernel"], settings["points"]))
    K = normalize(K, settings["normalization"], copy=False)
    r = np.linspace(0, 1, 201) ** 3  # the curve bends most near zero
    curve = {"r": r, "lrc": lrc_curve(K, r), "grc": grc(K)}
    table = pd.DataFrame({"kernel": settings["kernel"], **point, **curve})
    write_result(table, snakemake.output.table, settings, inputs, snakemake.params.code)
