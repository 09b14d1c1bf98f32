"""Vector operations on spans."""

from typing import Any

from llvmlite import ir
from numba import types

from sqlmine.udfs.native.intrinsics import operation
from sqlmine.udfs.native.spans import SpanType, element_address
from sqlmine.udfs.native.vectors import as_mask, call_on_vector, spread

LANES = 64
STRIDE = 16
_INT32, _INT64 = ir.IntType(32), ir.IntType(64)
_INT32S, _INT64S = SpanType(types.int32), SpanType(types.int64)


def _vector_address(context: Any, builder: Any, span: Any, at: Any, element: ir.IntType) -> Any:
    address = element_address(context, builder, span, at, STRIDE)
    return builder.bitcast(address, ir.VectorType(element, STRIDE).as_pointer())


@operation(types.int64, _INT32S, types.int64, types.int64, _INT32S, types.int64)
def copy_while_below(context: Any, builder: Any, source: Any, at: Any, bound: Any, target: Any, to: Any) -> Any:
    """Copies STRIDE values, and returns how many of the first are in [0, bound). Both spans need the room."""
    values = builder.load(_vector_address(context, builder, source, at, _INT32), align=4)
    builder.store(values, _vector_address(context, builder, target, to, _INT32), align=4)
    is_outside = builder.icmp_unsigned(">=", values, spread(builder, builder.trunc(bound, _INT32), STRIDE))
    outside = as_mask(builder, is_outside)
    return builder.cttz(builder.or_(outside, _INT64(1 << STRIDE)), ir.IntType(1)(1))


@operation(types.none, _INT64S, types.int64, types.int64)
def copy_stride(context: Any, builder: Any, values: Any, at: Any, to: Any) -> None:
    """Copies STRIDE values within a span."""
    copied = builder.load(_vector_address(context, builder, values, at, _INT64), align=8)
    builder.store(copied, _vector_address(context, builder, values, to, _INT64), align=8)


@operation(types.none, SpanType(types.uint8), types.int64, types.int64, _INT64S, types.int64)
def widen_stride(context: Any, builder: Any, data: Any, at: Any, width: Any, target: Any, to: Any) -> None:
    """Copies STRIDE signed integers of 1, 2, 4 or 8 bytes each. Both spans need room for that many words."""
    source = element_address(context, builder, data, at, 8 * STRIDE)
    address = _vector_address(context, builder, target, to, _INT64)
    for size in (1, 2, 4, 8):
        with builder.if_then(builder.icmp_signed("==", width, _INT64(size))):
            vector = ir.VectorType(ir.IntType(8 * size), STRIDE)
            narrow = builder.load(builder.bitcast(source, vector.as_pointer()), align=1)
            builder.store(builder.sext(narrow, ir.VectorType(_INT64, STRIDE)), address, align=8)


@operation(types.none, _INT64S, types.int64, types.int64)
def fill_stride(context: Any, builder: Any, target: Any, to: Any, value: Any) -> None:
    """Sets STRIDE values."""
    builder.store(spread(builder, value, STRIDE), _vector_address(context, builder, target, to, _INT64), align=8)


@operation(types.int64, _INT64S, types.int64, types.int64, types.boolean)
def sift_stride(context: Any, builder: Any, values: Any, at: Any, least: Any, as_bits: Any) -> Any:
    """Zeroes those of STRIDE values that are under `least`, or have fewer bits set. Returns a mask of the others."""
    address = _vector_address(context, builder, values, at, _INT64)
    held = builder.load(address, align=8)
    sizes = builder.select(as_bits, call_on_vector(builder, "ctpop", held.type, held), held)
    is_kept = builder.icmp_signed(">=", sizes, spread(builder, least, STRIDE))
    builder.store(builder.select(is_kept, held, held.type(None)), address, align=8)
    return as_mask(builder, is_kept)


def _disjoint(context: Any, builder: Any, words: Any, at: Any, word: Any, lanes: int) -> Any:
    vector = ir.VectorType(_INT64, lanes)
    held = builder.load(
        builder.bitcast(element_address(context, builder, words, at, lanes), vector.as_pointer()), align=8
    )
    is_disjoint = builder.icmp_unsigned("==", builder.and_(held, spread(builder, word, lanes)), vector(None))
    return as_mask(builder, is_disjoint)


@operation(types.int64, _INT64S, types.int64, types.int64)
def disjoint_in_stride(context: Any, builder: Any, words: Any, at: Any, word: Any) -> Any:
    """A mask of those of STRIDE words that share no bit with this one."""
    return _disjoint(context, builder, words, at, word, STRIDE)


@operation(types.int64, _INT64S, types.int64, types.int64)
def disjoint_in_lanes(context: Any, builder: Any, words: Any, at: Any, word: Any) -> Any:
    """The same for LANES words."""
    return _disjoint(context, builder, words, at, word, LANES)


@operation(types.int64, SpanType(types.uint8), types.int64)
def take_flags(context: Any, builder: Any, flags: Any, at: Any) -> Any:
    """Clears LANES bytes, and returns a mask of those that were set."""
    vector = ir.VectorType(ir.IntType(8), LANES)
    address = builder.bitcast(element_address(context, builder, flags, at, LANES), vector.as_pointer())
    is_set = builder.icmp_unsigned("!=", builder.load(address, align=1), vector(None))
    builder.store(vector(None), address, align=1)
    return builder.bitcast(is_set, _INT64)
