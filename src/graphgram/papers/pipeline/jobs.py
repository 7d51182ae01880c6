"""What every job of a run does around its one library call."""

import os
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from io import StringIO
from pathlib import Path

from graphgram._utils.files import PathLike, write_text
from graphgram.errors import InputError


def refuse_read_only(outputs: Iterable[PathLike]) -> None:
    """Stop before the first job, and not after hours, if a later one could not write its file."""
    for output in map(Path, outputs):
        folder = next(parent for parent in output.absolute().parents if os.path.exists(parent))
        if not os.access(folder, os.W_OK | os.X_OK):
            sys.exit(f"error: {output}: cannot write: the folder {folder} is read-only")


@contextmanager
def job(log: PathLike, *, live: bool = False) -> Iterator[None]:
    """Keep a job's messages in its log, and end a failure that a user can mend without a traceback.

    A failure is shown on the terminal too. With `live`, so is everything else.
    """
    messages, failure = StringIO(), ""
    try:
        with redirect_stdout(messages), redirect_stderr(sys.stderr if live else messages):
            yield
    except InputError as error:
        failure = f"error: {error}\n"
    except OSError as error:
        named = error.filename is not None
        failure = (
            f"error: {error.filename}: {error.strerror}\n" if named else traceback.format_exc()
        )
    except Exception:
        failure = traceback.format_exc()
    with suppress(InputError):  # on a full disk, the job's own failure is the one to report
        write_text(log, messages.getvalue() + failure)
    if live:
        sys.stderr.write(messages.getvalue())
    if failure:
        sys.exit(failure.rstrip())
