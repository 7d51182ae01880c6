"""SPORE and the baselines on the same draws of labels, on one graph."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from graphgram.papers.shivanna.data import Data
from graphgram.papers.shivanna.draws import measure, on_each_draw
from graphgram.papers.shivanna.plan import Settings
from graphgram.transduction.bounds import both_thetas, theorem4_parameters
from graphgram.transduction.methods import fit_method


def run(data: Data, settings: Settings) -> pd.DataFrame:
    thetas = cache(lambda: [float(theta) for theta in both_thetas(data.networks[0])])

    def fit(method: str, shown: np.ndarray) -> dict[str, Any]:
        options = settings["spore"]
        if method == "spore-theta":  # ϑ depends on the graph alone, so all draws share it.
            C, beta = theorem4_parameters(thetas()[0], thetas()[1], int((shown >= 0).sum()))
            method, options = "spore", {**options, "C": C, "beta": beta}
        return measure(data, shown, fit_method, method, data.networks, shown, **options)[1]

    return on_each_draw(data, settings, fit)
