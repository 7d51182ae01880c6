import re
import sys
from importlib.util import find_spec
from pathlib import Path

from graphgram.papers.datasets import registry
from graphgram.errors import InputError
from graphgram._utils.files import write_text
from graphgram.papers.layout import PACKAGE
from graphgram.papers.layout import workflow_root
from graphgram.papers.pipeline import digest
from graphgram.papers.pipeline import sizes
from graphgram.papers.pipeline.jobs import refuse_read_only
from graphgram.papers.pipeline.provenance import read_json
from graphgram.papers.pipeline.provenance import sha256
from graphgram.papers.pipeline.settings import files_read
from graphgram.papers.pipeline.settings import grid_points
from graphgram.papers.pipeline.settings import protocol_of
from graphgram.papers.pipeline.settings import resolve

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
OWN_KERNELS = [name for name in KERNELS if "." in name]  # given by their dotted paths


wildcard_constraints:
    dataset=r"[A-Za-z0-9][A-Za-z0-9_.-]*",
    kernel=r"[\w.]+",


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


include: "common/reruns.smk"
include: "common/resources.smk"
include: "common/files.smk"
include: "common/reports.smk"
include: "common/jobs.smk"
