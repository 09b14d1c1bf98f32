"""Vectors that kernels hold in registers. LLVM maps them to whatever width the processor has."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from sqlmine.udfs.native.intrinsics import operation
from sqlmine.udfs.native.spans import SpanType, element_address

_INT32, _INT64 = ir.IntType(32), ir.IntType(64)


class VectorType(types.Type):
    def __init__(self, lane: types.Integer, lanes: int) -> None:
        self.span, self.held = SpanType(lane), ir.VectorType(ir.IntType(lane.bitwidth), lanes)
        super().__init__(f"Vector({lane}, {lanes})")

    def address(self, context: Any, builder: Any, span: Any, at: Any) -> Any:
        return builder.bitcast(element_address(context, builder, span, at, self.held.count), self.held.as_pointer())


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: VectorType) -> None:
        super().__init__(manager, vector, vector.held)


def memory_operations(vector: VectorType) -> tuple[Any, Any]:
    """`load(span, at)` and `store(span, at, values)` for this type."""

    @operation(vector, vector.span, types.int64)
    def load(context: Any, builder: Any, span: Any, at: Any) -> Any:
        return builder.load(vector.address(context, builder, span, at), align=1)

    @operation(types.none, vector.span, types.int64, vector)
    def store(context: Any, builder: Any, span: Any, at: Any, values: Any) -> None:
        builder.store(values, vector.address(context, builder, span, at), align=1)

    return load, store


def spread(builder: Any, value: Any, lanes: int) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, lanes)(None), value, _INT32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INT32, lanes)(None))


def as_mask(builder: Any, flags: Any) -> Any:
    """A word with a bit for each lane."""
    return builder.zext(builder.bitcast(flags, ir.IntType(flags.type.count)), _INT64)


def as_flags(builder: Any, mask: Any, lanes: int) -> Any:
    return builder.bitcast(builder.trunc(mask, ir.IntType(lanes)), ir.VectorType(ir.IntType(1), lanes))


def call_on_vector(builder: Any, name: str, result: ir.Type, *arguments: Any) -> Any:
    """Calls the form of an LLVM intrinsic that suits the first argument."""
    vector, signature = arguments[0].type, ir.FunctionType(result, [argument.type for argument in arguments])
    intrinsic = builder.module.declare_intrinsic(f"llvm.{name}.v{vector.count}{vector.element}", fnty=signature)
    return builder.call(intrinsic, arguments)


def reduce(builder: Any, how: str, values: Any) -> Any:
    return builder.zext(call_on_vector(builder, f"vector.reduce.{how}", values.type.element, values), _INT64)
