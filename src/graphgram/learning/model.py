"""A fitted model: it predicts, says how far each prediction can be trusted, and explains it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from graphgram.errors import InputError
from graphgram.gp.exact import Predictor
from graphgram.graphs import Graphs, label_code
from graphgram.graphs.convert import as_graphs
from graphgram.learning.bank import BATCH, Bank, mixed, nearest_outside
from graphgram.learning.describe import describe, is_molecules
from graphgram.learning.predictions import Predictions, Raw, calibrated
from graphgram.learning.structure import CELL_WIDTHS

UNLIKE = "unlike any training graph"
BAD_VALENCE = "has a valence or an aromatic ring that RDKit rejects"


@dataclass(frozen=True)
class Head:
    """One target's part of a model."""

    weights: np.ndarray  # of each view, and last of the noise
    rows: np.ndarray  # the bank's graphs that `predictor` speaks of
    predictor: Predictor
    calibration: np.ndarray


def familiarity(K: np.ndarray, identities: np.ndarray) -> float:
    """The similarity that all but 1 in 40 training graphs have to another, within sane limits."""
    return float(np.quantile(nearest_outside(K, identities, identities)[1], 0.025).clip(0.15, 0.5))


def label_texts(graphs: Graphs) -> list[str]:
    codes = np.unique(graphs.node_labels).tolist()
    return sorted(graphs.label_names.get(code, "") for code in codes)


