# Users' own models and screens. See docs/screening.md.


wildcard_constraints:
    model=one_of(MODELS),
    library=one_of(library for _, library in SCREENS),
    shard=r"\d+",


rule models:
    """Fit each of the setting `models`, and screen its libraries."""
    input:
        model_targets,
    localrule: True


checkpoint plan_fit:
    """Read a data set's targets, and cut it into shards if it is too large for an exact fit."""
    input:
        entry_files,
    output:
        plan="results/shards/{model}/fit/size.json",
        timing="results/shards/{model}/fit/planning.json",
    log:
        "results/logs/plan_fit/{model}.log",
    priority: EARLY
    conda:
        CONDA_ENV
    threads: 1
    resources:
        mem_mb=by_file(model_sizes.reading_mb),
        runtime=by_file(model_sizes.reading_minutes),
    params:
        file=file_settings,
        learning=learning_settings,
        shard_size=shard_size_of,
        code=code_digest("plan_fit.py"),
    script:
        "../../scripts/plan_fit.py"


rule learn_basis:
    """Choose a large fit's landmarks, and weigh its kernels."""
    input:
        plan=size_file,
    output:
        basis="results/shards/{model}/fit/basis.npz",
        timing="results/shards/{model}/fit/basis.json",
    log:
        "results/logs/learn_basis/{model}.log",
    conda:
        CONDA_ENV
    threads: 1
    resources:
        mem_mb=by_plan(model_sizes.basis_mb),
        runtime=by_plan(model_sizes.basis_minutes),
    params:
        code=code_digest("learn_basis.py"),
    script:
        "../../scripts/learn_basis.py"


rule sum_shard:
    """Compare one shard of a large fit with the landmarks."""
    input:
        plan=size_file,
        basis="results/shards/{model}/fit/basis.npz",
    output:
        sums="results/shards/{model}/fit/sums-{shard}.npz",
        timing="results/shards/{model}/fit/sums-{shard}.json",
    log:
        "results/logs/sum_shard/{model}/{shard}.log",
    conda:
        CONDA_ENV
    threads: 1
    resources:
        mem_mb=by_plan(model_sizes.shard_mb),
        runtime=by_plan(model_sizes.shard_minutes),
    params:
        code=code_digest("sum_shard.py"),
    script:
        "../../scripts/sum_shard.py"


checkpoint fit_model:
    """Write what `graphgram fit` does: from the shards' sums, or by one exact fit."""
    input:
        data=entry_files,
        sums=partial(shard_results, "npz"),
        timings=partial(shard_results, "json"),
        # The plan's timing is new each time, so this job follows every plan. It must: if a
        # checkpoint turns out needless after another, Snakemake drops the jobs that wait for it.
        planning="results/shards/{model}/fit/planning.json",
    output:
        model="results/models/{model}/model/model.json",
        summary="results/models/{model}/summary.json",
        page="results/models/{model}/report.html",
        held_out="results/models/{model}/held_out.tsv",
    log:
        "results/logs/fit_model/{model}.log",
    conda:
        CONDA_ENV
    threads: 1
    resources:
        mem_mb=by_plan(model_sizes.fit_mb),
        runtime=by_plan(model_sizes.fit_minutes),
    params:
        file=file_settings,
        learning=learning_settings,
        skip_invalid=skips_invalid,
        code=code_digest("fit_model.py"),
        page=file_digest(PACKAGE / "report" / "page.html.jinja"),
    script:
        "../../scripts/fit_model.py"


checkpoint split_library:
    """Cut a library into shards, with no molecule parsed yet."""
    input:
        entry_files,
    output:
        folder=directory("results/shards/{model}/screens/{library}/input"),
    log:
        "results/logs/split_library/{model}/{library}.log",
    priority: EARLY
    conda:
        CONDA_ENV
    threads: 1
    resources:
        mem_mb=growing(model_sizes.PROCESS_MB),
        runtime=by_file(model_sizes.reading_minutes),
    params:
        file=file_settings,
        shard_size=shard_size_of,
        code=code_digest("split_library.py", without=PREDICTING),
    script:
        "../../scripts/split_library.py"


rule predict_shard:
    """Predict one shard of a library."""
    input:
        model=fitted_model,
        shard=library_shard,
    output:
        part="results/shards/{model}/screens/{library}/part-{shard}.jsonl",
    log:
        "results/logs/predict_shard/{model}/{library}/{shard}.log",
    conda:
        CONDA_ENV
    threads: 1
    resources:
        mem_mb=growing(predicting_memory),
        runtime=growing(predicting_minutes),
    params:
        code=code_digest("predict_shard.py", without=WRITING),
    script:
        "../../scripts/predict_shard.py"


rule join_predictions:
    """Write what `graphgram predict` does, from a library's shards in order."""
    input:
        model=fitted_model,
        folder=library_folder,
        parts=prediction_parts,
    output:
        table="results/models/{model}/{library}.tsv",
        summary="results/models/{model}/screens/{library}.json",
    log:
        "results/logs/join_predictions/{model}/{library}.log",
    conda:
        CONDA_ENV
    threads: 1
    resources:
        mem_mb=growing(predicting_memory),
        runtime=growing(joining_minutes),
    params:
        code=code_digest("join_predictions.py", without=EXPLAINING),
    script:
        "../../scripts/join_predictions.py"
