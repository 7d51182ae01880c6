rule download_file:
    """Fetch and verify one file, from the mirror folder if it is there."""
    output:
        file="resources/downloads/{file}",
    log:
        "results/logs/download_file/{file}.log",
    wildcard_constraints:
        file=r"[A-Za-z0-9_][A-Za-z0-9_.+-]*",
    priority: EARLY
    localrule: True
    conda:
        CONDA_ENV
    threads: 1
    resources:
        mem_mb=growing(500),
        runtime=growing(30),
    params:
        checksums=registered_checksums,
    script:
        "../../scripts/download_file.py"


rule prepare_dataset:
    """Read a data set in any format, check it, and store it as arrays."""
    input:
        files=dataset_files,
    output:
        graphs="results/datasets/{dataset}.npz",
        summary="results/datasets/{dataset}.json",
    log:
        "results/logs/prepare_dataset/{dataset}.log",
    priority: EARLY
    conda:
        CONDA_ENV
    threads: 1
    resources:
        mem_mb=growing(lambda wildcards: 800 + size_of(wildcards.dataset).graphs / 10),
        runtime=growing(10),
    params:
        source=dataset_source,
        code=code_digest("prepare_dataset.py"),
    script:
        "../../scripts/prepare_dataset.py"
