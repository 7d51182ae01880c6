"""The tuned form of the paper's algorithm, against separate fits by the public estimator."""

from itertools import product

import numpy as np
import pytest
from transduction.cases import planted

from graphgram import Spore
from graphgram.graphs.network import as_network
from graphgram.papers.shivanna import tuning
from graphgram.transduction.base import credit, folds
from graphgram.transduction.iip import Iterate
from graphgram.transduction.labels import as_labels

# Runs of two, three and four steps project alike, so each is the start of the next.
STEPS = 4


@pytest.mark.parametrize("classes", [2, 3])
def test_one_run_gives_the_scores_of_each_number_of_steps(classes):
    A, y, _ = planted(0, classes, size=10, across=0.1)
    start, labels = Iterate.start(as_network(A)), as_labels(y, len(y))
    path = list(tuning.scores_by_step(start, labels, 2.0, 0.5, STEPS))
    assert len(path) == STEPS
    for steps in (2, 3, 4):
        model = Spore(2.0, 0.5, method="spore-iip", steps=steps).fit(A, y)
        scored = model.status_ != "filled"
        np.testing.assert_allclose(
            path[steps - 1].squeeze()[scored], model.scores_[scored], 0, 1e-8
        )


def test_no_setting_predicts_the_held_out_labels_better_than_the_chosen_one():
    A, y, truth = planted(3, size=20, inside=0.5, across=0.3, labelled=9)
    labels = as_labels(y, len(y))

    def right(C, beta, steps):
        total = 0.0
        for hidden in (labels.vertices[mask] for mask in folds(labels)):
            shown = np.where(np.isin(np.arange(len(y)), hidden), -1, y)
            model = Spore(C, beta, method="spore-iip", steps=steps).fit(A, shown)
            total += credit(model.scores_, truth)[hidden].sum()
        return total

    model = tuning.TunedIip(steps=STEPS).fit(A, y)
    found = {key: right(*key) for key in product((0.1, 1, 10), (0.1, 1), (2, 3, 4))}
    assert found[model.C_, model.beta_, model.steps_] == max(found.values()) > found[1, 1, 4]
    alone = Spore(model.C_, model.beta_, method="spore-iip", steps=model.steps_).fit(A, y)
    np.testing.assert_allclose(model.scores_, alone.scores_, atol=1e-3)


def test_with_nothing_to_hold_out_it_takes_one_step_as_set():
    A, y, _ = planted(0, labelled=1)
    model = tuning.TunedIip(C=3, beta=2).fit(A, y)
    assert (model.C_, model.beta_, model.steps_) == (3, 2, 1)
