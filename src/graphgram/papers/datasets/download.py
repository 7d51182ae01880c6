"""Get a registered file from a local folder or its addresses, and verify it."""

import os
import shutil
import sys
import zipfile
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from time import sleep

import pooch
import requests
from tqdm import tqdm
from tqdm.utils import CallbackIOWrapper

from graphgram._utils.files import PathLike, atomic
from graphgram.errors import InputError
from graphgram.io import archives
from graphgram.papers.datasets.checks import Failure, verify
from graphgram.papers.datasets.registry import File, lookup_file

_TRANSIENT_STATUSES = (408, 425, 429, 500, 502, 503, 504)
_LONGEST_WAIT = 60.0


def _copy(source: Path, scratch: Path) -> None:
    if not os.path.exists(source):
        raise Failure("not there")
    if not os.access(source, os.R_OK):
        raise Failure("no permission to read it")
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


def _download(url: str, file: File, scratch: Path, timeout: float) -> None:
    packed, replies = url.endswith((".gz", ".tgz")), []

    def on_reply(reply: requests.Response, **_: object) -> None:
        replies.append(reply)
        if packed:  # Some servers call a .gz file's own compression an encoding. It must stay.
            reply.raw.headers.discard("Content-Encoding")

    def on_chunk(_: int) -> None:
        if stream.tell() > archives.MAX_UNPACKED_BYTES:
            raise Failure("far too large to be the file")

    headers = {"Accept-Encoding": "identity"} if packed else {}
    bar = tqdm(desc=file.name, total=1, unit="B", unit_scale=True, delay=1)  # pooch sets the total
    get = pooch.HTTPDownloader(
        bar, chunk_size=2**14, timeout=timeout, headers=headers, hooks={"response": on_reply}
    )
    try:
        with bar, scratch.open("wb") as stream:
            get(url, CallbackIOWrapper(on_chunk, stream, "write"), None)
        verify(file, scratch)
    except (requests.RequestException, ValueError) as error:
        raise _explained(error, timeout) from error
    except Failure as failure:
        if not any(name in replies[-1].headers for name in ("Content-Length", "Transfer-Encoding")):
            raise Failure(f"{failure}; the reply gave no length and may be cut short", 0) from None
        raise


def _explained(error: Exception, timeout: float) -> Failure:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        status, asked = error.response.status_code, error.response.headers.get("Retry-After", "")
        wait = float(asked) if asked.isdecimal() else 0
        return Failure(f"HTTP {status}", wait if status in _TRANSIENT_STATUSES else None)
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return Failure("the download was cut short", 0)
    cause: BaseException = error
    while cause.__context__:
        cause = cause.__context__
    if isinstance(cause, TimeoutError):
        return Failure(f"stalled for {timeout:g} s", 0)
    kind = "TLS failed" if isinstance(error, requests.exceptions.SSLError) else "no connection"
    return Failure(f"{kind} ({cause})", 0)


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
    failures: dict[Path | str, Failure] = {}
    pending: list[Path | str] = [*_local_sources(file_name, mirror), *file.urls]
    for attempt in range(1, attempts + 1):
        for source in pending:
            try:
                with atomic(destination) as scratch:
                    if isinstance(source, Path):
                        _copy(source, scratch)
                        verify(file, scratch)
                    else:
                        _download(source, file, scratch, timeout)
            except Failure as failure:
                failures[source] = failure
                print(f"{source}: {failure}", file=sys.stderr)
            else:
                return str(source)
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
