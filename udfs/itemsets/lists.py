"""The layout for nodes of many items and many transactions: rows of items, and each candidate's list of rows."""

import numpy as np

from sqlmine.udfs.core.workspace import spend
from sqlmine.udfs.itemsets.bits import bits_for_row
from sqlmine.udfs.itemsets.giant_row import NO_ROW, add_giant_bits, bits_of_giant
from sqlmine.udfs.itemsets.mask_rows import new_rows
from sqlmine.udfs.itemsets.nodes import NO_ITEM, WORD, Batch, Entry, Node, Search
from sqlmine.udfs.native.compiler import inlined, kernel
from sqlmine.udfs.native.intrinsics import choose, count_bits, lowest_bit, prefetch_int32
from sqlmine.udfs.native.lanes import LANES, STRIDE, copy_while_below, fill_stride, sift_stride, take_flags
from sqlmine.udfs.native.spans import Int32s, Int64s

# Closes a row where no other follows directly.
END = 2**31 - 1

# A batch of this size stays in the cache, and holds all the rows of most nodes.
_BATCH_PLACES = 4096
_BATCH_ROWS = 1024
# A row is asked for this many rows before it is read.
_AHEAD = 24
# With a row for every so many places, most strides are touched, and flagging them all at once is cheaper.
_CROWDED = 128
STRIDE_BITS = STRIDE.bit_length() - 1


def new_batch(longest_row: int) -> Batch:
    size = _BATCH_PLACES + longest_row + 2 * STRIDE
    return Batch(
        places=np.empty(size, np.int32), values=np.empty(size, np.int64), row_ends=np.zeros(_BATCH_ROWS + 1, np.int32)
    )


@inlined
def rows_with(node: Node, candidate: int) -> Int32s:
    return node.occurrences[node.list_starts[candidate] : node.list_ends[candidate]]


@inlined
def _expect_row(cells: Int32s, rows: Int32s, row: int) -> None:
    start = rows[min(row + _AHEAD, len(rows) - 1)]
    prefetch_int32(cells, start)
    prefetch_int32(cells, start + STRIDE)


@inlined
def gather(search: Search, cells: Int32s, rows: Int32s, scope: int) -> int:
    """Fills the batch with the first rows' places below `scope`, and returns how many rows it took."""
    places, row_ends = search.batch.places, search.batch.row_ends
    size = taken = 0
    if search.batch.is_filled:  # The tally of these same rows came just before.
        search.batch.is_filled = False
        return len(rows)
    while taken < min(len(rows), _BATCH_ROWS) and size < _BATCH_PLACES:
        _expect_row(cells, rows, taken)
        at, copied = rows[taken] + 1, STRIDE
        while copied == STRIDE:
            copied = copy_while_below(cells, at, scope, places, size)
            at, size = at + STRIDE, size + copied
        taken += 1
        row_ends[taken] = size
    spend(search.work, size + taken)
    return taken


@inlined
def _add_up_rows(search: Search, parent: Node, branch: int, scope: int, as_bits: bool) -> None:
    """Adds each row's weight, or its bits, to the totals of its places."""
    totals, touched, places, amounts = search.totals, search.touched, search.batch.places, search.batch.values
    cells, rows, first_bit, size = parent.cells, rows_with(parent, branch), 0, 0
    giant = parent.giant if as_bits and branch != parent.last_in_giant else NO_ROW
    giant_bits = 0 if giant == NO_ROW else bits_of_giant(parent, rows)
    row_ends, search.batch.is_filled = search.batch.row_ends, len(rows) <= _BATCH_ROWS and not as_bits
    is_crowded = scope <= _CROWDED * len(rows)
    for stride in range((scope + STRIDE - 1) >> STRIDE_BITS if is_crowded else 0):
        touched[stride] = 1
    for row in range(len(rows)):
        _expect_row(cells, rows, row)
        weight = -cells[rows[row]]
        amount = bits_for_row(first_bit, weight) if as_bits else weight
        first_bit += weight
        at, copied = rows[row] + 1, 0 if rows[row] == giant else STRIDE
        while copied == STRIDE:
            copied = copy_while_below(cells, at, scope, places, size)
            fill_stride(amounts, size, amount)
            at, size = at + STRIDE, size + copied
        row_ends[min(row + 1, _BATCH_ROWS)] = size
        if size >= _BATCH_PLACES or row + 1 == len(rows):
            search.batch.is_filled &= row + 1 == len(rows)
            for i in range(size):
                totals[places[i]] += amounts[i]
            for i in range(0 if is_crowded else size):
                touched[places[i] >> STRIDE_BITS] = 1
            if giant_bits:
                add_giant_bits(search, parent, places[:size], giant_bits)
            spend(search.work, size)
            size = 0
    if giant_bits and parent.last_in_giant < scope:
        totals[parent.last_in_giant] |= giant_bits
        touched[parent.last_in_giant >> STRIDE_BITS] = 1


