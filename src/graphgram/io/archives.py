"""The files inside a folder, a zip or tar archive, or a gzip stream.

Members are read where they lie and never unpacked to disk, so no archive can write anywhere.
"""

import codecs
import gzip
import io
import json
import lzma
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from graphgram._utils.files import PathLike
from graphgram.errors import InputError

MAX_UNPACKED_BYTES = 2 * 1024**3
MAX_LINE = 1_000_000  # characters

_TAR_SUFFIXES = (".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error, lzma.LZMAError)


def _as_windows_1252(error: Any) -> tuple[str, int]:
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("graphgram-cp1252", _as_windows_1252)


@contextmanager
def reading(where: str) -> Iterator[None]:
    """Turns a failure to read or unpack into an error that names the file."""
    try:
        yield
    except (*_DAMAGE, EOFError) as error:
        raise InputError(f"{where}: the archive is truncated or damaged ({error})") from error
    except OSError as error:
        raise InputError(f"{where}: cannot read: {error.strerror or error}") from error
    except RuntimeError as error:  # zipfile's word for a password or an unknown compression
        raise InputError(f"{where}: cannot unpack: {error}") from error


def _check_size(where: str, size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{where}: unpacks to more than the limit of {MAX_UNPACKED_BYTES / 1024**3:g} GB. "
            "Unpack it yourself, and give the file or folder."
        )


class _Unpacking(io.RawIOBase):
    """A stream whose damage names the file, and which stops at the limit if it is `packed`."""

    def __init__(self, stream: Any, where: str, packed: bool) -> None:
        self.stream, self.where, self.packed, self.count = stream, where, packed, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with reading(self.where):
            data = self.stream.read(len(buffer))
        self.count += len(data)
        if self.packed:
            _check_size(self.where, self.count)
        buffer[: len(data)] = data
        return len(data)


@dataclass(frozen=True)
class Member:
    """One file. `name` is its path inside the archive less any `.gz`; `where` is for messages."""

    name: str
    where: str
    opener: Callable[[], Any]

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def basename(self) -> str:
        return PurePosixPath(self.name).name

    @contextmanager
    def open(self) -> Iterator[io.BufferedReader]:
        """The bytes as a stream, with gzip recognised by content and undone."""
        with ExitStack() as stack:
            with reading(self.where):
                raw = stack.enter_context(self.opener())
                packed = raw.peek(2)[:2] == b"\x1f\x8b"
                if packed:
                    raw = stack.enter_context(gzip.GzipFile(fileobj=raw))
            yield io.BufferedReader(_Unpacking(raw, self.where, packed), 1 << 16)

    @contextmanager
    def open_text(self) -> Iterator[IO[str]]:
        """Lines ending in a line feed, from UTF-8, UTF-16, UTF-32 or Windows-1252."""
        with self.open() as stream:
            encoding = json.detect_encoding(stream.peek(4))  # tells the forms of Unicode apart
            yield io.TextIOWrapper(stream, encoding, "graphgram-cp1252")

    def blocks(self, size: int = 1 << 16) -> Iterator[tuple[int, str]]:
        """Runs of whole lines that are not all blank, each with the number of its first line."""
        start = 1
        with self.open_text() as stream:
            while block := stream.read(size):
                block += stream.readline(MAX_LINE + 1)
                count = block.count("\n")
                if len(block) - block.rfind("\n", 0, -1) > MAX_LINE + 2:
                    raise InputError(
                        f"{self.where}, line {start + count - block.endswith(chr(10))}: "
                        f"longer than the limit of {MAX_LINE:,} characters for one line"
                    )
                if not block.isspace():
                    yield start, block
                start += count

    def lines(self, blank: bool = False) -> Iterator[tuple[int, str]]:
        """Numbered lines without their ends. Blank ones are left out, unless asked for."""
        for start, block in self.blocks():
            lines = enumerate(block.removesuffix("\n").split("\n"), start)
            yield from lines if blank else (line for line in lines if line[1].strip())

    def read(self, size: int = -1) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def text(self, size: int = -1) -> str:
        with self.open_text() as stream:
            return stream.read(size)


def _member(name: str, where: str, opener: Callable[[], Any]) -> Member:
    name = str(PurePosixPath(name.replace("\\", "/")))
    return Member(name[:-3] if name.lower().endswith(".gz") else name, where, opener)


def plain_member(path: PathLike) -> Member:
    """A file on disk, gzipped or not."""
    return _member(Path(path).name, str(path), partial(open, path, "rb"))


def _is_clutter(name: str) -> bool:
    parts = [part for part in name.split("/") if part != ".."]
    return any(part.startswith((".", "__MACOSX")) or part == "Thumbs.db" for part in parts)


@contextmanager
def _open_zipped(path: Path, info: zipfile.ZipInfo) -> Iterator[Any]:
    with zipfile.ZipFile(path) as archive, archive.open(info) as stream:
        yield stream


@contextmanager
def _open_tarred(path: Path, info: tarfile.TarInfo) -> Iterator[Any]:
    with tarfile.open(path) as archive:
        yield archive.extractfile(info)


def _zip_members(path: Path) -> list[Member]:
    with zipfile.ZipFile(path) as archive:
        infos = [info for info in archive.infolist() if not info.is_dir()]
    _check_size(str(path), sum(info.file_size for info in infos))
    if any(info.filename == "[Content_Types].xml" for info in infos):
        return [plain_member(path)]  # A workbook is one file to its user.
    return [
        _member(info.filename, f"{path}: {info.filename}", partial(_open_zipped, path, info))
        for info in infos
    ]


def _is_tar(path: Path) -> bool:
    named_so = path.name.lower().endswith(_TAR_SUFFIXES)
    return named_so or plain_member(path).read(262)[257:] == b"ustar"


def _tar_members(path: Path) -> list[Member]:
    found, size = [], 0
    with tarfile.open(path) as archive:
        for info in archive:
            size += info.size
            _check_size(str(path), size)
            if info.isfile():
                opener = partial(_open_tarred, path, info)
                found.append(_member(info.name, f"{path}: {info.name}", opener))
    return found


def _folder_members(path: Path) -> list[Member]:
    os.listdir(path)  # `walk` says nothing of a folder that it cannot enter.
    files = (Path(folder, name) for folder, _, names in os.walk(path) for name in names)
    return [
        _member(file.relative_to(path).as_posix(), str(file), partial(open, file, "rb"))
        for file in files
        if file.is_file()
    ]


def members(path: PathLike) -> list[Member]:
    """The files of a folder or archive by name, less hidden ones and links. A file gives itself."""
    path = Path(path)
    with reading(str(path)):
        if path.is_dir():
            found = _folder_members(path)
        elif path.exists() and not path.is_file():
            raise InputError(f"{path}: not a regular file. Save the data to a file first.")
        else:
            with path.open("rb") as stream:
                zipped = stream.read(4) in (b"PK\x03\x04", b"PK\x05\x06")
            if not zipped and _is_tar(path):
                found = _tar_members(path)
            elif zipped or path.suffix.lower() == ".zip":
                found = _zip_members(path)
            else:
                return [plain_member(path)]
    return sorted((one for one in found if not _is_clutter(one.name)), key=lambda one: one.name)


def only_member(path: PathLike, suffixes: tuple[str, ...] = ()) -> Member:
    """The one file at `path`. Of several in an archive, the one with the earliest of `suffixes`."""
    found = members(path)
    if len(found) > 1:
        found = [one for one in found if not one.basename.lower().startswith("readme")] or found
        matches = ([one for one in found if one.suffix == suffix] for suffix in suffixes)
        found = next(filter(None, matches), found)
    if not found:
        raise InputError(f"{path}: holds no file")
    if len(found) > 1:
        names = ", ".join(one.name for one in found[:10])
        raise InputError(f"{path}: holds several files ({names}). Give the one to read.")
    return found[0]
