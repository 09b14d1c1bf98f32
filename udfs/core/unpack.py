"""Reads blobs (see rows.py) into columns."""

import numpy as np
import pyarrow as pa

from sqlmine.udfs.core.errors import MiningError
from sqlmine.udfs.core.rows import HEADER_SIZE
from sqlmine.udfs.native.compiler import entry_point, inlined
from sqlmine.udfs.native.intrinsics import read_word
from sqlmine.udfs.native.spans import Bytes, Int32s, Int64s
from sqlmine.udfs.native.structs import Struct
from sqlmine.udfs.shapes import Shape


class Table(Struct):
    """Rows as columns. `offsets` has rows + 1 entries for each list, and `numbers` has one row of each number."""

    rows: int
    list_count: int
    number_count: int
    offsets: Int64s
    values: Int64s
    numbers: Int64s


class _Blobs(Struct):
    data: Bytes
    starts: Int32s
    first_rows: Int64s
    cursors: Int64s  # For each list: how many elements it has, and later where its next one goes.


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


@entry_point
def _measure(blobs: _Blobs, table: Table) -> bool:
    """Adds the blobs' rows and elements to the counts. False if one is malformed: SQL can pass any bytes."""
    for index in range(len(blobs.starts) - 1):
        blob = blobs.data[blobs.starts[index] : blobs.starts[index + 1]]
        if len(blob) < HEADER_SIZE or not (1 <= blob[0] <= 8 and 1 <= blob[1] <= 8):
            return False
        width, numbers_size, at, rows = blob[0], blob[1] * table.number_count, HEADER_SIZE, 0
        while at < len(blob):
            for column in range(table.list_count):
                at += width
                length = _value_before(blob, at, width) if at <= len(blob) else -1
                if not 0 <= length <= len(blob):
                    return False
                blobs.cursors[column] += length
                at += length * width
            at += numbers_size
            rows += 1
        if at > len(blob):
            return False
        blobs.first_rows[index] = table.rows
        table.rows += rows
    return True


@entry_point
def _read(blobs: _Blobs, table: Table) -> None:
    rows, offsets, values, numbers, cursors = table.rows, table.offsets, table.values, table.numbers, blobs.cursors
    list_count, number_count = table.list_count, table.number_count
    for index in range(len(blobs.starts) - 1):
        blob = blobs.data[blobs.starts[index] : blobs.starts[index + 1]]
        width, number_width, at, row = blob[0], blob[1], HEADER_SIZE, blobs.first_rows[index]
        while at < len(blob):
            for column in range(list_count):
                at += width
                start = cursors[column]
                stop = start + _value_before(blob, at, width)
                for position in range(start, stop):
                    at += width
                    values[position] = _value_before(blob, at, width)
                cursors[column] = offsets[column * (rows + 1) + row + 1] = stop
            for column in range(number_count):
                at += number_width
                numbers[column * rows + row] = _value_before(blob, at, number_width)
            row += 1


def unpack_blobs(shape: Shape, blocks: list[pa.Array]) -> tuple[Table, np.ndarray]:
    """The rows of all blocks, and the row at which each blob starts, followed by the number of rows."""
    table = Table(list_count=len(shape.lists), number_count=len(shape.numbers))
    cursors = np.zeros(len(shape.lists), np.int64)
    first_rows = np.empty(sum(map(len, blocks)) + 1, np.int64)
    parts, done = [], 0
    for block in filter(len, blocks):
        _, starts, data = block.cast(pa.binary()).buffers()
        starts = np.frombuffer(starts, np.int32)[block.offset :][: len(block) + 1]
        parts.append(
            _Blobs(data=np.frombuffer(data, np.uint8), starts=starts, first_rows=first_rows[done:], cursors=cursors)
        )
        done += len(block)
    if not all(_measure(part, table) for part in parts):
        raise MiningError(f"this is not a blob of {shape.name} from a miner")
    first_rows[-1] = table.rows

    table.values = _pooled_int64s(cursors.sum())
    table.numbers = _pooled_int64s(len(shape.numbers) * table.rows)
    table.offsets = offsets = _pooled_int64s(len(shape.lists) * (table.rows + 1))
    offsets[:: table.rows + 1] = cursors[:] = np.cumsum(cursors) - cursors
    for part in parts:
        _read(part, table)
    return table, first_rows


def _pooled_int64s(length: int) -> np.ndarray:
    # Arrow's allocator reuses freed pages, which saves a page fault on each.
    return np.frombuffer(pa.allocate_buffer(8 * length), np.int64)
