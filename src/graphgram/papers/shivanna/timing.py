"""CPU time against n, on RBF graphs of scikit-learn's digits, even against odd."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.datasets import load_digits

from graphgram.papers.shivanna.data import Data
from graphgram.papers.shivanna.draws import draw_labels, rounded
from graphgram.papers.shivanna.plan import Settings
from graphgram.transduction.baselines import GraphBaseline
from graphgram.transduction.features import feature_graph
from graphgram.transduction.spore import Spore
from graphgram.transduction.theta import lovasz_theta


def run(data: None, settings: Settings) -> pd.DataFrame:
    X, digits = load_digits(return_X_y=True)
    order = np.random.default_rng(settings["seed"]).permutation(len(X))
    rows = []
    for place, n in enumerate(settings["sizes"]):
        adjacency = feature_graph(X[order[:n]])
        truth = Data("digits", {}, digits[order[:n]] % 2)
        shown = draw_labels(truth, settings["seed"], 0, settings["fraction"])
        spore, iip = Spore(**settings["spore"]), Spore(method="spore-iip", **settings["spore"])
        work: dict[str, Callable[[], Any]] = {
            "spore": partial(spore.fit, adjacency, shown),
            "label-spreading": partial(GraphBaseline("label-spreading").fit, adjacency, shown),
            "eigendecomposition": partial(np.linalg.eigh, adjacency.toarray()),
        }
        if n <= settings["small"]:
            work["spore-iip"] = partial(iip.fit, adjacency, shown)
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
