"""π-preselection (Oneto et al., section VII-A) on one or several training sets at once.

The first pass gives every configuration its π. The second cross-validates each kernel's
shortlist. One Gram matrix is held at a time, and all of a pass's fits on it run side by side.
"""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np
import pandas as pd
from tqdm import tqdm

from graphgram.complexity import rcr
from graphgram.graphs import Graphs
from graphgram.kernels import limits
from graphgram.papers.oneto import sweep
from graphgram.papers.oneto.protocol import Protocol
from graphgram.search import fitting, outcomes
from graphgram.search.grid import Candidate
from graphgram.search.journal import Arrays, Journal
from graphgram.search.shortlist import shortlist

COSINE = Protocol(normalization="cosine", backend="native")
MATRIX_COPIES = 5  # at the peak: the kernel's running sums, the matrix, and the solver's copies

Metric = Callable[[np.ndarray, np.ndarray], float]


@dataclass(frozen=True)
class Trial:
    """A search on the graphs `train`, which never sees the classes of the graphs `test`."""

    train: np.ndarray  # ascending
    splits: list[tuple[np.ndarray, np.ndarray]]  # positions within `train`
    test: np.ndarray


@dataclass(frozen=True)
class Result:
    """One trial's findings, with a row for each configuration.

    `table` has kernel, the parameters, C, rcr, train_ramp, train_01, pi, shortlisted and converged.
    """

    table: pd.DataFrame
    scores: dict[str, np.ndarray]  # by metric: configurations × splits, NaN off the shortlist
    decisions: np.ndarray  # on the graphs `test`

    def best(self, metric: str, kernel: str | None = None) -> int:
        """The row with the best mean score. Ties go to the lower π, then to the earlier row."""
        means = np.nan_to_num(self.scores[metric].mean(axis=1).round(12), nan=-np.inf)
        allowed = self.table["shortlisted"] & (kernel is None or self.table["kernel"] == kernel)
        return int(np.lexsort((self.table["pi"].round(9), -means, ~allowed))[0])


