"""The objective and the accuracy after each step of the paper's algorithm."""

import pandas as pd

from graphgram.papers.shivanna.data import Data
from graphgram.papers.shivanna.draws import accuracy, draw_labels, rounded
from graphgram.papers.shivanna.plan import Settings
from graphgram.transduction.fill import harmonic_fill
from graphgram.transduction.iip import iterate
from graphgram.transduction.labels import as_labels
from graphgram.transduction.margin import Labelled
from graphgram.transduction.memory import MAX_GIGABYTES, require_memory
from graphgram.transduction.splitting import solve_exact


def run(data: Data, settings: Settings) -> pd.DataFrame:
    data, network = data.two_class(), data.networks[0]
    require_memory(network.n, float(network.n) ** 2, MAX_GIGABYTES, advice="")
    C, beta = settings["spore"]["C"], settings["spore"]["beta"]
    rows = []
    for draw in settings["draws"]:
        shown = draw_labels(data, settings["seed"], draw, settings["fraction"])
        labels = as_labels(shown, network.n)
        problem = Labelled(network, labels.vertices, labels.signs[0])
        optimum = solve_exact(problem, C, beta, tol=1e-5, max_iter=2000)
        for number, step in enumerate(iterate(problem, C, beta, settings["steps"])):
            scores = network.matrix(step.values)[:, labels.vertices] @ step.coef
            scores, _ = harmonic_fill(network, scores[:, None], labels.vertices)
            rows.append(
                {
                    "dataset": data.name,
                    "draw": draw,
                    "step": number,
                    "objective": rounded(step.objective),
                    "optimum": rounded(optimum.lower),
                    "accuracy": accuracy(data, shown, scores),
                }
            )
    return pd.DataFrame(rows)
