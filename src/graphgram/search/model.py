"""The former names of `graphgram.models`, until `select` and `predict` have moved."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from graphgram import models
from graphgram._utils.files import PathLike
from graphgram.models.folder import is_weights_file as is_weights_file


@dataclass(frozen=True)
class Model:
    classifier: Any
    kind: str
    node_labels: list[str]


def save_model(model: Model, folder: PathLike) -> list[Path]:
    model.classifier.input_, model.classifier.node_labels_ = model.kind, model.node_labels
    return models.save_model(model.classifier, folder)


def load_model(folder: PathLike) -> Model:
    fitted = models.load_model(folder)
    return Model(fitted, fitted.input_, fitted.node_labels_)