@inlined
def _copy_frequencies(search: Search, ground: Node, scope: int) -> None:
    """The root has all the ground's rows, whose items are counted already."""
    for place in range(scope):
        search.totals[place], search.touched[place >> STRIDE_BITS] = ground.live[place].frequency, 1


@inlined
def _sift_totals(search: Search, scope: int, as_bits: bool) -> Int64s:
    """Clears the totals under min_count. Returns a word for each stride that has others: its start, then their mask."""
    totals, words, min_count, found = search.totals, search.batch.values, search.min_count, 0
    for first in range(0, scope, LANES * STRIDE):
        strides = take_flags(search.touched, first >> STRIDE_BITS)
        while strides:
            start = first + STRIDE * lowest_bit(strides)
            mask = sift_stride(totals, start, min_count, as_bits)
            words[found] = start << STRIDE | mask
            found += mask != 0
            strides &= strides - 1
    return words[:found]


@kernel
def collect_totals(search: Search, parent: Node, branch: int, scope: int, node: Node, as_bits: bool) -> None:
    """Makes the frequent totals the child's live items, and clears them all."""
    totals, live, inherited = search.totals, node.live, parent.live
    totals[branch] = kept = candidates = 0
    for word in _sift_totals(search, scope, as_bits):
        mask = word & ((1 << STRIDE) - 1)
        while mask:
            place = (word >> STRIDE) + lowest_bit(mask)
            total, item = totals[place], inherited[place].item
            live[kept] = Entry(item, count_bits(total), total) if as_bits else Entry(item, total, place)
            totals[place] = 0
            kept += 1
            candidates += place < branch
            mask &= mask - 1
    node.live, node.candidates = live[:kept], candidates


@kernel
def tally(search: Search, parent: Node, branch: int, scope: int, node: Node) -> None:
    """Finds the child's live items. With few enough transactions, their slots are already columns of bits."""
    if parent.live[branch].item == NO_ITEM and node.count > WORD:
        _copy_frequencies(search, parent, scope)
    else:
        _add_up_rows(search, parent, branch, scope, node.count <= WORD)
    collect_totals(search, parent, branch, scope, node, node.count <= WORD)


@kernel
def project_to_masks(search: Search, parent: Node, branch: int, scope: int, node: Node) -> None:
    bit_of, live, cells, rows = search.totals, node.live, parent.cells, rows_with(parent, branch)
    places, sums, row_ends = search.batch.places, search.batch.values, search.batch.row_ends
    for i in range(len(live)):
        bit_of[live[i].slot] = 1 << i
    node.mask_rows = new_rows(search.work, len(rows))
    masks, weights, kept = node.mask_rows.masks, node.mask_rows.weights, 0
    while len(rows):
        taken = gather(search, cells, rows, scope)
        sums[0] = running = 0
        for i in range(row_ends[taken]):
            running += bit_of[places[i]]
            sums[i + 1] = running
        for row in range(taken):
            mask = sums[row_ends[row + 1]] - sums[row_ends[row]]
            masks[kept], weights[kept] = mask, -cells[rows[row]]
            kept += mask != 0
        rows = rows[taken:]
    node.mask_rows.length = kept
    for i in range(len(live)):
        entry = live[i]
        bit_of[entry.slot] = 0
        live[i] = Entry(entry.item, entry.frequency, i)


@inlined
def count_together(node: Node, leading: int, enough: int) -> int:
    cells, count = node.cells, 0
    for start in rows_with(node, leading - 1):
        held, at = 0, start + 1
        while 0 <= cells[at] < END:
            held += cells[at] < leading
            at += 1
        count -= choose(held == leading, cells[start], 0)
        if count >= enough:
            break
    return count
