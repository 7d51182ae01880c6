"""What every job of a run does around its one library call."""

import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from io import StringIO
from typing import TYPE_CHECKING, Any

from graphgram.errors import InputError
from graphgram.files import PathLike, write_text

if TYPE_CHECKING:
    from graphgram.selection.protocol import Protocol


@contextmanager
def job(log: PathLike, *, live: bool = False) -> Iterator[None]:
    """Keep a job's messages in its log, and end a failure that a user can mend without a traceback.

    A failure is shown on the terminal too. With `live`, so is everything else, as it happens.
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
    if failure:
        sys.exit(failure.rstrip())


def make_protocol(values: Mapping[str, Any]) -> "Protocol":
    """The protocol that `settings.protocol_of` describes."""
    from graphgram.selection.protocol import Protocol
    from graphgram.svm import SvmOptions

    fields: dict[str, Any] = {"Cs": tuple(values["Cs"]), "folds": tuple(values["folds"])}
    return Protocol(**{**values, **fields, "svm": SvmOptions(**values["svm"])})
