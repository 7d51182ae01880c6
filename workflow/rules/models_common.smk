# Helpers for models.smk

import json
from functools import partial

from graphgram.papers.pipeline import model_sizes
from graphgram.papers.pipeline.models import file_arguments
from graphgram.papers.pipeline.models import learning_arguments

MODELS = config["models"]
SCREENS = [(name, library) for name in MODELS for library in MODELS[name].get("screen", {})]

# The steps of a screen share a module. These are its imports that some of them never call.
EXPLAINING = ["report.fit_explanations"]
WRITING = [*EXPLAINING, "report.rows"]
PREDICTING = [*WRITING, "commands.predict", "commands.predictors"]


def model_files():
    """The results, and all that checkpoints write: if that is lost, Snakemake overlooks changes."""
    fits = [
        "results/models/{model}/model/model.json",
        "results/models/{model}/summary.json",
        "results/models/{model}/report.html",
        "results/models/{model}/held_out.tsv",
        "results/shards/{model}/fit/size.json",
        "results/shards/{model}/fit/planning.json",
    ]
    screens = [
        "results/models/{model}/{library}.tsv",
        "results/models/{model}/screens/{library}.json",
        "results/shards/{model}/screens/{library}/input",
    ]
    return [
        *(path.format(model=model) for model in MODELS for path in fits),
        *(path.format(model=model, library=name) for model, name in SCREENS for path in screens),
    ]


MODEL_FILES = [] if FROM_RECORD else model_files()  # for results/index.html


def model_targets(wildcards):
    if not MODELS:
        sys.exit("error: the setting `models` is empty. Give your settings with --configfile.")
    return model_files()


def one_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


# Settings


def entry_of(wildcards):
    """The settings of the job's library, or else of its model."""
    model = MODELS[wildcards.model]
    return model["screen"][wildcards.library] if wildcards.get("library") else model


def entry_files(wildcards):
    return list(map(str, files_read(entry_of(wildcards)["data"])))


def file_settings(wildcards):
    return file_arguments(entry_of(wildcards))


def learning_settings(wildcards):
    return learning_arguments(entry_of(wildcards))


def skips_invalid(wildcards):
    return entry_of(wildcards).get("skip_invalid", False)


def shard_size_of(wildcards):
    return MODELS[wildcards.model].get("shard_size", config["shard_size"])


# What is known only after a checkpoint


def size_file(wildcards):
    return checkpoints.plan_fit.get(model=wildcards.model).output.plan


def shard_results(kind, wildcards):
    """The files of one kind from a fit's basis and shards. An exact fit has none."""
    shards = range(read_json(size_file(wildcards))["fit"]["shards"])
    stems = ["basis", *(f"sums-{shard}" for shard in shards)] if shards else []
    return [f"results/shards/{wildcards.model}/fit/{stem}.{kind}" for stem in stems]


def fitted_model(wildcards):
    return checkpoints.fit_model.get(model=wildcards.model).output.model


def library_folder(wildcards):
    names = {"model": wildcards.model, "library": wildcards.library}
    return checkpoints.split_library.get(**names).output.folder


def library_shard(wildcards):
    return f"{library_folder(wildcards)}/shard-{wildcards.shard}.jsonl"


def prediction_parts(wildcards):
    about = json.loads(Path(library_folder(wildcards), "library.json").read_bytes())
    fitted_model(wildcards)  # Wait for it: if a new fit gives the same model, the parts stand.
    folder = f"results/shards/{wildcards.model}/screens/{wildcards.library}"
    return [f"{folder}/part-{shard}.jsonl" for shard in range(len(about["shard_sizes"]))]


# Memory and run time. Snakemake does not let these functions wait for a checkpoint.


def planned(wildcards):
    path = f"results/shards/{wildcards.model}/fit/size.json"
    try:
        return model_sizes.Fit(**read_json(path)["fit"])
    except InputError:
        return model_sizes.UNKNOWN


def by_plan(amount):
    return growing(lambda wildcards: amount(planned(wildcards)))


def megabytes(paths):
    return sum(path.stat().st_size for path in map(Path, paths) if path.exists()) / 1e6


def by_file(amount):
    return growing(lambda wildcards: amount(megabytes(entry_files(wildcards))))


def predicting_memory(wildcards):
    weights = Path(f"results/models/{wildcards.model}/model").glob("*.npz")
    return model_sizes.predicting_mb(megabytes(weights))


def predicting_minutes(wildcards):
    fit = planned(wildcards)
    others = fit.landmarks or fit.graphs
    return model_sizes.comparing_minutes(shard_size_of(wildcards), others, fit.targets)


def joining_minutes(wildcards):
    return model_sizes.reading_minutes(2 * megabytes(entry_files(wildcards)))
