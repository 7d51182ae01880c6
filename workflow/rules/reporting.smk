include: "strategies.smk"
include: "beyond.smk"


GRID_TABLES = ["table1", "table2", "shortlists", "controls", "controls_summary", "bounds", "trends"]
TIMING_TABLES = ["table3", "table4"]
STRATEGIES = ["strategies", "strategies_summary"] if WEIGHED else []
SELECTION_TABLES = [*STRATEGIES, *GRID_TABLES[:2], *TIMING_TABLES, *GRID_TABLES[2:]]
# The kernel and the parameter that each figure varies
PAPER_FIGURES = {"figure5_6": ["nspdk", "d"], "figure7_8": ["odd_st", "omega"]}
OWN_FIGURES = {
    f"{kernel}.{name}.rcr": [kernel, name]
    for kernel in OWN_KERNELS
    for name, values in config["grids"][kernel].items()
    if len(values) > 1
}
VARIED = {name: pair for name, pair in (PAPER_FIGURES | OWN_FIGURES).items() if pair[0] in KERNELS}
RCR_FIGURES = ["figure3_4", *VARIED]
OVERVIEWS = ["pi_error", "delta_epsilon"]
SELECTION_FIGURES = [
    *STRATEGIES[:1],
    *OVERVIEWS,
    "figure1",
    *(f"figure2_{dataset}" for dataset in having("lrc")),
    *(f"{figure}_{dataset}" for figure in RCR_FIGURES for dataset in DATASETS),
]
TRANSDUCTION_SHOWN = in_reach(f"transduction/{name}" for name in TRANSDUCTION_RESULTS)
STUDIES_SHOWN = [result(f"transduction/{s}") for s in TRANSDUCTION_RESULTS if TRANSDUCTION_SHOWN]
TABLES = ["verdicts", *SELECTION_TABLES, *(TRANSDUCTION_TABLES if TRANSDUCTION_SHOWN else [])]
FIGURES = SELECTION_FIGURES + (TRANSDUCTION_FIGURES if TRANSDUCTION_SHOWN else [])
TABLES += BEYOND_RECORDED
FIGURES += BEYOND_RECORDED
CAPTIONS = caption_files(FIGURES)
SOURCES = [
    *selection_results("grid"),
    *available("lrc"),
    *available("backends"),
    *selection_results("preselection", TIMED),
    *selection_results("exhaustive", TIMED),
    *selection_results("evidence", WEIGHED),
    *selection_results("pace", WEIGHED),
    *STUDIES_SHOWN,
    *(result(f"beyond/{study}") for study in BEYOND_RECORDED),
]


localrules:
    write_verdicts,
    draw_overview,
    write_grid_tables,
    write_timing_tables,
    draw_features,
    draw_lrc,
    draw_rcr,
    record_provenance,
    write_index,


rule write_verdicts:
    """Each claim of both papers, judged by a stated rule."""
    input:
        grids=selection_results("grid"),
        preselection=selection_results("preselection", TIMED),
        exhaustive=selection_results("exhaustive", TIMED),
        studies=STUDIES_SHOWN,
    output:
        reported(table_files, "verdicts", "Verdicts"),
    log:
        "results/logs/write_verdicts.log",
    conda:
        CONDA_ENV
    threads: 1
    resources:
        mem_mb=growing(600),
        runtime=growing(5),
    params:
        settings=shown("kernels", "loss", "epsilons"),
        published=published_digest("table1", *TIMING_TABLES),
        code=code_digest("write_verdicts.py"),
    script:
        "../../scripts/write_verdicts.py"


rule write_grid_tables:
    """Tables I and II, and the other tables that need only the grids."""
    input:
        grids=selection_results("grid"),
    output:
        reported_tables(GRID_TABLES),
    log:
        "results/logs/write_grid_tables.log",
    conda:
        CONDA_ENV
    threads: 1
    resources:
        mem_mb=growing(600),
        runtime=growing(5),
    params:
        settings=shown("kernels", "loss", "epsilons"),
        published=published_digest("table1", "table2"),
        code=code_digest("write_grid_tables.py"),
    script:
        "../../scripts/write_grid_tables.py"


