"""Machine operations that numba does not offer."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.typing.templates import infer_global, make_concrete_template
from numba.extending import intrinsic, lower_builtin

from sqlmine.udfs.native.spans import SpanType, element_address, make_span

_WORD = ir.IntType(64)
_INT = types.int64


def operation(result: types.Type, *parameters: types.Type) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Declares an intrinsic from `generate(context, builder, *arguments)`, which returns its LLVM value."""

    def declare(generate: Callable[..., Any]) -> Callable[..., Any]:
        def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            value = generate(context, builder, *args)
            return context.get_dummy_value() if result is types.none else value

        def key() -> None: ...

        infer_global(key, types.Function(make_concrete_template(generate.__name__, key, [result(*parameters)])))
        lower_builtin(key, *parameters)(lower)
        return key

    return declare


@operation(_INT, _INT)
def count_bits(context: Any, builder: Any, word: Any) -> Any:
    return builder.ctpop(word)


@operation(_INT, _INT)
def lowest_bit(context: Any, builder: Any, word: Any) -> Any:
    """The position of the lowest set bit of a word that has one."""
    return builder.cttz(word, ir.IntType(1)(1))


@operation(_INT, _INT)
def highest_bit(context: Any, builder: Any, word: Any) -> Any:
    """The position of the highest set bit of a word that has one."""
    return builder.sub(_WORD(63), builder.ctlz(word, ir.IntType(1)(1)))


@operation(_INT, _INT, _INT)
def shift_right(context: Any, builder: Any, word: Any, places: Any) -> Any:
    """Unlike >>, this brings in zeros."""
    return builder.lshr(word, places)


@operation(_INT, types.boolean, _INT, _INT)
def choose(context: Any, builder: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    """A conditional with no jump, for conditions that a processor cannot predict."""
    choice = builder.select(condition, if_true, if_false)
    choice.set_metadata("unpredictable", builder.module.add_metadata([]))
    return choice


@operation(_INT, SpanType(types.uint8), _INT)
def read_word(context: Any, builder: Any, data: Any, at: Any) -> Any:
    return builder.load(builder.bitcast(element_address(context, builder, data, at, 8), _WORD.as_pointer()), align=1)


@operation(types.none, SpanType(types.uint8), _INT, _INT)
def write_word(context: Any, builder: Any, data: Any, at: Any, word: Any) -> None:
    builder.store(word, builder.bitcast(element_address(context, builder, data, at, 8), _WORD.as_pointer()), align=1)


def _prefetch(context: Any, builder: Any, values: Any, at: Any) -> None:
    """Starts to bring a value into the cache, so that several can be on their way at once."""
    address = builder.bitcast(element_address(context, builder, values, at), ir.IntType(8).as_pointer())
    option = ir.IntType(32)
    signature = ir.FunctionType(ir.VoidType(), [address.type, option, option, option])
    for_reading, to_keep, as_data = option(0), option(3), option(1)
    intrinsic = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=signature)
    builder.call(intrinsic, [address, for_reading, to_keep, as_data])


prefetch = operation(types.none, SpanType(types.int64), _INT)(_prefetch)
prefetch_int32 = operation(types.none, SpanType(types.int32), _INT)(_prefetch)


@operation(_INT, _INT, _INT, _INT)
def call_address(context: Any, builder: Any, address: Any, first: Any, second: Any) -> Any:
    """Calls a C function of two 64-bit integers."""
    return builder.call(builder.inttoptr(address, ir.FunctionType(_WORD, [_WORD, _WORD]).as_pointer()), [first, second])


@intrinsic
def sign_of_products(typing_context: Any, terms: Any) -> Any:
    """-1, 0 or 1: the exact sign of a sum of products, given as tuples of up to three integers."""

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        wide = ir.IntType(192)
        total = wide(0)
        for position, factors in enumerate(terms):
            product = wide(1)
            for factor in range(len(factors)):
                product = builder.mul(product, builder.sext(builder.extract_value(args[0], [position, factor]), wide))
            total = builder.add(total, product)
        positive, negative = (builder.zext(builder.icmp_signed(test, total, wide(0)), _WORD) for test in "><")
        return builder.sub(positive, negative)

    return _INT(terms), lower


def span_at(span_type: SpanType) -> Callable[[int, int], Any]:
    """An operation that makes a span of this type from an address and a length."""

    @operation(span_type, _INT, _INT)
    def span(context: Any, builder: Any, address: Any, length: Any) -> Any:
        data = builder.inttoptr(address, context.get_data_type(span_type.stored).as_pointer())
        return make_span(context, builder, span_type, data, length)

    return span


def struct_at(struct_type: types.Type) -> Callable[[int], Any]:
    """An operation that makes a struct of this type from an address."""

    @operation(struct_type, _INT)
    def struct(context: Any, builder: Any, address: Any) -> Any:
        return builder.inttoptr(address, context.get_value_type(struct_type))

    return struct
