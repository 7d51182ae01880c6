# Every stage of the workflow, for both Snakefiles.

from snakemake.utils import min_version

min_version("9.27")


report: "../report/workflow.rst"


include: "environment.smk"
include: "common.smk"
include: "data.smk"
include: "selection.smk"
include: "transduction.smk"
include: "models_common.smk"
include: "models.smk"
include: "reporting.smk"
include: "verify.smk"
include: "targets.smk"
