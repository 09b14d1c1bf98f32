"""Orders a node's candidates: commonest first, so that the rarest, with the fewest rows, have the most left to try."""

from sqlmine.udfs.core.sorting import sort
from sqlmine.udfs.core.workspace import Workspace, new_int64s, new_zeros
from sqlmine.udfs.itemsets.nodes import Entries, Node, new_entries
from sqlmine.udfs.native.compiler import inlined, kernel

_LEAST_COUNTED = 16
_FREQUENCIES_PER_ENTRY = 16


@inlined
def _sort_by_counting(work: Workspace, unsorted: Entries, highest: int, live: Entries) -> None:
    starts, start = new_zeros(work, highest + 1), 0
    for entry in unsorted:
        starts[entry.frequency] += 1
    for frequency in range(highest, -1, -1):
        starts[frequency], start = start, start + starts[frequency]
    for entry in unsorted:
        live[starts[entry.frequency]] = entry
        starts[entry.frequency] += 1


@inlined
def _sort_by_comparing(work: Workspace, unsorted: Entries, spare_bits: int, live: Entries) -> None:
    order = new_int64s(work, len(live))
    for i in range(len(live)):
        order[i] = -(unsorted[i].frequency >> spare_bits) << 32 | i
    sort(order, 1)
    for i in range(len(live)):
        live[i] = unsorted[order[i] & 0xFFFFFFFF]


@kernel
def sort_candidates(work: Workspace, node: Node, spare_bits: int) -> None:
    """Ties keep their order."""
    live, mark, highest = node.live[: node.candidates], work.scratch_used, 0
    unsorted = new_entries(work, len(live))
    for i in range(len(live)):
        unsorted[i], highest = live[i], max(highest, live[i].frequency)
    if len(live) >= _LEAST_COUNTED and highest <= _FREQUENCIES_PER_ENTRY * len(live):
        _sort_by_counting(work, unsorted, highest, live)
    else:
        _sort_by_comparing(work, unsorted, spare_bits, live)
    work.scratch_used = mark
