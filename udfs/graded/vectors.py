"""Vectors held in registers: the levels of 64 objects, or a word for each of 8 attributes."""

from typing import Annotated, Any

from llvmlite import ir
from numba import types

from sqlmine.udfs.native.intrinsics import operation
from sqlmine.udfs.native.spans import Span, SpanType
from sqlmine.udfs.native.vectors import VectorType, as_flags, as_mask, memory_operations, reduce, spread

OBJECTS = 64
ATTRIBUTES = 8
MOST_LEVELS = 1 << 16

Levels = Annotated[Span[int], SpanType(types.uint16)]


_LEVELS, _WORDS = VectorType(types.uint16, OBJECTS), VectorType(types.int64, ATTRIBUTES)
_INT, _WORD = types.int64, ir.IntType(64)


load_levels, store_levels = memory_operations(_LEVELS)
load_words, store_words = memory_operations(_WORDS)


def _spread_level(builder: Any, level: Any) -> Any:
    return spread(builder, builder.trunc(level, _LEVELS.held.element), OBJECTS)


@operation(_LEVELS, _INT)
def all_at(context: Any, builder: Any, level: Any) -> Any:
    return _spread_level(builder, level)


@operation(_LEVELS, _LEVELS, _LEVELS)
def meet(context: Any, builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.icmp_unsigned("<", left, right), left, right)


@operation(_LEVELS, _LEVELS, _LEVELS, _INT, _INT)
def implies(context: Any, builder: Any, left: Any, right: Any, top: Any, relief: Any) -> Any:
    """The residuum: `top` where left <= right. Elsewhere it is `right` if `relief` is 0 (Goedel), and
    right + top - left if `relief` is all ones (Lukasiewicz)."""
    tops = _spread_level(builder, top)
    lifted = builder.add(right, builder.and_(builder.sub(tops, left), _spread_level(builder, relief)))
    return builder.select(builder.icmp_unsigned(">", left, right), lifted, tops)


@operation(_INT, _LEVELS)
def lowest(context: Any, builder: Any, levels: Any) -> Any:
    return reduce(builder, "umin", levels)


@operation(_INT, _LEVELS, _LEVELS)
def where_below(context: Any, builder: Any, left: Any, right: Any) -> Any:
    """A bit for each object."""
    return builder.bitcast(builder.icmp_unsigned("<", left, right), _WORD)


@operation(_INT, _WORDS, _INT, _INT)
def where_between(context: Any, builder: Any, words: Any, start: Any, stop: Any) -> Any:
    """A bit for each word from `start` up to, but not including, `stop`."""
    has_started = builder.icmp_signed(">=", words, spread(builder, start, ATTRIBUTES))
    return as_mask(
        builder, builder.and_(has_started, builder.icmp_signed("<", words, spread(builder, stop, ATTRIBUTES)))
    )


@operation(_INT, _WORDS, _INT)
def where_within(context: Any, builder: Any, words: Any, bits: Any) -> Any:
    """A bit for each word that has no bits but these."""
    others = builder.and_(words, spread(builder, builder.not_(bits), ATTRIBUTES))
    return as_mask(builder, builder.icmp_unsigned("==", others, words.type(None)))


@operation(_WORDS, _WORDS, _INT, _INT)
def without_bits(context: Any, builder: Any, words: Any, bits: Any, mask: Any) -> Any:
    """Clears these bits in the words that `mask` picks."""
    is_picked = as_flags(builder, mask, ATTRIBUTES)
    return builder.select(is_picked, builder.and_(words, spread(builder, builder.not_(bits), ATTRIBUTES)), words)
