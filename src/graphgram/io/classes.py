"""Class labels as people type them, and which column of a file holds them."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from graphgram.errors import InputError

MAX_CLASSES = 50

_SHEET_ERRORS = {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
_MISSING = {"na", "n/a", "n.a.", "<na>", "nan", "null", "none", "?", "-", "–", "—", "\\n"}
_MISSING |= {"inf", "-inf", *_SHEET_ERRORS}
_CLASS_NAMES = {"class", "label", "target", "y", "activity", "active", "outcome", "category"}
_ID_NAMES = ("id", "identifier", "name", "title", "compound", "molecule", "cid", "cas", "casrn")
# Thousands, where they cannot be taken for decimals: 1,234.5 or 1.234,5 or 1 234
_GROUPED = re.compile(
    r"[+-]?[1-9]\d{0,2}(?:([,.])\d{3}(?:\1\d{3})*(?!\1)[,.]\d+|(?: \d{3})+(?:[,.]\d+)?)"
)
_NUMBER = re.compile(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)(e[+-]?[0-9]+)?", re.IGNORECASE)


def key(name: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", name).casefold()


def starts_comment(cell: str) -> bool:
    """Whether a row's first cell starts with `#`, and is not a spreadsheet's error."""
    return cell.startswith("#") and cell.casefold() not in _SHEET_ERRORS


def number(text: str) -> float | None:
    """The finite number that a text spells, with a decimal point or comma."""
    text = unicodedata.normalize("NFKC", text).strip().replace("−", "-")
    if grouped := _GROUPED.fullmatch(text):
        text = text.replace(grouped[1] or " ", "")
    if not _NUMBER.fullmatch(text):
        return None
    value = float(text.replace(",", "."))
    return value if math.isfinite(value) else None


def _folded(word: str) -> str:
    word = unicodedata.normalize("NFKC", word).removesuffix(".")
    return word.casefold() if len(word) > 1 else word


def tidy(values: Sequence[str]) -> list[str]:
    """One spelling for each class, and "" where it is missing.

    `1`, `+1` and `1.0` are one class, as are spellings that differ only in spaces, a final full
    stop, width, or case (but not that of single letters). `NA` and its kin mean missing, unless
    they are one of two classes.
    """
    words = {value: " ".join(value.split()) for value in set(values)}
    present = {word for word in words.values() if word and word.casefold() not in _MISSING}
    numbers = {word: number(word) for word in present}
    if len({word.casefold() for word in present}) == 1 and None in numbers.values():
        present = set(words.values()) - {""}
    spelling = {}
    if all(value is not None and value.is_integer() for value in numbers.values()) and not any(
        re.match("0[0-9]", word) for word in present
    ):
        spelling = {word: str(int(value or 0)) for word, value in numbers.items()}
    else:
        commonest: dict[str, str] = {}
        for word, _ in Counter(words[value] for value in values).most_common():
            if word in present:
                spelling[word] = commonest.setdefault(_folded(word), word)
    return [spelling.get(words[value], "") for value in values]


def as_array(labels: Sequence[str]) -> np.ndarray:
    """Integers if every class is one, and text otherwise."""
    if all(re.fullmatch("0|-?[1-9][0-9]{0,17}", label) for label in set(labels)):
        return np.array(list(map(int, labels)), dtype=np.int64)
    return np.array(labels, dtype=str)


def why_not_classes(labels: Sequence[str]) -> str:
    """Why tidy labels cannot be classes, or "" if they can."""
    distinct = list(dict.fromkeys(filter(None, labels)))
    numbers = [value for value in map(number, distinct) if value is not None]
    examples = ", ".join(distinct[:3])
    if not distinct:
        return "is empty"
    fractions = any(not value.is_integer() for value in numbers)
    if len(distinct) > 2 and len(numbers) > len(distinct) / 2 and fractions:
        return (
            f"is continuous ({examples}, ...), and graphgram only classifies. "
            "Cut it into classes at a threshold"
        )
    if len(distinct) > MAX_CLASSES:
        return (
            f"has {len(distinct):,} distinct values ({examples}, ...), past the limit of "
            f"{MAX_CLASSES} classes. If it is continuous, cut it into classes at a threshold"
        )
    return ""


def looks_like_classes(labels: Sequence[str]) -> bool:
    filled = list(filter(None, labels))
    repeats = 2 <= len(set(filled)) <= max(2, len(filled) / 2) and (
        len(set(labels)) < max(3, len(labels))
    )
    return repeats and len(filled) >= len(labels) / 2 and not why_not_classes(labels)


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)]


def has_class_name(name: str) -> bool:
    return not _CLASS_NAMES.isdisjoint(_words(name))


def id_name(names: Iterable[str], wanted: str | None = None) -> str | None:
    """The column named `wanted`, or else the one whose name best says that it identifies."""
    names = sorted(names)
    if wanted is not None:
        return next((name for name in names if key(name) == key(wanted)), None)
    names = [name for name in names if not has_class_name(name)]
    for word in _ID_NAMES:
        whole = [name for name in names if key(name) == word]
        ending = [name for name in names if _words(name)[-1:] == [word]]
        if whole or ending:
            return (whole or ending)[0]
    return None


def choose_column(where: str, columns: Mapping[str, Sequence[str]], wanted: str | None) -> str:
    """The column of classes: the `wanted` one, or the only one that name and content point to."""
    listed = ", ".join(map(repr, columns))
    if not columns:
        raise InputError(f"{where}: no graph has a class")
    if wanted is not None:
        found = [wanted] if wanted in columns else [n for n in columns if key(n) == key(wanted)]
        if not found:
            raise InputError(f"{where}: no column of classes is named {wanted!r}. It has {listed}.")
    else:
        plausible = [name for name in columns if looks_like_classes(tidy(columns[name]))]
        named = list(filter(has_class_name, columns))
        found = [name for name in named if name in plausible] or named or plausible or list(columns)
    if len(found) > 1:
        raise InputError(
            f"{where}: the classes could be in any of {', '.join(map(repr, found))}. "
            "Name one with --label (in Python or the workflow's config, `label`)."
        )
    return found[0]
