import pickle

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import config_context
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.metrics import accuracy_score, balanced_accuracy_score, make_scorer, roc_auc_score
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    StratifiedKFold,
    cross_val_score,
    cross_validate,
)
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import SVC

from graphgram import InputError, PreselectionSearchCV, rcr, read_graphs
from graphgram.kernels import KERNELS, Nspdk, WeisfeilerLehman, as_kernel, gram_matrices, identify
from graphgram.search import classifier, outcomes
from graphgram.search.classifier import KernelClassifier

GRID = {"eta": [3, 1], "C": [100, 1, 10]}


@pytest.fixture(scope="module")
def mutag(mutag_dir):
    return read_graphs(mutag_dir)


def auroc_with_ties(model, graphs, y):
    """SVC's rounding would rank the graphs that lie on a margin."""
    f = model.decision_function(graphs)
    return roc_auc_score(y, np.where(abs(abs(f) - 1) < 2e-4, np.sign(f), f))


def svc(**options):
    return SVC(kernel="precomputed", tol=1e-6, **options)


@pytest.mark.parametrize(
    "scoring, class_weight", [(None, None), ("roc_auc", "balanced"), ("balanced_accuracy", {-1: 3})]
)
def test_without_a_shortlist_it_equals_grid_search(mutag, scoring, class_weight):
    graphs, y = mutag
    shared = {"cv": StratifiedKFold(3, shuffle=True, random_state=0), "scoring": scoring}
    ours = PreselectionSearchCV("wl", GRID, epsilon=None, class_weight=class_weight, **shared)
    steps = [("k", WeisfeilerLehman(normalize=True)), ("a", svc(class_weight=class_weight))]
    theirs = GridSearchCV(Pipeline(steps), {"k__eta": GRID["eta"], "a__C": GRID["C"]}, **shared)
    if scoring == "roc_auc":
        theirs.set_params(scoring=auroc_with_ties)
    ours.fit(graphs, y), theirs.fit(graphs, y)
    for name in ("split0_test_score", "mean_test_score", "std_test_score"):
        assert ours.cv_results_[name] == pytest.approx(theirs.cv_results_[name], abs=1e-6)
    assert ours.best_score_ == pytest.approx(theirs.best_score_, abs=1e-6)
    assert ours.cv_results_["rank_test_score"][ours.best_index_] == 1
    assert ours.cv_results_["params"][ours.best_index_] == ours.best_params_
    twin = theirs.estimator.set_params(k__eta=ours.best_params_["eta"], a__C=ours.best_params_["C"])
    expected = twin.fit(graphs, y).decision_function(graphs)
    assert ours.decision_function(graphs) == pytest.approx(expected, abs=0.01)


def twins(**options):
    """Our search with no shortlist, and scikit-learn's of the same grid in the same order."""
    steps = [("k", WeisfeilerLehman(normalize=True)), ("a", svc())]
    theirs = GridSearchCV(Pipeline(steps), {"k__eta": [1, 3], "a__C": [1, 10]}, **options)
    return PreselectionSearchCV(
        "wl", {"eta": [1, 3], "C": [1, 10]}, epsilon=None, **options
    ), theirs


def test_a_callable_refit_chooses_the_model(mutag):
    graphs, y = mutag
    ours, theirs = twins(cv=3, refit=lambda results: results["mean_test_score"].argmin())
    ours.fit(graphs, y), theirs.fit(graphs, y)
    assert ours.best_index_ == theirs.best_index_
    assert not hasattr(ours, "best_score_") and not hasattr(theirs, "best_score_")
    assert ours.decision_function(graphs) == pytest.approx(
        theirs.decision_function(graphs), abs=0.01
    )
    for refit, error in ((lambda results: 0.5, TypeError), (lambda results: 4, IndexError)):
        for search in (ours, theirs):
            with pytest.raises(error):
                search.set_params(refit=refit).fit(graphs[:30], y[:30])


def test_a_callable_scorer_gets_the_graphs_and_a_model(mutag):
    graphs, y = mutag

    def by_size(model, X, y):
        assert isinstance(X, list)
        return np.average(y * model.decision_function(X), weights=[one.sizes[0] for one in X])

    ours, theirs = (search.fit(list(graphs), y) for search in twins(cv=3, scoring=by_size))
    for name in ("split2_test_score", "mean_test_score"):
        assert ours.cv_results_[name] == pytest.approx(theirs.cv_results_[name], abs=2e-3)


