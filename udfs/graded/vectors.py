"""Vectors held in registers: the levels of 64 objects, or a word for each of 8 attributes."""

from typing import Annotated, Any

from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from sqlmine.udfs.native.intrinsics import operation
from sqlmine.udfs.native.lanes import spread
from sqlmine.udfs.native.spans import Span, SpanType, element_address

OBJECTS = 64
ATTRIBUTES = 8
MOST_LEVELS = 1 << 16

Levels = Annotated[Span[int], SpanType(types.uint16)]


class _VectorType(types.Type):
    def __init__(self, lane: types.Integer, lanes: int) -> None:
        self.span, self.held = SpanType(lane), ir.VectorType(ir.IntType(lane.bitwidth), lanes)
        super().__init__(f"Vector({lane}, {lanes})")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: _VectorType) -> None:
        super().__init__(manager, vector, vector.held)


_LEVELS, _WORDS = _VectorType(types.uint16, OBJECTS), _VectorType(types.int64, ATTRIBUTES)
_INT, _WORD = types.int64, ir.IntType(64)


def _memory_operations(vector: _VectorType) -> tuple[Any, Any]:
    def address(context: Any, builder: Any, span: Any, at: Any) -> Any:
        return builder.bitcast(element_address(context, builder, span, at, vector.held.count), vector.held.as_pointer())

    @operation(vector, vector.span, _INT)
    def load(context: Any, builder: Any, span: Any, at: Any) -> Any:
        return builder.load(address(context, builder, span, at), align=1)

    @operation(types.none, vector.span, _INT, vector)
    def store(context: Any, builder: Any, span: Any, at: Any, values: Any) -> None:
        builder.store(values, address(context, builder, span, at), align=1)

    return load, store


load_levels, store_levels = _memory_operations(_LEVELS)
load_words, store_words = _memory_operations(_WORDS)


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
    signature = ir.FunctionType(_LEVELS.held.element, [_LEVELS.held])
    reduce = builder.module.declare_intrinsic(f"llvm.vector.reduce.umin.v{OBJECTS}i16", fnty=signature)
    return builder.zext(builder.call(reduce, [levels]), _WORD)


@operation(_INT, _LEVELS, _LEVELS)
def where_below(context: Any, builder: Any, left: Any, right: Any) -> Any:
    """A bit for each object."""
    return builder.bitcast(builder.icmp_unsigned("<", left, right), _WORD)


def _as_mask(builder: Any, flags: Any) -> Any:
    return builder.zext(builder.bitcast(flags, ir.IntType(ATTRIBUTES)), _WORD)


@operation(_INT, _WORDS, _INT, _INT)
def where_between(context: Any, builder: Any, words: Any, start: Any, stop: Any) -> Any:
    """A bit for each word from `start` up to, but not including, `stop`."""
    has_started = builder.icmp_signed(">=", words, spread(builder, start, ATTRIBUTES))
    return _as_mask(
        builder, builder.and_(has_started, builder.icmp_signed("<", words, spread(builder, stop, ATTRIBUTES)))
    )


@operation(_INT, _WORDS, _INT)
def where_within(context: Any, builder: Any, words: Any, bits: Any) -> Any:
    """A bit for each word that has no bits but these."""
    others = builder.and_(words, spread(builder, builder.not_(bits), ATTRIBUTES))
    return _as_mask(builder, builder.icmp_unsigned("==", others, words.type(None)))


@operation(_WORDS, _WORDS, _INT, _INT)
def without_bits(context: Any, builder: Any, words: Any, bits: Any, mask: Any) -> Any:
    """Clears these bits in the words that `mask` picks."""
    is_picked = builder.bitcast(builder.trunc(mask, ir.IntType(ATTRIBUTES)), ir.VectorType(ir.IntType(1), ATTRIBUTES))
    return builder.select(is_picked, builder.and_(words, spread(builder, builder.not_(bits), ATTRIBUTES)), words)
