# Choose kernels between graphs, and learn kernels between vertices. See docs/workflow.md.


include: "workflow/rules/stages.smk"


rule all:
    """Both papers' tables and figures, and one page with all of them."""
    default_target: True
    input:
        "results/index.html",
    localrule: True
