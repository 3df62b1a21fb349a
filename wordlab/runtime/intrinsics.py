"""Machine operations that numba does not offer: eight bytes at a time, and prefetching."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from wordlab.runtime.compiled import kernel

PADDING = 8  # spare bytes that a buffer needs after its content, for load8 and store8
_WORD, _INT = ir.IntType(64), ir.IntType(32)


def _address(context: Any, builder: Any, signature: Any, args: Any) -> tuple[Any, Any]:
    array = context.make_array(signature.args[0])(context, builder, args[0])
    return builder.gep(array.data, [args[1]]), array.nitems


def _word_address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    address, size = _address(context, builder, signature, args)
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, args[1], size)
        cgutils.do_boundscheck(context, builder, builder.add(args[1], _WORD(7)), size)
    return builder.bitcast(address, _WORD.as_pointer())


@intrinsic
def load8(_: Any, data: Any, at: Any) -> Any:
    """`data[at : at + 8]` as one little-endian number."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_word_address(context, builder, signature, args), align=1)

    return types.int64(data, types.int64), generate


@intrinsic
def store8(_: Any, data: Any, at: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _word_address(context, builder, signature, args), align=1)

    return types.void(data, types.int64, types.int64), generate


@kernel(inline="always")
def copy_bytes(source: Any, start: int, size: int, target: Any, at: int) -> None:
    """May write up to eight bytes too many. The first 32 take no branch, as a term's length cannot be guessed."""
    last = max(size - 8, 0)
    for step in range(0, 32, 8):
        store8(target, at + min(step, last), load8(source, start + min(step, last)))
    for step in range(32, size, 8):
        store8(target, at + step, load8(source, start + step))


@intrinsic
def prefetch(_: Any, array: Any, at: Any) -> Any:
    """Start bringing `array.flat[at]` into the cache. Only a hint: no index can fault."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = builder.bitcast(_address(context, builder, signature, args)[0], cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [address.type, _INT, _INT, _INT])
        function = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(function, [address, _INT(0), _INT(3), _INT(1)])

    return types.void(array, types.int64), generate


@intrinsic
def swap_bytes(_: Any, word: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, args: builder.bswap(args[0])


@intrinsic
def bit_length(_: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.sub(_WORD(64), builder.ctlz(args[0], cgutils.false_bit))

    return types.int64(types.int64), generate


@kernel(inline="always")
def first_bytes(word: int, count: int) -> int:
    """The first `count` (up to seven) of the bytes that `load8` gave, and zeros for the rest."""
    return word & ((1 << 8 * count) - 1)


@kernel(inline="always")
def first_nonzero_byte(word: int) -> int:
    """Its place, from 0 to 7, among the bytes that `load8` gave."""
    lowest_bit = word & -word
    return (bit_length(lowest_bit) - 1) >> 3


@intrinsic
def shift_right(_: Any, word: Any, bits: Any) -> Any:
    """`word >> bits`, filling with zeros whatever the sign."""
    return types.int64(types.int64, types.int64), lambda context, builder, signature, args: builder.lshr(*args)


@intrinsic
def choose(_: Any, condition: Any, yes: Any, no: Any) -> Any:
    """`yes if condition else no` without a branch, for conditions that the processor cannot predict."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        chosen = builder.select(*args)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return types.int64(types.boolean, types.int64, types.int64), generate
