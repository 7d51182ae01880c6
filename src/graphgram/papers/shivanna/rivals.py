"""What a user might do in SPORE's place, on the same draws of labels."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.svm import SVC

from graphgram.papers.shivanna.data import Data
from graphgram.papers.shivanna.draws import measure, on_each_draw
from graphgram.papers.shivanna.plan import NEED_FEATURES, Settings
from graphgram.transduction.auto import VertexClassifier
from graphgram.transduction.base import Transducer
from graphgram.transduction.labels import as_labels


class Rival(Transducer):
    """The rival named `method`, with the `scores_` and `status_` that the studies read."""

    def __init__(self, method: str) -> None:
        self.method = method

    def fit(self, data: Data, y: np.ndarray) -> Self:
        labels = as_labels(y, len(y))
        if self.method == "largest-class":  # Of the revealed labels.
            scores = np.tile(np.bincount(labels.codes), (len(y), 1))
        elif self.method == "svc":
            assert data.features is not None
            svc = SVC().fit(data.features[labels.vertices], labels.codes)
            scores = np.eye(len(labels.classes))[svc.predict(data.features)]
        else:
            features = data.features if self.method == "auto-features" else None
            model: Any = VertexClassifier(folds=0).fit(data.networks[0], y, features=features)
            scores = model.label_distributions_ * (model.status_ != "undetermined")[:, None]
        self._record(labels, scores, fill_along=[])
        return self


def run(data: Data, settings: Settings) -> pd.DataFrame:
    def fit(method: str, shown: np.ndarray) -> dict[str, Any]:
        return measure(data, shown, Rival(method).fit, data, shown)[1]

    usable = [m for m in settings["methods"] if data.features is not None or m not in NEED_FEATURES]
    return on_each_draw(data, {**settings, "methods": usable}, fit)
