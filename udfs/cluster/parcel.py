"""Carries structs and arrays to another process."""

import io
import pickle
import threading
from typing import Any

import numpy as np
import pyarrow as pa

from sqlmine.udfs.native.spans import SpanType
from sqlmine.udfs.native.structs import Struct, StructType


class Parcel:
    """Packing copies no array. Only bytes travel, so a process with other code fails no sooner than `unpacked`."""

    def __init__(self, pickled: bytes, buffers: list[np.ndarray]) -> None:
        self._pickled, self._buffers = pickled, buffers
        self._lock = threading.Lock()
        self._contents: list[Any] = []

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._pickled, self._buffers)

    def unpacked(self) -> Any:
        """The same object each time."""
        with self._lock:
            if not self._contents:
                self._buffers = [_aligned(buffer) for buffer in self._buffers]
                self._contents.append(pickle.loads(self._pickled, buffers=self._buffers))
        return self._contents[0]

    @property
    def size(self) -> int:
        return len(self._pickled) + sum(map(len, self._buffers))


def pack(contents: object) -> Parcel:
    stream = io.BytesIO()
    buffers: list[pickle.PickleBuffer] = []
    _Packer(stream, 5, buffer_callback=buffers.append).dump(contents)
    return Parcel(stream.getvalue(), [np.frombuffer(buffer.raw(), np.uint8) for buffer in buffers])


class _Packer(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """A struct holds addresses, so it is built anew from what Python gave it."""
        if not isinstance(value, Struct):
            return NotImplemented
        fields = {}
        for name, (_, field_type) in value.field_layout()[0].items():
            if name in vars(value) or not isinstance(field_type, SpanType | StructType):
                fields[name] = getattr(value, name)
            elif getattr(value, name):
                raise TypeError(f"{type(value).__name__}.{name} points into a kernel's memory, and cannot travel")
        return _rebuilt, (type(value), fields)


def _rebuilt(declaration: type[Struct], fields: dict[str, Any]) -> Struct:
    return declaration(**fields)


def _aligned(buffer: np.ndarray) -> np.ndarray:
    # Arrow's buffers start on a cache line.
    copy = np.frombuffer(pa.allocate_buffer(len(buffer)), np.uint8)
    copy[:] = buffer
    return copy
