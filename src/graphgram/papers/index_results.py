"""The sections of results/index.html on the tables and figures: each finding first, then rows."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path

import pandas as pd

from graphgram._utils.files import PathLike
from graphgram.papers.verdicts.claim import NOT_TESTED, VERDICTS
from graphgram.report.html import Block, Fold, Image, Section, Table
from graphgram.report.tables import RECORDED, read_table

_SHORT = 16  # rows: a longer table is folded away
# A figure stands with the table of its own name, or with the one given here.
_TABLE_OF = {"pi_error": "table1", "delta_epsilon": "controls"}


def folded(cells: pd.DataFrame) -> Block:
    return (
        Table(cells) if len(cells) <= _SHORT else Fold(f"All {len(cells):,} rows", [Table(cells)])
    )


def _read(path: PathLike) -> tuple[str, str, pd.DataFrame]:
    """The page says once that it was drawn from the record."""
    title, note, cells = read_table(path)
    return title, note.removeprefix(RECORDED).strip(), cells


class Results:
    def __init__(
        self, tables: Sequence[PathLike], figures: Sequence[PathLike], captions: Mapping[str, str]
    ) -> None:
        self.tables = {Path(path).stem: _read(path) for path in tables}
        self.figures = {Path(path).stem: path for path in figures}
        self.captions = captions
        self.claims = self.tables["verdicts"][2]

    def verdicts(self) -> Section:
        title, note, claims = self.tables["verdicts"]
        blocks: list[Block] = []
        for paper, rows in claims.groupby("Paper", sort=False):
            counts = rows["Verdict"].value_counts()
            tally = ", ".join(f"{name} ({counts[name]})" for name in VERDICTS if name in counts)
            blocks.append(f"The {len(rows)} claims of {paper}: {tally}.")
            blocks.append(Table(rows[["Claim", "Verdict", "Published", "Ours"]]))
        rules = Fold("The rule for each claim", [Table(claims[["Claim", "Rule", "Table"]])])
        return Section(title, [note, *blocks, rules])

    def sections(self, wanted: Callable[[str], bool]) -> Iterator[Section]:
        """A section for each table, and then for each caption of the other figures."""
        for stem in filter(wanted, self.tables):
            if stem != "verdicts" and not stem.endswith("_summary"):
                yield self._table(stem)
        alone = [s for s in self.figures if wanted(s) and _TABLE_OF.get(s, s) not in self.tables]
        for (title, text), stems in groupby(alone, self._caption):
            yield Section(title, [text, *(Image(self.figures[stem]) for stem in stems)])

    def _caption(self, stem: str) -> tuple[str, str]:
        """The first line of a caption's file is its title."""
        title, _, text = Path(self.captions[stem]).read_text(encoding="utf-8").partition("\n")
        return title, " ".join(text.split())

    def _table(self, stem: str) -> Section:
        title, note, cells = self.tables[stem]
        blocks = [note, *self._summary(stem)]
        for name, path in self.figures.items():
            if _TABLE_OF.get(name, name) == stem:
                blocks.append(Image(path, ". ".join(self._caption(name))))
        return Section(title, blocks if cells.empty else [*blocks, folded(cells)])

    def _summary(self, stem: str) -> Iterator[Block]:
        """A table's own summary, or its rows of means, or else what it says of the claims."""
        cells = self.tables[stem][2]
        means = cells[cells.iloc[:, 0] == "(mean)"]
        claims = self.claims[
            (self.claims["Table"] == stem) & (self.claims["Verdict"] != NOT_TESTED)
        ]
        if summary := self.tables.get(f"{stem}_summary"):
            yield Table(summary[2], summary[1])
        elif len(cells) > _SHORT and len(means):
            yield Table(means.loc[:, means.ne("").any()])
        elif len(cells) > _SHORT and len(claims):
            yield Table(claims[["Claim", "Verdict", "Ours"]])
