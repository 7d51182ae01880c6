"""The kernels as scikit-learn transformers."""

import pickle

import networkx as nx
import numpy as np
import pytest
from kernels import literal
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.utils import estimator_checks

from graphgram import InputError, read_graphs
from graphgram.graphs.convert import as_graphs
from graphgram.kernels import KERNELS, Nspdk, OddSt, WeisfeilerLehman, gram_matrices

each_kernel = pytest.mark.parametrize("cls", KERNELS.values())


@pytest.fixture(scope="module")
def mutag(mutag_dir):
    return read_graphs(mutag_dir)


@each_kernel
@pytest.mark.parametrize("normalize", [False, True])
def test_transform_is_a_block_of_the_full_matrix(cls, normalize, mutag):
    # The new graphs have labels that the fit has not seen.
    graphs = as_graphs([mutag[0][:60], *literal.awkward(), mutag[0][60:70]])
    full = cls(normalize=normalize).fit_transform(graphs)
    kernel = cls(normalize=normalize).fit(graphs[:63])
    assert_allclose(kernel.transform(graphs), full[:, :63], rtol=1e-12)
    product = kernel.features(graphs[63:]) @ kernel.features(graphs[:63]).T
    assert_allclose(product.toarray(), full[63:, :63], rtol=1e-12)
    assert kernel.transform(graphs[:0]).shape == (0, 63)


@each_kernel
def test_graphs_with_next_to_no_features(cls):
    empty, single = literal.awkward()[:2]
    kernel = cls(normalize=True)
    assert_array_equal(kernel.fit_transform([empty]), [[0]])
    assert_array_equal(kernel.transform([empty, single]), [[0], [0]])


@each_kernel
def test_keys_do_not_depend_on_the_other_graphs(cls, mutag):
    together, keys = cls(normalize=True).hashed_features(mutag[0][:20])
    alone, own = cls(normalize=True).hashed_features(mutag[0][7])
    assert (keys[1:] > keys[:-1]).all()
    assert_array_equal(keys[together[7].indices], own)
    assert_allclose(together[7].data, alone.data)


@pytest.mark.parametrize(
    ("name", "digest"),
    [
        ("wl", 0x1526837068E957C4),
        ("shortest_path", 0x1CC803A4B9354143),
        ("random_walk", 0x09EAE337CF0DE630),
        ("odd_st", 0x96F7AE78A91CBAF6),
        ("nspdk", 0x7D0B350103C6B140),
        ("wl_oa", 0x9E6559EF9ACCEC27),
    ],
)
def test_keys_are_those_that_saved_models_hold(name, digest):
    """If this fails, the model format needs a new version."""
    keys = KERNELS[name]().hashed_features(literal.awkward())[1]
    assert int(np.bitwise_xor.reduce(keys)) == digest


@each_kernel
def test_clone_pickle_and_conventions(cls, mutag):
    graphs = mutag[0][:10]
    kernel = cls(normalize=True).fit(graphs)
    expected = kernel.transform(graphs)
    assert_array_equal(pickle.loads(pickle.dumps(kernel)).transform(graphs), expected)
    with pytest.raises(NotFittedError):
        clone(kernel).transform(graphs)
    estimator_checks.check_no_attributes_set_in_init(cls.__name__, cls())
    estimator_checks.check_get_params_invariance(cls.__name__, cls())
    estimator_checks.check_set_params(cls.__name__, cls())


def test_new_parameters_or_a_new_fit_leave_nothing_stale(mutag):
    graphs = mutag[0]
    kernel = WeisfeilerLehman(1).fit(graphs[:5])
    kernel.transform(graphs[:5])
    expected = WeisfeilerLehman(4).fit_transform(graphs[:9])
    assert_array_equal(kernel.set_params(eta=4).transform(graphs[:9]), expected[:, :5])
    assert_array_equal(kernel.fit(graphs[5:9]).transform(graphs[:9]), expected[:, 5:])


@pytest.mark.parametrize("container", [lambda graphs: graphs, list, np.asarray])
def test_pipeline_scores_equal_those_of_the_precomputed_matrix(container, mutag):
    graphs, y = mutag
    kernel, svc = Nspdk(2, 2, normalize=True), SVC(kernel="precomputed", C=10)
    expected = cross_val_score(svc, clone(kernel).fit_transform(graphs), y, cv=3)
    scores = cross_val_score(make_pipeline(kernel, svc), container(graphs), y, cv=3)
    assert_allclose(scores, expected)


def test_grid_search_over_networkx_graphs():
    graphs = [literal.labelled(f(n)) for n in range(4, 10) for f in (nx.path_graph, nx.cycle_graph)]
    model = make_pipeline(WeisfeilerLehman(normalize=True), SVC(kernel="precomputed", C=1e3))
    search = GridSearchCV(model, {"weisfeilerlehman__eta": [0, 2]}, cv=3).fit(graphs, [0, 1] * 6)
    assert search.best_params_ == {"weisfeilerlehman__eta": 2}
    assert search.score(graphs, [0, 1] * 6) == 1


@pytest.mark.parametrize(
    ("kernel", "message"),
    [
        (WeisfeilerLehman(-1), "eta must be a whole number"),
        (WeisfeilerLehman(2.5), "eta must be"),
        (WeisfeilerLehman(True), "eta must be"),
        (WeisfeilerLehman(normalize="cosine"), "normalize must be True or False"),
        (WeisfeilerLehman(backend="fast"), "backend must be native or grakel"),
        (Nspdk(d=10**9), "d must be"),
        (OddSt(omega=0), "omega must be a positive number"),
        (OddSt(omega=float("nan")), "omega must be"),
        (OddSt(backend="grakel"), "set `backend` to native"),
    ],
)
def test_bad_parameters(kernel, message):
    with pytest.raises(InputError, match=message):
        kernel.fit(literal.awkward())


def test_bad_requests_fail_before_any_matrix():
    graphs = literal.awkward()
    with pytest.raises(InputError, match="no kernel 'lw': choose from wl"):
        gram_matrices(graphs, "lw", [{}])
    with pytest.raises(InputError, match="no parameter 'omega'"):
        gram_matrices(graphs, "wl", [{"eta": 1}, {"omega": 1}])
    with pytest.raises(InputError, match="a list of dictionaries"):
        gram_matrices(graphs, "wl", {"eta": [1, 2]})
    with pytest.raises(InputError, match="backend must be"):
        gram_matrices(graphs, "wl", [{}], backend="fast")
    with pytest.raises(InputError, match="no graphs"):
        WeisfeilerLehman().fit([])
