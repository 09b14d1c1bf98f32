"""The layout for nodes of at most 64 live items: a row is one word and a weight, and equal rows merge."""

from sqlmine.udfs.core.hashing import table_bits, table_slot
from sqlmine.udfs.core.workspace import Workspace, new_int32s, new_int64s, new_zeros, spend
from sqlmine.udfs.itemsets.bits import bits_for_row
from sqlmine.udfs.itemsets.nodes import BITS, CLOSED, MASKS, WORD, Entries, Entry, Node, Search
from sqlmine.udfs.native.compiler import inlined, kernel
from sqlmine.udfs.native.intrinsics import choose, count_bits, lowest_bit
from sqlmine.udfs.native.lanes import add_where_set, store_counters, zero_counters
from sqlmine.udfs.native.spans import Int32s, Int64s

# Fewer rows than this are cheaper to count again than to merge.
_WORTH_MERGING = 12


@inlined
def _mask_of(entries: Entries) -> int:
    mask = 0
    for entry in entries:
        mask |= 1 << entry.slot
    return mask


@inlined
def _select_rows(work: Workspace, parent: Node, bit: int, node: Node) -> None:
    from_masks, from_weights = parent.masks, parent.weights
    masks, weights = new_int64s(work, len(from_masks)), new_int32s(work, len(from_masks))
    rows = 0
    for row in range(len(from_masks)):
        masks[rows], weights[rows] = from_masks[row], from_weights[row]
        rows += (from_masks[row] >> bit) & 1
    node.masks, node.weights = masks[:rows], weights[:rows]
    spend(work, len(from_masks))


@inlined
def _count_items(masks: Int64s, weights: Int32s, counts: Int32s) -> None:
    counters = zero_counters()
    for row in range(len(masks)):
        counters = add_where_set(counters, masks[row], weights[row])
    store_counters(counters, counts)


@inlined
def _keep_frequent(entries: Entries, counts: Int32s, min_count: int, live: Entries, kept: int) -> int:
    for entry in entries:
        live[kept] = Entry(entry.item, counts[entry.slot], entry.slot)
        kept += counts[entry.slot] >= min_count
    return kept


@kernel
def tally(search: Search, parent: Node, branch: int, scope: int, node: Node) -> None:
    _select_rows(search.work, parent, parent.live[branch].slot, node)
    counts, live = search.batch.places, node.live
    _count_items(node.masks, node.weights, counts)
    node.candidates = kept = _keep_frequent(parent.live[:branch], counts, search.min_count, live, 0)
    if scope > branch:
        kept = _keep_frequent(parent.live[branch + 1 :], counts, search.min_count, live, kept)
    node.live = live[:kept]


@inlined
def _transpose(columns: Int64s, node: Node) -> None:
    live, wanted, first = node.live, _mask_of(node.live), 0
    for row in range(len(node.masks)):
        bits, mask = bits_for_row(first, node.weights[row]), node.masks[row] & wanted
        first += node.weights[row]
        while mask:
            columns[lowest_bit(mask)] |= bits
            mask &= mask - 1
    for i in range(len(live)):
        entry = live[i]
        live[i] = Entry(entry.item, count_bits(columns[entry.slot]), columns[entry.slot])
        columns[entry.slot] = 0


@inlined
def _merge_rows(work: Workspace, node: Node, key_mask: int) -> None:
    """Merges rows that agree on the key, keeping the other bits that they share. A collision leaves two rows apart."""
    masks, weights, mark = node.masks, node.weights, work.scratch_used
    bits = table_bits(len(masks))
    table = new_zeros(work, 1 << bits)
    rows = 1
    table[table_slot(masks[0] & key_mask, bits)] = 0
    for row in range(1, len(masks)):
        mask, weight = masks[row], weights[row]
        slot = table_slot(mask & key_mask, bits)
        twin = table[slot]
        is_equal = (masks[twin] ^ mask) & key_mask == 0
        target = choose(is_equal, twin, rows)
        masks[target] = mask & choose(is_equal, masks[twin], -1)
        weights[target] = weight + choose(is_equal, weights[twin], 0)
        table[slot] = target
        rows += not is_equal
    node.masks, node.weights = masks[:rows], weights[:rows]
    work.scratch_used = mark


@kernel
def project(search: Search, node: Node) -> None:
    """Readies a node whose rows are masks for its children."""
    if node.count <= WORD:
        node.layout = BITS
        _transpose(search.totals, node)
        return
    node.layout = MASKS
    if len(node.masks) >= _WORTH_MERGING:
        # For closed sets, an excluded item matters only where every row has it.
        _merge_rows(search.work, node, _mask_of(node.live[: node.candidates] if search.goal == CLOSED else node.live))


@inlined
def count_together(node: Node, leading: int) -> int:
    wanted, count = _mask_of(node.live[:leading]), 0
    for row in range(len(node.masks)):
        count += node.weights[row] if node.masks[row] & wanted == wanted else 0
    return count
