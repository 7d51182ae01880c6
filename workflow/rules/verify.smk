rule verify_grid:
    """Recompute a seeded sample of one data set's recorded grid."""
    input:
        graphs="results/datasets/{dataset}.npz",
        record=str(RECORD / "{dataset}" / "grid.tsv.gz"),
    output:
        table="results/verify/{dataset}.tsv",
    log:
        "results/logs/verify_grid/{dataset}.log",
    conda:
        CONDA_ENV
    threads: 1
    resources:
        mem_mb=growing(matrix_memory),
        runtime=growing(
            matrix_minutes(lambda wildcards: len(KERNELS) * config["verify"]["matrices"])
        ),
    params:
        settings={"kernels": KERNELS, **config["verify"]},
        code=code_digest("verify_grid.py", "papers.oneto.verify"),
    script:
        "../../scripts/verify_grid.py"
