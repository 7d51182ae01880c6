"""Choose kernels between graphs, and learn kernels between vertices. See docs/workflow.md."""

from snakemake.utils import min_version

min_version("9.27")


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/selection.smk"


if (ROOT / "workflow/rules/transduction.smk").exists():

    include: "workflow/rules/transduction.smk"


localrules:
    all,
    preselection,


rule all:
    default_target: True
    input:
        selection_results("grid"),


rule preselection:
    """Score every configuration and cross-validate only the shortlist, with no baseline."""
    input:
        selection_results("preselection"),
