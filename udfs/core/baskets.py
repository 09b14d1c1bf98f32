"""The item table as kernels take it: lines grouped by transaction, and items as small integers."""

import numpy as np
import pyarrow as pa

from sqlmine.udfs.core.errors import MiningError
from sqlmine.udfs.native.compiler import entry_point
from sqlmine.udfs.native.spans import Int32s, Int64s
from sqlmine.udfs.native.structs import Struct

# Positions in a search's rows are 32-bit, and a line can take two cells.
MAX_LINES = 1_000_000_000


class Baskets(Struct):
    """Basket b holds `items[starts[b]:starts[b + 1]]`, in any order and with any repeats.

    An item is an index into `keys`, which ascend; some may go unused. `total` also counts transactions with no items.
    """

    total: int
    starts: Int32s
    items: Int32s
    keys: Int64s


class _Lines(Struct):
    tids: Int64s
    first_tid: int
    items: Int64s
    first_item: int
    cursors: Int32s  # Zeros, one for each tid in range.


@entry_point
def _group_by_tid(lines: _Lines, baskets: Baskets) -> int:
    """A counting sort. Returns the number of baskets."""
    tids, first_tid, cursors = lines.tids, lines.first_tid, lines.cursors
    for tid in tids:
        cursors[tid - first_tid] += 1
    found = start = 0
    for tid in range(len(cursors)):
        size = cursors[tid]
        cursors[tid] = baskets.starts[found] = start
        found += size > 0
        start += size
    baskets.starts[found] = start
    items, first_item, grouped = lines.items, lines.first_item, baskets.items
    for line in range(len(tids)):
        at = cursors[tids[line] - first_tid]
        cursors[tids[line] - first_tid] = at + 1
        grouped[at] = items[line] - first_item
    return found


def gather_baskets(tid_keys: pa.Array | None, item_keys: pa.Array | None) -> Baskets:
    if tid_keys is None or item_keys is None or item_keys.null_count == len(item_keys):
        return Baskets(items=np.empty(0, np.int32))
    if len(tid_keys) > MAX_LINES:
        raise MiningError(
            f"the source has {len(tid_keys):,} rows, and the limit is {MAX_LINES:,}. Filter or sample it."
        )
    tids, first_tid, tid_keys_in_range = _compact(tid_keys, widest=2 * len(tid_keys))
    total = None
    if item_keys.null_count:
        total = np.count_nonzero(np.bincount(tids - first_tid))
        tids = tids[item_keys.is_valid().to_numpy(zero_copy_only=False)]
        item_keys = item_keys.drop_null()
    items, first_item, keys = _compact(item_keys, widest=max(len(item_keys) // 8, 1024))

    cursors = np.zeros(len(tid_keys_in_range), np.int32)
    starts = np.empty(min(len(cursors), len(tids)) + 1, np.int32)
    baskets = Baskets(starts=starts, items=np.empty(len(items), np.int32), keys=np.asarray(keys, np.int64))
    found = _group_by_tid(
        _Lines(tids=tids, first_tid=first_tid, items=items, first_item=first_item, cursors=cursors), baskets
    )
    baskets.starts = starts[: found + 1]  # type: ignore[assignment]
    baskets.total = found if total is None else total
    return baskets


def _compact(keys: pa.Array, widest: int) -> tuple[np.ndarray, int, range | np.ndarray]:
    """Values in a narrow range, the first of that range, and the key that each value in it stands for."""
    values = keys.to_numpy()
    first, last = int(values.min()), int(values.max())
    if last - first < widest:
        return values, first, range(first, last + 1)
    encoded = keys.dictionary_encode()
    distinct, ranks = np.unique(encoded.dictionary.to_numpy(), return_inverse=True)
    return ranks[encoded.indices.to_numpy()], 0, distinct


def largest_element(baskets: Baskets) -> int:
    """Bounds every key, item and list length."""
    return max(-int(baskets.keys[0]), int(baskets.keys[-1]), len(baskets.keys))
