include: "transduction_common.smk"


localrules:
    gather_study,


rule prepare_networks:
    """Read a network, or make graphs from a table of features, and store them as arrays."""
    input:
        files=network_files,
    output:
        graphs="results/transduction/graphs/{dataset}.npz",
        summary="results/transduction/graphs/{dataset}.json",
    log:
        "results/logs/prepare_networks/{dataset}.log",
    conda:
        CONDA_ENV
    threads: 1
    resources:
        mem_mb=growing(network_memory),
        runtime=growing(10),
    params:
        recipe=lambda wildcards: PLAN.recipe(wildcards.dataset),
        code=code_digest("transduction_prepare.py"),
    script:
        "../../scripts/transduction_prepare.py"


rule run_study:
    """One transduction experiment on one data set: all draws of labels, or one on a large graph."""
    input:
        unpack(study_inputs),
    output:
        table="results/transduction/{study}/{dataset}.{part}.tsv",
        provenance="results/transduction/{study}/{dataset}.{part}.json",
    log:
        "results/logs/run_study/{study}/{dataset}.{part}.log",
    wildcard_constraints:
        study="|".join(transduction_plan.STUDIES),
        part=r"all|draw\d+",
    conda:
        CONDA_ENV
    threads: 1
    resources:
        mem_mb=growing(lambda wildcards: study_needs(wildcards).megabytes),
        runtime=growing(lambda wildcards: study_needs(wildcards).minutes),
    params:
        settings=study_settings,
        code=study_digest,
    script:
        "../../scripts/transduction_study.py"


rule gather_study:
    """Join a study's jobs into one table."""
    input:
        parts=study_parts("tsv"),
        provenance=study_parts("json"),
    output:
        table="results/transduction/{study}.tsv",
        provenance="results/transduction/{study}.json",
    log:
        "results/logs/gather_study/{study}.log",
    wildcard_constraints:
        study="|".join(transduction_plan.STUDIES),
    conda:
        CONDA_ENV
    threads: 1
    resources:
        mem_mb=growing(500),
        runtime=growing(5),
    params:
        order=lambda wildcards: PLAN.parts(wildcards.study),
        code=code_digest("gather_parts.py", "papers.pipeline.results"),
    script:
        "../../scripts/gather_parts.py"


rule verify_transduction:
    """Recompute one seeded draw of each recorded study."""
    input:
        tables=RECORDED_STUDIES,
    output:
        table="results/verify/transduction/checks.tsv",
    log:
        "results/logs/verify_transduction.log",
    localrule: True  # It fetches the files of the data sets that it draws.
    conda:
        CONDA_ENV
    threads: 1
    resources:
        mem_mb=growing(1500),
        runtime=growing(15),
    params:
        mirror=config["mirror"],
        seed=config["verify"]["seed"],
        code=code_digest(
            "transduction_verify.py",
            *(f"papers.shivanna.{study}" for study in transduction_plan.STUDIES),
        ),
    script:
        "../../scripts/transduction_verify.py"


# Each table and figure has its own rule, so that asking for one runs only the studies it shows.
for study, stem in STUDY_TABLES.items():

    rule:
        name:
            f"write_{stem}_table"
        input:
            study_results(study),
        output:
            study_outputs(table_files, stem),
        log:
            f"results/logs/write_{stem}_table.log",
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
            code=code_digest("transduction_tables.py"),
        script:
            "../../scripts/transduction_tables.py"


for study, stem in STUDY_FIGURES.items():

    rule:
        name:
            f"draw_{stem}_figure"
        input:
            study_results(study),
        output:
            study_outputs(figure_files, stem),
        log:
            f"results/logs/draw_{stem}_figure.log",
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
            code=code_digest("transduction_figures.py"),
        script:
            "../../scripts/transduction_figures.py"
