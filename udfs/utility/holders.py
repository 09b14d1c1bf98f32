"""Which transactions hold each item, as bitmaps that leave out their empty words."""

from collections.abc import Callable

import numpy as np

from sqlmine.udfs.core.baskets import Baskets
from sqlmine.udfs.native.compiler import entry_point, inlined
from sqlmine.udfs.native.spans import Int32s, Int64s
from sqlmine.udfs.native.structs import Struct

END = 2**31 - 1


class Holders(Struct):
    """Item i has the entries `starts[i]:ends[i]`, then one whose block is END. A block is 64 transactions."""

    starts: Int64s
    ends: Int64s
    blocks: Int32s
    words: Int64s

    # For fuzzy data: the degrees of each entry's transactions, in order.
    degree_starts: Int32s
    degrees: Int32s
    degree_ends: Int64s  # For each item.


@entry_point
def _fill(baskets: Baskets, holders: Holders) -> None:
    ends, blocks, is_fuzzy = holders.ends, holders.blocks, baskets.scale > 1
    for basket in range(baskets.total):
        for line in range(baskets.starts[basket], baskets.starts[basket + 1]):
            item = baskets.items[line]
            if ends[item] == holders.starts[item] or blocks[ends[item] - 1] != basket >> 6:
                blocks[ends[item]] = basket >> 6
                if is_fuzzy:
                    holders.degree_starts[ends[item]] = holders.degree_ends[item]
                ends[item] += 1
            holders.words[ends[item] - 1] |= 1 << (basket & 63)
            if is_fuzzy:
                holders.degrees[holders.degree_ends[item]] = baskets.degrees[line]
                holders.degree_ends[item] += 1


def index_holders(baskets: Baskets, counts: np.ndarray, keep: Callable[[int], None]) -> Holders:
    """`counts` gives each item's number of lines. `keep` is told how many bytes this is about to take."""
    room = np.minimum(counts, baskets.total // 64 + 1) + 1
    starts, entries, is_fuzzy = np.cumsum(room) - room, int(room.sum()), baskets.scale > 1
    keep(12 * entries + 4 * (entries + len(baskets.items)) * is_fuzzy)
    holders = Holders(
        starts=starts,
        ends=starts.copy(),
        blocks=np.full(entries, END, np.int32),
        words=np.zeros(entries, np.int64),
        degree_starts=np.empty(entries * is_fuzzy, np.int32),
        degrees=np.empty(len(baskets.items) * is_fuzzy, np.int32),
        degree_ends=np.cumsum(counts) - counts,
    )
    _fill(baskets, holders)
    return holders


@inlined
def seek(holders: Holders, item: int, entry: int, block: int) -> int:
    """The item's first entry from this one on whose block is not before `block`."""
    blocks = holders.blocks
    entry += blocks[entry] < block
    last = min(holders.ends[item], entry + block - blocks[entry])
    while entry < last:
        middle = (entry + last) >> 1
        entry, last = (middle + 1, last) if blocks[middle] < block else (entry, middle)
    return entry
