"""The item table as kernels take it: lines grouped by transaction, and items as small integers."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from sqlmine.udfs.core.errors import MiningError
from sqlmine.udfs.native.compiler import entry_point
from sqlmine.udfs.native.spans import Int32s, Int64s
from sqlmine.udfs.native.structs import Struct

# Positions in a search's rows are 32-bit, and a line can take two cells.
MAX_LINES = 1_000_000_000
_ITEM_MASK = 2**32 - 1
_NO_ITEM = 2**31
_DEGREE_SCALE = 10**9


class Encoded(NamedTuple):
    """The lists of sql/core/encode.sql. `words` is NULL where a line does not fit one; the wide lists have those."""

    words: pa.Array | None
    wide_tids: pa.Array | None
    wide_items: pa.Array | None
    degrees: pa.Array | None
    utilities: pa.Array | None


class Baskets(Struct):
    """Basket b holds `items[starts[b]:starts[b + 1]]`, in any order and with any repeats until it is tidied.

    An item is an index into `keys`, which ascend; some may go unused. One past the last stands for no item.
    """

    total: int
    starts: Int32s
    items: Int32s
    keys: Int64s
    tid_keys: Int64s  # One for each basket, ascending.

    # One for each line, or empty where the source or the function has no such column.
    degrees: Int32s
    utilities: Int64s  # In millionths.
    scale: int  # What a degree of 1 is held as.
    count_scale: int  # What a count of 1 is written as. A miner that needs finer counts than degrees raises it.


class _Lines(Struct):
    """Each word is a tid, then 32 bits of item. Both are below 2**31, but for _NO_ITEM."""

    words: Int64s
    degrees: Int32s
    utilities: Int64s
    first_tid: int
    last_tid: int
    first_item: int
    last_item: int
    cursors: Int32s  # Zeros, one for each tid in range.


@entry_point
def _find_ranges(lines: _Lines) -> None:
    first_tid = first_item = _NO_ITEM
    last_tid = last_item = -1
    for word in lines.words:
        tid, item = word >> 32, word & _ITEM_MASK
        first_tid, last_tid = min(first_tid, tid), max(last_tid, tid)
        first_item, last_item = min(first_item, item), max(last_item, item if item < _NO_ITEM else -1)
    lines.first_tid, lines.last_tid, lines.first_item, lines.last_item = first_tid, last_tid, first_item, last_item


@entry_point
def _group_by_tid(lines: _Lines, baskets: Baskets) -> int:
    """A counting sort, which keeps a run of equal tids in a register. Returns the number of baskets."""
    words, first_tid, cursors = lines.words, lines.first_tid, lines.cursors
    previous, size = -1, 0
    for word in words:
        tid = (word >> 32) - first_tid
        size = (size if tid == previous else cursors[tid]) + 1
        cursors[tid], previous = size, tid
    found = start = 0
    for tid in range(len(cursors)):
        size = cursors[tid]
        cursors[tid] = baskets.starts[found] = start
        baskets.tid_keys[found] = first_tid + tid
        found += size > 0
        start += size
    baskets.starts[found] = start
    first_item, no_item, items, previous, at = lines.first_item, len(baskets.keys), baskets.items, -1, 0
    degrees, utilities = lines.degrees, lines.utilities
    for line in range(len(words)):
        tid = (words[line] >> 32) - first_tid
        at = at + 1 if tid == previous else cursors[tid]
        cursors[tid], previous = at + 1, tid
        items[at] = no_item if words[line] & _NO_ITEM else (words[line] & _ITEM_MASK) - first_item
        if len(degrees):
            baskets.degrees[at] = degrees[line]
        if len(utilities):
            baskets.utilities[at] = utilities[line]
    return found


def gather_baskets(encoded: Encoded) -> Baskets | None:
    """None if there is no line."""
    if (words := encoded.words) is None:
        return None
    if len(words) > MAX_LINES:
        raise MiningError(f"the source has {len(words):,} rows, and the limit is {MAX_LINES:,}. Filter or sample it.")
    lines, tid_keys = _measured(words.fill_null(0).to_numpy() if words.null_count else words.to_numpy()), None
    is_sparse = lines.last_tid - lines.first_tid > 2 * len(words)
    if words.null_count or is_sparse or lines.last_item - lines.first_item > max(len(words) // 8, 1024):
        lines, tid_keys, keys = _renumbered(np.asarray(lines.words), words, encoded)
    else:
        keys = np.arange(lines.first_item, lines.last_item + 1)

    lines.cursors = np.zeros(lines.last_tid - lines.first_tid + 1, np.int32)
    lines.degrees = np.empty(0, np.int32) if encoded.degrees is None else encoded.degrees.to_numpy()
    lines.utilities = np.empty(0, np.int64) if encoded.utilities is None else encoded.utilities.to_numpy()
    most = min(len(lines.cursors), len(words)) + 1
    baskets = Baskets(
        starts=np.empty(most, np.int32),
        tid_keys=np.empty(most, np.int64),
        items=np.empty(len(words), np.int32),
        keys=keys,
        degrees=np.empty_like(lines.degrees),
        utilities=np.empty_like(lines.utilities),
        scale=_DEGREE_SCALE if len(lines.degrees) else 1,
    )
    baskets.total, baskets.count_scale = _group_by_tid(lines, baskets), baskets.scale
    baskets.starts = baskets.starts[: baskets.total + 1]
    baskets.tid_keys = baskets.tid_keys[: baskets.total] if tid_keys is None else tid_keys
    return baskets


def _measured(words: np.ndarray) -> _Lines:
    lines = _Lines(words=words)
    _find_ranges(lines)
    return lines


def _renumbered(narrow: np.ndarray, words: pa.Array, encoded: Encoded) -> tuple[_Lines, np.ndarray, np.ndarray]:
    """The lines with their tids and items numbered from 0, then the keys of each."""
    tids, items = narrow >> 32, narrow & _ITEM_MASK
    is_absent = items == _NO_ITEM
    if encoded.wide_items is not None:
        is_wide = words.is_null().to_numpy(zero_copy_only=False)
        tids[is_wide], items[is_wide] = encoded.wide_tids, encoded.wide_items.fill_null(0)
        is_absent[is_wide] = encoded.wide_items.is_null()
    (tid_keys, tids), (keys, items) = _ranked(pa.array(tids)), _ranked(pa.array(items, mask=is_absent))
    return _measured(tids << 32 | items), tid_keys, keys


def _ranked(values: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    encoded = values.dictionary_encode()
    distinct, ranks = np.unique(encoded.dictionary.to_numpy(), return_inverse=True)
    return distinct, np.append(ranks, _NO_ITEM)[encoded.indices.fill_null(-1).to_numpy()]


def largest_element(baskets: Baskets) -> int:
    """Bounds every key, item and list length."""
    return max(int(np.abs(np.asarray(baskets.keys, float)).max(initial=0)), len(baskets.keys))
