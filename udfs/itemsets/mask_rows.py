"""Rows of at most 64 items, each one word and a weight: selecting, counting and merging them."""

from collections.abc import Callable

from sqlmine.udfs.core.hashing import table_bits, table_slot
from sqlmine.udfs.core.workspace import Workspace, new_int32s, new_int64s, new_zeros, spend, struct_allocator
from sqlmine.udfs.itemsets.vectors import (
    GROUP,
    add_where_set,
    bits_apart,
    common_bits,
    copy_chosen_int32s,
    copy_chosen_masks,
    full_masks,
    load_masks,
    meet_chosen,
    store_counters,
    where_held,
    zero_counters,
)
from sqlmine.udfs.native.compiler import inlined, kernel
from sqlmine.udfs.native.intrinsics import choose, count_bits
from sqlmine.udfs.native.spans import Int32s, Int64s
from sqlmine.udfs.native.structs import Struct

# With fewer rows or candidates than these, counting the rows again is cheaper than merging them.
_ROWS_WORTH_MERGING = 24
_CANDIDATES_WORTH_MERGING = 4


class MaskRows(Struct):
    length: int
    # Both have room for a group past the last row.
    masks: Int64s
    weights: Int32s


_allocate_rows: Callable[[Workspace], MaskRows] = struct_allocator(MaskRows)


@inlined
def new_rows(work: Workspace, most: int) -> MaskRows:
    rows = _allocate_rows(work)
    rows.masks, rows.weights = new_int64s(work, most + GROUP), new_int32s(work, most + GROUP)
    return rows


@inlined
def select_rows(work: Workspace, rows: MaskRows, wanted: int, target: MaskRows) -> int:
    """Copies the rows that have all the wanted bits. Returns the bits that they all have."""
    masks, weights, to_masks, to_weights, size = rows.masks, rows.weights, target.masks, target.weights, rows.length
    common, kept, at = full_masks(), 0, 0
    while at < size:
        chosen = where_held(load_masks(masks, at), size - at, wanted)
        common = meet_chosen(common, load_masks(masks, at), chosen)
        copy_chosen_masks(masks, at, chosen, to_masks, kept)
        copy_chosen_int32s(weights, at, chosen, to_weights, kept)
        kept, at = kept + count_bits(chosen), at + GROUP
    target.length = kept
    spend(work, size + GROUP)
    return common_bits(common)


@inlined
def count_items(rows: MaskRows, counts: Int32s) -> None:
    masks, weights, counters = rows.masks, rows.weights, zero_counters()
    for row in range(rows.length):
        counters = add_where_set(counters, masks[row], weights[row])
    store_counters(counts, 0, counters)


@inlined
def held_without(rows: MaskRows, unwanted: int) -> int:
    """The bits of the rows that have none of these."""
    masks, held = rows.masks, 0
    for at in range(0, rows.length, GROUP):
        held |= bits_apart(load_masks(masks, at), rows.length - at, unwanted)
    return held


@kernel
def count_holders(rows: MaskRows, wanted: int) -> int:
    masks, weights, count = rows.masks, rows.weights, 0
    for row in range(rows.length):
        count += choose(masks[row] & wanted == wanted, weights[row], 0)
    return count


@kernel
def _merge(work: Workspace, rows: MaskRows, key_mask: int) -> None:
    """Merges rows that agree on the key, keeping the other bits that they share. A collision leaves two rows apart."""
    masks, weights, mark = rows.masks, rows.weights, work.scratch_used
    bits = table_bits(rows.length)
    table, kept = new_zeros(work, 1 << bits), 1
    for row in range(1, rows.length):
        mask, weight = masks[row], weights[row]
        slot = table_slot(mask & key_mask, bits)
        twin = table[slot]
        is_equal = (masks[twin] ^ mask) & key_mask == 0
        target = choose(is_equal, twin, kept)
        masks[target] = mask & choose(is_equal, masks[twin], -1)
        weights[target] = weight + choose(is_equal, weights[twin], 0)
        table[slot] = target
        kept += not is_equal
    rows.length, work.scratch_used = kept, mark


@inlined
def merge_rows(work: Workspace, rows: MaskRows, candidates: int, others: int) -> None:
    """Keeps the counts of the candidates and the others. Any further item stays only where all merged rows have it."""
    if rows.length >= _ROWS_WORTH_MERGING and count_bits(candidates) >= _CANDIDATES_WORTH_MERGING:
        _merge(work, rows, candidates | others)
