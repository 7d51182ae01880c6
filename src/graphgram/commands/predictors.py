"""The rows that `predict` writes, for a model of either format."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from graphgram._utils.files import PathLike
from graphgram.commands.batches import apply_to_valid
from graphgram.graphs import Graphs
from graphgram.io.records import Record, parse
from graphgram.learning.model import Model
from graphgram.models import open_model
from graphgram.report.fit_columns import ABOUT_THE_GRAPH, target_cells, target_header
from graphgram.search import outcomes
from graphgram.search.classifier import KernelClassifier

Row = Sequence[Any]


@dataclass
class Tally:
    """What was met among some records."""

    total: int = 0
    invalid: int = 0
    familiar: int = 0  # valid, and with a node label that the model knows
    noted: int = 0
    remarks: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Tally") -> None:
        self.total += other.total
        self.invalid += other.invalid
        self.familiar += other.familiar
        self.noted += other.noted
        self.remarks += other.remarks


class Predictor:
    """A row is the id, the answers, the status, and what there is to say about the graph."""

    answers: list[str]
    about: Sequence[str]
    kind: str | None  # of the training file
    node_labels: set[str]  # those of the training graphs, if the model tells
    classes: Sequence[Any]  # each target's

    def _cells(self, graphs: Graphs) -> list[Row]:
        """The `answers` and `about` of each graph."""
        raise NotImplementedError

    @property
    def header(self) -> list[str]:
        return ["id", *self.answers, "status", *self.about]

    def rows(self, raws: list[Record]) -> tuple[list[Row], Tally]:
        """A row for each of the unparsed records, valid or not."""
        records, split = list(map(parse, raws)), len(self.answers)
        found = (cells for part in apply_to_valid(self._cells, records) for cells in part)
        rows: list[Row] = []
        tally = Tally(total=len(records))
        for record in records:
            if record.error:
                cells: Row = [None] * (split + len(self.about))
                status = f"invalid: {record.place}: {record.error}"
                tally.invalid += 1
            else:
                cells, status = next(found), "ok"
                tally.noted += bool(cells[-1])
                tally.familiar += not self.node_labels.isdisjoint(record.nodes)
                tally.remarks.update(record.remarks)
            rows.append([one_line(record.id), *cells[:split], status, *cells[split:]])
        return rows, tally


def one_line(text: str) -> str:
    return " ".join(text.replace("\t", " ").splitlines())


class SelectPredictor(Predictor):
    def __init__(self, classifier: KernelClassifier) -> None:
        self.classifier = classifier
        self.answers, self.about = ["prediction", "score"], ["note"]
        self.kind, self.node_labels = classifier.input_, set(classifier.node_labels_ or ())
        self.classes = [classifier.classes_]

    def _note(self, graphs: Graphs, start: int, stop: int) -> str:
        labels = {graphs.label_names[code] for code in graphs.node_labels[start:stop].tolist()}
        unseen = sorted(labels - self.node_labels) if self.node_labels else []
        shown = ", ".join(unseen[:8]) + ", ..." * (len(unseen) > 8)
        return f"never seen in training: {shown}" if unseen else ""

    def _cells(self, graphs: Graphs) -> list[Row]:
        decisions = self.classifier.decisions(graphs)
        names = map(str, self.classifier.classes_[outcomes.predict(decisions)])
        ends = zip(graphs.node_ptr[:-1], graphs.node_ptr[1:], strict=True)
        notes = (self._note(graphs, start, stop) for start, stop in ends)
        return list(zip(names, decisions.max(axis=1).tolist(), notes, strict=True))


class FitPredictor(Predictor):
    def __init__(self, model: Model) -> None:
        self.model = model
        self.answers, self.about = target_header(model.names, model.classes), ABOUT_THE_GRAPH
        self.kind, self.node_labels = model.kind, set(model.node_labels)
        self.classes = model.classes

    def _cells(self, graphs: Graphs) -> list[Row]:
        found = self.model.predict(graphs)
        columns = [
            cells
            for column, classes in zip(found.columns, self.classes, strict=True)
            for cells in target_cells(column, classes)
        ]
        nearest = list(map(one_line, found.nearest))
        return list(zip(*columns, nearest, found.similarity.round(3), found.notes, strict=True))


def open_predictor(folder: PathLike) -> Predictor:
    model = open_model(folder)
    return FitPredictor(model) if isinstance(model, Model) else SelectPredictor(model)
