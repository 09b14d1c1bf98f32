"""The tree layout, for at most 64 columns.

Transactions that have the same candidates share one row, as they share one path of the paper's prefix tree. A row keeps
a sum for each column, so utilities are exact and need no second phase.
"""

from sqlmine.udfs.core.hashing import table_bits, table_slot
from sqlmine.udfs.core.workspace import Workspace, new_int64s, new_zeros
from sqlmine.udfs.native.compiler import inlined, kernel
from sqlmine.udfs.native.intrinsics import choose, highest_bit, lowest_bit, shift_right
from sqlmine.udfs.native.spans import Int64s
from sqlmine.udfs.utility.bounds import admit, clear, long_enough
from sqlmine.udfs.utility.nodes import WORD, Node, Pick, Picks, Reach, Search, Tally, new_picks, new_reach
from sqlmine.udfs.utility.octets import (
    OCTET,
    add,
    add_where,
    at_most,
    eight_of,
    lanes_reaching,
    lanes_with,
    load,
    new_octets,
    positive_part,
    store,
)


@inlined
def _gain(largest: Int64s, room: int, row: int, value: int) -> int:
    return admit(largest[row * room : (row + 1) * room], value) if room else max(0, value)


@kernel
def start_reach(search: Search, node: Node) -> Reach:
    """Prepares for the first branch."""
    reach, rows, room = new_reach(search.work), len(node.counts), search.max_length - len(node.members) - 1
    reach.room = room if room < len(node.free) + len(node.candidates) - 1 else 0
    reach.gains, reach.largest = new_int64s(search.work, rows), new_int64s(search.work, rows * reach.room)
    reach.columns = 0
    clear(reach.gains)
    clear(reach.largest)
    if len(node.free):
        open_columns(node, reach, mask_of(node.free))
    return reach


@kernel
def open_columns(node: Node, reach: Reach, columns: int) -> None:
    values, largest, room, new_columns = node.values, reach.largest, reach.room, columns & ~reach.columns
    for row in range(len(node.counts)):
        held, gain = node.masks[row] & new_columns, 0
        while held:
            gain += _gain(largest, room, row, values[row * node.stride + lowest_bit(held)])
            held &= held - 1
        reach.gains[row] += gain
    reach.columns |= columns


@inlined
def mask_of(columns: Int64s) -> int:
    mask = 0
    for column in columns:
        mask |= 1 << column
    return mask


@inlined
def pick_rows(search: Search, parent: Node, column: int, reach: Reach) -> Picks:
    """The rows of the next branch that are long enough. Afterwards `reach` counts on this column too."""
    masks, values, prefixes, counts, stride = parent.masks, parent.values, parent.prefixes, parent.counts, parent.stride
    gains, largest, room, opened, rows = reach.gains, reach.largest, reach.room, reach.columns, len(parent.counts)
    picks, found = new_picks(search.work, rows), 0
    for first in range(0, rows, WORD):
        holding, length = 0, min(WORD, rows - first)
        for at in range(0, length, OCTET):
            holding |= lanes_with(load(masks, first + at), column) << at
        holding &= shift_right(-1, WORD - length)
        while holding:
            row = first + lowest_bit(holding)
            holding &= holding - 1
            value, gain, cutoff = (
                values[row * stride + column],
                gains[row],
                largest[(row + 1) * room - 1] if room else 0,
            )
            prefix = prefixes[row] + value
            picks[found] = Pick(row * stride, masks[row] & opened, prefix, counts[row], prefix + gain - cutoff, cutoff)
            found += 1
            gains[row] = gain + _gain(largest, room, row, value)
    reach.columns |= 1 << column
    return long_enough(search, parent, picks[:found])


@inlined
def _width(columns: int) -> int:
    return (highest_bit(columns) + OCTET) & -OCTET if columns else 0


@inlined
def tally_columns(search: Search, values: Int64s, picks: Picks, columns: int, least: int) -> int:
    """Fills `search.tallies` and `search.columns` for the columns that stay live, and returns their number."""
    sums, found = search.spare, 0
    for first in range(0, _width(columns), OCTET):
        bounds = utilities = counts = eight_of(0)
        for pick in picks:
            held, octet = pick.extent >> first, load(values, pick.start + first)
            bounds = add_where(bounds, positive_part(add(at_most(octet, pick.cutoff), eight_of(pick.base))), held)
            utilities = add_where(utilities, add(octet, eight_of(pick.prefix)), held)
            counts = add_where(counts, eight_of(pick.transactions), held)
        live = lanes_reaching(bounds, least) & lanes_reaching(counts, search.min_transactions)
        store(sums, 0, bounds)
        store(sums, OCTET, utilities)
        store(sums, 2 * OCTET, counts)
        while live:
            lane = lowest_bit(live)
            search.tallies[first + lane] = Tally(sums[lane], sums[OCTET + lane], sums[2 * OCTET + lane])
            search.columns[found] = first + lane
            found += 1
            live &= live - 1
    return found


@kernel
def merge_rows(work: Workspace, picks: Picks, masks: Int64s, node: Node) -> None:
    """Gives the node one row of zero values for each distinct mask, and replaces each mask by the start of its row.

    One probe is enough: two equal rows that stay apart cost only time.
    """
    bits = table_bits(2 * min(len(picks), 1 << min(len(node.candidates), 32)))
    table, distinct, rows = new_zeros(work, 1 << bits), new_int64s(work, len(picks) + OCTET), 0
    for i in range(len(masks)):
        mask, slot = masks[i], table_slot(masks[i], bits)
        distinct[rows] = mask
        row = choose(distinct[table[slot]] == mask, table[slot], rows)
        masks[i] = table[slot] = row
        rows += row == rows
    stride, sums = _width(mask_of(node.free) | mask_of(node.candidates)), new_octets(work, (2 * rows + 7) & -OCTET)
    prefixes, counts = sums[:rows], sums[rows : 2 * rows]
    for i in range(len(masks)):
        prefixes[masks[i]] += picks[i].prefix
        counts[masks[i]] += picks[i].transactions
        masks[i] *= stride
    node.is_tree, node.masks, node.prefixes, node.counts = True, distinct, prefixes, counts
    node.stride, node.values = stride, new_octets(work, rows * stride)


@inlined
def project(work: Workspace, parent: Node, picks: Picks, node: Node) -> None:
    """Builds the node's rows. Its columns keep their places, so that rows add up by octets."""
    live, starts = mask_of(node.free) | mask_of(node.candidates), new_int64s(work, len(picks))
    for i in range(len(picks)):
        starts[i] = picks[i].extent & live
    merge_rows(work, picks, starts, node)
    node.items, source, target = parent.items, parent.values, node.values
    for first in range(0, node.stride, OCTET):
        for i in range(len(picks)):
            at = starts[i] + first
            store(target, at, add(load(target, at), load(source, picks[i].start + first)))
