"""Quick tests that a branch of a closed or maximal search belongs to another, made before its items are counted.

Among very many items, counting such branches would be most of the work.
"""

from sqlmine.udfs.itemsets.lists import rows_with
from sqlmine.udfs.itemsets.nodes import BITS, LISTS, Node
from sqlmine.udfs.native.compiler import inlined, kernel
from sqlmine.udfs.native.spans import Int32s

_WIDE = 256


@inlined
def _is_covered(parent: Node, branch: int) -> bool:
    """Whether an item that the branch excludes is in all its rows. Among many items, one is usually soon found."""
    extent = parent.live[branch].slot
    for entry in parent.live[branch + 1 :]:  # noqa: SIM110
        if entry.slot & extent == extent:
            return True
    return False


@inlined
def _holds_just(node: Node, rows: Int32s, others: Int32s, frequency: int) -> bool:
    """Whether the two lists are the same, and no row of that many transactions has been left out of them."""
    if len(rows) != len(others):
        return False
    for i in range(len(rows)):
        if rows[i] != others[i]:
            return False
        frequency += node.cells[rows[i]]
    return frequency == 0


@kernel
def _has_later_twin(node: Node, branch: int) -> bool:
    """Whether one of the next candidates is in the same rows, and so owns the branch. It looks only a little way."""
    rows, frequency = rows_with(node, branch), node.live[branch].frequency
    for other in range(branch + 1, min(branch + 1 + len(rows), node.candidates)):
        if node.live[other].frequency != frequency:
            return False
        if _holds_just(node, rows, rows_with(node, other), frequency):
            return True
    return False


@inlined
def is_clearly_owned(parent: Node, branch: int) -> bool:
    if parent.layout == BITS:
        return _is_covered(parent, branch)
    return parent.layout == LISTS and len(parent.live) > _WIDE and _has_later_twin(parent, branch)
