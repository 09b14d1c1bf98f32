"""The item table as kernels take it: lines grouped by transaction, and items as small integers."""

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


class Baskets(Struct):
    """Basket b holds `items[starts[b]:starts[b + 1]]`, in any order and with any repeats.

    An item is an index into `keys`, which ascend; some may go unused. One past the last stands for no item.
    """

    total: int
    starts: Int32s
    items: Int32s
    keys: Int64s


class _Lines(Struct):
    """Each word is a tid, then 32 bits of item. Both are below 2**31, but for _NO_ITEM."""

    words: Int64s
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
        found += size > 0
        start += size
    baskets.starts[found] = start
    first_item, no_item, items, previous, at = lines.first_item, len(baskets.keys), baskets.items, -1, 0
    for word in words:
        tid = (word >> 32) - first_tid
        at = at + 1 if tid == previous else cursors[tid]
        cursors[tid], previous = at + 1, tid
        items[at] = no_item if word & _NO_ITEM else (word & _ITEM_MASK) - first_item
    return found


def gather_baskets(words: pa.Array | None, wide_tids: pa.Array | None, wide_items: pa.Array | None) -> Baskets | None:
    """None if there is no item. `words` is NULL at each line that does not fit one; the other two have those."""
    if words is None:
        return None
    if len(words) > MAX_LINES:
        raise MiningError(f"the source has {len(words):,} rows, and the limit is {MAX_LINES:,}. Filter or sample it.")
    lines, keys = _measured(words.fill_null(0).to_numpy() if words.null_count else words.to_numpy()), None
    is_sparse = lines.last_tid - lines.first_tid > 2 * len(words)
    if wide_tids is not None or is_sparse or lines.last_item - lines.first_item > max(len(words) // 8, 1024):
        lines, keys = _renumbered(np.asarray(lines.words), words, wide_tids, wide_items)
    if lines.last_item < 0:
        return None

    lines.cursors = np.zeros(lines.last_tid - lines.first_tid + 1, np.int32)
    starts = np.empty(min(len(lines.cursors), len(words)) + 1, np.int32)
    keys = np.arange(lines.first_item, lines.last_item + 1) if keys is None else keys
    baskets = Baskets(starts=starts, items=np.empty(len(words), np.int32), keys=keys)
    baskets.total = _group_by_tid(lines, baskets)
    baskets.starts = starts[: baskets.total + 1]
    return baskets


def _measured(words: np.ndarray) -> _Lines:
    lines = _Lines(words=words)
    _find_ranges(lines)
    return lines


def _renumbered(
    narrow: np.ndarray, words: pa.Array, wide_tids: pa.Array | None, wide_items: pa.Array | None
) -> tuple[_Lines, np.ndarray]:
    """The lines with their tids and items numbered from 0, and the items' keys."""
    tids, items = narrow >> 32, narrow & _ITEM_MASK
    is_absent = items == _NO_ITEM
    if wide_tids is not None and wide_items is not None:
        is_wide = words.is_null().to_numpy(zero_copy_only=False)
        tids[is_wide], items[is_wide] = wide_tids, wide_items.fill_null(0)
        is_absent[is_wide] = wide_items.is_null()
    encoded = pa.array(items, mask=is_absent).dictionary_encode()
    keys, ranks = np.unique(encoded.dictionary.to_numpy(), return_inverse=True)
    items = np.append(ranks, _NO_ITEM)[encoded.indices.fill_null(-1).to_numpy()]
    return _measured(pa.array(tids).dictionary_encode().indices.to_numpy().astype(np.int64) << 32 | items), keys


def largest_element(baskets: Baskets) -> int:
    """Bounds every key, item and list length."""
    return max(-int(baskets.keys[0]), int(baskets.keys[-1]), len(baskets.keys))
