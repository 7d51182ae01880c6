"""Theorems 1 and 4 beside the errors that they bound, with half of the vertices labelled.

That is the most that either theorem allows, and so their best case.
"""

import numpy as np
import pandas as pd

from graphgram.papers.shivanna.data import Data
from graphgram.papers.shivanna.draws import draw_labels, measure, rounded
from graphgram.papers.shivanna.plan import Settings
from graphgram.transduction import bounds
from graphgram.transduction.baselines import GraphBaseline
from graphgram.transduction.blocks import Blocks
from graphgram.transduction.labels import as_labels
from graphgram.transduction.ls_kernel import ls_kernel
from graphgram.transduction.margin import Labelled
from graphgram.transduction.spore import Spore

C_GRID = np.logspace(-4, 1, 26)


def run(data: Data, settings: Settings) -> pd.DataFrame:
    data, network = data.two_class(), data.networks[0]
    theta, complement = map(float, bounds.both_thetas(network))
    _, largest = Blocks(network).repair(ls_kernel(network))
    known = int(np.sum(data.y >= 0))
    rows = []
    for draw in settings["draws"]:
        shown = draw_labels(data, settings["seed"], draw, (known // 2) / known)
        labels = as_labels(shown, network.n)
        y, m = labels.signs[0], len(labels.vertices)
        gram = Labelled(network, labels.vertices, y).gram(ls_kernel(network))
        bound, best_C = min(
            (bounds.theorem1_bound(gram, y, C, largest, network.n, fixed_kernel=True).total, C)
            for C in C_GRID
        )
        C, beta = bounds.theorem4_parameters(theta, complement, m)
        values = {"theta": theta, "theta_complement": complement, "C": C, "beta": beta}
        values |= {"theorem1": bound, "theorem4": bounds.theorem4_rate(network.n, theta, m)}
        options = {**settings["spore"], "C": C, "beta": beta}
        for name, model in (
            ("ls", GraphBaseline("ls", C=best_C)),
            ("exact", Spore(method="spore-exact", **options)),
            ("anchored", Spore(**options)),
        ):
            values[f"error_{name}"] = (
                1 - measure(data, shown, model.fit, network, shown)[1]["accuracy"]
            )
        key = {"dataset": data.name, "draw": draw, "n": network.n, "labelled": m}
        rows.append(key | {name: rounded(value, 5) for name, value in values.items()})
    return pd.DataFrame(rows)
