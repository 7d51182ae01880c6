"""Fit one potency set's training rows, and score its test rows."""

from typing import TYPE_CHECKING

import pandas as pd

from graphgram.papers.beyond.potency import run
from graphgram.papers.pipeline.jobs import job
from graphgram.papers.pipeline.provenance import checksums
from graphgram.papers.pipeline.results import write_result

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    table, inputs = pd.DataFrame([run(snakemake.input[0])]), checksums(snakemake.input)
    write_result(table, snakemake.output.table, {}, inputs, snakemake.params.code)
