"""SIMD: eight float32 values as one machine vector, for numba.

numba does not vectorise a short loop inside a sparse one. With these, one pass over a row serves eight
labels at about the price of one. Each element is ordinary IEEE arithmetic, so every processor agrees.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

WIDTH = 8
_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)


class _Vector(types.Type):
    def __init__(self) -> None:
        super().__init__(name="SIMDVector")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


_vector = _Vector()


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    row = context.cast(builder, args[1], signature.args[1], types.intp)
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [row], source_etype=_VECTOR)


@intrinsic
def load(typing: Any, table: Any, row: Any) -> Any:
    """A row of a C-ordered float32 table that is WIDTH wide."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=4, typ=_VECTOR)

    return _vector(table, row), emit


@intrinsic
def store(typing: Any, table: Any, row: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[2], _address(context, builder, signature, args), align=4)

    return types.void(table, row, value), emit


@intrinsic
def splat(typing: Any, value: Any) -> Any:
    """The same number in every element."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        number = context.cast(builder, args[0], signature.args[0], types.float32)
        vector = ir.Constant(_VECTOR, ir.Undefined)
        for place in range(WIDTH):
            vector = builder.insert_element(vector, number, ir.IntType(32)(place))
        return vector

    return _vector(value), emit


@intrinsic
def add(typing: Any, left: Any, right: Any) -> Any:
    return _vector(left, right), lambda context, builder, signature, args: builder.fadd(*args)


@intrinsic
def multiply(typing: Any, left: Any, right: Any) -> Any:
    return _vector(left, right), lambda context, builder, signature, args: builder.fmul(*args)


@intrinsic
def subtract(typing: Any, left: Any, right: Any) -> Any:
    return _vector(left, right), lambda context, builder, signature, args: builder.fsub(*args)


@intrinsic
def larger(typing: Any, left: Any, right: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *args), *args)

    return _vector(left, right), emit


@intrinsic
def total(typing: Any, value: Any) -> Any:
    """The sum of the elements, added pairwise in a fixed order."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = args[0]
        for distance in (4, 2, 1):
            partners = ir.Constant(ir.VectorType(ir.IntType(32), WIDTH), [n ^ distance for n in range(WIDTH)])
            vector = builder.fadd(vector, builder.shuffle_vector(vector, vector, partners))
        return builder.extract_element(vector, ir.IntType(32)(0))

    return types.float32(value), emit
