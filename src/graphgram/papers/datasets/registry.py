"""What resources/datasets.yaml knows. The Snakefile imports this, so it loads nothing heavy."""

import re
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import yaml

from graphgram.errors import InputError
from graphgram.papers.layout import workflow_root

FORMAT_VERSION = 1


@dataclass(frozen=True)
class File:
    """A download. An archive that upstream repacks is verified by its `members`' checksums.

    Where `sha256` has not been confirmed upstream, a LIBSVM file may pass by its `content`.
    """

    name: str
    urls: list[str]
    sha256: str | None = None
    members: dict[str, str] = field(default_factory=dict)
    content: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Dataset:
    name: str
    files: list[str]
    credit: str
    n: int | None = None  # graphs, or the vertices of a transduction data set
    nodes: int | None = None
    edges: int | None = None
    positives: int | None = None
    drop_label: str | None = None  # vertices with this label are removed
    targets: list[str] = field(default_factory=list)  # of a table: the columns to learn
    split: str | None = None  # the column that holds the published split


@cache
def _registry() -> dict[str, Any]:
    path = workflow_root() / "resources" / "datasets.yaml"
    try:
        registry = yaml.safe_load(path.read_text(encoding="utf-8"))
    except (OSError, yaml.YAMLError) as error:
        raise InputError(f"{path}: cannot read the registry: {error}") from error
    if not isinstance(registry, dict) or registry.get("format_version") != FORMAT_VERSION:
        raise InputError(f"{path}: expected format_version {FORMAT_VERSION}")
    return registry


def _check_name(name: str) -> None:
    if not re.fullmatch(r"\w[\w.+-]*", name, re.ASCII):
        raise InputError(f"{name!r} is neither in the registry nor the name of a TU data set")


def names() -> list[str]:
    return list(_registry()["datasets"])


def lookup(name: str) -> Dataset:
    """A registered data set. Any other name is taken to be one of the TU collection."""
    if entry := _registry()["datasets"].get(name):
        return Dataset(name, **entry)
    _check_name(name)
    return Dataset(name, [f"{name}.zip"], _registry()["tu"]["credit"])


def lookup_file(name: str) -> File:
    """A registered file, or the archive of a TU data set, which has no known checksum."""
    if entry := _registry()["files"].get(name):
        return File(name, **entry)
    _check_name(name)
    if not name.endswith(".zip"):
        raise InputError(f"{name}: no such file in the registry, resources/datasets.yaml")
    return File(name, [f"{_registry()['tu']['url']}/{name}"])
