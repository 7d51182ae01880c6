"""π-preselection (Oneto et al., section VII-A), for the paper's protocol and for users' searches.

`score` gives every configuration its π, and `validate` cross-validates those that are listed. One
Gram matrix is held at a time, and a pass's fits on it run side by side.
"""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from graphgram.complexity import normalize, rcr
from graphgram.graphs import Graphs
from graphgram.kernels import limits, sweep
from graphgram.search import fitting, grid, outcomes
from graphgram.search.fitting import Split
from graphgram.search.journal import Arrays, Journal, Progress
from graphgram.search.shortlist import shortlisted
from graphgram.svm import Fits, SvmOptions

MATRIX_COPIES = 5  # at the peak: the kernel's running sums, the matrix, and the solver's copies

Row = dict[str, Any]
# What a configuration scores, given its splits and the fit to each one's training graphs.
Judge = Callable[[grid.Candidate, float, list[Split], Fits], Row]
# Takes a candidate's matrix and its place among the candidates.
Work = Callable[[np.ndarray, int], Iterable[Row]]


class Plan(NamedTuple):
    """A cross-validation of some of the configurations."""

    splits: list[Split]
    listed: np.ndarray  # a truth value for each configuration


@dataclass
class Search:
    """Tables are indexed by configuration, in the order of `grid.configurations`."""

    graphs: Graphs
    codes: np.ndarray
    candidates: list[grid.Candidate]
    class_weight: outcomes.Weights = None
    svm: SvmOptions = fitting.OPTIONS
    normalization: str = "cosine"
    backend: str = "native"
    journal: Journal = field(default_factory=Journal)
    progress: Progress | None = None

    def __post_init__(self) -> None:
        # Candidate c has the configurations from starts[c] up to starts[c + 1].
        self.starts = np.cumsum([0, *(len(candidate.Cs) for candidate in self.candidates)])

    def run(
        self, trials: Sequence[tuple[np.ndarray, list[Split]]], epsilon: float, judge: Judge
    ) -> list[pd.DataFrame]:
        """A whole search for each set of training graphs and its splits.

        The judge's columns are NaN off the shortlist. With an infinite `epsilon`, all are on it.
        """
        self._check_limits()
        tables = self.score([train for train, _ in trials])
        plans = []
        for table, (_, splits) in zip(tables, trials, strict=True):
            table["pi"] = table["pi_ramp"]
            table["shortlisted"] = shortlisted(table["kernel"], table["pi"], epsilon)
            plans.append(Plan(splits, table["shortlisted"].to_numpy()))
        return list(map(joined, tables, self.validate(plans, judge)))

    def score(self, training_sets: Sequence[np.ndarray]) -> list[pd.DataFrame]:
        """For each set of graphs, π and its parts. If any set leaves graphs out, the column
        `decisions` has the decision values at all graphs.
        """
        steps = {c: repr(candidate) for c, candidate in enumerate(self.candidates)}
        tables = self._by_part("scoring", steps, partial(self._score, training_sets))
        names = [candidate.kernel for candidate, _ in grid.configurations(self.candidates)]
        return [table.assign(kernel=names) for table in tables]

    def validate(
        self, plans: Sequence[Plan], judge: Judge, *, apart: bool = False
    ) -> list[pd.DataFrame]:
        """For each plan, the judge's columns on its listed configurations.

        Plans that are kept `apart` share only the matrix, so each one's `seconds` are its own.
        """
        listed = np.hsplit(np.array([plan.listed for plan in plans]), self.starts[1:-1])
        steps = {
            c: f"{candidate!r} {listed[c].tolist()}"
            for c, candidate in enumerate(self.candidates)
            if listed[c].any()
        }

        def work(K: np.ndarray, c: int) -> Iterator[Row]:
            active = np.flatnonzero(listed[c].any(axis=1)).tolist()
            for parts in [[p] for p in active] if apart else [active]:
                yield from self._validate({p: plans[p] for p in parts}, judge, K, c)

        return self._by_part("cross-validating", steps, work)

    def on_matrices(
        self, title: str, steps: dict[int, str], work: Work, numbered: bool = False
    ) -> pd.DataFrame:
        """The rows of `work` for the candidates in `steps`, unless the journal has that step.

        Each row gets the CPU `seconds` that it took, and its matrix's `seconds_gram`. If
        `numbered`, `matrix` is its candidate's place.
        """
        done = {c: kept for c, step in steps.items() if (kept := self.journal.load(step))}
        pending = [c for c in steps if c not in done]
        # A kernel that knows it will be normalised can keep its weights from overflowing.
        cosine = self.normalization == "cosine"
        kernels = [self.candidates[c].build()._with(normalize=cosine) for c in pending]
        matrices = sweep(self.graphs, kernels, self.backend)
        if not cosine:
            matrices = map(partial(normalize, method=self.normalization, copy=False), matrices)
        for c in self.progress(title, pending, len(steps)) if self.progress else pending:
            done[c] = _timed(work, matrices, c)
            self.journal.save(steps[c], done[c])
        if numbered:
            done = {c: own | {"matrix": np.full(len(own["seconds"]), c)} for c, own in done.items()}
        names = done[min(steps)]
        return pd.DataFrame({name: [v for c in steps for v in done[c][name]] for name in names})

    def fits(
        self, K: np.ndarray, Cs: Sequence[float], sets: Iterable[np.ndarray]
    ) -> Iterator[Fits]:
        """For each C, the fits to these sets of graphs."""
        return fitting.along(K, self.codes, Cs, list(map(self._lane, sets)), self.svm)

    def _lane(self, train: np.ndarray) -> np.ndarray:
        return fitting.lane(self.codes, train, self.class_weight)

    def _check_limits(self) -> None:
        """Refuse now what would fail hours later: too little memory, or features that explode."""
        graphs = self.graphs
        advice = "Choose the kernel on a sample of the graphs: predicting takes any number."
        limits.check_matrix(len(graphs), len(graphs), MATRIX_COPIES, advice)
        arcs = np.diff(graphs.edge_ptr[graphs.node_ptr])
        hardest = {graphs.sizes.argmax(), arcs.argmax(), (arcs / graphs.sizes.clip(1)).argmax()}
        for deepest in {candidate.kernel: candidate for candidate in self.candidates}.values():
            deepest.build().hashed_features(graphs[sorted(hardest)])

    def _score(self, sets: Sequence[np.ndarray], K: np.ndarray, c: int) -> Iterator[Row]:
        ratios = [rcr(K if len(train) == len(K) else K[np.ix_(train, train)]) for train in sets]
        Cs, lanes = self.candidates[c].Cs, list(map(self._lane, sets))
        for place, fits in enumerate(self.fits(K, Cs, sets)):
            for part, (ratio, lane, f) in enumerate(
                zip(ratios, lanes, fits.decisions, strict=True)
            ):
                row = fitting.pi_and_parts(ratio, self.codes, f, lane, self.svm.tol)
                if min(map(len, sets)) < len(K):
                    row["decisions"] = fitting.denoised(f, Cs[place])
                yield row | self._about(part, c, place, fits.converged[part])

    def _validate(
        self, plans: dict[int, Plan], judge: Judge, K: np.ndarray, c: int
    ) -> Iterator[Row]:
        candidate, own = self.candidates[c], slice(*self.starts[c : c + 2])
        places = np.flatnonzero(np.any([plan.listed[own] for plan in plans.values()], axis=0))
        sets = [train for plan in plans.values() for train, _ in plan.splits]
        path = self.fits(K, [candidate.Cs[place] for place in places], sets)
        for place, all_fits in zip(places.tolist(), path, strict=True):
            parts = all_fits.divided([len(plan.splits) for plan in plans.values()])
            for (part, plan), fits in zip(plans.items(), parts, strict=True):
                if plan.listed[own][place]:
                    row = judge(candidate, candidate.Cs[place], plan.splits, fits)
                    yield row | self._about(part, c, place, fits.converged)

    def _about(self, part: int, c: int, place: int, converged: np.ndarray) -> Row:
        C = self.candidates[c].Cs[place]
        return {"part": part, "place": place, "C": C, "converged": converged.all()}

    def _by_part(self, title: str, steps: dict[int, str], work: Work) -> list[pd.DataFrame]:
        """A step may come from the journal of a search with other candidates, so rows are
        numbered only here.
        """
        rows = self.on_matrices(title, steps, work, numbered=True)
        rows.index = self.starts[rows["matrix"]] + rows.pop("place").to_numpy()
        return [table for _, table in rows.groupby("part")]


def _timed(work: Work, matrices: Iterator[np.ndarray], c: int) -> Arrays:
    """The rows of the next matrix, as columns. No name keeps the matrix once they are done."""
    start, rows = time.process_time(), []
    coming = work(next(matrices), c)
    times = [time.process_time()]
    for row in coming:
        rows.append(row | {"seconds_gram": times[0] - start})
        times.append(time.process_time())
    columns = {name: np.array([row[name] for row in rows]) for name in rows[0]}
    return columns | {"seconds": np.diff(times)}


def joined(scored: pd.DataFrame, validated: pd.DataFrame) -> pd.DataFrame:
    """The first table with the second's new columns. A row has converged if it did in both."""
    table = scored.join(validated.drop(columns=scored.columns, errors="ignore"))
    table["converged"] &= validated["converged"].reindex(table.index, fill_value=True)
    return table


def best(table: pd.DataFrame, score: str, kernel: str | None = None) -> int:
    """The shortlisted row with the highest score. Ties go to the lower π, then the earlier row."""
    scores = table[score].round(12).fillna(-np.inf)
    allowed = table["shortlisted"] & (kernel is None or table["kernel"] == kernel)
    return int(np.lexsort((table["pi"].round(9), -scores, ~allowed))[0])
