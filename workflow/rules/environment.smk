# What must hold before anything else is read. This file imports nothing from graphgram.

import os
import re
import sys
from importlib.util import find_spec
from pathlib import Path

NOT_INSTALLED = """\
error: this workflow needs the Python package graphgram, installed beside Snakemake.
Install it from the repository and tag that your Snakefile names:
    {python} -m pip install "graphgram[chem,cluster] @ git+ADDRESS@TAG"
This copy of the workflow was read from {source}"""

SETTINGS_WITH_PATHS = ("path", "data", "library", "graphs", "labels", "features")
PLACEHOLDER = r"<[a-z][a-z0-9_]*>|\{\s*\w+\s*(,[^{}]*)?\}"


def find_package():
    """Use the installed package, or else a checkout's. A remote module brings only its rules."""
    if find_spec("graphgram") is not None:
        return
    here = workflow.current_basedir.get_path_or_uri(secret_free=True)
    source = Path(here).parents[1] / "src"
    if not (source / "graphgram").is_dir():
        sys.exit(NOT_INSTALLED.format(python=sys.executable, source=here))
    # With Snakemake alone, conda supplies the jobs' packages, and the jobs inherit this path.
    sys.path.append(str(source))


def is_path(keys):
    """A model or a library may be given as its path alone."""
    return keys[-1] in SETTINGS_WITH_PATHS or keys[-2:-1] in [("models",), ("screen",)]


def refuse_placeholders(value, keys=()):
    """Snakemake reads <name> or {name} in a path as a variable, and has no way to escape it."""
    if isinstance(value, dict):
        for key, item in value.items():
            refuse_placeholders(item, (*keys, str(key)))
    elif isinstance(value, list):
        for item in value:
            refuse_placeholders(item, keys)
    elif is_path(keys) and (found := re.search(PLACEHOLDER, str(value))):
        sys.exit(
            f"error: setting `{'.'.join(keys)}`: Snakemake cannot use a path with {found[0]} in it "
            f"({value}). Rename it, or give a link to it."
        )


def show_hidden_slurm_jobs():
    """Slurm's plugin waits for ever for a job that `squeue` leaves out, and cannot pass it options."""
    os.environ.update(SQUEUE_ALL="1")
    for limit in ("ACCOUNT", "LICENSES", "PARTITION", "QOS", "USERS"):
        os.environ.pop(f"SQUEUE_{limit}", None)


find_package()
refuse_placeholders(config)
show_hidden_slurm_jobs()
