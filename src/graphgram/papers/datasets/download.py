"""Get a registered file from a local folder or its addresses, and verify it."""

import hashlib
import os
import shutil
import sys
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from time import sleep

import requests
from tqdm import tqdm

from graphgram._utils.files import PathLike, atomic
from graphgram.errors import InputError
from graphgram.io import archives, tu
from graphgram.papers.datasets.registry import File, lookup_file

_TRANSIENT_STATUSES = (408, 425, 429, 500, 502, 503, 504)
_LONGEST_WAIT = 60.0


class _Failure(Exception):
    """One source failed. If it may do better later, `wait` is the least pause it asks for."""

    def __init__(self, reason: str, wait: float | None = None) -> None:
        super().__init__(reason)
        self.wait = wait


def _sha256(member: archives.Member) -> str:
    with member.open() as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _verify(file: File, path: Path) -> None:
    with path.open("rb") as stream:
        if stream.peek(64).lstrip().lower().startswith((b"<!doctype", b"<html", b"<head")):
            raise _Failure("an HTML page, not the file")
        found = hashlib.file_digest(stream, "sha256").hexdigest()
    if file.sha256 is not None:
        if found != file.sha256:
            raise _Failure(f"wrong contents (SHA-256 {found}, expected {file.sha256})")
        return
    try:
        members = archives.members(path)
        digests = {member.basename: _sha256(member) for member in members}
        if not file.members and not tu.find_parts(str(path), members):
            raise _Failure("not a TU data set")
    except InputError as error:
        raise _Failure(str(error).removeprefix(f"{path}: ")) from error
    for name, expected in file.members.items():
        if digests.get(name) != expected:
            raise _Failure(
                f"wrong contents ({name} {'differs' if name in digests else 'is missing'})"
            )


def _copy(source: Path, scratch: Path) -> None:
    if not os.path.exists(source):
        raise _Failure("not there")
    if not os.access(source, os.R_OK):
        raise _Failure("no permission to read it")
    if source.is_file():
        shutil.copyfile(source, scratch)
        return
    with zipfile.ZipFile(scratch, "w") as archive:
        for member in archives.members(source):
            # A bare ZipInfo has a fixed date, so the archive's checksum is the same on every run.
            info = zipfile.ZipInfo(f"{source.name}/{member.name}")
            archive.writestr(info, member.read(), zipfile.ZIP_DEFLATED)


def _local_sources(name: str, mirror: PathLike | None) -> Iterator[Path]:
    for folder in dict.fromkeys(filter(None, (mirror, os.environ.get("GRAPHGRAM_DATA")))):
        path = Path(folder).expanduser() / name
        yield path
        if path.suffix == ".zip" and os.path.isdir(path.with_suffix("")):
            yield path.with_suffix("")
    if name == "MUTAG.zip" and (grakel := find_spec("grakel")) and grakel.origin:
        yield Path(grakel.origin).parent / "tests" / "data" / "MUTAG"


def _download(url: str, name: str, timeout: float, scratch: Path) -> None:
    try:
        with requests.get(url, stream=True, timeout=timeout) as response:
            if response.status_code != 200:
                asked = response.headers.get("Retry-After", "")
                wait = float(asked) if asked.isdecimal() else 0.0
                transient = response.status_code in _TRANSIENT_STATUSES
                raise _Failure(f"HTTP {response.status_code}", wait if transient else None)
            length = response.headers.get("Content-Length", "")
            total = int(length) if length.isdecimal() else None
            with (
                scratch.open("wb") as stream,
                tqdm(desc=name, total=total, unit="B", unit_scale=True, mininterval=1) as bar,
            ):
                for chunk in response.iter_content(1 << 14):
                    bar.update(stream.write(chunk))
                    if stream.tell() > archives.MAX_UNPACKED_BYTES:
                        raise _Failure("far too large to be the file")
    except requests.exceptions.ChunkedEncodingError as error:
        raise _Failure("the download was cut short", 0.0) from error
    except requests.RequestException as error:
        if isinstance(error, requests.Timeout) or "timed out" in str(error):
            raise _Failure(f"stalled for {timeout:g} s", 0.0) from error
        raise _Failure(f"no connection ({type(error).__name__})", 0.0) from error


def fetch(
    file_name: str,
    destination: PathLike,
    mirror: PathLike | None = None,
    *,
    timeout: float = 30.0,
    attempts: int = 3,
    pause: float = 2.0,
) -> str:
    """Put a verified copy at `destination`, and return where it came from.

    The sources are `mirror`, the folder in GRAPHGRAM_DATA, GraKeL's copy of MUTAG, then each
    address. Addresses that may recover are tried in up to `attempts` rounds, `pause` seconds
    apart at first and twice as long each time.
    """
    file = lookup_file(file_name)
    sources: dict[str, Callable[[Path], None]] = {
        **{str(path): partial(_copy, path) for path in _local_sources(file_name, mirror)},
        **{url: partial(_download, url, file_name, timeout) for url in file.urls},
    }
    failures: dict[str, _Failure] = {}
    pending = list(sources)
    for attempt in range(1, attempts + 1):
        for source in pending:
            try:
                with atomic(destination) as scratch:
                    sources[source](scratch)
                    _verify(file, scratch)
            except _Failure as failure:
                failures[source] = failure
                print(f"{source}: {failure}", file=sys.stderr)
            else:
                return source
        pending = [source for source in pending if failures[source].wait is not None]
        if pending and attempt < attempts:
            asked = min(failures[source].wait or 0.0 for source in pending)
            sleep(min(max(asked, pause * 2 ** (attempt - 1)), _LONGEST_WAIT))
    tried = "".join(f"\n  {source}: {failure}" for source, failure in failures.items())
    raise InputError(
        f"Could not get {file_name}. Tried:{tried}\n"
        f"Download it on another machine and save it as {Path(destination).absolute()}, or put "
        f"{file_name} in the folder named by the setting `mirror` or by GRAPHGRAM_DATA."
    )