rule write_timing_tables:
    """Tables III and IV."""
    input:
        preselection=selection_results("preselection", TIMED),
        exhaustive=selection_results("exhaustive", TIMED),
    output:
        reported_tables(TIMING_TABLES),
    log:
        "results/logs/write_timing_tables.log",
    conda:
        CONDA_ENV
    threads: 1
    resources:
        mem_mb=growing(600),
        runtime=growing(5),
    params:
        settings=shown("kernels", "epsilons"),
        published=published_digest(*TIMING_TABLES),
        code=code_digest("write_timing_tables.py"),
    script:
        "../../scripts/write_timing_tables.py"


rule draw_overview:
    """π against the error, and Δ against ε."""
    input:
        grids=selection_results("grid"),
    output:
        [reported_figure(name) for name in OVERVIEWS],
    log:
        "results/logs/draw_overview.log",
    conda:
        CONDA_ENV
    threads: 1
    resources:
        mem_mb=growing(600),
        runtime=growing(5),
    params:
        settings=shown("kernels", "loss", "epsilons"),
        code=code_digest("draw_overview.py"),
    script:
        "../../scripts/draw_overview.py"


rule draw_features:
    """Figure 1."""
    output:
        reported_figure("figure1"),
    log:
        "results/logs/draw_features.log",
    priority: EARLY
    conda:
        CONDA_ENV
    threads: 1
    resources:
        mem_mb=growing(800),
        runtime=growing(5),
    params:
        code=code_digest("draw_features.py"),
    script:
        "../../scripts/draw_features.py"


rule draw_lrc:
    """Figure 2, for one data set."""
    input:
        curve=result("selection/{dataset}/lrc"),
    output:
        reported_figure("figure2", "{dataset}"),
    log:
        "results/logs/draw_lrc/{dataset}.log",
    conda:
        CONDA_ENV
    threads: 1
    resources:
        mem_mb=growing(600),
        runtime=growing(5),
    params:
        settings=shown(),
        code=code_digest("draw_lrc.py"),
    script:
        "../../scripts/draw_lrc.py"


rule draw_rcr:
    """Figures 3 to 8, for one data set."""
    input:
        grid=result("selection/{dataset}/grid"),
    output:
        [reported_figure(figure, "{dataset}") for figure in RCR_FIGURES],
    log:
        "results/logs/draw_rcr/{dataset}.log",
    conda:
        CONDA_ENV
    threads: 1
    resources:
        mem_mb=growing(600),
        runtime=growing(5),
    params:
        settings=shown("kernels"),
        varied=VARIED,
        code=code_digest("draw_rcr.py"),
    script:
        "../../scripts/draw_rcr.py"


rule record_provenance:
    """The run's settings, input checksums, seeds, software and hardware."""
    input:
        tables=SOURCES,
    output:
        provenance="results/provenance.json",
    log:
        "results/logs/record_provenance.log",
    conda:
        CONDA_ENV
    threads: 1
    resources:
        mem_mb=growing(500),
        runtime=growing(5),
    params:
        settings=config,
        code=code_digest("record_provenance.py", "papers.pipeline.summary"),
    script:
        "../../scripts/record_provenance.py"


rule write_index:
    """One self-contained page with every table and figure."""
    input:
        tables=table_files(TABLES),
        figures=figure_files(FIGURES),
        backends=available("backends"),
        models=MODEL_FILES,
        provenance="results/provenance.json",
    output:
        page="results/index.html",
    log:
        "results/logs/write_index.log",
    conda:
        CONDA_ENV
    threads: 1
    resources:
        mem_mb=growing(600),
        runtime=growing(5),
    params:
        code=code_digest("write_index.py"),
        captions=CAPTIONS,
        texts=file_digest(PACKAGE / "report" / "page.html.jinja", *CAPTIONS.values()),
    script:
        "../../scripts/write_index.py"
