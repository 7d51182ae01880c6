"""The one rule by which a column is taken for a role."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from graphgram.errors import InputError

TASKS = ("classify", "regress")

_ID_WORDS = ("id", "identifier", "name", "title", "compound", "molecule", "cid", "cas", "casrn")
_OF_OTHER_THINGS = {"assay", "target", "document", "source", "cell", "plate", "class", "activity"}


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
    if not found and f"column {wanted}" in names:
        return f"column {wanted}"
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
        setting = f" (in Python or the workflow's config, `{role.option[2:]}`)"
        raise InputError(
            f"{where}: {role.what} could be in any of {listed(found)}. "
            f"Name one with {role.option}{setting * (role.option in ('--label', '--smiles'))}."
        )
    return found[0]


def choose_id(columns: Mapping[str, Sequence[str]], structures: Sequence[str]) -> str | None:
    """The column whose header best says that it identifies, of those that tell structures apart."""
    ranks = {}
    for name, cells in columns.items():
        parts = words(name).split() or [""]
        if (last := key(name) if key(name) in _ID_WORDS else parts[-1]) in _ID_WORDS:
            filled = [structure for structure, cell in zip(structures, cells, strict=True) if cell]
            count, needed = len(set(cells) - {""}), len(set(filled))
            apart = count >= 0.75 * needed and len(filled) >= len(cells) / 2
            if apart and _OF_OTHER_THINGS.isdisjoint(parts):
                ranks[name] = (count < needed, _ID_WORDS.index(last), len(parts) > 1, name)
    return min(ranks, key=ranks.__getitem__, default=None)
