"""Ways to combine several graphs on the same vertices, on the same draws of labels."""

from typing import Any

import numpy as np
import pandas as pd

from graphgram.graphs.network import Network, intersection, union
from graphgram.papers.shivanna.data import Data
from graphgram.papers.shivanna.draws import accuracy, draw_labels, measure
from graphgram.papers.shivanna.plan import Settings
from graphgram.transduction.fill import leaders
from graphgram.transduction.labels import Labels
from graphgram.transduction.spore import MklSpore, Spore


class UniformSpore(MklSpore):
    def _weights(self, networks: list[Network], labels: Labels, C: float) -> np.ndarray:
        return np.full(len(networks), 1 / len(networks))


def run(data: Data, settings: Settings) -> pd.DataFrame:
    options, networks = settings["spore"], data.networks
    combined: dict[str, tuple[Spore, Any]] = {"mkl-spore": (MklSpore(**options), networks)}
    if settings["iip"] and len(data.y) <= settings["small"]:
        combined["mkl-spore-iip"] = MklSpore(method="spore-iip", **options), networks
    combined["uniform"] = UniformSpore(**options), networks
    combined["union"] = Spore(**options), union(networks)
    combined["intersection"] = Spore(**options), intersection(networks)

    rows = []
    for draw in settings["draws"]:
        shown = draw_labels(data, settings["seed"], draw, settings["fraction"])
        found = {
            method: measure(data, shown, model.fit, graph, shown)[1]
            for method, (model, graph) in combined.items()
        }
        votes, alone = np.zeros((len(data.y), data.y.max() + 1)), {}
        for k, (name, network) in enumerate(data.graphs.items()):
            model, row = measure(data, shown, Spore(**options).fit, network, shown)
            best = leaders(model.scores_.reshape(len(shown), -1))
            votes += best / best.sum(axis=1, keepdims=True)
            for column, method in (("weight", "mkl-spore"), ("weight_iip", "mkl-spore-iip")):
                row[column] = combined[method][0].weights_[k].round(4) if method in found else None
            alone[f"only {name}"] = row
        found["vote"] = {key: row[key] for key in ("n", "labelled")}
        found["vote"]["accuracy"] = accuracy(data, shown, votes)
        key = {"dataset": data.name, "draw": draw, "fraction": settings["fraction"]}
        rows += [key | {"method": method} | row for method, row in (found | alone).items()]
    return pd.DataFrame(rows)
