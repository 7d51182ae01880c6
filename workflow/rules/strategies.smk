# Four ways to choose a kernel, by their error and their time

# The two largest grids take most of the time, so the sample comes from them.
SAMPLED = sorted(KERNELS, key=lambda kernel: -len(grid_points(config, kernel)))[:2]
WEIGHED = having("evidence", "pace")


rule weigh_evidence:
    """Our learner on the paper's folds, and a sample of the paper's searches on the same clock."""
    input:
        graphs="results/datasets/{dataset}.npz",
        summary="results/datasets/{dataset}.json",
    output:
        evidence="results/selection/{dataset}/evidence.tsv",
        pace="results/selection/{dataset}/pace.tsv",
        provenance=expand("results/selection/{{dataset}}/{name}.json", name=["evidence", "pace"]),
    log:
        "results/logs/weigh_evidence/{dataset}.log",
    priority: lambda wildcards: in_turn(wildcards, 8)
    conda:
        CONDA_ENV
    threads: 1
    resources:
        mem_mb=growing(matrix_memory),
        runtime=growing(matrix_minutes(lambda wildcards: 8)),
    params:
        settings={
            "sample": {kernel: middle_points(kernel) for kernel in SAMPLED},
            "protocols": {kernel: protocol_of(config, kernel) for kernel in SAMPLED},
        },
        code=code_digest("weigh_evidence.py"),
        kernels=lambda wildcards: [kernel_digest("evaluate_grid.py", k)(wildcards) for k in SAMPLED],
    script:
        "../../scripts/weigh_evidence.py"


rule compare_strategies:
    """The table and the figure of 10CV, 5CV, π and the evidence."""
    input:
        grids=selection_results("grid", WEIGHED),
        evidence=selection_results("evidence", WEIGHED),
        pace=selection_results("pace", WEIGHED),
    output:
        tables=sum(reported_tables(["strategies", "strategies_summary"]), []),
        figure=reported_figure("strategies"),
    log:
        "results/logs/compare_strategies.log",
    localrule: True
    conda:
        CONDA_ENV
    threads: 1
    resources:
        mem_mb=growing(600),
        runtime=growing(5),
    params:
        settings=shown("kernels", "loss"),
        code=code_digest("compare_strategies.py"),
    script:
        "../../scripts/compare_strategies.py"
