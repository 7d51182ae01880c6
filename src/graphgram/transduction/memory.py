"""What the solvers need, so that a graph that is too large is refused before any work."""

from graphgram._utils.memory import granted_bytes, physical_bytes
from graphgram.errors import InputError

MAX_GIGABYTES = 8.0

# Peak bytes for each entry of a dense block, measured on Cora and rounded up.
BYTES_PER_ENTRY = 140

_ADVICE = (
    " Use --method auto (VertexClassifier in Python), which needs no dense kernel. "
    "Nor do the baselines label-spreading and ls."
)


def require_memory(n: int, entries: float, max_gigabytes: float, advice: str = _ADVICE) -> None:
    """Refuse unless a dense kernel on `n` vertices and a solver's `entries` both fit."""
    gigabytes = (8.0 * n * n + BYTES_PER_ENTRY * entries) / 1e9
    require_gigabytes(f"a dense kernel on {n:,} vertices", gigabytes, max_gigabytes, advice)


def require_gigabytes(work: str, gigabytes: float, max_gigabytes: float, advice: str = "") -> None:
    """Refuse past the caller's limit, or what the job, the container or the machine has."""
    limit, whose = min(
        (max_gigabytes, "the limit (max_gigabytes) is"),
        (granted_bytes() / 1e9, "this job or container is limited to"),
        (physical_bytes() / 1e9, "this machine has"),
    )
    if gigabytes > limit:
        raise InputError(
            f"{work} would need about {gigabytes:,.1f} GB of memory, "
            f"and {whose} {limit:.3g} GB.{advice}"
        )
