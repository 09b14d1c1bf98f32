"""Moves the chosen lanes of a vector together. AVX-512 has an instruction for it, and AVX2 shuffles by a table."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from sqlmine.udfs.native.intrinsics import operation
from sqlmine.udfs.native.vectors import VectorType, as_flags, call_on_vector

# A shuffle moves this many units of at most 32 bits, so a lane of 64 bits is two of them.
_UNITS = 8
_BYTE, _INT32, _INT64 = ir.IntType(8), ir.IntType(32), ir.IntType(64)
_ORDER = ir.VectorType(_BYTE, _UNITS)


def chosen_copier(vector: VectorType) -> Any:
    """`copy(source, at, chosen, target, to)` puts the lanes of the mask `chosen` first. It needs room for them all."""

    @operation(types.none, vector.span, types.int64, types.int64, vector.span, types.int64)
    def copy(context: Any, builder: Any, source: Any, at: Any, chosen: Any, target: Any, to: Any) -> None:
        values = builder.load(vector.address(context, builder, source, at), align=1)
        store = _store_shuffled if _suits_shuffling(context, vector.held.element) else _store_compressed
        store(builder, values, chosen, vector.address(context, builder, target, to))

    return copy


def _suits_shuffling(context: Any, lane: ir.IntType) -> bool:
    """Where a processor cannot compress such lanes, LLVM moves each one through memory."""
    features = context.codegen().magic_tuple()[2].split(",")
    return "+avx2" in features and ("+avx512vl" if lane.width >= 32 else "+avx512vbmi2") not in features


def _store_compressed(builder: Any, values: Any, chosen: Any, address: Any) -> None:
    flags, rest = as_flags(builder, chosen, values.type.count), values.type(ir.Undefined)
    packed = call_on_vector(builder, "experimental.vector.compress", values.type, values, flags, rest)
    builder.store(packed, address, align=1)


def _store_shuffled(builder: Any, values: Any, chosen: Any, address: Any) -> None:
    lane = values.type.element
    piece = ir.VectorType(ir.IntType(min(lane.width, 32)), _UNITS)
    lanes = _UNITS * piece.element.width // lane.width
    orders, address = _orders(builder, lanes), builder.bitcast(address, lane.as_pointer())
    for first in range(0, values.type.count, lanes):
        part = builder.shuffle_vector(values, values, ir.VectorType(_INT32, lanes)(list(range(first, first + lanes))))
        picks = builder.and_(builder.lshr(chosen, _INT64(first)), _INT64((1 << lanes) - 1))
        order = builder.load(builder.gep(orders, [_INT64(0), picks]), align=1)
        packed = _shuffle(builder, builder.bitcast(part, piece), order)
        builder.store(packed, builder.bitcast(address, piece.as_pointer()), align=1)
        address = builder.gep(address, [builder.ctpop(picks)])


def _orders(builder: Any, lanes: int) -> Any:
    """For each mask of so many lanes, the units in an order that has the chosen ones first."""
    orders = [
        _ORDER(sorted(range(_UNITS), key=lambda unit: not picks >> (unit * lanes // _UNITS) & 1))
        for picks in range(1 << lanes)
    ]
    name = builder.module.get_unique_name("orders")
    return cgutils.global_constant(builder, name, ir.ArrayType(_ORDER, len(orders))(orders))


def _shuffle(builder: Any, units: Any, order: Any) -> Any:
    wide = ir.VectorType(_INT32, _UNITS)
    permute = builder.module.declare_intrinsic("llvm.x86.avx2.permd", fnty=ir.FunctionType(wide, [wide, wide]))
    return builder.trunc(builder.call(permute, [builder.zext(units, wide), builder.zext(order, wide)]), units.type)
