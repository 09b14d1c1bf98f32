"""Vector operations on columns of degrees: unsigned integers of 1, 2 or 4 bytes, in whole blocks of BLOCK."""

from collections.abc import Iterator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from sqlmine.udfs.native.intrinsics import operation
from sqlmine.udfs.native.spans import SpanType, element_address
from sqlmine.udfs.native.vectors import spread

BLOCK = 64
# Sums of twice the width can take this many vectors before they could overflow.
MOST_BYTES_SUMMED = 128 * BLOCK

_PRODUCT_LANES = 32
_WORD, _DOUBLE = ir.IntType(64), ir.DoubleType()
_DOUBLES = ir.VectorType(_DOUBLE, _PRODUCT_LANES)
_INT, _BYTES, _FLOATS = types.int64, SpanType(types.uint8), SpanType(types.float64)


def _each_width(builder: Any, width: Any) -> Iterator[int]:
    for size in (1, 2, 4):
        with builder.if_then(builder.icmp_signed("==", width, _WORD(size))):
            yield size


def _each_step(builder: Any, span: Any, step: int) -> Iterator[Any]:
    with cgutils.for_range_slice(builder, _WORD(0), builder.extract_value(span, 1), _WORD(step)) as (at, _):
        yield at


def _address(context: Any, builder: Any, span: Any, at: Any, count: int, vector: ir.VectorType) -> Any:
    return builder.bitcast(element_address(context, builder, span, at, count), vector.as_pointer())


def _add_to(builder: Any, total: Any, amount: Any) -> None:
    builder.store(builder.add(builder.load(total), amount), total)


def _count_true(builder: Any, flags: Any) -> Any:
    return builder.zext(builder.ctpop(builder.bitcast(flags, ir.IntType(flags.type.count))), _WORD)


def _add_lanes(builder: Any, vector: Any, add: Any) -> Any:
    while (half := vector.type.count // 2) > 0:
        masks = (ir.VectorType(ir.IntType(32), half)(list(range(first, first + half))) for first in (0, half))
        vector = add(*(builder.shuffle_vector(vector, vector, mask) for mask in masks))
    return builder.extract_element(vector, _WORD(0))


def _minima(context: Any, builder: Any, first: Any, second: Any, at: Any, size: int) -> Any:
    vector = ir.VectorType(ir.IntType(8 * size), BLOCK // size)
    left, right = (
        builder.load(_address(context, builder, span, at, BLOCK, vector), align=1) for span in (first, second)
    )
    return builder.select(builder.icmp_unsigned("<", left, right), left, right)


def _products(context: Any, builder: Any, weights: Any, column: Any, at: Any, size: int) -> Any:
    vector, start = ir.VectorType(ir.IntType(8 * size), _PRODUCT_LANES), builder.mul(at, _WORD(size))
    degrees = builder.load(_address(context, builder, column, start, size * _PRODUCT_LANES, vector), align=1)
    factors = builder.sitofp(builder.zext(degrees, ir.VectorType(ir.IntType(32), _PRODUCT_LANES)), _DOUBLES)
    return builder.fmul(
        builder.load(_address(context, builder, weights, at, _PRODUCT_LANES, _DOUBLES), align=8), factors
    )


@operation(_INT, _BYTES, _BYTES, _INT)
def sum_of_minima(context: Any, builder: Any, extent: Any, column: Any, width: Any) -> Any:
    """For an extent of at most MOST_BYTES_SUMMED."""
    total = cgutils.alloca_once_value(builder, _WORD(0))
    for size in _each_width(builder, width):
        # Each pair of degrees is read as one number of twice the width, and its halves are added.
        pairs = ir.VectorType(ir.IntType(16 * size), BLOCK // size // 2)
        sums = cgutils.alloca_once_value(builder, pairs(None))
        for at in _each_step(builder, extent, BLOCK):
            both = builder.bitcast(_minima(context, builder, extent, column, at, size), pairs)
            low, high = builder.and_(both, pairs(256**size - 1)), builder.lshr(both, pairs(8 * size))
            _add_to(builder, sums, builder.add(low, high))
        wide = builder.zext(builder.load(sums), ir.VectorType(_WORD, pairs.count))
        builder.store(_add_lanes(builder, wide, builder.add), total)
    return builder.load(total)


@operation(_INT, _BYTES, _BYTES, _INT, _BYTES)
def store_minima(context: Any, builder: Any, extent: Any, column: Any, width: Any, target: Any) -> Any:
    """Returns how many are not 0."""
    held = cgutils.alloca_once_value(builder, _WORD(0))
    for size in _each_width(builder, width):
        for at in _each_step(builder, extent, BLOCK):
            minima = _minima(context, builder, extent, column, at, size)
            builder.store(minima, _address(context, builder, target, at, BLOCK, minima.type), align=1)
            _add_to(builder, held, _count_true(builder, builder.icmp_unsigned("!=", minima, minima.type(None))))
    return builder.load(held)


@operation(types.float64, _FLOATS, _BYTES, _INT)
def sum_of_products(context: Any, builder: Any, weights: Any, column: Any, width: Any) -> Any:
    sums = cgutils.alloca_once_value(builder, _DOUBLES(None))
    for size in _each_width(builder, width):
        for at in _each_step(builder, weights, _PRODUCT_LANES):
            builder.store(
                builder.fadd(builder.load(sums), _products(context, builder, weights, column, at, size)), sums
            )
    return _add_lanes(builder, builder.load(sums), builder.fadd)


@operation(_INT, _FLOATS, _BYTES, _INT, types.float64, _FLOATS)
def store_products(context: Any, builder: Any, weights: Any, column: Any, width: Any, factor: Any, target: Any) -> Any:
    """Each product is multiplied by `factor`. Returns how many are not 0."""
    held, factors = cgutils.alloca_once_value(builder, _WORD(0)), spread(builder, factor, _PRODUCT_LANES)
    for size in _each_width(builder, width):
        for at in _each_step(builder, weights, _PRODUCT_LANES):
            products = builder.fmul(_products(context, builder, weights, column, at, size), factors)
            builder.store(products, _address(context, builder, target, at, _PRODUCT_LANES, _DOUBLES), align=8)
            _add_to(builder, held, _count_true(builder, builder.fcmp_ordered("!=", products, _DOUBLES(None))))
    return builder.load(held)
