"""What every graph kernel shares: the scikit-learn interface and the sweep over a grid."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from graphgram.complexity.normalization import normalize
from graphgram.errors import InputError
from graphgram.graphs import Graphs
from graphgram.graphs.convert import as_graphs, warn_of_attributes
from graphgram.kernels import limits
from graphgram.kernels.counting import Block
from graphgram.kernels.parameters import STANDARD, Parameter
from graphgram.kernels.products import Columns, Triangle, cross_products

BACKENDS = ("native", "grakel")
_OPTIONS = {  # Every kernel has these, and no grid varies them.
    "normalize": Parameter.switch(),
    "backend": Parameter("", " or ".join(BACKENDS), lambda value: value in BACKENDS),
}


class GraphKernel(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """A kernel that is the dot product of explicit feature vectors.

    `fit_transform(graphs)` is the Gram matrix, and `transform(others)` has a row for each of the
    others and a column for each fitted graph. With `normalize`, the vectors have unit length; a
    graph with no features keeps its zero vector. Graphs come as `Graphs`, or as a list of
    networkx graphs, RDKit molecules or GraKeL inputs.

    A subclass defines `__init__`, `title` and `_blocks`, and may declare its `parameters`.
    """

    title: ClassVar[str]
    parameters: ClassVar[dict[str, Parameter]] = {}
    paper_grid: ClassVar[dict[str, list[Any]]] = {}  # the workflow's default
    search_grid: ClassVar[dict[str, list[Any]]] = {}  # that of `select` and PreselectionSearchCV
    backends: ClassVar[tuple[str, ...]] = ("native",)

    normalize: bool = False
    backend: str = "native"

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls.title = vars(cls).get("title", cls.__name__)
        cls.parameters = getattr(super(cls, cls), "parameters", {}) | cls.parameters
        if "_blocks" in vars(cls):  # What was written for a parent's features would ignore these.
            cls.backends = vars(cls).get("backends", ("native",))
            sweeper = next(parent for parent in cls.__mro__ if "_sweep" in vars(parent))
            if sweeper not in (cls, GraphKernel):
                cls._sweep = vars(GraphKernel)["_one_by_one"]  # type: ignore[method-assign]

    @classmethod
    @cache
    def declared(cls) -> dict[str, Parameter]:
        """Each parameter of `__init__` but `normalize` and `backend`, with the depth first."""
        known = STANDARD | cls.parameters
        names = [name for name in cls._get_param_names() if name not in _OPTIONS]
        found = {name: known.get(name, Parameter()) for name in names}
        names.sort(key=lambda name: (not found[name].depth, name not in cls.parameters))
        return {name: found[name] for name in names}

    @classmethod
    def depth_name(cls) -> str | None:
        """The name of the parameter that is the depth, if there is one."""
        return next((name for name, one in cls.declared().items() if one.depth), None)

    @classmethod
    def symbol(cls, name: str) -> str:
        """What stands for a parameter in tables and figures."""
        return cls.declared().get(name, Parameter()).symbol or name

    def _with(self, **values: Any) -> Self:
        """An unfitted copy with these parameters changed."""
        own = self.get_params(deep=False)
        kernel = type(self)(**{name: values.get(name, own[name]) for name in own})
        for name in _OPTIONS.keys() - own:  # `__init__` may leave these out
            setattr(kernel, name, values.get(name, getattr(self, name)))
        return kernel

    def _blocks(self, graphs: Graphs) -> Iterator[Block]:
        """The features. If the kernel has a depth, block h holds those that depth h adds."""
        raise NotImplementedError

    def _grakel(self, graphs: Graphs, others: Graphs | None = None) -> np.ndarray:
        """GraKeL's matrix of `others` (or else `graphs`) against `graphs`, if it has one."""
        raise NotImplementedError

    @classmethod
    def _sweep(cls, graphs: Graphs, kernels: Sequence[Self]) -> Iterator[np.ndarray]:
        """Each kernel's matrix, yet to be normalised. A run of rising depths shares one sum."""
        total, depth = Triangle(len(graphs)), cls.depth_name() or ""
        start = 0
        while start < len(kernels):
            stop = start + 1
            while depth and stop < len(kernels) and kernels[stop]._deepens(kernels[stop - 1]):
                stop += 1
            blocks, added = kernels[stop - 1]._blocks(graphs), 0
            for kernel in kernels[start:stop]:
                wanted = None if kernel is kernels[stop - 1] else getattr(kernel, depth) + 1 - added
                for block in islice(blocks, wanted):
                    Columns(block).add_to(total)
                    added += 1
                yield total.square()
            start = stop
            if start < len(kernels):
                total.clear()

    @classmethod
    def _one_by_one(cls, graphs: Graphs, kernels: Sequence[Self]) -> Iterator[np.ndarray]:
        """A sweep that shares nothing, and so assumes nothing about the blocks."""
        for kernel in kernels:
            yield from vars(GraphKernel)["_sweep"].__func__(cls, graphs, [kernel])

    def _deepens(self, other: Self) -> bool:
        """Whether this kernel is the other with a depth at least as large."""
        mine, theirs, depth = self.get_params(False), other.get_params(False), self.depth_name()
        deeper = mine.pop(depth) >= theirs.pop(depth)
        return deeper and all(np.array_equal(mine[name], theirs[name]) for name in mine)

    def _check(self) -> None:
        for name, parameter in (self.declared() | _OPTIONS).items():
            if not parameter.accepts(value := getattr(self, name)):
                raise InputError(
                    f"{self.title} kernel: {name} must be {parameter.must_be}, not {value!r}"
                )
        if self.backend not in self.backends:
            raise InputError(
                f"GraKeL has no equal of the {self.title} kernel: set `backend` to native"
            )

    def hashed_features(self, X: Any) -> tuple[sparse.csr_matrix, np.ndarray]:
        """The feature vectors, and the sorted 64-bit key of each column. Needs no fit.

        A feature has the same key whatever graphs come with it.
        """
        self._check()
        graphs = as_graphs(X)
        blocks, count = [], 0
        for block in self._blocks(graphs):
            blocks.append(block)
            count += len(block.keys)
            if count > limits.MAX_FEATURES:
                raise limits.too_many_features(self.title)
        keys, columns = np.unique(np.concatenate([b.keys for b in blocks]), return_inverse=True)
        rows = np.concatenate([b.rows for b in blocks])
        values = np.concatenate([b.values for b in blocks])
        with np.errstate(over="ignore"):
            squares = self._finite(np.bincount(rows, values**2, len(graphs)))
        if self.normalize:
            values /= np.sqrt(squares)[rows]
        return sparse.csr_matrix((values, (rows, columns)), (len(graphs), len(keys))), keys

    def features(self, X: Any) -> sparse.csr_matrix:
        """The feature vectors, a row a graph.

        After `fit`, the columns are the features of the fitted graphs, so that a linear model can
        be applied to new graphs. Before, they are the features of these graphs.
        """
        matrix, keys = self.hashed_features(X)
        if not hasattr(self, "graphs_"):
            return matrix
        return _align(matrix, keys, self._fitted_features()[1])

    def fit(self, X: Any, y: Any = None) -> Self:
        """Keep the graphs that `transform` compares with."""
        self._check()
        graphs = as_graphs(X)
        if not len(graphs):
            raise InputError(f"{self.title} kernel: there are no graphs to fit")
        if graphs is X:  # `as_graphs` has warned for any other input
            warn_of_attributes(graphs)
        self.graphs_ = graphs
        self._memo: dict[str, tuple[sparse.csr_matrix, np.ndarray]] = {}
        return self

    def fit_transform(self, X: Any, y: Any = None) -> np.ndarray:
        """Fit, and return the Gram matrix of the graphs."""
        graphs = self.fit(X).graphs_
        if self.backend == "grakel":
            return self._finished(self._grakel(graphs))
        return self._finished(next(self._sweep(graphs, [self])))

    def transform(self, X: Any) -> np.ndarray:
        """The kernel between these graphs (rows) and the fitted ones (columns)."""
        check_is_fitted(self)
        self._check()
        graphs = as_graphs(X)
        if self.backend == "native":
            return cross_products(self.features(graphs), self._fitted_features()[0])
        matrix = self._grakel(self.graphs_, graphs)
        if self.normalize:
            matrix *= np.outer(self._inverse_lengths(graphs), self._inverse_lengths(self.graphs_))
        return matrix

    def _finished(self, matrix: np.ndarray) -> np.ndarray:
        self._finite(matrix.diagonal())
        return normalize(matrix, copy=False) if self.normalize else matrix

    def _finite(self, squares: np.ndarray) -> np.ndarray:
        """The squared lengths of the feature vectors. If they are finite, every product is."""
        if not np.isfinite(squares).all():
            smaller = " or ".join(self.declared()) or "graph"
            raise InputError(
                f"{self!r}: the features of graph number {np.isfinite(squares).argmin() + 1} "
                f"overflow 64-bit floating point. Use a smaller {smaller}."
            )
        return squares

    def _inverse_lengths(self, graphs: Graphs) -> np.ndarray:
        squares = sum(np.bincount(b.rows, b.values**2, len(graphs)) for b in self._blocks(graphs))
        return np.divide(1.0, np.sqrt(squares), out=np.zeros(len(graphs)), where=squares > 0)

    def _fitted_features(self) -> tuple[sparse.csr_matrix, np.ndarray]:
        """Computed on first use, as `fit_transform` alone never needs them."""
        parameters = repr(self.get_params())
        if parameters not in self._memo:
            self._memo = {parameters: self.hashed_features(self.graphs_)}
        return self._memo[parameters]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        return tags


def _align(matrix: sparse.csr_matrix, keys: np.ndarray, wanted: np.ndarray) -> sparse.csr_matrix:
    """The matrix with the columns `wanted` in place of `keys`."""
    _, mine, theirs = np.intersect1d(keys, wanted, assume_unique=True, return_indices=True)
    kept = matrix[:, mine]
    return sparse.csr_matrix(
        (kept.data, theirs[kept.indices], kept.indptr), (matrix.shape[0], len(wanted))
    )
