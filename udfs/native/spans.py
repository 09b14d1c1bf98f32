"""Spans: an address and a length, which kernels index like arrays.

Unlike numba's arrays they have no reference count and no negative indices, and pass in two registers.
Elements of any integer type read as int64, so arithmetic in kernels never changes type.
With NUMBA_BOUNDSCHECK=1, every index and slice is checked.
"""

import operator
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any, overload

import numpy as np
from numba import config, types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model


class Span[T]:
    """What annotations call a span. In Python, its place is taken by the NumPy array that it points into."""

    if TYPE_CHECKING:

        @overload
        def __getitem__(self, index: int) -> T: ...
        @overload
        def __getitem__(self, index: slice) -> Span[T]: ...
        def __getitem__(self, index: Any) -> Any: ...
        def __setitem__(self, index: int, value: T) -> None: ...
        def __len__(self) -> int: ...
        def __iter__(self) -> Iterator[T]: ...
        def __getattr__(self, name: str) -> Any: ...
        # Lets Python code assign an array to a struct's span field.
        def __set__(self, struct: object, value: Span[T] | np.ndarray) -> None: ...


class SpanType(types.IterableType):
    def __init__(self, stored: types.Type) -> None:
        self.stored = stored
        self.element = types.int64 if isinstance(stored, types.Integer) else stored
        super().__init__(f"Span({stored})")

    @property
    def iterator_type(self) -> SpanIteratorType:
        return SpanIteratorType(self)


class SpanIteratorType(types.SimpleIteratorType):
    def __init__(self, span: SpanType) -> None:
        self.span = span
        super().__init__(f"iter({span})", span.element)


Bytes = Annotated[Span[int], SpanType(types.uint8)]
Int32s = Annotated[Span[int], SpanType(types.int32)]
Int64s = Annotated[Span[int], SpanType(types.int64)]
Floats = Annotated[Span[float], SpanType(types.float64)]


@register_model(SpanType)
class _SpanModel(models.StructModel):
    def __init__(self, manager: Any, span: SpanType) -> None:
        super().__init__(manager, span, [("data", types.CPointer(span.stored)), ("length", types.int64)])


@register_model(SpanIteratorType)
class _SpanIteratorModel(models.StructModel):
    def __init__(self, manager: Any, iterator: SpanIteratorType) -> None:
        super().__init__(manager, iterator, [("span", iterator.span), ("index", types.EphemeralPointer(types.int64))])


def make_span(context: Any, builder: Any, span_type: SpanType, data: Any, length: Any) -> Any:
    return cgutils.make_anonymous_struct(builder, [data, length], context.get_value_type(span_type))


def _check_range(context: Any, builder: Any, span: Any, start: Any, stop: Any) -> None:
    if config.BOUNDSCHECK:
        outside = builder.icmp_unsigned(">", stop, builder.extract_value(span, 1))
        with cgutils.if_unlikely(builder, builder.or_(outside, builder.icmp_unsigned(">", start, stop))):
            context.call_conv.return_user_exc(builder, IndexError, ("span index out of range",))


def element_address(context: Any, builder: Any, span: Any, index: Any, count: int = 1) -> Any:
    """The address of `count` elements from this index on."""
    _check_range(context, builder, span, index, builder.add(index, index.type(count)))
    return builder.gep(builder.extract_value(span, 0), [index], inbounds=True)


def _load(context: Any, builder: Any, span_type: SpanType, span: Any, index: Any) -> Any:
    value = context.unpack_value(builder, span_type.stored, element_address(context, builder, span, index))
    return context.cast(builder, value, span_type.stored, span_type.element)


def _slice(context: Any, builder: Any, span_type: SpanType, span: Any, bounds: Any) -> Any:
    start, stop = builder.extract_value(bounds, 0), builder.extract_value(bounds, 1)
    is_open = builder.icmp_signed("==", stop, stop.type(types.int64.maxval))
    stop = builder.select(is_open, builder.extract_value(span, 1), stop)
    _check_range(context, builder, span, start, stop)
    data = builder.gep(builder.extract_value(span, 0), [start])
    return make_span(context, builder, span_type, data, builder.sub(stop, start))


@infer_global(len)
class _TypeLength(AbstractTemplate):
    def generic(self, args: Any, keywords: Any) -> Any:
        return types.int64(*args) if isinstance(args[0], SpanType) else None


@infer_global(operator.getitem)
class _TypeRead(AbstractTemplate):
    def generic(self, args: Any, keywords: Any) -> Any:
        span, index = args
        if not isinstance(span, SpanType):
            return None
        return span(span, types.slice2_type) if isinstance(index, types.SliceType) else span.element(span, types.int64)


@infer_global(operator.setitem)
class _TypeWrite(AbstractTemplate):
    def generic(self, args: Any, keywords: Any) -> Any:
        span = args[0]
        return types.none(span, types.int64, span.element) if isinstance(span, SpanType) else None


@lower_builtin(len, SpanType)
def _lower_length(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.extract_value(args[0], 1)


@lower_builtin(operator.getitem, SpanType, types.Integer)
def _lower_read(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _load(context, builder, signature.args[0], *args)


@lower_builtin(operator.getitem, SpanType, types.SliceType)
def _lower_slice(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _slice(context, builder, signature.args[0], *args)


@lower_builtin(operator.setitem, SpanType, types.Integer, types.Any)
def _lower_write(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    span_type, (span, index, value) = signature.args[0], args
    value = context.cast(builder, value, span_type.element, span_type.stored)
    context.pack_value(builder, span_type.stored, value, element_address(context, builder, span, index))
    return context.get_dummy_value()


@lower_builtin("getiter", SpanType)
def _lower_iter(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    index = cgutils.alloca_once_value(builder, context.get_constant(types.int64, 0))
    return cgutils.make_anonymous_struct(builder, [args[0], index])


@lower_builtin("iternext", SpanIteratorType)
@iternext_impl(RefType.UNTRACKED)
def _lower_next(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    span, index_address = builder.extract_value(args[0], 0), builder.extract_value(args[0], 1)
    index = builder.load(index_address)
    has_more = builder.icmp_signed("<", index, builder.extract_value(span, 1))
    result.set_valid(has_more)
    with builder.if_then(has_more):
        result.yield_(_load(context, builder, signature.args[0].span, span, index))
        builder.store(cgutils.increment_index(builder, index), index_address)
