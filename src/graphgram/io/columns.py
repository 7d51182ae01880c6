"""The one rule by which a column is taken for a role."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from graphgram.errors import InputError

TASKS = ("classify", "regress")


@dataclass(frozen=True)
class Columns:
    """What the user has said about a file of graphs. The rest is left to `choose`."""

    smiles: str | None = None
    id: str | None = None
    sheet: str | None = None
    labels: tuple[str, ...] = ()
    all_labels: bool = False
    task: str | None = None  # one of TASKS
    split: str | None = None  # read as text, and never a target


@dataclass(frozen=True)
class Role:
    what: str  # such as "the classes"
    option: str  # that names its column
    headers: str  # a pattern for the `words` of a header that plainly says so

    def is_named(self, header: str) -> bool:
        return len(header) < 200 and bool(re.fullmatch(self.headers, words(header)))


CLASSES = Role(
    "the classes",
    "--label",
    r"((true|binary|activity|class|target|tox|toxicity|node|vertex) )?"
    r"(class|classes|labels?|target|y|activity|category)( true)?|(.* )?(active|outcome)",
)


def key(name: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", name).casefold() or name


def words(name: str) -> str:
    """A header in lower case with single spaces: `FromNodeId` is `from node id`."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).casefold()


def listed(names: Iterable[str]) -> str:
    shown = [repr(name[:60]) for name in names]
    return ", ".join(shown[:20]) + (f" and {len(shown) - 20:,} more" if len(shown) > 20 else "")


def find(where: str, names: Iterable[str], wanted: str) -> str:
    """The column that the user names, in any case or spacing."""
    names = list(names)
    found = [wanted] if wanted in names else [name for name in names if key(name) == key(wanted)]
    if len(found) != 1:
        count = "more than one" if found else "no"
        raise InputError(f"{where}: {count} column is named {wanted!r}. It has {listed(names)}.")
    return found[0]


def choose(
    where: str,
    role: Role,
    names: Iterable[str],
    wanted: str | None = None,
    could: Callable[[str], bool] = lambda name: True,
) -> str:
    """The `wanted` column, or the one plainly named, or the only one that `could` serve."""
    names = list(names)
    if wanted is not None:
        return find(where, names, wanted)
    named = list(filter(role.is_named, names))
    found = list(filter(could, named)) or named or list(filter(could, names)) or names
    if not found:
        raise InputError(f"{where}: no column is left for {role.what}")
    if len(found) > 1:
        raise InputError(
            f"{where}: {role.what} could be in any of {listed(found)}. "
            f"Name one with {role.option} (in Python or the workflow's config, "
            f"`{role.option[2:].replace('-', '_')}`)."
        )
    return found[0]
