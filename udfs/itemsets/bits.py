"""The layout for nodes of at most 64 transactions: an item is one word, with a bit for each."""

from sqlmine.udfs.itemsets.nodes import Entries, Entry, Node, Search
from sqlmine.udfs.native.compiler import inlined
from sqlmine.udfs.native.intrinsics import count_bits, shift_right


@inlined
def bits_for_row(first: int, weight: int) -> int:
    """A row that stands for several transactions takes a bit for each."""
    return shift_right(-1, 64 - weight) << first


@inlined
def _intersect(entries: Entries, extent: int, min_count: int, live: Entries, kept: int) -> int:
    for entry in entries:
        column = entry.slot & extent
        live[kept] = Entry(entry.item, count_bits(column), column)
        kept += count_bits(column) >= min_count
    return kept


@inlined
def tally(search: Search, parent: Node, branch: int, scope: int, node: Node) -> None:
    extent, live = parent.live[branch].slot, node.live
    node.candidates = kept = _intersect(parent.live[:branch], extent, search.min_count, live, 0)
    if scope > branch:
        kept = _intersect(parent.live[branch + 1 :], extent, search.min_count, live, kept)
    node.live = live[:kept]


@inlined
def count_together(node: Node, leading: int) -> int:
    extent = -1
    for entry in node.live[:leading]:
        extent &= entry.slot
    return count_bits(extent)
