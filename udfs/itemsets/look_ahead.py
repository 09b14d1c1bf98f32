"""Lets a search for maximal sets pass over the branches that cannot hold one."""

from sqlmine.udfs.itemsets import bits, fuzzy_columns, lists, masks
from sqlmine.udfs.itemsets.nodes import BITS, FUZZY_COLUMNS, LISTS, MASKS, Node, Search, has_rivals
from sqlmine.udfs.native.compiler import inlined, kernel


@inlined
def _count_together(search: Search, node: Node, leading: int) -> int:
    """The transactions that hold all of the first candidates, or fewer."""
    if node.layout == BITS:
        return bits.count_together(node, leading)
    if node.layout == MASKS:
        return masks.count_together(node, leading)
    if node.layout == LISTS:
        return lists.count_together(node, leading, search.min_count)
    return fuzzy_columns.count_together(search, node, leading) if node.layout == FUZZY_COLUMNS else 0


@kernel
def look_ahead(search: Search, node: Node) -> int:
    """The first branch that can hold a maximal set.

    If the first candidates are frequent together, the last of them fits into every set of the branches before it.
    """
    fits, too_many = 1, node.candidates + 1
    if len(search.rivalry):
        for i in range(node.candidates - 1, -1, -1):
            too_many = i + 1 if has_rivals(search, node.live[i].item) else too_many
    while fits + 1 < too_many:
        leading = min(2 * fits, (fits + too_many) // 2)
        if _count_together(search, node, leading) >= search.min_count:
            fits = leading
        else:
            too_many = leading
    return fits - 1
