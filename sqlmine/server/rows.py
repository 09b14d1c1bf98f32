"""Writes DataRow messages a column at a time. sql/server/result.sql has already made each value's text or number."""

from collections import deque
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pg_mimic.types import NUMERIC, encode_value_binary

from sqlmine.server.types import Column, Scalar

_NEEDS_QUOTES = r'(?i)^(null)?$|[{},"\\\s\v]'
_ARROW_INTERVAL = np.dtype([("months", "i4"), ("days", "i4"), ("nanoseconds", "i8")])


class Rows:
    """The messages of a result that are still to be sent."""

    def __init__(self) -> None:
        self._batches: deque[pa.Array] = deque()
        self.size = self.sent = 0

    def __bool__(self) -> bool:
        return bool(self._batches)

    def add(self, batch: pa.RecordBatch, columns: list[Column], binary: list[bool]) -> None:
        fields = [_field(*parts) for parts in zip(batch.columns, columns, binary, strict=True)]
        body = _join(*(part for field in fields for part in (_length_prefix(field), field)))
        lengths = _fixed(pc.binary_length(body).to_numpy() + 6)
        self._batches.append(_join(b"D", lengths, len(columns).to_bytes(2), body))
        self.size += self._batches[-1].nbytes

    def take(self, limit: int) -> Iterator[memoryview]:
        """Runs of whole messages: `limit` rows in all, or every row for 0."""
        last = self.sent + limit if limit > 0 else None
        while self._batches and self.sent != last:
            batch = self._batches.popleft()
            if last is not None and len(batch) > last - self.sent:
                self._batches.appendleft(batch[last - self.sent :])
                batch = batch[: last - self.sent]
            self.sent += len(batch)
            _, offsets, data = batch.buffers()
            starts = np.frombuffer(offsets, np.int32)
            yield memoryview(data)[starts[batch.offset] : starts[batch.offset + len(batch)]]


def _field(values: pa.Array, column: Column, binary: bool) -> pa.Array:
    if column.is_array:
        return _binary_array(values, column.scalar) if binary else _text_array(values)
    return _binary(values, column.scalar) if binary else values.cast(pa.binary())


def _join(*parts: Any) -> pa.Array:
    return pc.binary_join_element_wise(*parts, b"", null_handling="replace")


def _fixed(numbers: np.ndarray) -> pa.Array:
    """Each number in network byte order."""
    swapped = numbers.astype(numbers.dtype.newbyteorder(">"))
    offsets = np.arange(len(numbers) + 1, dtype=np.int32) * np.int32(numbers.itemsize)
    return pa.Array.from_buffers(pa.binary(), len(numbers), [None, pa.py_buffer(offsets), pa.py_buffer(swapped)])


def _length_prefix(values: pa.Array) -> pa.Array:
    return _fixed(pc.binary_length(values).fill_null(-1).to_numpy())


def _null_like(model: pa.Array, values: pa.Array) -> pa.Array:
    return pc.if_else(model.is_valid(), values, None) if model.null_count else values


def _binary(values: pa.Array, scalar: Scalar) -> pa.Array:
    if scalar.name == "numeric":
        numbers = values.to_pylist()
        return pa.array([text and encode_value_binary(NUMERIC, Decimal(text)) for text in numbers], pa.binary())
    if scalar.name == "interval" and len(values):
        parts = np.frombuffer(values.buffers()[1], _ARROW_INTERVAL)[values.offset :][: len(values)]
        return _null_like(values, _join(*map(_fixed, (parts["nanoseconds"] // 1000, parts["days"], parts["months"]))))
    if pa.types.is_integer(values.type) or pa.types.is_floating(values.type):
        return _null_like(values, _fixed(values.fill_null(0).to_numpy()))
    return values.cast(pa.binary()) if len(values) else pa.array([], pa.binary())


def _joined_lists(lists: pa.Array, elements: pa.Array, separator: bytes) -> pa.Array:
    return pc.binary_join(pa.ListArray.from_arrays(lists.offsets, elements), separator)


def _text_array(lists: pa.Array) -> pa.Array:
    # Items repeat, so each is quoted once.
    encoded = lists.values.dictionary_encode()
    words = encoded.dictionary.cast(pa.binary())
    quoted = _join(b'"', pc.replace_substring(pc.replace_substring(words, "\\", "\\\\"), '"', '\\"'), b'"')
    elements = pc.if_else(pc.match_substring_regex(words, _NEEDS_QUOTES), quoted, words).take(encoded.indices)
    return _null_like(lists, _join(b"{", _joined_lists(lists, elements.fill_null(b"NULL"), b","), b"}"))


def _binary_array(lists: pa.Array, scalar: Scalar) -> pa.Array:
    elements = _binary(lists.values, scalar)
    sizes = np.diff(lists.offsets.to_numpy())
    one, flags, oid = (1).to_bytes(4), bool(elements.null_count).to_bytes(4), scalar.oid.to_bytes(4)
    body = _joined_lists(lists, _join(_length_prefix(elements), elements), b"")
    # The header: dimensions, whether it may hold NULL, the element type, then each dimension's size and first index.
    arrays = pc.if_else(sizes > 0, _join(one + flags + oid, _fixed(sizes), one, body), bytes(8) + oid)
    return _null_like(lists, arrays)
