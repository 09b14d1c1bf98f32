"""The tree layout, for at most 64 columns.

Transactions that have the same candidates share one row, as they share one path of the paper's prefix tree. A row keeps
a sum for each column, so utilities are exact and need no second phase.
"""

from sqlmine.udfs.core.hashing import table_bits, table_slot
from sqlmine.udfs.core.workspace import Workspace, new_int64s, new_zeros
from sqlmine.udfs.native.compiler import inlined, kernel
from sqlmine.udfs.native.intrinsics import choose, count_bits, highest_bit, lowest_bit
from sqlmine.udfs.native.spans import Int64s
from sqlmine.udfs.utility.bounds import admit, clear
from sqlmine.udfs.utility.nodes import Node, Pick, Picks, Reach, Search, Tally, new_picks, new_reach
from sqlmine.udfs.utility.octets import (
    OCTET,
    add,
    add_where,
    at_most,
    eight_of,
    lanes_reaching,
    load,
    new_octets,
    positive_part,
    store,
)


@inlined
def _extend(reach: Reach, row: int, value: int) -> None:
    room = reach.room
    reach.gains[row] += admit(reach.largest[row * room : (row + 1) * room], value) if room else max(0, value)


@kernel
def start_reach(search: Search, node: Node) -> Reach:
    """Prepares for the first branch."""
    reach, rows, room = new_reach(search.work), len(node.masks), search.max_length - len(node.members) - 1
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
    for row in range(len(node.masks)):
        held = node.masks[row] & columns & ~reach.columns
        while held:
            _extend(reach, row, node.values[row * node.stride + lowest_bit(held)])
            held &= held - 1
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
    masks, values, stride, room, opened = parent.masks, parent.values, parent.stride, reach.room, reach.columns
    rows, found = new_int64s(search.work, len(masks)), 0
    for row in range(len(masks)):
        rows[found] = row
        found += masks[row] >> column & 1
    picks, kept, needed = new_picks(search.work, found), 0, search.min_length - len(parent.members) - 1
    for row in rows[:found]:
        value, mask = values[row * stride + column], masks[row] & opened
        prefix, cutoff = parent.prefixes[row] + value, reach.largest[(row + 1) * room - 1] if room else 0
        picks[kept] = Pick(row * stride, mask, prefix, parent.counts[row], prefix + reach.gains[row] - cutoff, cutoff)
        kept += count_bits(mask) >= needed
        _extend(reach, row, value)
    reach.columns |= 1 << column
    return picks[:kept]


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
    table, distinct, rows = new_zeros(work, 1 << bits), new_int64s(work, len(picks)), 0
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
    node.is_tree, node.masks, node.prefixes, node.counts = True, distinct[:rows], prefixes, counts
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
