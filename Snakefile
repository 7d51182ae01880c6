# Choose kernels between graphs, and learn kernels between vertices. See docs/workflow.md.

from snakemake.utils import min_version

min_version("9.27")


report: "workflow/report/workflow.rst"


include: "workflow/rules/environment.smk"
include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/selection.smk"
include: "workflow/rules/transduction.smk"
include: "workflow/rules/reporting.smk"
include: "workflow/rules/verify.smk"
include: "workflow/rules/targets.smk"


rule all:
    """Both papers' tables and figures, and one page with all of them."""
    default_target: True
    input:
        "results/index.html",
    localrule: True
