import re
import sys
from importlib.util import find_spec
from pathlib import Path

if find_spec("graphgram") is None:
    # A checkout with Snakemake alone: conda supplies the jobs' packages, and jobs inherit this path.
    sys.path.append(str(Path(str(workflow.current_basedir)).parents[1] / "src"))

from graphgram.datasets import registry
from graphgram.errors import InputError
from graphgram.files import write_text
from graphgram.layout import PACKAGE, workflow_root
from graphgram.pipeline import digest, sizes
from graphgram.pipeline.jobs import refuse_read_only
from graphgram.pipeline.provenance import read_json, sha256
from graphgram.pipeline.settings import files_read, grid_points, protocol_of, resolve

USES_CONDA = "conda" in map(str, workflow.deployment_settings.deployment_method)
HAS_GRAKEL = USES_CONDA or find_spec("grakel") is not None

try:
    config.update(resolve(config, has_grakel=HAS_GRAKEL))
    # Snakemake's own message for a full disk names no file.
    write_text(Path(".snakemake", "room").absolute(), " " * 65536)
except InputError as error:
    sys.exit(f"error: {error}")

ROOT = workflow_root()
CONDA_ENV = str(ROOT / "envs" / "graphgram.yaml")
FROM_RECORD = config["from_record"]
RECORD = ROOT / "resources" / "recorded"
KERNELS = config["kernels"]


wildcard_constraints:
    dataset=r"[A-Za-z0-9][A-Za-z0-9_.-]*",
    kernel=r"[a-z0-9_]+",


def drop_default_rate_limit():
    """Under a rate limit, Snakemake 9.27 keeps one more timer for each finished job.

    Each timer re-evaluates every waiting job once a second, which takes a growing share of a core
    from the fits. A limit that the user has set stays.
    """
    limiter = getattr(workflow.scheduler, "job_rate_limiter", None)
    if limiter is not None and (limiter.max_jobs, limiter.timespan) == (100, 1):
        workflow.scheduler.job_rate_limiter = None


onstart:
    drop_default_rate_limit()
    refuse_read_only(path for job in workflow.dag.needrun_jobs() for path in job.products())


# What makes a job run again


def code_digest(*modules):
    """A param that changes with the code of these modules or scripts, and of all they import."""
    return lambda wildcards: digest.code_digest(*modules)


def kernel_digest(script, kernel=None):
    """As `code_digest`, but blind to the kernels that the job does not use."""

    def param(wildcards):
        others = set(config["grids"]) - {kernel or wildcards.kernel}
        return digest.code_digest(script, unless_needed=[f"kernels.{k}" for k in others])

    return param


def file_digest(*paths):
    """A param that changes with the contents of the workflow's own files, and not their dates."""
    return lambda wildcards: [sha256(path)[:16] for path in paths]


def published_digest(*tables):
    return file_digest(*(ROOT / "resources" / "published" / f"{table}.tsv" for table in tables))


# Memory and run time


def growing(amount):
    """A resource that doubles on each retry: a number, or a function of the wildcards."""

    def resource(wildcards, attempt):
        return sizes.on_attempt(amount(wildcards) if callable(amount) else amount, attempt)

    return resource


def size_of(dataset):
    """The data set's counts. Until one outside the registry has been read, they are a guess."""
    entry = None if dataset in config["own_datasets"] else registry.lookup(dataset)
    if entry and entry.n:
        return sizes.Size(entry.n, entry.nodes)
    try:
        summary = read_json(f"results/datasets/{dataset}.json")
    except InputError:
        return sizes.UNKNOWN
    return sizes.Size(summary["graphs"], summary["nodes"])


def matrix_memory(wildcards):
    return sizes.memory_mb(size_of(wildcards.dataset))


def matrix_minutes(count):
    """Run time for `count(wildcards)` matrices with all of their fits."""
    return lambda wildcards: sizes.minutes(size_of(wildcards.dataset), count(wildcards))


# Where files are


def downloads(dataset):
    return [f"resources/downloads/{name}" for name in registry.lookup(dataset).files]


def registered_checksums(wildcards):
    file = registry.lookup_file(wildcards.file)
    return file.members or file.sha256


def dataset_files(wildcards):
    own = config["own_datasets"].get(wildcards.dataset)
    if own is None:
        return downloads(wildcards.dataset)
    return list(map(str, files_read(own["path"])))


def dataset_source(wildcards):
    own = config["own_datasets"].get(wildcards.dataset)
    if own is not None:
        return {"own": dict(sorted(own.items()))}
    return {"drop_label": registry.lookup(wildcards.dataset).drop_label}


def recorded(name):
    return RECORD / f"{name.removeprefix('selection/')}.tsv.gz"


def result(name):
    """The table results/`name`.tsv, or its recorded copy if the settings ask for the record."""
    return str(recorded(name)) if FROM_RECORD else f"results/{name}.tsv"


def in_reach(names):
    """Whether these tables can be had. A run can compute any, but the record may lack some."""
    return not FROM_RECORD or all(recorded(name).exists() for name in names)


def having(*names):
    """The data sets that have all of these tables."""
    if "backends" in names and not (HAS_GRAKEL or FROM_RECORD):
        return []
    return [
        dataset
        for dataset in config["datasets"]
        if in_reach(f"selection/{dataset}/{name}" for name in ("grid", *names))
    ]


DATASETS = having()
TIMED = [d for d in having("preselection", "exhaustive") if d in config["timing"]["datasets"]]
if not DATASETS:
    sys.exit(f"error: setting `from_record`: {RECORD} holds none of `datasets`")


