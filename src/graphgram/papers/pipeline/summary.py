"""The provenance of a whole run, from that of its tables."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from graphgram._utils.files import PathLike
from graphgram.papers.pipeline.provenance import environment, read_json
from graphgram.papers.pipeline.results import distinct, read_result, sidecar


def _seeds(value: Any) -> Iterator[int]:
    if isinstance(value, Mapping):
        for key, item in value.items():
            yield from [item] if key == "seed" else _seeds(item)
    elif isinstance(value, list):
        for item in value:
            yield from _seeds(item)


def summarise(settings: Mapping[str, Any], tables: Iterable[PathLike]) -> dict[str, Any]:
    """Each table keeps the environments that computed it, which may be older than this run's."""
    records = {path: read_json(sidecar(path)) for path in map(Path, tables)}
    environments = distinct(item for record in records.values() for item in record["environments"])
    summaries = {}
    for path, record in records.items():
        rows, jobs = read_result(path), record["jobs"].values()
        converged = rows["converged"].dropna().astype(bool) if "converged" in rows else None
        summaries[f"{path.parent.name}/{sidecar(path).stem}"] = {
            "sha256": record["sha256"],
            "rows": len(rows),
            "unconverged": None if converged is None else int((~converged).sum()),
            "jobs": len(jobs),
            "cpu_seconds": round(sum(job["cpu_seconds"] for job in jobs), 1),
            "finished": max(job["finished"] for job in jobs),
            "seeds": sorted(set(_seeds(record["settings"]))),
            "environments": [environments.index(item) + 1 for item in record["environments"]],
        }
    inputs = {pair for record in records.values() for pair in record["inputs"].items()}
    return {
        "settings": settings,
        "inputs": [{"file": name, "sha256": digest} for name, digest in sorted(inputs)],
        "tables": summaries,
        "environments": environments,
        "drawn_in": environment(),
    }
