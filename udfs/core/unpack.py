"""Reads blobs (see rows.py) into columns."""

import numpy as np
import pyarrow as pa

from sqlmine.udfs.core.errors import MiningError
from sqlmine.udfs.core.rows import HEADER_SIZE, MOST_OPTIONAL
from sqlmine.udfs.native.compiler import entry_point, inlined
from sqlmine.udfs.native.intrinsics import count_bits, highest_bit, read_word
from sqlmine.udfs.native.lanes import STRIDE, copy_stride, widen_stride
from sqlmine.udfs.native.spans import Bytes, Int32s, Int64s
from sqlmine.udfs.native.structs import Struct
from sqlmine.udfs.shapes import Shape

_PADDING = np.zeros(8 * STRIDE, np.uint8)


class Table(Struct):
    """Rows as columns. `offsets` has rows + 1 entries for each list, and `numbers` has one row of each number."""

    rows: int
    list_count: int
    wide_lists: int
    number_count: int
    offsets: Int64s
    values: Int64s
    numbers: Int64s


class _Blobs(Struct):
    data: Bytes
    starts: Int32s
    first_rows: Int64s
    sizes: Int64s  # For each list: how many elements it has.


@inlined
def list_at(table: Table, column: int, row: int) -> Int64s:
    at = column * (table.rows + 1) + row
    return table.values[table.offsets[at] : table.offsets[at + 1]]


@inlined
def number_at(table: Table, column: int, row: int) -> int:
    return table.numbers[column * table.rows + row]


@inlined
def _value_before(data: Bytes, end: int, width: int) -> int:
    # Reading the word that ends with the value never leaves the blob, and one shift restores the sign.
    return read_word(data, end - 8) >> (64 - 8 * width)


@inlined
def _is_sound(blob: Bytes) -> bool:
    return len(blob) >= HEADER_SIZE and blob[0] <= 8 and count_bits(blob[0]) == 1 and 1 <= blob[1] <= 8


@entry_point
def _measure(blobs: _Blobs, table: Table) -> bool:
    """Adds the blobs' rows and elements to the counts. False if one is malformed: SQL can pass any bytes."""
    for index in range(len(blobs.starts) - 1):
        blob = blobs.data[blobs.starts[index] : blobs.starts[index + 1]]
        if not _is_sound(blob):
            return False
        numbers_size, at, rows = blob[1] * table.number_count, HEADER_SIZE, 0
        while at < len(blob):
            for column in range(table.list_count):
                width = blob[1 if column < table.wide_lists else 0]
                at += width
                length = _value_before(blob, at, width) if at <= len(blob) else len(blob)
                if not -64 < length < len(blob):
                    return False
                at += abs(length) * width
                if length < 0:
                    at += 8
                    optional = read_word(blob, at - 8) if at <= len(blob) and table.list_count == 1 else -1
                    if optional >> -length or count_bits(optional) > MOST_OPTIONAL:
                        return False
                    rows += (1 << count_bits(optional)) - 1
                    length = (-2 * length - count_bits(optional)) << count_bits(optional) >> 1
                blobs.sizes[column] += length
            at += numbers_size
            rows += 1
        if at > len(blob):
            return False
        blobs.first_rows[index] = table.rows
        table.rows += rows
    return True


@inlined
def _expand_family(table: Table, first: int, optional: int) -> int:
    """Doubles the rows from `first` on for each optional position, last first, by leaving it out. Returns their end."""
    offsets, values, end = table.offsets, table.values, first + 1
    to = offsets[end]
    while optional:
        position = highest_bit(optional)
        optional ^= 1 << position
        for row in range(first, end):
            start, length = offsets[row], offsets[row + 1] - offsets[row] - 1
            for at in range(0, position, STRIDE):
                copy_stride(values, start + at, to + at)
            for at in range(position, length, STRIDE):
                copy_stride(values, start + at + 1, to + at)
            to += length
            offsets[row + end - first + 1] = to
        end += end - first
    return end


@entry_point
def _read(blobs: _Blobs, table: Table) -> None:
    """Lists are copied by whole strides. What spills over is overwritten by the next, or falls in the padding."""
    rows, offsets, values, numbers, data = table.rows, table.offsets, table.values, table.numbers, blobs.data
    for index in range(len(blobs.starts) - 1):
        at, row = blobs.starts[index], blobs.first_rows[index]
        element_width, number_width, at = data[at], data[at + 1], at + HEADER_SIZE
        while at < blobs.starts[index + 1]:
            length = 0
            for column in range(table.list_count):
                width = number_width if column < table.wide_lists else element_width
                at += width
                length, start = _value_before(data, at, width), offsets[column * (rows + 1) + row]
                for done in range(0, abs(length), STRIDE):
                    widen_stride(data, at + done * width, width, values, start + done)
                at += abs(length) * width
                offsets[column * (rows + 1) + row + 1] = start + abs(length)
            end = row + 1
            if length < 0:
                end, at = _expand_family(table, row, read_word(data, at)), at + 8
            for column in range(table.number_count):
                at += number_width
                for twin in range(row, end):
                    numbers[column * rows + twin] = _value_before(data, at, number_width)
            row = end


def _measured(shape: Shape, blocks: list[pa.Array]) -> tuple[Table, list[_Blobs], np.ndarray, np.ndarray]:
    table = Table(list_count=len(shape.lists), wide_lists=shape.wide_lists, number_count=len(shape.numbers))
    sizes = np.zeros(len(shape.lists), np.int64)
    first_rows = np.empty(sum(map(len, blocks)) + 1, np.int64)
    parts, done = [], 0
    for block in filter(len, blocks):
        _, starts, data = block.cast(pa.binary()).buffers()
        starts = np.frombuffer(starts, np.int32)[block.offset :][: len(block) + 1]
        padded = np.concatenate([np.frombuffer(data, np.uint8)[: starts[-1]], _PADDING])
        parts.append(_Blobs(data=padded, starts=starts, first_rows=first_rows[done:], sizes=sizes))
        done += len(block)
    if not all(_measure(part, table) for part in parts):
        raise MiningError(f"this is not a blob of {shape.name} from a miner")
    first_rows[-1] = table.rows
    return table, parts, first_rows, sizes


def count_rows(shape: Shape, blocks: list[pa.Array]) -> int:
    return _measured(shape, blocks)[0].rows


def count_elements(shape: Shape, blocks: list[pa.Array]) -> int:
    return int(_measured(shape, blocks)[3].sum())


def unpack_blobs(shape: Shape, blocks: list[pa.Array]) -> tuple[Table, np.ndarray]:
    """The rows of all blocks, and the row at which each blob starts, followed by the number of rows."""
    table, parts, first_rows, sizes = _measured(shape, blocks)
    sizes += STRIDE
    table.values = _pooled_int64s(sizes.sum())
    table.numbers = _pooled_int64s(len(shape.numbers) * table.rows)
    table.offsets = offsets = _pooled_int64s(len(shape.lists) * (table.rows + 1))
    offsets[:: table.rows + 1] = np.cumsum(sizes) - sizes
    for part in parts:
        _read(part, table)
    return table, first_rows


def _pooled_int64s(length: int) -> np.ndarray:
    # Arrow's allocator reuses freed pages, which saves a page fault on each.
    return np.frombuffer(pa.allocate_buffer(8 * length), np.int64)
