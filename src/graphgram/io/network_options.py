"""What the user says about network files, and what the readers say back."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice


@dataclass(frozen=True)
class NetworkOptions:
    """Each field is an option of `graphgram transduce`. None leaves the choice to the file."""

    source: str | None = None
    target: str | None = None
    weight: str | None = None
    unweighted: bool = False
    directed: bool | None = None
    header: bool | None = None
    sheet: str | None = None
    node: str | None = None
    label: str | None = None
    labels_header: bool | None = None
    labels_sheet: str | None = None
    features: str | None = None
    feature_columns: tuple[str, ...] = ()
    no_features: bool = False


@dataclass
class Account:
    """Sentences on what was taken, on what was left out or is in doubt, and on what went unused."""

    taken: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)
    weighted: bool = False  # whether any network's weights were taken


def some(names: Iterable[object], most: int = 5) -> str:
    """The first few names, quoted, for a message."""
    shown = [repr(str(name)[:60]) for name in islice(names, most + 1)]
    return ", ".join(shown[:most] + ["..."] * (len(shown) > most))
