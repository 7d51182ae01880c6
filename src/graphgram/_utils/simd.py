"""Short vectors that compiled code keeps in registers.

numba vectorises only an innermost loop, and holds nothing in registers from one such loop to the
next. These vectors have 32 bytes and the operators + − * /, with each other and with numbers. LLVM
splits them to suit any processor. Uncompiled, they are NumPy arrays.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

BYTES = 32


def load(array: np.ndarray, row: int, start: int) -> Any:
    """A vector from a C-ordered matrix. The caller sees to it that the row is long enough."""
    return array[row, start : start + BYTES // array.itemsize].copy()


def store(array: np.ndarray, row: int, start: int, *vectors: Any) -> None:
    """Put up to three vectors one after the other."""
    array[row, start : start + len(vectors) * BYTES // array.itemsize] = np.concatenate(vectors)


def prefetch(array: np.ndarray, row: int, start: int) -> None:
    """Say that this vector will be loaded soon. It may lie outside the matrix."""


def if_less(left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    """`then` where left < right, and `otherwise` elsewhere. Any but one may be a number."""
    return np.where(left < right, then, otherwise)


class _Vector(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype, self.width = dtype, 8 * BYTES // dtype.bitwidth
        super().__init__(f"Vector({dtype})")


@register_model(_Vector)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Vector) -> None:
        entry = manager.lookup(kind.dtype).get_value_type()
        super().__init__(manager, kind, ir.VectorType(entry, kind.width))


def _vector_among(*kinds: Any) -> _Vector | None:
    """The type of an operation on vectors of one type and numbers."""
    others = {kind for kind in kinds if not isinstance(kind, types.Number)}
    return only if len(others) == 1 and isinstance(only := others.pop(), _Vector) else None


def _vector_of(array: Any) -> _Vector | None:
    return _Vector(array.dtype) if (array.ndim, array.layout) == (2, "C") else None


type_callable(load)(lambda _: lambda array, row, start: _vector_of(array))
type_callable(prefetch)(lambda _: lambda array, row, start: types.void)
type_callable(if_less)(lambda _: lambda a, b, c, d: _vector_among(a, b, c, d))


@type_callable(store)
def _type_store(_: Any) -> Any:
    def typer(array: Any, row: Any, start: Any, a: Any, b: Any = None, c: Any = None) -> Any:
        return types.void if {a, b or a, c or a} == {_vector_of(array)} else None

    return typer


def _address(context: Any, builder: Any, signature: Any, values: Any, count: int) -> Any:
    """Where `count` vectors start. They are checked to fit under NUMBA_BOUNDSCHECK."""
    kind, vector = signature.args[0], _Vector(signature.args[0].dtype)
    array = context.make_array(kind)(context, builder, values[0])
    row, start = (context.cast(builder, values[k], signature.args[k], types.intp) for k in (1, 2))
    if count and context.enable_boundscheck:
        last = builder.add(start, start.type(count * vector.width - 1))
        cgutils.get_item_pointer(context, builder, kind, array, [row, last], boundscheck=True)
    first = cgutils.get_item_pointer(context, builder, kind, array, [row, start])
    return builder.bitcast(first, context.get_value_type(vector).as_pointer())


@lower_builtin(load, types.VarArg(types.Any))
def _load(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.load(_address(context, builder, signature, values, 1), align=1)


@lower_builtin(store, types.VarArg(types.Any))
def _store(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    address = _address(context, builder, signature, values, len(values[3:]))
    for k, vector in enumerate(values[3:]):
        builder.store(vector, builder.gep(address, [cgutils.intp_t(k)]), align=1)
    return context.get_dummy_value()


@lower_builtin(prefetch, types.VarArg(types.Any))
def _prefetch(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    address = _address(context, builder, signature, values, 0)
    flag = ir.IntType(32)
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, flag, flag, flag])
    call = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    read, keep, data = flag(0), flag(3), flag(1)
    builder.call(call, [builder.bitcast(address, cgutils.voidptr_t), read, keep, data])
    return context.get_dummy_value()


def _operands(context: Any, builder: Any, signature: Any, values: Any) -> list[Any]:
    """The arguments, with each number repeated to fill a vector."""
    vector, index = signature.return_type, ir.IntType(32)
    empty, firsts = context.get_value_type(vector)(None), ir.VectorType(index, vector.width)(None)
    operands = []
    for value, kind in zip(values, signature.args, strict=True):
        if kind == vector:
            operands.append(value)
        else:
            number = context.cast(builder, value, kind, vector.dtype)
            one = builder.insert_element(empty, number, index(0))
            operands.append(builder.shuffle_vector(one, empty, firsts))
    return operands


@lower_builtin(if_less, types.VarArg(types.Any))
def _if_less(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    left, right, then, otherwise = _operands(context, builder, signature, values)
    return builder.select(builder.fcmp_ordered("<", left, right), then, otherwise)


def _define(instruction: str, *operations: Callable[..., Any]) -> None:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        operands = _operands(context, builder, signature, values)
        return getattr(builder, instruction)(*operands, flags=["contract"])

    for operation in operations:
        type_callable(operation)(lambda _: lambda left, right: _vector_among(left, right))
        for pair in (_Vector, _Vector), (_Vector, types.Number), (types.Number, _Vector):
            lower_builtin(operation, *pair)(lower)


_define("fadd", operator.add, operator.iadd)
_define("fsub", operator.sub, operator.isub)
_define("fmul", operator.mul)
_define("fdiv", operator.truediv)
