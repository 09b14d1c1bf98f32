"""One very long row, which each of its items would otherwise read in full.

Only the items that a child's other rows hold matter, and those are looked up. Any other item is in this row alone.
If that is frequent, its one closed set belongs to the branch of its last place. That place stands for all such items in
the other branches, where it is excluded.
"""

from sqlmine.udfs.core.workspace import new_zeros
from sqlmine.udfs.itemsets.bits import bits_for_row
from sqlmine.udfs.itemsets.nodes import FREQUENT, Node, Search, is_plain
from sqlmine.udfs.native.compiler import inlined, kernel
from sqlmine.udfs.native.spans import Int32s

NO_ROW = -1
GIANT_LENGTH = 2048


@kernel
def find_giant(search: Search, starts: Int32s, node: Node, longest: int) -> int:
    """Notes the giant among these rows, if it is longer than `longest`, and returns the longer length.

    `starts` has where each row starts, and then where the last ends.
    """
    giant, longest = NO_ROW, max(longest, GIANT_LENGTH)
    may_be_frequent = search.goal != FREQUENT and is_plain(search)
    for row in range(len(starts) - 1 if len(node.live) >= GIANT_LENGTH else 0):
        is_allowed = may_be_frequent or -node.cells[starts[row]] < search.min_count
        if is_allowed and starts[row + 1] - starts[row] > longest:
            giant, longest = starts[row], starts[row + 1] - starts[row]
    if giant != NO_ROW:
        node.giant, node.in_giant, node.last_in_giant = giant, new_zeros(search.work, len(node.live)), 0
        for place in node.cells[giant + 1 : giant + longest]:
            if place < len(node.live):  # Merging leaves gaps.
                node.in_giant[place], node.last_in_giant = 1, max(node.last_in_giant, place)
    return longest


@inlined
def bits_of_giant(node: Node, rows: Int32s) -> int:
    """Its bits among these rows, or 0."""
    first_bit = 0
    for start in rows:
        if start == node.giant:
            return bits_for_row(first_bit, -node.cells[start])
        first_bit -= node.cells[start]
    return 0


@inlined
def add_giant_bits(search: Search, node: Node, places: Int32s, bits: int) -> None:
    for place in places:
        search.totals[place] |= bits * node.in_giant[place]