@dataclass(frozen=True, eq=False)
class Model:
    names: tuple[str, ...]
    classes: tuple[np.ndarray | None, ...]
    bank: Bank
    heads: list[Head]
    strip_salts: bool
    n_graphs: int
    method: str  # "exact" or "landmarks"
    node_labels: list[str]  # those of the training graphs
    familiar: float  # a graph whose nearest is less similar than this gets a note

    @property
    def kind(self) -> str:
        return "molecules" if "atom_table" in (self.bank.graphs.node_data or {}) else "graphs"

    @property
    def n_landmarks(self) -> int | None:
        return len(self.bank.graphs) if self.method == "landmarks" else None

    @property
    def kernel_titles(self) -> dict[str, str]:
        return {view.name: view.title for view in self.bank.views}

    @property
    def kernel_weights(self) -> list[dict[str, float]]:
        """For each target, each kernel's share of the signal. With no signal they are equal."""
        kernels = [head.weights[:-1] + 1e-300 for head in self.heads]
        return [dict(zip(self.kernel_titles, (w / w.sum()).tolist(), strict=True)) for w in kernels]

    @property
    def noise_shares(self) -> list[float]:
        return [float(head.weights[-1] / head.weights.sum()) for head in self.heads]

    def as_trained(self, graphs: Graphs) -> Graphs:
        """The graphs as the training graphs were described, if they are of the same kind."""
        if self.kind == "molecules":
            if not is_molecules(graphs):
                raise InputError("the model was trained on molecules: give it SMILES or an SDF")
            return describe(graphs, self.strip_salts)
        if any(view.labelling in CELL_WIDTHS for view in self.bank.views):
            wanted = (self.bank.graphs.node_data or {})["attributes"].shape[1]
            found = (graphs.node_data or {}).get("attributes", np.empty((0, 0))).shape[1]
            if found != wanted:
                raise InputError(
                    f"the model was trained on {wanted} continuous attributes a vertex, "
                    f"and these graphs have {found}"
                )
        return graphs

    def predict(self, X: Any, coverage: float = 0.9, spread: bool = True) -> Predictions:
        """Without `spread`, the standard deviations and the intervals are NaN, which is quicker."""
        graphs = as_graphs(X, continuous=True)
        batches = np.split(np.arange(len(graphs)), range(BATCH, len(graphs), BATCH))
        parts = [(rows, self._predict(graphs[rows], coverage, spread)) for rows in batches]
        return Predictions.placed(len(graphs), parts)

    def _predict(self, graphs: Graphs, coverage: float, spread: bool) -> Predictions:
        graphs = self.as_trained(graphs) if len(graphs) else self.bank.graphs[:0]
        Ks, columns = self.bank.compare(graphs), []
        for head, classes in zip(self.heads, self.classes, strict=True):
            k = mixed(Ks, head.weights)
            k = k if len(head.rows) == k.shape[1] else k[:, head.rows]
            sd = head.predictor.sd(k) if spread else np.full(len(k), np.nan)
            raw = Raw(head.predictor.mean(k), sd)
            columns.append(calibrated(raw, head.calibration, classes, coverage))
        nearest = self.bank.graphs.ids[Ks[0].argmax(axis=1)]
        similarity = Ks[0].max(axis=1).clip(0, 1).astype(np.float64)
        return Predictions(columns, nearest, similarity, self._notes(graphs, similarity))

    def _notes(self, graphs: Graphs, similarity: np.ndarray) -> list[str]:
        notes = [[UNLIKE] if value < self.familiar else [] for value in similarity]
        seen = np.array([label_code(text) for text in self.node_labels], dtype=np.uint64)
        new = np.flatnonzero(~np.isin(graphs.node_labels, seen))
        owners = np.searchsorted(graphs.node_ptr, new, side="right") - 1
        what = "an element" if self.kind == "molecules" else "a node label"
        for g in np.unique(owners):
            codes = graphs.node_labels[new[owners == g]].tolist()
            names = ", ".join(sorted({graphs.label_names.get(code, "?") for code in codes})[:5])
            notes[g].append(f"has {what} that training never saw ({names})")
        for g in np.flatnonzero((graphs.graph_data or {}).get("bad_valence", [])):
            notes[g].append(BAD_VALENCE)
        return ["; ".join(own) for own in notes]

    def _linear(self, target: int, code: int) -> tuple[np.ndarray, float]:
        """The coefficients and the constant of a number, or of one class's log odds.

        With more than two classes, these are the odds against the classes' geometric mean.
        """
        head, classes = self.heads[target], self.classes[target]
        combine, offset = np.ones(1), 0.0
        if classes is not None and len(classes) == 2:
            slope, first, second = head.calibration
            combine, offset = combine * slope, second - first - slope / 2
        elif classes is not None:
            contrast = (np.arange(len(classes)) == code) - 1 / len(classes)
            combine, offset = head.calibration[0] * contrast, head.calibration[1:] @ contrast
        coefficients = np.zeros(len(self.bank.graphs))
        coefficients[head.rows] = head.predictor.coefficients @ combine
        return coefficients, float(head.predictor.constant @ combine + offset)

    def baseline(self, target: int = 0, code: int = 0) -> float:
        """What the shares of `explain` are added to. `code` is the class, of more than two."""
        coefficients, constant = self._linear(target, code)
        views = zip(self.bank.similarities, self.heads[target].weights[:-1], strict=True)
        return constant + sum(weight * view.baseline(coefficients) for view, weight in views)

    def explain(self, X: Any, target: int = 0) -> list[np.ndarray]:
        """Each node's share of a number, or of the log odds of the second or the best class."""
        views = list(zip(self.bank.similarities, self.heads[target].weights[:-1], strict=True))
        classes, explanations = self.classes[target], []
        for graph in map(self.as_trained, as_graphs(X, continuous=True)):
            code = 0
            if classes is not None and len(classes) > 2:
                column = self._predict(graph, 0.9, spread=False).columns[target]
                code = int(np.argmax(np.asarray(column.probabilities)))
            coefficients, _ = self._linear(target, code)
            [size] = (graph.graph_data or {}).get("given_size", graph.sizes)
            shares = np.zeros(size)
            shares[(graph.node_data or {}).get("origin", slice(None))] = sum(
                weight * view.shares(graph, coefficients) for view, weight in views
            )
            explanations.append(shares)
        return explanations

    def to_arrays(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        from graphgram.learning.storage import model_to_arrays

        return model_to_arrays(self)

    @staticmethod
    def from_arrays(description: Any, arrays: Any, kernels: Any) -> "Model":
        from graphgram.learning.storage import model_from_arrays

        return model_from_arrays(description, arrays, kernels)
