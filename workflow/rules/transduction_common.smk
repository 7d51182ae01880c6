from graphgram.papers.shivanna import plan as transduction_plan

try:
    PLAN = transduction_plan.Plan(config["transduction"], config["seed"])
except InputError as error:
    sys.exit(f"error: {error}")

TRANSDUCTION_RESULTS = PLAN.studies
if FROM_RECORD:
    TRANSDUCTION_RESULTS = [s for s in transduction_plan.STUDIES if in_reach([f"transduction/{s}"])]
TRANSDUCTION_DOWNLOADS = [path for name in PLAN.downloads() for path in downloads(name)]
RECORDED_STUDIES = [
    str(path)
    for path in (RECORD / "transduction" / f"{s}.tsv.gz" for s in transduction_plan.STUDIES)
    if path.exists()
]
TRANSDUCTION_VERIFICATIONS = ["results/verify/transduction/checks.tsv"] if RECORDED_STUDIES else []


def study_results(study):
    """The results behind a study's table and figure. Those on one graph are shown together."""
    shown = transduction_plan.ONE_GRAPH if study == "accuracy" else [study]
    return [result(f"transduction/{name}") for name in shown if name in TRANSDUCTION_RESULTS]


def of_studies_run(**stems):
    return {study: stem for study, stem in stems.items() if study_results(study)}


STUDY_TABLES = of_studies_run(
    accuracy="transduction",
    multigraph="multigraph",
    steps="transduction_iip",
    theorems="transduction_theorems",
)
STUDY_FIGURES = of_studies_run(
    accuracy="transduction_fractions",
    steps="transduction_steps",
    anchor="transduction_anchor",
    timing="transduction_timing",
)
TRANSDUCTION_TABLES = list(STUDY_TABLES.values())
TRANSDUCTION_FIGURES = list(STUDY_FIGURES.values())


def network_files(wildcards):
    if own := config["transduction"]["own_networks"].get(wildcards.dataset):
        return [str(Path(path).expanduser()) for path in (*own["graphs"], own["labels"])]
    source = PLAN.source(wildcards.dataset)
    return downloads(source.family) if source.downloaded else []


def network_memory(wildcards):
    """Reading takes some 50 times a text file's size, and packed files hold several times more."""
    files = [Path(path) for path in network_files(wildcards)]
    return 1000 + 2e-4 * sum(path.stat().st_size for path in files if path.exists())


def study_inputs(wildcards):
    if wildcards.study == "timing":
        return {}
    stem = f"results/transduction/graphs/{wildcards.dataset}"
    return {"graphs": f"{stem}.npz", "summary": f"{stem}.json"}


def study_settings(wildcards):
    return PLAN.settings(wildcards.study, wildcards.dataset, wildcards.part)


def study_digest(wildcards):
    return digest.code_digest("transduction_study.py", f"papers.shivanna.{wildcards.study}")


def study_needs(wildcards):
    """Megabytes and minutes. Until a user's own network has been read, its size is a guess."""
    try:
        counts = read_json(f"results/transduction/graphs/{wildcards.dataset}.json")
    except InputError:
        counts = {}
    return PLAN.needs(wildcards.study, wildcards.dataset, wildcards.part, counts)


def study_parts(suffix):
    return lambda wildcards: [
        f"results/transduction/{wildcards.study}/{dataset}.{part}.{suffix}"
        for dataset, part in PLAN.parts(wildcards.study)
    ]


def study_outputs(files, stem):
    """A table's or figure's files, with the first of them in Snakemake's report."""
    first, *others = files([stem])
    return [report(first, caption=f"../report/{stem}.rst", category="Transduction"), *others]
