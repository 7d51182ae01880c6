"""The paper's algorithm with its steps, C and β tuned on the revealed labels, as baselines are."""

from collections.abc import Iterator
from itertools import product
from typing import Any, Self

import numpy as np
import pandas as pd

from graphgram.graphs.network import Network, as_network
from graphgram.papers.shivanna.data import Data
from graphgram.papers.shivanna.draws import measure, on_each_draw
from graphgram.papers.shivanna.plan import Settings
from graphgram.transduction.base import Transducer, credit, folds
from graphgram.transduction.fill import harmonic_fill
from graphgram.transduction.iip import Iterate, iterate
from graphgram.transduction.labels import Labels, as_labels
from graphgram.transduction.margin import Labelled
from graphgram.transduction.memory import MAX_GIGABYTES, require_memory
from graphgram.transduction.spore import BETA_GRID, C_GRID

# The search at one C and β ends after this many steps without a gain on the held-out labels.
PATIENCE = 3


class TunedIip(Transducer):
    """IIP, stopped at the step and run with the C and β that best predict held-out labels.

    The folds are the baselines', and the grid is `spore-cv`'s. One run in each fold scores every
    number of steps up to `steps`. Ties go to `C` and `beta` as given, and then to fewer steps.
    """

    def __init__(self, C: float = 1.0, beta: float = 1.0, steps: int = 10) -> None:
        self.C = C
        self.beta = beta
        self.steps = steps

    def fit(self, X: Any, y: Any) -> Self:
        network = as_network(X)
        labels = as_labels(y, network.n)
        require_memory(network.n, len(labels.signs) * network.n**2.0, MAX_GIGABYTES, advice="")
        start = Iterate.start(network, np.float32)
        right = {
            (C, beta, step): count
            for C, beta in dict.fromkeys([(self.C, self.beta), *product(C_GRID, BETA_GRID)])
            for step, count in enumerate(self._held_out(start, labels, C, beta), 1)
        }
        self.C_, self.beta_, self.steps_ = max(right, key=right.__getitem__)
        path = scores_by_step(start, labels, self.C_, self.beta_, self.steps)
        self._record(labels, [next(path) for _ in range(self.steps_)][-1], [network])
        return self

    def _held_out(self, start: Iterate, labels: Labels, C: float, beta: float) -> list[float]:
        """How many held-out labels are right after one step, after two, and so on."""
        masks = folds(labels)
        paths = [scores_by_step(start, labels.subset(~m), C, beta, self.steps) for m in masks]
        right: list[float] = []
        for step in range(self.steps):
            counts = [
                _right(start.network, labels, hidden, next(path))
                for hidden, path in zip(masks, paths, strict=True)
            ]
            right.append(round(sum(counts), 9))
            if step - np.argmax(right) == PATIENCE:
                break
        return right


def scores_by_step(
    start: Iterate, labels: Labels, C: float, beta: float, steps: int
) -> Iterator[np.ndarray]:
    """After each step, the scores of the kernel that IIP would return: its best so far."""
    network, n = start.network, start.network.n
    problems = [Labelled(network, labels.vertices, y) for y in labels.signs]
    runs = [iterate(problem, C, beta, steps, start) for problem in problems]
    best = [next(run) for run in runs]
    for latest in zip(*runs, strict=True):
        best = [min(pair, key=lambda s: s.objective) for pair in zip(best, latest, strict=True)]
        scores = np.zeros((len(best), n))
        for row, step in zip(scores, best, strict=True):  # K z, without building K.
            row[labels.vertices] = step.coef
            ends = (network.rows, network.cols), (network.cols, network.rows)
            row += sum(np.bincount(i, step.values * row[j], n) for i, j in ends)
        yield scores.T


def _right(network: Network, labels: Labels, hidden: np.ndarray, scores: np.ndarray) -> float:
    truth = np.zeros(network.n, dtype=int)
    truth[labels.vertices] = labels.codes
    scores, _ = harmonic_fill(network, scores, labels.vertices[~hidden])
    return float(credit(scores, truth)[labels.vertices[hidden]].sum())


def run(data: Data, settings: Settings) -> pd.DataFrame:
    model = TunedIip(**{name: settings["spore"][name] for name in ("C", "beta", "steps")})

    def fit(method: str, shown: np.ndarray) -> dict[str, Any]:
        _, row = measure(data, shown, model.fit, data.networks[0], shown)
        return row | {"C": model.C_, "beta": model.beta_, "steps": model.steps_}

    return on_each_draw(data, settings, fit)
