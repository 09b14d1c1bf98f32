"""Finishes a tree node that has few live columns by adding up all their subsets at once, eight to an octet.

Most nodes lie below such a node, and this costs less than opening even a few of them.
"""

from sqlmine.udfs.core.workspace import new_int64s
from sqlmine.udfs.native.compiler import inlined, kernel
from sqlmine.udfs.native.intrinsics import count_bits, lowest_bit, shift_right
from sqlmine.udfs.native.spans import Int64s
from sqlmine.udfs.utility.nodes import Node, Picks, Search
from sqlmine.udfs.utility.octets import OCTET, add, add_where, eight_of, lanes_reaching, load, new_octets, store
from sqlmine.udfs.utility.report import new_frame, offer_part

MOST_COLUMNS = 6
# Subset s is in lane s % 8, so the first three columns vary within an octet.
_LANE_COLUMNS = 3
_LANES_WITH = (0xAA, 0xCC, 0xF0)
# Byte m has a bit for each lane whose columns are all in the mask m.
_LANES_WITHIN = 0xFF5533110F050301 - 2**64


@inlined
def _add_up(search: Search, values: Int64s, picks: Picks, columns: Int64s, sums: Int64s, counts: Int64s) -> None:
    octets, first, second, third = len(sums) // OCTET, columns[0], columns[1], columns[2]
    others, extras = columns[_LANE_COLUMNS:], new_int64s(search.work, len(sums) // OCTET)
    extras[0] = 0
    for start, mask, prefix, transactions, _, _ in picks:
        earned = add_where(eight_of(prefix), eight_of(values[start + first]), _LANES_WITH[0])
        earned = add_where(earned, eight_of(values[start + second]), _LANES_WITH[1])
        earned = add_where(earned, eight_of(values[start + third]), _LANES_WITH[2])
        held = mask >> first & 1 | (mask >> second & 1) << 1 | (mask >> third & 1) << 2
        lanes, lacking = shift_right(_LANES_WITHIN, 8 * held), 0
        for i in range(len(others)):
            lacking |= (~mask >> others[i] & 1) << i
        for octet in range(octets):
            if octet:
                extras[octet] = extras[octet & octet - 1] + values[start + others[lowest_bit(octet)]]
            at, within = octet * OCTET, lanes * (octet & lacking == 0)
            store(sums, at, add_where(load(sums, at), add(earned, eight_of(extras[octet])), within))
            store(counts, at, add_where(load(counts, at), eight_of(transactions), within))


@kernel
def report_subsets(search: Search, parent: Node, picks: Picks, live: int, least: int, node: Node) -> None:
    """Offers the members with each non-empty subset of the first `live` of `search.columns`."""
    work, columns, members = search.work, search.columns[: max(live, _LANE_COLUMNS)], node.members
    for i in range(live, len(columns)):
        columns[i] = columns[0]  # A filler, whose subsets are not read.
    sums, counts = new_octets(work, 1 << len(columns)), new_octets(work, 1 << len(columns))
    _add_up(search, parent.values, picks, columns, sums, counts)

    items, is_out = new_int64s(work, live), search.is_out
    for i in range(live):
        items[i] = parent.items[columns[i]]
    frame = new_frame(work, members, items)
    for at in range(0, len(sums), OCTET):
        wanted = lanes_reaching(load(sums, at), least) & lanes_reaching(load(counts, at), search.min_transactions)
        wanted &= (1 << min(OCTET, 1 << live)) - 1 - (at == 0)
        while wanted:
            subset = at + lowest_bit(wanted)
            wanted &= wanted - 1
            for i in range(live):
                is_out[items[i]] = ~subset >> i & 1
            offer_part(search, frame, len(members) + count_bits(subset), sums[subset], counts[subset])
    for item in items:
        is_out[item] = 0