def selection_results(name, datasets=DATASETS):
    return [result(f"selection/{dataset}/{name}") for dataset in datasets]


def available(name):
    return selection_results(name, having(name))


def verifications(wildcards):
    """The transduction record comes from downloaded data, so offline settings leave it out."""
    names = [name for name in DATASETS if recorded(f"{name}/grid").exists()]
    checks = [f"results/verify/{name}.tsv" for name in names]
    if TRANSDUCTION_DOWNLOADS:
        checks += TRANSDUCTION_VERIFICATIONS
    if not checks:
        sys.exit(f"error: nothing to verify: {RECORD} holds none of `datasets`")
    return checks


# Tables and figures


def table_files(stems):
    return [f"results/tables/{stem}.{kind}" for stem in stems for kind in ("tsv", "md", "tex")]


def figure_files(stems):
    return [f"results/figures/{stem}.{kind}" for stem in stems for kind in ("png", "pdf")]


def caption_files(stems):
    """Each figure's caption. The figures of one kind share one, whatever their data set."""
    kinds = [re.sub(r"^(figure(?:2|3_4|5_6|7_8))_.*", r"\1", stem) for stem in stems]
    return {
        stem: str(ROOT / "workflow" / "report" / f"{kind}.rst") for stem, kind in zip(stems, kinds)
    }


def in_report(path, kind, **options):
    return report(path, caption=f"../report/{kind}.rst", category="Kernel selection", **options)


def reported_tables(stems):
    triples = {stem: table_files([stem]) for stem in stems}
    return [
        [in_report(tsv, stem, subcategory="Tables", labels={"table": stem}), *others]
        for stem, (tsv, *others) in triples.items()
    ]


def reported_figure(kind, dataset=None):
    png, pdf = figure_files([f"{kind}_{dataset}" if dataset else kind])
    labels = {"figure": kind, "data set": dataset or "none"}
    return [in_report(png, kind, subcategory="Figures", labels=labels), pdf]


def shown(*keys):
    """The settings that a table or figure depends on."""
    return {key: config[key] for key in ("from_record", *keys)}


# How the work is divided


def part_names(dataset):
    """A job for each kernel and η, or for each kernel where starting a job would cost the most."""
    n = None if dataset in config["own_datasets"] else registry.lookup(dataset).n
    parts = []
    for kernel in KERNELS:
        etas = sorted(config["grids"][kernel].get("eta", []))
        whole = not etas or (n is not None and n <= sizes.SMALL)
        parts += [f"{kernel}.all"] if whole else [f"{kernel}.eta{eta}" for eta in etas]
    return parts


def grid_parts(wildcards):
    name = wildcards.dataset
    return [f"results/selection/{name}/grid/{part}.tsv" for part in part_names(name)]


def points_of(wildcards):
    part = wildcards.get("part", "all")
    eta = None if part == "all" else int(part.removeprefix("eta"))
    return grid_points(config, wildcards.kernel, eta)


def fit_settings(wildcards):
    protocol = protocol_of(config, wildcards.kernel, wildcards.get("solver"))
    return {"kernel": wildcards.kernel, "points": points_of(wildcards), "protocol": protocol}


def preselection_settings(wildcards):
    shortlist = {"loss": config["loss"], "max_epsilon": config["timing"]["max_epsilon"]}
    return fit_settings(wildcards) | shortlist


def timed_parts(wildcards):
    runs = [(kernel, config["svm"]["solver"]) for kernel in KERNELS]
    if wildcards.dataset in TIMED:
        runs += [(kernel, "svc") for kernel in KERNELS if kernel in config["timing"]["svc_kernels"]]
    folder = f"results/selection/{wildcards.dataset}/{wildcards.table}"
    return [f"{folder}/{kernel}.{solver}.tsv" for kernel, solver in dict.fromkeys(runs)]


def parts_of(wildcards):
    return grid_parts(wildcards) if wildcards.table == "grid" else timed_parts(wildcards)


def part_records(wildcards):
    return [part.removesuffix(".tsv") + ".json" for part in parts_of(wildcards)]


def curve_settings(wildcards):
    """Figure 2 shows WL at the largest η."""
    point = grid_points(config, "wl")[-1]
    return {"kernel": "wl", "points": [point], "normalization": config["normalization"]}


def check_settings(wildcards):
    points = {kernel: grid_points(config, kernel) for kernel in config["backends"]}
    return {"points": points, "seed": config["seed"]}


def grid_matrices(wildcards):
    return len(points_of(wildcards))


def timed_matrices(wildcards):
    """Timed runs share no work between numbers of folds, and SVC is far slower."""
    return len(points_of(wildcards)) * (50 if wildcards.solver == "svc" else 2)


# The order of the jobs

EARLY = 1000 * (len(DATASETS) + 1)  # short jobs that can fail on bad data, or finish a table


def in_turn(wildcards, matrices):
    """One data set after another, and each one's longest jobs first, so that no core ends alone."""
    turn = [*DATASETS, wildcards.dataset].index(wildcards.dataset)
    return 1000 * (len(DATASETS) - turn) + min(matrices, 999)


def grid_priority(wildcards):
    """One fit goes ahead even of the short jobs, and compiles the solver while those run."""
    part = wildcards.dataset, f"{wildcards.kernel}.{wildcards.part}"
    if part == (DATASETS[0], part_names(DATASETS[0])[0]):
        return EARLY + 1
    return in_turn(wildcards, grid_matrices(wildcards))


def timed_priority(wildcards):
    return in_turn(wildcards, timed_matrices(wildcards))
