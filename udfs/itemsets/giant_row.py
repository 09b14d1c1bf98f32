"""One very long row, which each of its items would otherwise read in full.

Where the row alone is not frequent, only the items that a child's other rows hold matter, and those are looked up.
"""

from sqlmine.udfs.core.workspace import new_zeros
from sqlmine.udfs.itemsets.bits import bits_for_row
from sqlmine.udfs.itemsets.nodes import Node, Search
from sqlmine.udfs.native.compiler import inlined, kernel
from sqlmine.udfs.native.spans import Int32s

NO_ROW = -1
_LEAST_LENGTH = 2048


@kernel
def find_giant(search: Search, starts: Int32s, node: Node) -> None:
    """`starts` has where each row starts, and then where the last ends."""
    node.giant, longest = NO_ROW, _LEAST_LENGTH
    for row in range(len(starts) - 1 if len(node.live) >= _LEAST_LENGTH else 0):
        if starts[row + 1] - starts[row] > longest and -node.cells[starts[row]] < search.min_count:
            node.giant, longest = starts[row], starts[row + 1] - starts[row]
    if node.giant != NO_ROW:
        node.in_giant = new_zeros(search.work, len(node.live))
        for place in node.cells[node.giant + 1 : node.giant + longest]:
            if place < len(node.live):  # Merging leaves gaps.
                node.in_giant[place] = 1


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