def test_metadata_is_routed_as_in_grid_search(mutag):
    graphs, y = mutag[0][:90], mutag[1][:90]
    groups, weights = np.arange(90) // 4, np.arange(90) % 5 + 1.0
    with config_context(enable_metadata_routing=True):
        scoring = make_scorer(accuracy_score).set_score_request(sample_weight=True)
        ours, theirs = twins(cv=GroupKFold(2), scoring=scoring)
        theirs.estimator["a"].set_fit_request(sample_weight=False)
        params, found = {"groups": groups, "sample_weight": weights}, []
        for search in (ours, theirs):
            pipeline = make_pipeline(FunctionTransformer(), search).fit(graphs, y, **params)
            nested = cross_validate(
                search, graphs, y, cv=GroupKFold(2), params=params, return_estimator=True
            )
            inner = [one.cv_results_["mean_test_score"] for one in (search, *nested["estimator"])]
            scores = pipeline.score(graphs, y), pipeline.score(graphs, y, sample_weight=weights)
            found.append(np.hstack([*inner, *scores]))
        assert found[0] == pytest.approx(found[1])
        plain = [make_pipeline(FunctionTransformer(), search) for search in twins(cv=2)]
        assert plain[0].fit(graphs, y).score(graphs, y) == plain[1].fit(graphs, y).score(graphs, y)
    with pytest.raises(TypeError, match="sample_weight only with metadata routing"):
        ours.fit(graphs, y, **params)


def test_a_users_kernel_with_parameters_of_any_type(mutag):
    class Powered(Nspdk):  # whose own sweep knows nothing of these blocks
        def __init__(self, eta=1, powers=None, *, normalize=False):
            self.eta, self.powers, self.normalize = eta, powers, normalize

        def _blocks(self, graphs):
            for block in Nspdk(self.eta, 1)._blocks(graphs):
                yield block._replace(values=block.values ** np.prod(self.powers or 1))

    graphs, y = mutag[0][:60], mutag[1][:60]
    grid = {"eta": [2, 1], "powers": [None, [2, 1]]}
    ours = PreselectionSearchCV(Powered(), grid | {"C": [10]}, epsilon=None, cv=2).fit(graphs, y)
    pipeline = Pipeline([("k", Powered(normalize=True)), ("a", svc(C=10))])
    theirs = GridSearchCV(pipeline, {f"k__{name}": grid[name] for name in grid}, cv=2).fit(
        graphs, y
    )
    assert ours.cv_results_["mean_test_score"] == pytest.approx(
        theirs.cv_results_["mean_test_score"]
    )
    for setting, K in gram_matrices(graphs, Powered(powers=[2]), [{"eta": 1}, {"eta": 2}]):
        features = Powered(powers=[2], **setting).features(graphs)
        assert pytest.approx((features @ features.T).toarray()) == K


@pytest.mark.parametrize("name", [*KERNELS, "graphgram.kernels.OddSt"])
def test_a_kernel_is_made_again_from_its_name_and_parameters(name):
    kernel = as_kernel(
        name, **{key: values[0] for key, values in as_kernel(name).search_grid.items()}
    )
    found, parameters = identify(kernel)
    assert found in KERNELS and repr(as_kernel(found, **parameters)) == repr(kernel)


def test_only_the_shortlist_is_cross_validated(mutag):
    graphs, y = mutag
    results = (
        PreselectionSearchCV(WeisfeilerLehman(), GRID, epsilon=0.05).fit(graphs, y).cv_results_
    )
    pi = []
    for point in results["params"]:
        K = WeisfeilerLehman(point["eta"], normalize=True).fit_transform(graphs)
        margins = y * svc(C=point["C"]).fit(K, y).decision_function(K)
        pi.append(rcr(K) + np.clip((1 - margins) / 2, 0, 1).mean())
    assert results["pi"] == pytest.approx(pi, abs=1e-3)
    listed = np.array(pi) <= 1.05 * min(pi)
    assert 0 < listed.sum() < len(pi)
    assert np.array_equal(np.isfinite(results["mean_test_score"]), listed)


