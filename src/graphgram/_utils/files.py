"""Atomic output: a file holds either its old contents or all of the new."""

import os
import shutil
import sys
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from graphgram.errors import InputError

PathLike = str | os.PathLike[str]


def is_standard_output(path: PathLike) -> bool:
    """Whether the path, such as /dev/stdout, leads to where this process prints."""
    try:
        return os.path.samestat(os.stat(path), os.fstat(1))
    except OSError:
        return False


def _is_stream(path: PathLike) -> bool:
    """A pipe, a device or the standard output, which can be written to but not replaced."""
    special = os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)
    return special or is_standard_output(path)


@contextmanager
def atomic(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, which replaces `path` if the block succeeds.

    A link stays a link, and the file that it leads to is replaced. A pipe or a device is sent
    the finished contents.
    """
    stream, target = _is_stream(path), Path(os.path.realpath(path))
    folder = Path(tempfile.gettempdir()) if stream else target.parent
    scratch = folder / f".{uuid.uuid4().hex[:8]}.{Path(path).name[-50:]}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield scratch
        if stream:
            sys.stdout.flush()
            # Opening /dev/stdout anew would empty a file that the shell is appending to.
            destination = os.dup(1) if is_standard_output(path) else path
            with scratch.open("rb") as finished, open(destination, "wb") as receiver:
                shutil.copyfileobj(finished, receiver)
        else:
            os.replace(scratch, target)
    except BrokenPipeError:
        raise  # The reader has had enough, as `head` does, which needs no message.
    except OSError as error:
        raise InputError(f"{path}: cannot write: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            scratch.unlink()


def printable(text: str) -> str:
    """Spell out the bytes of a file's name that are not UTF-8, as Python's messages do."""
    return text.encode(errors="backslashreplace").decode()


def write_text(path: PathLike, text: str) -> None:
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8", errors="backslashreplace", newline="")
