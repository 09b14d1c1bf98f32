"""Sixty-four 32-bit counters held in vector registers, one for each bit of a word."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from sqlmine.udfs.native.intrinsics import operation
from sqlmine.udfs.native.spans import SpanType, element_address

LANES = 64
_COUNTER = ir.IntType(32)
_VECTOR = ir.VectorType(_COUNTER, LANES)


class _CountersType(types.Type):
    def __init__(self) -> None:
        super().__init__("Counters")


_COUNTERS = _CountersType()


@register_model(_CountersType)
class _CountersModel(models.PrimitiveModel):
    def __init__(self, manager: Any, counters: _CountersType) -> None:
        super().__init__(manager, counters, _VECTOR)


@operation(_COUNTERS)
def zero_counters(context: Any, builder: Any) -> Any:
    return _VECTOR(None)


@operation(_COUNTERS, _COUNTERS, types.int64, types.int64)
def add_where_set(context: Any, builder: Any, counters: Any, mask: Any, weight: Any) -> Any:
    """Adds the weight to each counter whose bit is set."""
    first = builder.insert_element(_VECTOR(None), builder.trunc(weight, _COUNTER), _COUNTER(0))
    raised = builder.add(counters, builder.shuffle_vector(first, first, _VECTOR(None)))
    return builder.select(builder.bitcast(mask, ir.VectorType(ir.IntType(1), LANES)), raised, counters)


@operation(types.none, _COUNTERS, SpanType(types.int32))
def store_counters(context: Any, builder: Any, counters: Any, target: Any) -> None:
    address = element_address(context, builder, target, ir.IntType(64)(0), LANES)
    builder.store(counters, builder.bitcast(address, _VECTOR.as_pointer()), align=4)
