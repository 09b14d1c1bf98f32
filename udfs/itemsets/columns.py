"""The layout for dense nodes of many items near the end of a search: an item is a column with a bit per transaction.

Rows do not merge here, so it pays only where max_length leaves a level or two to count.
"""

from sqlmine.udfs.core.workspace import new_int64s, spend
from sqlmine.udfs.itemsets.lists import END, rows_with
from sqlmine.udfs.itemsets.nodes import COLUMNS, MAXIMAL, WORD, Entries, Entry, Node, Search
from sqlmine.udfs.native.compiler import inlined, kernel
from sqlmine.udfs.native.intrinsics import count_bits
from sqlmine.udfs.native.spans import Int64s

_MOST_LEVELS = 2
_LEAST_DENSITY = 1 / 12


@inlined
def suits(search: Search, node: Node) -> bool:
    if search.goal == MAXIMAL or len(node.members) + 1 + _MOST_LEVELS < search.max_length:
        return False
    cells = 0
    for entry in node.live:
        cells += entry.frequency
    return cells >= _LEAST_DENSITY * node.count * len(node.live)


@kernel
def project(search: Search, parent: Node, branch: int, node: Node) -> None:
    """Transposes a list node's rows. The first column takes the items that are not live, and is then the extent."""
    start_of, live, cells, words = search.totals, node.live, parent.cells, (node.count + WORD - 1) // WORD
    columns, bit = new_int64s(search.work, (len(live) + 1) * words), 0
    for i in range(len(columns)):
        columns[i] = 0
    for i in range(len(live)):
        start_of[live[i].slot] = (i + 1) * words
    for start in rows_with(parent, branch):
        for _ in range(-cells[start]):
            at = start + 1
            while 0 <= cells[at] < END:
                columns[start_of[cells[at]] + (bit >> 6)] |= 1 << (bit & 63)
                at += 1
            bit += 1
            spend(search.work, at - start)
    for i in range(len(live)):
        entry = live[i]
        live[i] = Entry(entry.item, entry.frequency, start_of[entry.slot])
        start_of[entry.slot] = 0
    for i in range(words):
        columns[i] = -1
    node.layout, node.columns, node.extent = COLUMNS, columns, columns[:words]


@kernel
def _keep_frequent(entries: Entries, columns: Int64s, extent: Int64s, min_count: int, live: Entries, kept: int) -> int:
    for entry in entries:
        column, count = columns[entry.slot :], 0
        for i in range(len(extent)):
            count += count_bits(column[i] & extent[i])
        live[kept] = Entry(entry.item, count, entry.slot)
        kept += count >= min_count
    return kept


@kernel
def tally(search: Search, parent: Node, branch: int, scope: int, node: Node) -> None:
    columns, above, live = parent.columns, parent.extent, node.live
    extent, column = new_int64s(search.work, len(above)), columns[parent.live[branch].slot :]
    for i in range(len(above)):
        extent[i] = above[i] & column[i]
    spend(search.work, scope * len(extent) >> 2)
    node.candidates = kept = _keep_frequent(parent.live[:branch], columns, extent, search.min_count, live, 0)
    if scope > branch:
        kept = _keep_frequent(parent.live[branch + 1 :], columns, extent, search.min_count, live, kept)
    node.live, node.columns, node.extent = live[:kept], columns, extent
