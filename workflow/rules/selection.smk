rule evaluate_grid:
    """Complexities, bounds, training error and exhaustive cross-validation, for part of a grid."""
    input:
        graphs="results/datasets/{dataset}.npz",
        summary="results/datasets/{dataset}.json",
    output:
        table="results/selection/{dataset}/grid/{kernel}.{part}.tsv",
        provenance="results/selection/{dataset}/grid/{kernel}.{part}.json",
    log:
        "results/logs/evaluate_grid/{dataset}/{kernel}.{part}.log",
    wildcard_constraints:
        part=r"all|\w+\d",
    priority: grid_priority
    conda:
        CONDA_ENV
    threads: 1
    resources:
        mem_mb=growing(matrix_memory),
        runtime=growing(matrix_minutes(grid_matrices)),
    params:
        settings=fit_settings,
        code=kernel_digest("evaluate_grid.py"),
    script:
        "../../scripts/evaluate_grid.py"


rule run_preselection:
    """Score a kernel's grid, then cross-validate the shortlist alone, against the clock."""
    input:
        graphs="results/datasets/{dataset}.npz",
        summary="results/datasets/{dataset}.json",
    output:
        table="results/selection/{dataset}/preselection/{kernel}.{solver}.tsv",
        provenance="results/selection/{dataset}/preselection/{kernel}.{solver}.json",
    log:
        "results/logs/run_preselection/{dataset}/{kernel}.{solver}.log",
    wildcard_constraints:
        solver="path|svc",
    priority: timed_priority
    conda:
        CONDA_ENV
    threads: 1
    resources:
        mem_mb=growing(matrix_memory),
        runtime=growing(matrix_minutes(timed_matrices)),
    params:
        settings=preselection_settings,
        code=kernel_digest("run_preselection.py"),
    script:
        "../../scripts/run_preselection.py"


rule time_exhaustive:
    """Plain cross-validation of a kernel's whole grid, against the clock."""
    input:
        graphs="results/datasets/{dataset}.npz",
        summary="results/datasets/{dataset}.json",
    output:
        table="results/selection/{dataset}/exhaustive/{kernel}.{solver}.tsv",
        provenance="results/selection/{dataset}/exhaustive/{kernel}.{solver}.json",
    log:
        "results/logs/time_exhaustive/{dataset}/{kernel}.{solver}.log",
    wildcard_constraints:
        solver="path|svc",
    priority: timed_priority
    conda:
        CONDA_ENV
    threads: 1
    resources:
        mem_mb=growing(matrix_memory),
        runtime=growing(matrix_minutes(timed_matrices)),
    params:
        settings=fit_settings,
        code=kernel_digest("time_exhaustive.py"),
    script:
        "../../scripts/time_exhaustive.py"


rule gather_parts:
    """Join the jobs' tables into one for the data set."""
    input:
        parts=parts_of,
        provenance=part_records,
    output:
        table="results/selection/{dataset}/{table}.tsv",
        provenance="results/selection/{dataset}/{table}.json",
    log:
        "results/logs/gather_parts/{dataset}/{table}.log",
    wildcard_constraints:
        table="grid|preselection|exhaustive",
    priority: EARLY
    localrule: True
    conda:
        CONDA_ENV
    threads: 1
    resources:
        mem_mb=growing(500),
        runtime=growing(5),
    params:
        code=code_digest("gather_parts.py", "papers.pipeline.results"),
    script:
        "../../scripts/gather_parts.py"


rule trace_lrc:
    """The local Rademacher complexity of one matrix as a function of r, for Figure 2."""
    input:
        graphs="results/datasets/{dataset}.npz",
        summary="results/datasets/{dataset}.json",
    output:
        table="results/selection/{dataset}/lrc.tsv",
        provenance="results/selection/{dataset}/lrc.json",
    log:
        "results/logs/trace_lrc/{dataset}.log",
    priority: EARLY
    conda:
        CONDA_ENV
    threads: 1
    resources:
        mem_mb=growing(matrix_memory),
        runtime=growing(matrix_minutes(lambda wildcards: 1)),
    params:
        settings=curve_settings,
        code=kernel_digest("trace_lrc.py", "wl"),
    script:
        "../../scripts/trace_lrc.py"


rule check_backends:
    """Fail unless GraKeL and the native kernels agree on a sample of the data set."""
    input:
        graphs="results/datasets/{dataset}.npz",
        summary="results/datasets/{dataset}.json",
    output:
        table="results/selection/{dataset}/backends.tsv",
        provenance="results/selection/{dataset}/backends.json",
    log:
        "results/logs/check_backends/{dataset}.log",
    priority: EARLY
    conda:
        CONDA_ENV
    threads: 1
    resources:
        mem_mb=growing(matrix_memory),
        runtime=growing(matrix_minutes(lambda wildcards: 0)),
    params:
        settings=check_settings,
        code=code_digest("check_backends.py"),
    script:
        "../../scripts/check_backends.py"
