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
