# Our own methods beside their peers. Only the target `beyond` computes these.

BEYOND_SETS = {
    "potency": [name for name in registry.names() if name.startswith("CHEMBL")],
    "networks": ["cora", "polblogs", "chameleon_filtered", "minesweeper", "blocks"],
}
BEYOND_RECORDED = [study for study in BEYOND_SETS if FROM_RECORD and in_reach([f"beyond/{study}"])]


rule fit_potency:
    """Our regressor on one potency set, with the set's own split."""
    input:
        lambda wildcards: downloads(wildcards.dataset),
    output:
        table="results/beyond/potency/{dataset}.tsv",
        provenance="results/beyond/potency/{dataset}.json",
    log:
        "results/logs/fit_potency/{dataset}.log",
    conda:
        CONDA_ENV
    threads: 1
    resources:
        mem_mb=growing(matrix_memory),
        runtime=growing(10),
    params:
        code=code_digest("fit_potency.py"),
    script:
        "../../scripts/fit_potency.py"


rule label_network:
    """Our method `auto` and the installed peers on one network. The block model needs no file."""
    input:
        lambda wildcards: [] if wildcards.dataset == "blocks" else downloads(wildcards.dataset),
    output:
        table="results/beyond/networks/{dataset}.tsv",
        provenance="results/beyond/networks/{dataset}.json",
    log:
        "results/logs/label_network/{dataset}.log",
    conda:
        CONDA_ENV
    threads: 1
    resources:
        mem_mb=growing(1500),
        runtime=growing(20),
    params:
        peers=[name for name in ("sknetwork", "graphlearning") if find_spec(name)],
        code=code_digest("label_network.py"),
    script:
        "../../scripts/label_network.py"


rule gather_beyond:
    """Join the data sets of one comparison into one table."""
    input:
        parts=beyond_parts("tsv"),
        provenance=beyond_parts("json"),
    output:
        table="results/beyond/{study}.tsv",
        provenance="results/beyond/{study}.json",
    log:
        "results/logs/gather_beyond/{study}.log",
    wildcard_constraints:
        study="|".join(BEYOND_SETS),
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


for study in BEYOND_SETS:

    rule:
        name:
            f"report_{study}"
        input:
            result(f"beyond/{study}"),
        output:
            table=reported(table_files, study, "Beyond the papers"),
            figure=reported(figure_files, study, "Beyond the papers"),
        log:
            f"results/logs/report_{study}.log",
        localrule: True
        conda:
            CONDA_ENV
        threads: 1
        resources:
            mem_mb=growing(600),
            runtime=growing(5),
        params:
            study=study,
            recorded=FROM_RECORD,
            published=published_digest(study),
            code=code_digest("report_beyond.py"),
        script:
            "../../scripts/report_beyond.py"
