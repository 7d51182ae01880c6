"""CPU time against n, on RBF graphs of scikit-learn's digits, even against odd."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.datasets import load_digits

from graphgram.transduction.features import feature_graph
from graphgram.transduction.methods import fit_method
from graphgram.transduction.network import as_network
from graphgram.transduction.studies.data import Data
from graphgram.transduction.studies.draws import draw_labels, rounded
from graphgram.transduction.studies.plan import Settings
from graphgram.transduction.theta import lovasz_theta


def run(data: None, settings: Settings) -> pd.DataFrame:
    X, digits = load_digits(return_X_y=True)
    order = np.random.default_rng(settings["seed"]).permutation(len(X))
    rows = []
    for place, n in enumerate(settings["sizes"]):
        adjacency = feature_graph(X[order[:n]])
        truth = Data("digits", {}, digits[order[:n]] % 2)
        shown = draw_labels(truth, settings["seed"], 0, settings["fraction"])
        fit = partial(_fit, adjacency, shown, settings["spore"])
        work: dict[str, Callable[[], Any]] = {
            "spore": partial(fit, "spore"),
            "label-spreading": partial(fit, "label-spreading"),
            "eigendecomposition": partial(np.linalg.eigh, adjacency.toarray()),
        }
        if n <= settings["small"]:
            work["spore-iip"] = partial(fit, "spore-iip")
            work["theta"] = partial(lovasz_theta, adjacency, tol=1e-2)
        for method, call in work.items():
            if place == 0:
                call()  # Loads the compiled code.
            start = time.process_time()
            call()
            rows.append(
                {"n": n, "method": method, "seconds": rounded(time.process_time() - start, 3)}
            )
    return pd.DataFrame(rows)


def _fit(adjacency: Any, shown: np.ndarray, options: Settings, method: str) -> None:
    """From the matrix on, so that finding the LS kernel is on the clock."""
    fit_method(method, [as_network(adjacency)], shown, **options)