def test_three_classes_equal_one_against_the_rest(mutag):
    graphs = mutag[0]
    y = np.array(["small", "medium", "large"])[np.digitize(graphs.sizes, [15, 21])]
    ours = PreselectionSearchCV("wl", {"eta": [2], "C": [10]}, cv=3).fit(graphs[:150], y[:150])
    theirs = make_pipeline(WeisfeilerLehman(2, normalize=True), OneVsRestClassifier(svc(C=10)))
    assert ours.best_score_ == pytest.approx(
        cross_val_score(theirs, graphs[:150], y[:150], cv=3).mean()
    )
    expected = theirs.fit(graphs[:150], y[:150]).decision_function(graphs[150:])
    assert ours.decision_function(graphs[150:]) == pytest.approx(expected, abs=0.01)
    assert np.array_equal(ours.predict(graphs[150:]), theirs.predict(graphs[150:]))


@pytest.mark.parametrize("name", KERNELS)
def test_feature_weights_equal_the_kernel_machine_in_any_batches(mutag, name, monkeypatch):
    graphs, y = mutag
    monkeypatch.setattr(classifier, "BATCH_NODES", 100)
    ours = KernelClassifier(KERNELS[name](), 10, "balanced").fit(graphs[:60], y[:60])
    theirs = make_pipeline(KERNELS[name](normalize=True), svc(C=10, class_weight="balanced"))
    expected = theirs.fit(graphs[:60], y[:60]).decision_function(graphs[60:90])
    assert ours.decision_function(graphs[60:90]) == pytest.approx(expected, abs=0.01)


@pytest.mark.filterwarnings("ignore:The graphs have no node labels")
def test_clone_pickle_pipeline_and_networkx():
    graphs = [make(n) for n in range(4, 16) for make in (nx.cycle_graph, nx.star_graph)]
    y = ["cycle", "star"] * 12
    grid = [{"kernel": ["wl"], "eta": np.arange(1, 3)}, {"kernel": [Nspdk(1, 1)], "C": [1]}]
    search = PreselectionSearchCV(param_grid=grid, cv=2)
    assert is_classifier(search)
    pipeline = make_pipeline(FunctionTransformer(), clone(search))
    assert cross_val_score(pipeline, graphs, y, cv=2, scoring="roc_auc").tolist() == [1, 1]
    with pytest.raises(NotFittedError):
        search.predict(graphs)
    search.set_params(cv=GroupKFold(3)).fit(graphs, y, groups=np.arange(24) // 2)
    assert pickle.loads(pickle.dumps(search)).score(graphs, y) == 1 and search.n_splits_ == 3
    assert search.cv_results_["param_eta"].mask.tolist()[-2:] == [False, True]
    assert not hasattr(search.set_params(refit=False), "predict")


@pytest.mark.parametrize(
    "options, y, message",
    [
        ({"kernel": "nope"}, [0, 1] * 3, "no kernel 'nope'"),
        ({"param_grid": {"C": [1]}}, [0, 1] * 3, "name a kernel"),
        ({"kernel": "wl", "param_grid": {"omega": [1]}}, [0, 1] * 3, "no parameter 'omega'"),
        ({"kernel": "wl", "param_grid": {"C": [0]}}, [0, 1] * 3, "C must be"),
        ({"epsilon": -1}, [0, 1] * 3, "epsilon"),
        ({"class_weight": {2: 1}}, [0, 1] * 3, "the classes are 0, 1"),
        ({}, [0] * 6, "one class"),
        ({}, [0, 1], "6 graphs"),
        ({}, np.linspace(0, 1, 6), "continuous"),
        ({}, [0, 1, np.nan] * 2, "missing class"),
        ({"cv": [([0, 2], [1])]}, [0, 1] * 3, "missing from a training fold"),
    ],
)
def test_bad_arguments(mutag, options, y, message):
    with pytest.raises(InputError, match=message):
        PreselectionSearchCV(**{"cv": 2, **options}).fit(mutag[0][:6], y)


@given(st.integers(0, 999), st.integers(2, 4))
def test_metrics(seed, k):
    rng = np.random.default_rng(seed)
    codes = rng.permutation([*range(k), *rng.integers(k, size=9)])
    f = rng.normal(size=(len(codes), 1 if k == 2 else k))
    expected = balanced_accuracy_score(codes, outcomes.predict(f))
    assert outcomes.balanced_accuracy(codes, f) == pytest.approx(expected)
    # Scaled up without limit, the ramp becomes the 0/1 loss.
    assert outcomes.ramp_loss(codes, 1e12 * f, None) == pytest.approx(
        1 - outcomes.accuracy(codes, f)
    )
