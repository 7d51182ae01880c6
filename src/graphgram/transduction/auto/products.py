"""A sparse matrix times a few columns, which is most of the work on a large network.

Each edge reads a row at a random place in memory. scipy waits for each in turn, while this asks
for the rows of the coming edges ahead of time.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from scipy import sparse

from graphgram._utils.jit import jit

_AHEAD = np.uint64(48)


def narrow_product(matrix: sparse.csr_array, table: np.ndarray) -> np.ndarray:
    """`matrix @ table`, in single precision."""
    table = np.ascontiguousarray(table, dtype=np.float32)
    result = np.zeros((matrix.shape[0], table.shape[1]), dtype=np.float32)
    columns = (0,) * table.shape[1]
    _multiply(matrix.indptr, matrix.indices, matrix.data, table.ravel(), result.ravel(), columns)
    return result


def _hint(typing_context: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer, number = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        # For reading, into every level of the cache, as data.
        builder.call(hint, [builder.inttoptr(arguments[0], pointer), *map(number, (0, 3, 1))])

    return types.void(address), generate


_prefetch: Any = intrinsic(_hint)


@jit(fastmath=True)
def _multiply(
    offsets: np.ndarray,
    cols: np.ndarray,
    values: np.ndarray,
    table: np.ndarray,
    result: np.ndarray,
    columns: tuple[int, ...],
) -> None:
    """The tables are flat. A tuple's length is known to the compiler, which unrolls the sums.

    Indices are unsigned, which spares a check for negative ones.
    """
    width, last = np.uint64(len(columns)), np.uint64(len(cols) - 1)
    start, row_bytes = np.uint64(table.ctypes.data), np.uint64(4 * len(columns))
    for row in range(len(offsets) - 1):
        to = np.uint64(row) * width
        for edge in range(np.uint64(offsets[row]), np.uint64(offsets[row + 1])):
            coming = start + np.uint64(cols[min(edge + _AHEAD, last)]) * row_bytes
            _prefetch(coming)
            _prefetch(coming + row_bytes - np.uint64(1))
            value, source = values[edge], np.uint64(cols[edge]) * width
            for column in range(width):
                result[to + column] += value * table[source + column]
