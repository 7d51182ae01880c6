"""Whether a copy of a registered file is the right one."""

import hashlib
import math
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pooch

from graphgram.errors import InputError
from graphgram.io import archives, tu
from graphgram.papers.datasets.registry import File


class Failure(Exception):
    """One source failed. If it may do better later, `wait` is the least pause it asks for."""

    def __init__(self, reason: str, wait: float | None = None) -> None:
        super().__init__(reason)
        self.wait = wait


def verify(file: File, path: Path) -> None:
    with path.open("rb") as stream:
        if stream.peek(64).lstrip().lower().startswith((b"<!doctype", b"<html", b"<head")):
            raise Failure("an HTML page, not the file")
    if file.sha256 is None:
        _verify_members(file, path)
    elif (found := pooch.file_hash(str(path))) != file.sha256:
        difference = f"SHA-256 {found}, expected {file.sha256}"
        if not file.content:
            raise Failure(f"wrong contents ({difference})")
        _verify_content(file.content, path)
        print(
            f"warning: {file.name} has other bytes than the registry's copy ({difference}), but "
            "its contents pass the check. Results may differ slightly from the recorded ones.",
            file=sys.stderr,
        )


def _sha256(member: archives.Member) -> str:
    with member.open() as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _verify_members(file: File, path: Path) -> None:
    try:
        members = archives.members(path)
        digests = {one.basename: _sha256(one) for one in members}
        if not file.members and not tu.find_parts(str(path), members):
            raise Failure("not a TU data set")
    except InputError as error:
        raise Failure(str(error).removeprefix(f"{path}: ")) from error
    for name, expected in file.members.items():
        if digests.get(name) != expected:
            raise Failure(
                f"wrong contents ({name} {'differs' if name in digests else 'is missing'})"
            )


def _verify_content(expected: dict[str, Any], path: Path) -> None:
    """Check a LIBSVM file by what it holds, however its numbers and lines are spelled."""
    from sklearn.datasets import load_svmlight_file

    try:
        X, y = load_svmlight_file(str(path))
    except (ValueError, OverflowError) as error:
        raise Failure(f"wrong contents (not in LIBSVM's format: {str(error)[:80]})") from error
    counts = {
        "class_sizes": np.unique(y, return_counts=True)[1].tolist(),
        "features": X.shape[1],
        "nonzero_values": X.count_nonzero(),
    }
    for name, found in counts.items():
        if found != expected[name]:
            raise Failure(f"wrong contents ({name} {found}, expected {expected[name]})")
    if not math.isclose(total := abs(X).sum(), expected["absolute_sum"], rel_tol=1e-3):
        raise Failure(
            f"wrong contents (absolute_sum {total:g}, expected {expected['absolute_sum']})"
        )
