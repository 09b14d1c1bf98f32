"""Packs: runs of lines in as few bytes as hold them. DuckDB keeps several copies of whatever it hands to a UDF.

A pack is words of header, then three columns: the lines' words, degrees and utilities. The header has the number of
lines, then each column's lowest and highest value, or 1 and 0 where there is none, and its step. A value is stored
as its steps above the lowest.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from sqlmine.udfs.core.errors import MiningError
from sqlmine.udfs.native.compiler import entry_point, inlined, kernel
from sqlmine.udfs.native.intrinsics import highest_bit, read_word, shift_right, write_word
from sqlmine.udfs.native.spans import Bytes, Int64s
from sqlmine.udfs.native.structs import Struct

WORDS, DEGREES, UTILITIES = range(3)
_COLUMNS = 3
_COLUMN_HEADER = 24
_HEADER_SIZE = 8 + _COLUMN_HEADER * _COLUMNS
# Amounts in millionths are mostly whole cents or units.
_LARGEST_STEP = 10**6
_EXACT_IN_FLOATS = 2**50


class Packs(Struct):
    data: Bytes
    starts: Int64s


class Column(NamedTuple):
    start: int
    width: int  # 0 if the pack has no such column.
    low: int
    high: int
    step: int


class _Runs(Struct):
    starts: Int64s
    words: Int64s
    degrees: Int64s
    utilities: Int64s


@inlined
def _width(low: int, high: int, step: int) -> int:
    return highest_bit((high - low) // max(step, 1) | 1) // 8 + 1 if low <= high else 0


@inlined
def _common_step(values: Int64s, low: int, step: int) -> int:
    """The largest power of ten, up to `step`, that divides each value's distance from `low`."""
    inverse = 1 / step
    for value in values:
        while int((value - low) * inverse + 0.5) * step != value - low:
            step //= 10
            inverse = 1 / step
    return step


@kernel
def _put_column(data: Bytes, pack: int, column: int, at: int, values: Int64s) -> int:
    low, high = (values[0], values[0]) if len(values) else (1, 0)
    for value in values:
        low, high = min(low, value), max(high, value)
    step = _common_step(values, low, _LARGEST_STEP) if column != WORDS and 0 <= high - low < _EXACT_IN_FLOATS else 1
    header, width, inverse = pack + 8 + _COLUMN_HEADER * column, _width(low, high, step), 1 / step
    write_word(data, header, low)
    write_word(data, header + 8, high)
    write_word(data, header + 16, step)
    for value in values:
        write_word(data, at, int((value - low) * inverse + 0.5) if step > 1 else value - low)
        at += width
    return at


@entry_point
def _pack(runs: _Runs, packs: Packs) -> None:
    data, degrees, utilities, at = packs.data, runs.degrees, runs.utilities, 0
    for run in range(len(runs.starts) - 1):
        first, last, pack = runs.starts[run], runs.starts[run + 1], at
        write_word(data, pack, last - first)
        at = _put_column(data, pack, WORDS, pack + _HEADER_SIZE, runs.words[first:last])
        at = _put_column(data, pack, DEGREES, at, degrees[first:last] if len(degrees) else degrees)
        at = _put_column(data, pack, UTILITIES, at, utilities[first:last] if len(utilities) else utilities)
        packs.starts[run + 1] = at


def pack_runs(*lists: pa.Array) -> pa.Array:
    """One pack for each row of words, degrees and utilities."""
    starts = np.append(0, np.cumsum(lists[0].value_lengths().fill_null(0).to_numpy()))
    flat = [column.flatten() for column in lists]
    if any(values.null_count or len(values) not in (0, starts[-1]) for values in flat):
        raise MiningError("these are not the lists of a run of lines")
    words, degrees, utilities = (values.to_numpy().astype(np.int64, copy=False) for values in flat)
    data = pa.allocate_buffer(_HEADER_SIZE * len(starts) + 8 * sum(map(len, flat)))
    packs = Packs(data=np.frombuffer(data, np.uint8), starts=np.zeros(len(starts), np.int64))
    _pack(_Runs(starts=starts, words=words, degrees=degrees, utilities=utilities), packs)
    return pa.Array.from_buffers(pa.large_binary(), len(starts) - 1, [None, pa.py_buffer(packs.starts), data])


def open_packs(blobs: pa.Array) -> Packs:
    _, starts, data = blobs.cast(pa.large_binary()).buffers()
    starts = np.frombuffer(starts, np.int64)[blobs.offset :][: len(blobs) + 1]
    return Packs(data=np.frombuffer(data, np.uint8), starts=starts)


@inlined
def lines_in(packs: Packs, pack: int) -> int:
    return read_word(packs.data, packs.starts[pack])


@kernel
def column_of(packs: Packs, pack: int, which: int) -> Column:
    header = packs.starts[pack]
    start, width, low, high, step = header + _HEADER_SIZE, 0, 0, 0, 0
    for column in range(which + 1):
        start += width * lines_in(packs, pack)
        at = header + 8 + _COLUMN_HEADER * column
        low, high, step = read_word(packs.data, at), read_word(packs.data, at + 8), read_word(packs.data, at + 16)
        width = _width(low, high, step)
    return Column(start, width, low, high, step)


@inlined
def is_sound(packs: Packs, pack: int) -> bool:
    """Whether its lines can be read. Their values may still lie outside the range that it gives."""
    end = packs.starts[pack + 1]
    if end - packs.starts[pack] < _HEADER_SIZE or not 0 < lines_in(packs, pack) < end:
        return False
    last = column_of(packs, pack, _COLUMNS - 1)
    return column_of(packs, pack, WORDS).width > 0 and last.start + last.width * lines_in(packs, pack) == end


@inlined
def _steps_at(data: Bytes, column: Column, line: int) -> int:
    # Reading the word that ends with the value never leaves the pack.
    return shift_right(read_word(data, column.start + (line + 1) * column.width - 8), 64 - 8 * column.width)


@inlined
def word_at(data: Bytes, words: Column, line: int) -> int:
    return words.low + _steps_at(data, words, line)


@inlined
def value_at(data: Bytes, column: Column, line: int) -> int:
    return column.low + column.step * _steps_at(data, column, line)
