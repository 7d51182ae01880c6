"""Every method on the same draws of labels, on one graph."""

from functools import cache

import pandas as pd

from graphgram.papers.shivanna.data import Data
from graphgram.papers.shivanna.draws import draw_labels, measure
from graphgram.papers.shivanna.plan import Settings, methods_at
from graphgram.transduction.bounds import both_thetas, theorem4_parameters
from graphgram.transduction.methods import fit_method


def run(data: Data, settings: Settings) -> pd.DataFrame:
    thetas = cache(lambda: [float(theta) for theta in both_thetas(data.networks[0])])
    rows = []
    for draw in settings["draws"]:
        for fraction, method in methods_at(settings, len(data.y)):
            shown = draw_labels(data, settings["seed"], draw, fraction)
            name, options = method, settings["spore"]
            if method == "spore-theta":  # ϑ depends on the graph alone, so all draws share it.
                C, beta = theorem4_parameters(thetas()[0], thetas()[1], int((shown >= 0).sum()))
                name, options = "spore", {**options, "C": C, "beta": beta}
            _, row = measure(data, shown, fit_method, name, data.networks, shown, **options)
            key = {"dataset": data.name, "draw": draw, "fraction": fraction, "method": method}
            rows.append(key | {"headline": fraction == settings["fraction"]} | row)
    return pd.DataFrame(rows)
