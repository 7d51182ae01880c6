"""Class labels as people type them, and which column of a file holds them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from graphgram.errors import InputError
from graphgram.io.columns import CLASSES, choose, words
from graphgram.io.values import is_gap, parse_number

MAX_CLASSES = 50

_YES_OR_NO = re.compile(r"true|false|yes|no|[tfyn]|(pos|neg)(itive|ative)?|(in|non|not)[- ]?\w{4,}")
_PARTS = re.compile(r"train(ing)?|test(ing)?|val(id(ation)?)?|dev|hold ?out|")


def _folded(word: str) -> str:
    word = unicodedata.normalize("NFKC", word).removesuffix(".")
    return word.casefold() if len(word) > 1 else word


def _present(spellings: set[str]) -> set[str]:
    """The spellings that are classes. `NA` and its kin are gaps, unless they belong to a scale."""
    present = {word for word in spellings if not is_gap(word) and word.lower().strip("-") != "inf"}
    if not present or any(parse_number(word) is not None for word in present):
        return present
    folded = set(map(str.casefold, present))
    if "+" in present:
        return present | (spellings & set("-–—"))
    if len(folded) == 1:
        return spellings - {""}
    if len(folded) == 2 and any(map(_YES_OR_NO.fullmatch, folded)):
        return present
    return present | {word for word in spellings if word.casefold() == "none"}


def tidy(values: Sequence[str]) -> list[str]:
    """One spelling for each class, and "" where it is missing.

    `1`, `+1` and `1.0` are one class, as are spellings that differ only in spaces, a final full
    stop, width, or case (but not that of single letters).
    """
    counts = Counter(values)
    spaced = {value: " ".join(value.split()) for value, _ in counts.most_common()}
    present = _present(set(spaced.values()))
    padded = any(re.match("0[0-9]", word) for word in present)  # codes, such as 007
    spelling, commonest = {}, dict[str, str]()
    for value, word in spaced.items():
        if word in present:
            number = None if padded else parse_number(word)
            if number is not None and number.is_integer() and abs(number) < 2**53:
                word = str(int(number))
            spelling[value] = commonest.setdefault(_folded(word), word)
    return [spelling.get(value, "") for value in values]


def as_array(labels: Sequence[str]) -> np.ndarray:
    """Integers if every class is one, and text otherwise."""
    if all(re.fullmatch("0|-?[1-9][0-9]{0,17}", label) for label in set(labels)):
        return np.array(list(map(int, labels)), dtype=np.int64)
    return np.array(labels, dtype=str)


def why_not_classes(labels: Sequence[str], most: float = MAX_CLASSES) -> str:
    """Why tidy labels cannot be classes, or "" if they can."""
    distinct = list(dict.fromkeys(filter(None, labels)))
    numbers = [value for value in map(parse_number, distinct) if value is not None]
    examples = ", ".join(label[:30] for label in distinct[:3])
    if not distinct:
        return "is empty"
    fractions = any(not value.is_integer() for value in numbers)
    if len(distinct) > 2 and len(numbers) > len(distinct) / 2 and fractions:
        return f"is continuous ({examples}, ...). To classify, cut it at a threshold"
    if len(distinct) > most:
        return (
            f"has {len(distinct):,} distinct values ({examples}, ...), past the limit of "
            f"{most:,} classes. If it is continuous, cut it into classes at a threshold"
        )
    return ""


def looks_like_classes(labels: Sequence[str]) -> bool:
    filled = list(filter(None, labels))
    repeats = 2 <= len(set(filled)) <= max(2, len(filled) / 2) and (
        len(set(labels)) < max(3, len(labels))
    )
    return repeats and len(filled) >= len(labels) / 2 and not why_not_classes(labels)


def is_split(name: str, cells: Sequence[str]) -> bool:
    """Whether a column says which records to train on, and so is no outcome."""
    if re.fullmatch(r"(.* )?(splits?|folds?)|(is )?(train|test)( set)?", words(name)):
        return True
    return any(cells) and all(_PARTS.fullmatch(cell.casefold()) for cell in set(cells))


def choose_classes(where: str, columns: Mapping[str, Sequence[str]], wanted: str | None) -> str:
    names = [name for name in columns if wanted or not is_split(name, columns[name])]
    if not names:
        raise InputError(f"{where}: no graph has a class")
    return choose(where, CLASSES, names, wanted, lambda one: looks_like_classes(tidy(columns[one])))
