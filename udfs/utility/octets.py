"""Octets: eight 64-bit integers in vector registers."""

from typing import Any

from numba import types

from sqlmine.udfs.core.workspace import Workspace, new_int64s
from sqlmine.udfs.native.compiler import inlined
from sqlmine.udfs.native.intrinsics import operation
from sqlmine.udfs.native.spans import Int64s
from sqlmine.udfs.native.vectors import VectorType, as_flags, as_mask, memory_operations, reduce, spread

OCTET = 8
_OCTET, _INT = VectorType(types.int64, OCTET), types.int64
_ZEROS = _OCTET.held(None)

load, store = memory_operations(_OCTET)


@operation(_OCTET, _INT)
def eight_of(context: Any, builder: Any, value: Any) -> Any:
    return spread(builder, value, OCTET)


@operation(_OCTET, _OCTET, _OCTET)
def add(context: Any, builder: Any, left: Any, right: Any) -> Any:
    return builder.add(left, right)


@operation(_OCTET, _OCTET, _OCTET, _INT)
def add_where(context: Any, builder: Any, left: Any, right: Any, bits: Any) -> Any:
    """Adds only in the lanes that the low eight bits name."""
    return builder.select(as_flags(builder, bits, OCTET), builder.add(left, right), left)


@operation(_OCTET, _OCTET, _INT)
def at_most(context: Any, builder: Any, octet: Any, limit: Any) -> Any:
    limits = spread(builder, limit, OCTET)
    return builder.select(builder.icmp_signed("<", octet, limits), octet, limits)


@operation(_OCTET, _OCTET)
def positive_part(context: Any, builder: Any, octet: Any) -> Any:
    return builder.select(builder.icmp_signed(">", octet, _ZEROS), octet, _ZEROS)


@operation(_INT, _OCTET, _INT)
def lanes_reaching(context: Any, builder: Any, octet: Any, least: Any) -> Any:
    """A bit for each lane that holds `least` or more."""
    return as_mask(builder, builder.icmp_signed(">=", octet, spread(builder, least, OCTET)))


@operation(_INT, _OCTET)
def sum_lanes(context: Any, builder: Any, octet: Any) -> Any:
    return reduce(builder, "add", octet)


@operation(_INT, _OCTET, _INT)
def lanes_with(context: Any, builder: Any, octet: Any, bit: Any) -> Any:
    """A bit for each lane that has this bit set."""
    held = builder.and_(octet, spread(builder, builder.shl(bit.type(1), bit), OCTET))
    return as_mask(builder, builder.icmp_signed("!=", held, _ZEROS))


@inlined
def new_octets(work: Workspace, length: int) -> Int64s:
    """Whole octets of zeros. They start on a cache line, so that none straddles two."""
    values = new_int64s(work, length + OCTET)
    skipped = -(work.scratch_address + work.scratch_used) >> 3 & OCTET - 1
    for at in range(skipped, skipped + length, OCTET):
        store(values, at, eight_of(0))
    return values[skipped : skipped + length]
