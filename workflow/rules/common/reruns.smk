# What makes a job run again

from functools import cache


def code_digest(*modules, without=()):
    """A param that changes with the code of these modules or scripts, and of all they import."""
    once = cache(lambda: digest.code_digest(*modules, without=without))  # for thousands of jobs
    return lambda wildcards: once()


def kernel_digest(script, kernel=None):
    """As `code_digest`, but blind to the kernels that the job does not use."""

    def param(wildcards):
        name = kernel or wildcards.kernel
        if name in OWN_KERNELS:
            from graphgram.kernels import as_kernel

            return digest.code_digest(script, own=type(as_kernel(name)))
        others = set(config["grids"]) - {name}
        return digest.code_digest(script, unless_needed=[f"kernels.{k}" for k in others])

    return param


def file_digest(*paths):
    """A param that changes with the contents of the workflow's own files, and not their dates."""
    return lambda wildcards: [sha256(path)[:16] for path in paths]


def published_digest(*tables):
    return file_digest(*(ROOT / "resources" / "published" / f"{table}.tsv" for table in tables))
