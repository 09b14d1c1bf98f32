"""Vectors for the search: a counter for each of the 64 bits of a mask, or a group of 8 rows or cells."""

from typing import Any

from llvmlite import ir
from numba import types

from sqlmine.udfs.native.compress import chosen_copier
from sqlmine.udfs.native.intrinsics import operation
from sqlmine.udfs.native.lanes import LANES
from sqlmine.udfs.native.vectors import (
    VectorType,
    as_flags,
    as_mask,
    call_on_vector,
    memory_operations,
    reduce,
    spread,
)

GROUP = 8
_COUNTERS, _MASKS = VectorType(types.int32, LANES), VectorType(types.int64, GROUP)
_CELLS = VectorType(types.int32, GROUP)
_INT, _INT32, _WORD = types.int64, ir.IntType(32), ir.IntType(64)
_SLOT_BITS = 6

load_counters, store_counters = memory_operations(_COUNTERS)
load_masks, _ = memory_operations(_MASKS)
load_cells, _ = memory_operations(_CELLS)
copy_chosen_masks = chosen_copier(_MASKS)
copy_chosen_int32s = chosen_copier(_CELLS)
copy_chosen_bytes = chosen_copier(VectorType(types.uint8, LANES))


def _in_each_counter(builder: Any, value: Any) -> Any:
    return spread(builder, builder.trunc(value, _INT32), LANES)


@operation(_COUNTERS)
def zero_counters(context: Any, builder: Any) -> Any:
    return _COUNTERS.held(None)


@operation(_COUNTERS, _COUNTERS, _INT, _INT)
def add_where_set(context: Any, builder: Any, counters: Any, mask: Any, weight: Any) -> Any:
    """Adds the weight to each counter whose bit is set."""
    raised = builder.add(counters, _in_each_counter(builder, weight))
    return builder.select(as_flags(builder, mask, LANES), raised, counters)


@operation(_INT, _COUNTERS, _INT)
def where_at_least(context: Any, builder: Any, counters: Any, least: Any) -> Any:
    return as_mask(builder, builder.icmp_signed(">=", counters, _in_each_counter(builder, least)))


@operation(_INT, _CELLS, _INT)
def where_below(context: Any, builder: Any, cells: Any, bound: Any) -> Any:
    return as_mask(builder, builder.icmp_signed("<", cells, spread(builder, builder.trunc(bound, _INT32), GROUP)))


@operation(_INT, _COUNTERS, _INT)
def rarest(context: Any, builder: Any, counters: Any, among: Any) -> Any:
    """Of the bits in `among`, the last with the lowest counter. Counters past 2**26 tie."""
    vector = _COUNTERS.held
    capped = call_on_vector(builder, "umin", vector, counters, vector((1 << 32 - _SLOT_BITS) - 1))
    ranks = builder.or_(builder.shl(capped, vector(_SLOT_BITS)), vector(list(range(LANES))[::-1]))
    lowest = reduce(builder, "umin", builder.select(as_flags(builder, among, LANES), ranks, vector(-1)))
    return builder.and_(builder.not_(lowest), _WORD(LANES - 1))


def _zero_rows(builder: Any, words: Any, rows: Any) -> Any:
    is_row = builder.icmp_signed("<", words.type(list(range(GROUP))), spread(builder, rows, GROUP))
    return builder.and_(is_row, builder.icmp_unsigned("==", words, words.type(None)))


@operation(_INT, _MASKS, _INT, _INT)
def where_held(context: Any, builder: Any, masks: Any, rows: Any, wanted: Any) -> Any:
    """A bit for each of the first `rows` masks that has all the wanted bits."""
    lacking = builder.and_(builder.not_(masks), spread(builder, wanted, GROUP))
    return as_mask(builder, _zero_rows(builder, lacking, rows))


@operation(_INT, _MASKS, _INT, _INT)
def bits_apart(context: Any, builder: Any, masks: Any, rows: Any, unwanted: Any) -> Any:
    """The bits of those of the first `rows` masks that have no unwanted bit."""
    is_apart = _zero_rows(builder, builder.and_(masks, spread(builder, unwanted, GROUP)), rows)
    return reduce(builder, "or", builder.select(is_apart, masks, masks.type(None)))


@operation(_MASKS)
def full_masks(context: Any, builder: Any) -> Any:
    return _MASKS.held(-1)


@operation(_MASKS, _MASKS, _MASKS, _INT)
def meet_chosen(context: Any, builder: Any, common: Any, masks: Any, chosen: Any) -> Any:
    return builder.select(as_flags(builder, chosen, GROUP), builder.and_(common, masks), common)


@operation(_INT, _MASKS)
def common_bits(context: Any, builder: Any, masks: Any) -> Any:
    return reduce(builder, "and", masks)
