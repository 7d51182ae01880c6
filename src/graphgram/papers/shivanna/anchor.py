"""Accuracy against μ, from the paper's objective (μ = 0) to the LS kernel (μ = ∞)."""

import pandas as pd

from graphgram.papers.shivanna.data import Data
from graphgram.papers.shivanna.draws import draw_labels, measure
from graphgram.papers.shivanna.plan import Settings
from graphgram.transduction.spore import Spore


def run(data: Data, settings: Settings) -> pd.DataFrame:
    data, rows = data.two_class(), []
    for draw in settings["draws"]:
        shown = draw_labels(data, settings["seed"], draw, settings["fraction"])
        for mu in settings["mus"]:
            # A weak anchor barely moves the objective, so the gap must be finer for it to show.
            tol = settings["spore"]["tol"] * (min(1.0, 10 * mu) or 1.0)
            model = Spore(**{**settings["spore"], "mu": mu, "tol": tol})
            _, row = measure(data, shown, model.fit, data.networks[0], shown)
            rows.append({"dataset": data.name, "draw": draw, "mu": mu} | row)
    return pd.DataFrame(rows)
