"""Matrix Market, .npz and .npy files, whose vertices are the rows of a matrix."""

import io
import math
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.lib import format as npy
from scipy import sparse

from graphgram.errors import InputError
from graphgram.io.archives import MAX_UNPACKED_BYTES, Member
from graphgram.io.network_file import MAX_VERTICES, NetworkFile, Reading
from graphgram.io.network_options import some
from graphgram.io.vertex_names import Names

# What the arrays of an .npz file are usually called.
EDGES = ("edges", "edge_index")
ADJACENCY = ("adjacency", "adj", "adj_matrix", "A", "matrix")
FEATURES = ("node_features", "features", "x", "X", "attr", "attr_matrix")
LABELS = ("node_labels", "labels", "y", "label")


@contextmanager
def _reading(where: str, kind: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # numpy and scipy raise whatever the damage happens to cause.
        raise InputError(f"{where}: cannot read as {kind}: {error}") from error


def _check_shape(shape: Any) -> None:
    if max(shape, default=0) > MAX_VERTICES:
        raise ValueError(f"{max(shape):,} rows or columns are past the limit of {MAX_VERTICES:,}")


def _matrix_market(member: Member) -> Any:
    from scipy.io import mminfo, mmread

    text = re.sub("^%+matrixmarket", "%%MatrixMarket", member.text().lstrip(), flags=re.I)
    content = (text.replace("\0", "") + "\n").encode()
    with _reading(member.where, "Matrix Market"):
        rows, columns, entries, *_ = mminfo(io.BytesIO(content))
        _check_shape((rows, columns))
        if entries > 2 * len(content):
            raise ValueError(f"it is too short for the {entries:,} entries that it declares")
        return mmread(io.BytesIO(content))


def _npy(content: bytes) -> np.ndarray:
    stream = io.BytesIO(content)
    first = npy.read_magic(stream) == (1, 0)
    shape, _, kind = (npy.read_array_header_1_0 if first else npy.read_array_header_2_0)(stream)
    if kind.hasobject:
        return np.zeros((), dtype=object)  # A pickle, which is never loaded.
    if math.prod(shape) * max(kind.itemsize, 1) > len(content):
        raise ValueError(f"it is too short for an array of shape {shape}")
    return np.load(io.BytesIO(content))


def read_arrays(member: Member) -> dict[str, Any]:
    """The arrays by name, with the parts of sparse ones put together. A lone one is `matrix`."""
    if member.suffix not in (".npz", ".npy"):
        return {"matrix": _matrix_market(member)}
    with _reading(member.where, member.suffix):
        if member.suffix == ".npy":
            return {"matrix": _npy(member.read())}
        with zipfile.ZipFile(io.BytesIO(member.read())) as archive:
            if sum(info.file_size for info in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise ValueError(f"it unpacks to more than {MAX_UNPACKED_BYTES / 1024**3:g} GB")
            arrays = {n.removesuffix(".npy"): _npy(archive.read(n)) for n in archive.namelist()}
        if {"format", "shape", "data"} <= arrays.keys():  # from scipy.sparse.save_npz
            _check_shape(arrays["shape"])
            arrays = {"matrix": sparse.load_npz(io.BytesIO(member.read()))}
        for name in [name for name in arrays if name.endswith(("_indptr", ".indptr"))]:
            stem = name.removesuffix("indptr")
            *parts, shape = (arrays.pop(stem + p) for p in ("data", "indices", "indptr", "shape"))
            _check_shape(shape)
            arrays[stem[:-1]] = sparse.csr_array(tuple(parts), shape=shape)
        for array in arrays.values():
            if hasattr(array, "check_format"):
                array.check_format()
    return {"matrix": arrays["arr_0"]} if list(arrays) == ["arr_0"] else arrays


def choose_array(where: str, arrays: dict[str, Any], names: tuple[str, ...], what: str) -> str:
    """The array with one of the usual `names`, or else the file's only one."""
    found = [name for name in (*names, "matrix") if name in arrays]
    if not found:
        raise InputError(f"{where}: has {some(arrays, 20)}. Save the {what} as {names[0]!r}.")
    return found[0]


def real_matrix(where: str, array: Any) -> sparse.csr_array:
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        raise InputError(f"{where}: {array.dtype} of shape {array.shape} is no matrix of numbers")
    return sparse.csr_array(array.astype(np.promote_types(array.dtype, np.float32), copy=False))


def read_array_network(member: Member, reading: Reading) -> NetworkFile:
    arrays = read_arrays(member)
    name = choose_array(member.where, arrays, EDGES + ADJACENCY, "edges")
    if name in EDGES:
        n, ends, weights, directed = _listed_edges(arrays, name, reading)
    else:
        matrix = real_matrix(member.where, arrays[name])
        if (n := matrix.shape[0]) != matrix.shape[1]:
            raise reading.error(f"a {n} × {matrix.shape[1]} matrix is no adjacency matrix")
        directed = bool((matrix != matrix.T).nnz)
        entries = (matrix if directed or reading.options.directed else sparse.triu(matrix)).tocoo()
        ends = np.c_[entries.row, entries.col]
        weights = entries.data if reading.weight_name(["weight"]) else entries.data != 0
    first = int(member.suffix not in (".npz", ".npy"))
    network = reading.network(n, ends, weights, directed)
    reading.account.taken.append(f"{member.where}: edges from {name!r}, counting from {first}")
    if others := [k for k in arrays if k not in (name, *FEATURES, *LABELS) and "weight" not in k]:
        reading.account.unused.append(f"{member.where}: the arrays {some(others)}")
    return NetworkFile(member.where, network, [Names.numbered(n, first)])


def _listed_edges(
    arrays: dict[str, Any], name: str, reading: Reading
) -> tuple[int, np.ndarray, np.ndarray | None, bool | None]:
    ends = arrays[name]
    if ends.shape[:1] == (2,) and (name == "edge_index" or ends.shape != (2, 2)):
        ends = ends.T
    if sparse.issparse(ends) or ends.shape[1:] != (2,) or ends.dtype.kind not in "iu":
        raise reading.error(f"{name!r} must hold two whole numbers for each edge")
    sizes = [arrays[k].shape[0] for k in FEATURES + LABELS if k in arrays and arrays[k].ndim]
    n = sizes[0] if sizes else int(ends.max(initial=0)) + 1
    if ends.size and not 0 <= ends.min() <= ends.max() < n:
        raise reading.error(f"{name!r} leads to vertices outside 0 to {n - 1}")
    each = [k for k, array in arrays.items() if array.shape == (len(ends),) and k not in LABELS]
    weight = reading.weight_name(each)
    if weight and arrays[weight].dtype.kind not in "biuf":
        raise reading.error(f"the weights in {weight!r} are not numbers")
    in_order = (ends[:, 0] <= ends[:, 1]).all()  # The order of each pair then says nothing.
    return n, ends, arrays[weight] if weight else None, False if in_order else None
