"""The layout for nodes of at most 64 live items: a row is one word and a weight, and equal rows merge."""

from sqlmine.udfs.itemsets.bits import bits_for_row
from sqlmine.udfs.itemsets.mask_rows import count_holders, count_items, merge_rows, new_rows, select_rows
from sqlmine.udfs.itemsets.nodes import BITS, CLOSED, MASKS, WORD, Entries, Entry, Node, Search
from sqlmine.udfs.native.compiler import inlined, kernel
from sqlmine.udfs.native.intrinsics import count_bits, lowest_bit, shift_right
from sqlmine.udfs.native.lanes import STRIDE, disjoint_in_stride
from sqlmine.udfs.native.spans import Int32s, Int64s


@inlined
def mask_of(entries: Entries) -> int:
    mask = 0
    for entry in entries:
        mask |= 1 << entry.slot
    return mask


@inlined
def _keep_frequent(entries: Entries, counts: Int32s, min_count: int, live: Entries, kept: int) -> int:
    for entry in entries:
        live[kept] = Entry(entry.item, counts[entry.slot], entry.slot)
        kept += counts[entry.slot] >= min_count
    return kept


@kernel
def tally(search: Search, parent: Node, branch: int, scope: int, node: Node) -> None:
    node.mask_rows = new_rows(search.work, parent.mask_rows.length)
    select_rows(search.work, parent.mask_rows, 1 << parent.live[branch].slot, node.mask_rows)
    counts, live = search.batch.places, node.live
    count_items(node.mask_rows, counts)
    node.candidates = kept = _keep_frequent(parent.live[:branch], counts, search.min_count, live, 0)
    if scope > branch:
        kept = _keep_frequent(parent.live[branch + 1 :], counts, search.min_count, live, kept)
    node.live = live[:kept]


@inlined
def _transpose(columns: Int64s, node: Node) -> None:
    rows, live, wanted, first = node.mask_rows, node.live, mask_of(node.live), 0
    for row in range(rows.length):
        bits, mask = bits_for_row(first, rows.weights[row]), rows.masks[row] & wanted
        first += rows.weights[row]
        while mask:
            columns[lowest_bit(mask)] |= bits
            mask &= mask - 1
    for i in range(len(live)):
        entry = live[i]
        live[i] = Entry(entry.item, count_bits(columns[entry.slot]), columns[entry.slot])
        columns[entry.slot] = 0


@kernel
def from_bits(search: Search, node: Node) -> None:
    """Transposes the columns of a node of at most 64 transactions and 64 live items."""
    columns, live, extent = search.batch.values, node.live, 0
    for i in range(len(live)):
        entry = live[i]
        columns[i], live[i] = entry.slot, Entry(entry.item, entry.frequency, i)
        extent |= entry.slot * (i < node.candidates)
    rows = node.mask_rows = new_rows(search.work, count_bits(extent))
    rows.length = count_bits(extent)
    for row in range(rows.length):
        lacking = at = 0
        while at < len(live):
            lacking, at = lacking | disjoint_in_stride(columns, at, extent & -extent) << at, at + STRIDE
        rows.masks[row], rows.weights[row] = ~lacking & shift_right(-1, WORD - len(live)), 1
        extent &= extent - 1


@kernel
def project(search: Search, node: Node) -> None:
    """Readies a node whose rows are masks for its children."""
    if node.count <= WORD:
        node.layout = BITS
        _transpose(search.totals, node)
        return
    node.layout = MASKS
    merge_rows(
        search.work,
        node.mask_rows,
        mask_of(node.live[: node.candidates]),
        0 if search.goal == CLOSED else mask_of(node.live),
    )


@inlined
def count_together(node: Node, leading: int) -> int:
    return count_holders(node.mask_rows, mask_of(node.live[:leading]))
