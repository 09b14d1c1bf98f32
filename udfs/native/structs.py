"""Structs: mutable state that Python and kernels share, passed as one pointer.

Declare one as a class with annotated fields: int, bool, float, a span, or another struct.
"""

import ctypes
import operator
from functools import cache
from struct import Struct as Codec
from typing import Any, ClassVar, NamedTuple, get_type_hints

import numpy as np
import pyarrow as pa
from numba import types
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import (
    NativeValue,
    box,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
    unbox,
)

from sqlmine.udfs.native.spans import SpanType

_SCALARS = {int: types.int64, bool: types.boolean, float: types.float64, type(None): types.none}
_WORD = 8


class StructType(types.Type):
    def __init__(self, declaration: type[Struct]) -> None:
        self.declaration = declaration
        super().__init__(f"{declaration.__module__}.{declaration.__name__}")


def numba_type(annotation: Any) -> types.Type:
    """The type that an annotation in a kernel or struct stands for."""
    if annotation in _SCALARS:
        return _SCALARS[annotation]
    if hasattr(annotation, "__metadata__"):
        return annotation.__metadata__[0]
    if getattr(annotation, "__origin__", None) is tuple:
        return types.Tuple([numba_type(part) for part in annotation.__args__])
    if issubclass(annotation, Struct):
        return StructType(annotation)
    return types.BaseTuple.from_types([numba_type(part) for part in get_type_hints(annotation).values()], annotation)


class Struct:
    """Fields start as zero. From Python, a span field takes a contiguous NumPy array, which the struct keeps alive."""

    _memory: ClassVar[Any]
    _accessors: ClassVar[dict[str, _Accessor]]

    def __init__(self, **fields: Any) -> None:
        memory = (ctypes.c_int64 * (self.size() // _WORD))()
        self.__dict__.update(_memory=memory, _accessors=self._make_accessors())
        for name, value in fields.items():
            self.__setattr__(name, value)

    @classmethod
    @cache
    def field_layout(cls) -> tuple[dict[str, tuple[int, types.Type]], int]:
        """Each field's offset and type, and the size in bytes."""
        fields, size = {}, 0
        for name, annotation in get_type_hints(cls, include_extras=True).items():
            if not name.startswith("_"):
                fields[name] = size, numba_type(annotation)
                size += 2 * _WORD if isinstance(fields[name][1], SpanType) else _WORD
        return fields, size

    @classmethod
    def size(cls) -> int:
        return cls.field_layout()[1]

    def __index__(self) -> int:
        """The address, which is how a struct crosses into a kernel."""
        return ctypes.addressof(self._memory)

    @classmethod
    @cache
    def _make_accessors(cls) -> dict[str, _Accessor]:
        return {name: _Accessor.of(*field) for name, field in cls.field_layout()[0].items()}

    def __setattr__(self, name: str, value: Any) -> None:
        codec, offset, is_span, dtype = self._accessors[name]
        if is_span:
            if not value.flags.c_contiguous or (dtype is not None and value.dtype != dtype):
                raise TypeError(f"{name} takes a contiguous array of {dtype or 'tuples'}")
            # NumPy takes eight times as long to give the address.
            codec.pack_into(self._memory, offset, pa.py_buffer(value).address, len(value))
        else:
            codec.pack_into(self._memory, offset, value)
        if is_span or isinstance(value, Struct):
            self.__dict__[name] = value

    def __getattr__(self, name: str) -> Any:
        if name not in self._make_accessors():
            raise AttributeError(name)
        codec, offset, _, _ = self._accessors[name]
        return codec.unpack_from(self._memory, offset)[0]


class _Accessor(NamedTuple):
    """How Python reads and writes a field. It is worked out once, since a call on many groups sets a great many."""

    codec: Codec
    offset: int
    is_span: bool
    dtype: np.dtype | None

    @classmethod
    def of(cls, offset: int, field_type: types.Type) -> _Accessor:
        if isinstance(field_type, SpanType):
            stored = field_type.stored
            return cls(Codec("qq"), offset, True, np.dtype(stored.name) if isinstance(stored, types.Number) else None)
        return cls(Codec({types.boolean: "?", types.float64: "d"}.get(field_type, "q")), offset, False, None)


register_model(StructType)(models.OpaqueModel)


@infer_getattr
class _TypeField(AttributeTemplate):
    key = StructType

    def generic_resolve(self, struct: StructType, name: str) -> Any:
        return struct.declaration.field_layout()[0].get(name, (0, None))[1]


def _field(context: Any, builder: Any, struct: StructType, pointer: Any, name: str) -> tuple[types.Type, Any]:
    offset, field_type = struct.declaration.field_layout()[0][name]
    address = builder.gep(pointer, [context.get_constant(types.int64, offset)], inbounds=True)
    return field_type, builder.bitcast(address, context.get_data_type(field_type).as_pointer())


@lower_getattr_generic(StructType)
def _lower_read(context: Any, builder: Any, struct: StructType, pointer: Any, name: str) -> Any:
    return context.unpack_value(builder, *_field(context, builder, struct, pointer, name))


@lower_setattr_generic(StructType)
def _lower_write(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    field_type, address = _field(context, builder, signature.args[0], args[0], name)
    context.pack_value(builder, field_type, context.cast(builder, args[1], signature.args[1], field_type), address)


@unbox(StructType)
def _unbox(struct: StructType, address: Any, c: Any) -> NativeValue:
    return NativeValue(c.pyapi.long_as_voidptr(address))


@box(StructType)
def _box(struct: StructType, pointer: Any, c: Any) -> Any:
    """A struct that a kernel made reaches Python as its address, good only for handing to another kernel."""
    return c.box(types.int64, c.builder.ptrtoint(pointer, c.context.get_value_type(types.int64)))


@lower_builtin(operator.is_, StructType, StructType)
def _lower_is(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.icmp_unsigned("==", *args)
