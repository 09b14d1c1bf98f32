"""Octets: eight 64-bit integers in vector registers."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from sqlmine.udfs.core.workspace import Workspace, new_int64s
from sqlmine.udfs.native.compiler import inlined
from sqlmine.udfs.native.intrinsics import operation
from sqlmine.udfs.native.spans import Int64s, SpanType, element_address
from sqlmine.udfs.native.vectors import spread

OCTET = 8
_VECTOR = ir.VectorType(ir.IntType(64), OCTET)
_INT, _INT64S = types.int64, SpanType(types.int64)


class _OctetType(types.Type):
    def __init__(self) -> None:
        super().__init__("Octet")


_OCTET = _OctetType()


@register_model(_OctetType)
class _OctetModel(models.PrimitiveModel):
    def __init__(self, manager: Any, octet: _OctetType) -> None:
        super().__init__(manager, octet, _VECTOR)


def _address(context: Any, builder: Any, span: Any, at: Any) -> Any:
    return builder.bitcast(element_address(context, builder, span, at, OCTET), _VECTOR.as_pointer())


@operation(_OCTET, _INT64S, _INT)
def load(context: Any, builder: Any, span: Any, at: Any) -> Any:
    return builder.load(_address(context, builder, span, at), align=8)


@operation(types.none, _INT64S, _INT, _OCTET)
def store(context: Any, builder: Any, span: Any, at: Any, octet: Any) -> None:
    builder.store(octet, _address(context, builder, span, at), align=8)


@operation(_OCTET, _INT)
def eight_of(context: Any, builder: Any, value: Any) -> Any:
    return spread(builder, value, OCTET)


@operation(_OCTET, _OCTET, _OCTET)
def add(context: Any, builder: Any, left: Any, right: Any) -> Any:
    return builder.add(left, right)


@operation(_OCTET, _OCTET, _OCTET, _INT)
def add_where(context: Any, builder: Any, left: Any, right: Any, bits: Any) -> Any:
    """Adds only in the lanes that the low eight bits name."""
    lanes = builder.bitcast(builder.trunc(bits, ir.IntType(OCTET)), ir.VectorType(ir.IntType(1), OCTET))
    return builder.select(lanes, builder.add(left, right), left)


@operation(_OCTET, _OCTET, _INT)
def at_most(context: Any, builder: Any, octet: Any, limit: Any) -> Any:
    limits = spread(builder, limit, OCTET)
    return builder.select(builder.icmp_signed("<", octet, limits), octet, limits)


@operation(_OCTET, _OCTET)
def positive_part(context: Any, builder: Any, octet: Any) -> Any:
    return builder.select(builder.icmp_signed(">", octet, _VECTOR(None)), octet, _VECTOR(None))


@operation(_INT, _OCTET, _INT)
def lanes_reaching(context: Any, builder: Any, octet: Any, least: Any) -> Any:
    """A bit for each lane that holds `least` or more."""
    reached = builder.icmp_signed(">=", octet, spread(builder, least, OCTET))
    return builder.zext(builder.bitcast(reached, ir.IntType(OCTET)), ir.IntType(64))


@operation(_INT, _OCTET)
def sum_lanes(context: Any, builder: Any, octet: Any) -> Any:
    name = f"llvm.vector.reduce.add.v{OCTET}i64"
    return builder.call(
        builder.module.declare_intrinsic(name, fnty=ir.FunctionType(_VECTOR.element, [_VECTOR])), [octet]
    )


@operation(_INT, _OCTET, _INT)
def lanes_with(context: Any, builder: Any, octet: Any, bit: Any) -> Any:
    """A bit for each lane that has this bit set."""
    held = builder.and_(octet, spread(builder, builder.shl(bit.type(1), bit), OCTET))
    return builder.zext(builder.bitcast(builder.icmp_signed("!=", held, _VECTOR(None)), ir.IntType(OCTET)), bit.type)


@operation(types.none, SpanType(types.int32), _INT64S, _INT)
def prefetch(context: Any, builder: Any, cells: Any, values: Any, at: Any) -> None:
    """Starts to bring this element of both spans into the cache."""
    address_type, word = ir.IntType(8).as_pointer(), ir.IntType(32)
    signature = ir.FunctionType(ir.VoidType(), [address_type, word, word, word])
    fetch = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=signature)
    for span in (cells, values):
        address = builder.bitcast(element_address(context, builder, span, at), address_type)
        builder.call(fetch, [address, word(0), word(3), word(1)])  # To read, as data, into every level.


@inlined
def new_octets(work: Workspace, length: int) -> Int64s:
    """Whole octets of zeros. They start on a cache line, so that none straddles two."""
    values = new_int64s(work, length + OCTET)
    skipped = -(work.scratch_address + work.scratch_used) >> 3 & OCTET - 1
    for at in range(skipped, skipped + length, OCTET):
        store(values, at, eight_of(0))
    return values[skipped : skipped + length]
