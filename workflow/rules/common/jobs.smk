# How the work is divided


def part_of(point):
    """A grid is divided by its first parameter, the depth, if that is a whole number."""
    name, value = next(iter(point.items()), (None, None))
    return f"{name}{value}" if type(value) is int and value >= 0 else "all"


def part_names(dataset):
    """A job for each kernel and depth, or for each kernel where starting a job costs the most."""
    n = None if dataset in config["own_datasets"] else registry.lookup(dataset).n
    parts = []
    for kernel in KERNELS:
        names = dict.fromkeys(map(part_of, grid_points(config, kernel)))
        whole = "all" in names or (n is not None and n <= sizes.SMALL)
        parts += [f"{kernel}.{name}" for name in (["all"] if whole else names)]
    return parts


def grid_parts(wildcards):
    name = wildcards.dataset
    return [f"results/selection/{name}/grid/{part}.tsv" for part in part_names(name)]


def points_of(wildcards):
    part = wildcards.get("part", "all")
    points = grid_points(config, wildcards.kernel)
    return [point for point in points if part in ("all", part_of(point))]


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
    """Figure 2 shows WL at the largest depth."""
    point = grid_points(config, "wl")[-1]
    return {"kernel": "wl", "points": [point], "normalization": config["normalization"]}


def check_settings(wildcards):
    points = {kernel: grid_points(config, kernel) for kernel in config["backends"]}
    return {"points": points, "seed": config["seed"]}


def middle_points(kernel):
    """The middle of a kernel's grid, after the point before it, with which it shares work."""
    points = grid_points(config, kernel)
    middle = {}
    for name in points[0]:
        values = list(dict.fromkeys(point[name] for point in points))
        middle[name] = values[len(values) // 2]
    return points[: points.index(middle) + 1][-2:]


def beyond_parts(suffix):
    return lambda wildcards: [
        f"results/beyond/{wildcards.study}/{name}.{suffix}" for name in BEYOND_SETS[wildcards.study]
    ]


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
