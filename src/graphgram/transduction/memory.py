"""What the dense solvers need, so that a graph that is too large is refused before any work."""

from graphgram.errors import InputError

MAX_GIGABYTES = 8.0

# Peak bytes for each entry of a dense block, measured on Cora and rounded up.
BYTES_PER_ENTRY = 140

_ADVICE = " The sparse baselines, label-spreading and ls, need no dense kernel: use one of them."


def require_memory(n: int, entries: float, max_gigabytes: float, advice: str = _ADVICE) -> None:
    """Refuse unless a dense kernel on `n` vertices and a solver's `entries` both fit."""
    gigabytes = (8.0 * n * n + BYTES_PER_ENTRY * entries) / 1e9
    if gigabytes > max_gigabytes:
        raise InputError(
            f"a dense kernel on {n:,} vertices would need about {gigabytes:,.1f} GB of memory, "
            f"and the limit (max_gigabytes) is {max_gigabytes:g} GB.{advice}"
        )
