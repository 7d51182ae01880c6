"""Finding vertices by name. Names stay text, so `007` is not `7`."""

import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property
from typing import TypeAlias

import numpy as np
import pandas as pd

Texts: TypeAlias = Sequence[str] | np.ndarray | pd.Index


def spelling(name: str) -> str:
    """A name without case or repeated blanks, and a whole number without a program's format.

    Leading zeros stay, and so does `1.000`, which could be either 1 or 1000.
    """
    if name.isascii() and (name.isdigit() or (name[:1].isalpha() and " " not in name)):
        return name.lower()
    name = " ".join(unicodedata.normalize("NFKC", name).split()).casefold()
    if not name[:1].isdigit() or re.fullmatch(r"[1-9]\d{0,2}[.,]000", name):
        return unguarded(name)
    if re.fullmatch(r"[1-9]\d{0,2}([., ]\d{3})+", name):
        return re.sub(r"\D", "", name)
    if re.fullmatch(r"\d(\.\d{1,20})?e\+[01]\d", name) and Decimal(name) % 1 == 0:
        return str(int(Decimal(name)))
    return re.sub(r"^(\d+)[.,]0+$", r"\1", name)


def unguarded(text: str) -> str:
    """Text without the apostrophe that keeps a spreadsheet from running it as a formula."""
    return text[1:] if text[:2] in ("'=", "'+", "'-", "'@") else text


class Names:
    """The distinct names of some vertices, in the order of the vertices' numbers."""

    def __init__(self, names: Texts) -> None:
        self.index = pd.Index(names, dtype=object)

    @classmethod
    def numbered(cls, n: int, first: int) -> "Names":
        return cls(list(map(str, range(first, first + n))))

    def __len__(self) -> int:
        return len(self.index)

    @cached_property
    def are_digits(self) -> bool:
        """Such names are distinct in their spelling too, which spares a million checks."""
        joined = "".join(self.index.to_numpy())
        return joined.isascii() and joined.isdigit()

    @cached_property
    def spelt(self) -> pd.Index:
        if self.are_digits:
            return self.index
        return pd.Index(list(map(spelling, self.index.to_numpy())), dtype=object)

    @cached_property
    def _by_spelling(self) -> tuple[pd.Index, np.ndarray]:
        """The spellings that only one vertex has, and those vertices, followed by −1."""
        if self.spelt.is_unique:
            return self.spelt, np.append(np.arange(len(self)), -1)
        alone = ~self.spelt.duplicated(keep=False)
        return self.spelt[alone], np.append(np.flatnonzero(alone), -1)

    def find(self, names: Texts) -> np.ndarray:
        """The vertex with each name, or else the only one that is spelt like it, or else −1."""
        wanted = pd.Index(names, dtype=object)
        found = self.index.get_indexer(wanted)
        if (missing := found < 0).any():
            spellings, vertices = self._by_spelling
            spelt = pd.Index(list(map(spelling, wanted[missing])), dtype=object)
            found[missing] = vertices[spellings.get_indexer(spelt)]
        return found

    def count(self, names: Texts) -> int:
        """How many of the vertices are among `names`."""
        found = self.find(names)
        return len(pd.unique(found[found >= 0]))

    def plus(self, names: Texts) -> "Names":
        """These vertices, and then those of `names` that are new."""
        return Names(self.index.append(pd.Index(names, dtype=object)).unique())
