"""A claim, the tests that a run makes of it, and the verdict that follows."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from graphgram.report.tables import cell_text

VERDICTS = HOLDS, IN_PART, FAILS, NOT_TESTED = (
    "holds",
    "holds in part",
    "does not hold",
    "not tested",
)

Results = TypeVar("Results")


class Finding(NamedTuple):
    ours: str
    passes: Iterable[bool] = ()  # one for each test


class Lacking(Exception):
    """The run lacks the data for a claim. The message names them."""


@dataclass(frozen=True)
class Claim(Generic[Results]):
    key: str
    text: str
    published: str
    rule: str
    table: str  # the one that has the numbers behind it
    find: Callable[[Results], Finding]

    def judge(self, results: Results) -> dict[str, Any]:
        try:
            found = self.find(results)
        except Lacking as lacking:
            found = Finding(f"This run lacks {lacking}.")
        passes = list(map(bool, found.passes))
        return {
            "key": self.key,
            "claim": self.text,
            "published": self.published,
            "ours": found.ours,
            "verdict": verdict(passes),
            "rule": self.rule,
            "passed": sum(passes),
            "tests": len(passes),
            "table": self.table,
        }


def verdict(passes: list[bool]) -> str:
    if not passes:
        return NOT_TESTED
    return HOLDS if all(passes) else IN_PART if any(passes) else FAILS


def need(rows: pd.DataFrame, what: str, least: int = 1) -> pd.DataFrame:
    if len(rows) < least:
        raise Lacking(what)
    return rows


def span(values: Any, spec: str) -> str:
    """The least and the largest value, or one of them if they read the same."""
    ends = [cell_text(end(values), spec).replace("-", "−") for end in (np.nanmin, np.nanmax)]
    return " to ".join(dict.fromkeys(ends))


def count(passes: pd.Series) -> str:
    return f"{passes.sum()} of {len(passes)}"
