"""Where a result came from: its inputs' checksums, the software and the machine."""

import hashlib
import json
import math
import os
import platform
import re
import subprocess
from collections.abc import Iterable, Mapping
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

import graphgram
from graphgram._utils.files import PathLike, write_text
from graphgram._utils.memory import physical_bytes
from graphgram.errors import InputError
from graphgram.papers.layout import workflow_root

FORMAT_VERSION = 1
_PACKAGES = (
    *("grakel", "matplotlib", "networkx", "numba", "numpy", "pandas", "rdkit"),
    *("scikit-learn", "scipy", "snakemake"),
)


def sha256(path: PathLike) -> str:
    with open(path, "rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def checksums(paths: Iterable[PathLike]) -> dict[str, str]:
    """Each file's SHA-256 under its name. Folders stay out, so a record shows no private path."""
    return {Path(path).name: sha256(path) for path in paths}


def commit() -> str | None:
    """The commit of the checkout, or the one that the wheel was built from. None if unknown."""
    root = workflow_root()
    if (root / "COMMIT").exists():
        return (root / "COMMIT").read_text()
    if (root / ".git").exists():
        describe = ["describe", "--always", "--abbrev=40", "--exclude=*"]
        changes = ["status", "--porcelain", "--untracked-files=no"]
        with suppress(OSError, subprocess.SubprocessError):
            head, changed = (
                subprocess.run(
                    ["git", "--no-optional-locks", "-C", str(root), *arguments],
                    capture_output=True,
                    text=True,
                    check=True,
                    timeout=30,
                ).stdout.strip()
                for arguments in (describe, changes)
            )
            return f"{head}-modified" if changed else head
    return None


def _processor() -> str:
    with suppress(OSError):
        if match := re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text()):
            return match[1]
    return platform.processor() or platform.machine()


def environment() -> dict[str, Any]:
    """The software and hardware of this process."""
    packages = {"python": platform.python_version(), "graphgram": graphgram.__version__}
    for name in _PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            packages[name] = metadata.version(name)
    memory = physical_bytes()
    hardware = {
        "system": f"{platform.system()} {platform.machine()}",
        "processor": _processor(),
        "cores": os.cpu_count(),
        "memory_gib": round(memory / 2**30) if math.isfinite(memory) else None,
    }
    return {"commit": commit(), "packages": packages, "hardware": hardware}


def write_json(path: PathLike, content: Mapping[str, Any]) -> None:
    versioned = {"format_version": FORMAT_VERSION, **content}
    write_text(path, json.dumps(versioned, indent=1, ensure_ascii=False) + "\n")


def read_json(path: PathLike) -> dict[str, Any]:
    try:
        content = json.loads(Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"{path}: cannot read: {error.strerror}") from error
    except ValueError as error:
        raise InputError(f"{path}: damaged ({error}). Delete it and run again.") from error
    if not isinstance(content, dict) or content.get("format_version") != FORMAT_VERSION:
        raise InputError(f"{path}: expected format_version {FORMAT_VERSION}")
    return content