@dataclass
class Search:
    """Every trial has the same number of splits."""

    graphs: Graphs
    codes: np.ndarray
    candidates: list[Candidate]
    trials: list[Trial]
    epsilon: float  # infinite for the whole grid
    metrics: Mapping[str, Metric]
    class_weight: outcomes.Weights = None
    journal: Journal = field(default_factory=Journal)
    verbose: bool = False

    def run(self) -> list[Result]:
        """A result for each trial."""
        self._check_limits()
        names = {c: repr(candidate) for c, candidate in enumerate(self.candidates)}
        scored = self._pass("scoring", names, self._score)
        results = [self._result(scored, t) for t in range(len(self.trials))]

        starts = np.cumsum([0, *(len(candidate.Cs) for candidate in self.candidates)])
        listed = np.hsplit(np.array([r.table["shortlisted"] for r in results]), starts[1:-1])
        names = {c: f"{name} {listed[c].tolist()}" for c, name in names.items() if listed[c].any()}
        validated = self._pass(
            "cross-validating", names, lambda K, c: self._validate(K, c, listed[c])
        )
        for c, found in validated.items():
            for t, result in enumerate(results):
                chosen = np.flatnonzero(listed[c][t])
                result.table.loc[starts[c] + chosen, "converged"] &= found["converged"][t, chosen]
                for name, scores in result.scores.items():
                    scores[starts[c] + chosen] = found[name][t, chosen]
        return results

    def _check_limits(self) -> None:
        """Refuse now what would fail hours later: too little memory, or features that explode."""
        graphs = self.graphs
        advice = "Choose the kernel on a sample of the graphs: predicting takes any number."
        limits.check_matrix(len(graphs), len(graphs), MATRIX_COPIES, advice)
        arcs = np.diff(graphs.edge_ptr[graphs.node_ptr])
        hardest = {graphs.sizes.argmax(), arcs.argmax(), (arcs / graphs.sizes.clip(1)).argmax()}
        for deepest in {candidate.kernel: candidate for candidate in self.candidates}.values():
            deepest.build().hashed_features(graphs[sorted(hardest)])

    def _matrices(self, wanted: list[int]) -> Iterator[np.ndarray]:
        for kernel, group in groupby((self.candidates[c] for c in wanted), lambda one: one.kernel):
            settings = [candidate.setting for candidate in group]
            yield from sweep.matrices(self.graphs, kernel, settings, COSINE)

    def _pass(
        self, title: str, steps: dict[int, str], work: Callable[[np.ndarray, int], Arrays]
    ) -> dict[int, Arrays]:
        """Work on each candidate's matrix, unless the journal holds the step of that name."""
        kept = {c: self.journal.load(step) for c, step in steps.items()}
        done = {c: arrays for c, arrays in kept.items() if arrays is not None}
        if done and self.verbose:
            print(f"Continuing: {len(done)} of {len(steps)} are done {title}.", file=sys.stderr)
        pending = [c for c in steps if c not in done]
        matrices = self._matrices(pending)
        with tqdm(
            desc=title,
            total=len(steps),
            initial=len(done),
            unit="matrix",
            mininterval=0.2 if sys.stderr.isatty() else 10,
            disable=not self.verbose,
        ) as bar:
            for c in pending:
                done[c] = work(next(matrices), c)
                self.journal.save(steps[c], done[c])
                bar.update()
        return done

    def _lanes(self, training_sets: Sequence[np.ndarray]) -> list[np.ndarray]:
        return [fitting.lane(self.codes, train, self.class_weight) for train in training_sets]

    def _score(self, K: np.ndarray, c: int) -> Arrays:
        """For each trial, the parts of π at each C, and the decisions on its test graphs."""
        Cs, lanes = self.candidates[c].Cs, self._lanes([trial.train for trial in self.trials])
        decisions, converged = fitting.fit_lanes(K, self.codes, Cs, lanes)
        found: Arrays = {}
        for t, trial in enumerate(self.trials):
            ratio = rcr(K if len(trial.train) == len(K) else K[np.ix_(trial.train, trial.train)])
            arrays = {
                "rcr": np.full(len(Cs), ratio),
                **fitting.training_errors(self.codes, decisions[t], lanes[t]),
                "converged": converged[t],
                "decisions": decisions[t][:, trial.test],
            }
            found |= {f"{name}-{t}": values for name, values in arrays.items()}
        return found

    def _result(self, scored: dict[int, Arrays], t: int) -> Result:
        """A trial's shortlist, with its scores yet to be filled in."""

        def column(name: str) -> np.ndarray:
            return np.concatenate([scored[c][f"{name}-{t}"] for c in sorted(scored)])

        table = pd.DataFrame(
            {"kernel": one.kernel, **one.setting, "C": C} for one in self.candidates for C in one.Cs
        )
        for name in ("rcr", "train_ramp", "train_01", "converged"):
            table[name] = column(name)
        table["pi"] = table["rcr"] + table["train_ramp"]
        table["shortlisted"] = shortlisted(table["kernel"], table["pi"], self.epsilon)
        shape = len(table), len(self.trials[t].splits)
        return Result(table, {m: np.full(shape, np.nan) for m in self.metrics}, column("decisions"))

    def _validate(self, K: np.ndarray, c: int, listed: np.ndarray) -> Arrays:
        """Each split's scores wherever `listed`. Like them, it is indexed by trial, then by C."""
        places = np.flatnonzero(listed.any(axis=0))
        folds = [
            (t, k, self.trials[t].train[fit], self.trials[t].train[held])
            for t in np.flatnonzero(listed.any(axis=1))
            for k, (fit, held) in enumerate(self.trials[t].splits)
        ]
        Cs = [self.candidates[c].Cs[place] for place in places]
        fits = fitting.fit_lanes(K, self.codes, Cs, self._lanes([fold[2] for fold in folds]))
        shape = *listed.shape, len(self.trials[0].splits)
        scores = {name: np.full(shape, np.nan) for name in self.metrics}
        solved = np.ones(listed.shape, bool)
        for (t, k, _, held), decisions, converged in zip(folds, *fits, strict=True):
            solved[t, places] &= converged
            for name, metric in self.metrics.items():
                scores[name][t, places, k] = [metric(self.codes[held], f[held]) for f in decisions]
        return {"converged": solved, **scores}


def shortlisted(kernels: pd.Series, pi: pd.Series, epsilon: float) -> np.ndarray:
    """Which configurations are on their own kernel's shortlist."""
    listed = np.zeros(len(pi), bool)
    for rows in pi.groupby(kernels).indices.values():
        listed[rows[shortlist(pi.to_numpy()[rows], epsilon)]] = True
    return listed
