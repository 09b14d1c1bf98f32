"""Puts generators in order: the shortest first, then by their items."""

from sqlmine.udfs.core.unpack import Table, list_at
from sqlmine.udfs.core.workspace import Workspace, new_int64s, spend
from sqlmine.udfs.native.compiler import inlined, kernel
from sqlmine.udfs.native.spans import Int64s


@inlined
def _comes_before(table: Table, row: int, other_row: int) -> bool:
    items, others = list_at(table, 0, row), list_at(table, 0, other_row)
    if len(items) != len(others):
        return len(items) < len(others)
    for i in range(len(items)):
        if items[i] != others[i]:
            return items[i] < others[i]
    return False


@kernel
def in_order(work: Workspace, table: Table, rows: Int64s) -> Int64s:
    """These rows, merge-sorted by their first list. `rows` is overwritten."""
    merged, run = new_int64s(work, len(rows)), 1
    while run < len(rows):
        for start in range(0, len(rows), 2 * run):
            middle, end = min(start + run, len(rows)), min(start + 2 * run, len(rows))
            left, right = start, middle
            for at in range(start, end):
                is_right = left == middle or (right < end and _comes_before(table, rows[right], rows[left]))
                merged[at] = rows[right if is_right else left]
                left, right = left + (not is_right), right + is_right
            spend(work, 16 * (end - start))
        rows, merged, run = merged, rows, 2 * run
    return rows
