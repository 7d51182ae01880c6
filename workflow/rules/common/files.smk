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
