"""The test of min_improvement: compares each drafted rule with the drafts whose antecedents are subsets of its own."""

from sqlmine.udfs.core.unpack import list_at, number_at
from sqlmine.udfs.core.workspace import Workspace, new_int64s, spend
from sqlmine.udfs.itemsets.conditions import Conditions, improves_on, offer_rule
from sqlmine.udfs.itemsets.row_index import NOT_FOUND, RowIndex, find_row
from sqlmine.udfs.native.compiler import entry_point, inlined, kernel
from sqlmine.udfs.native.spans import Int64s


@inlined
def _next_combination(places: Int64s, among: int) -> bool:
    """Steps ascending places below `among` to their next combination. False after the last."""
    for i in range(len(places) - 1, -1, -1):
        if places[i] < among - len(places) + i:
            places[i] += 1
            for later in range(i + 1, len(places)):
                places[later] = places[later - 1] + 1
            return True
    return False


@kernel
def _improves_on_subsets(work: Workspace, conditions: Conditions, drafts: RowIndex, row: int) -> bool:
    table = drafts.table
    antecedent, count, antecedent_count = list_at(table, 0, row), number_at(table, 0, row), number_at(table, 1, row)
    if not improves_on(conditions, count, antecedent_count, number_at(table, 2, row), conditions.total):
        return False
    places, subset = new_int64s(work, len(antecedent)), new_int64s(work, len(antecedent))
    for size in range(len(antecedent) - 1, 0, -1):
        for i in range(size):
            places[i] = i
        while True:
            spend(work, 64)
            for i in range(size):
                subset[i] = antecedent[places[i]]
            base = find_row(drafts, subset[:size], list_at(table, 1, row))
            if base != NOT_FOUND and not improves_on(
                conditions, count, antecedent_count, number_at(table, 0, base), number_at(table, 1, base)
            ):
                return False
            if not _next_combination(places[:size], len(antecedent)):
                break
    return True


@entry_point
def keep_improving(work: Workspace, conditions: Conditions, drafts: RowIndex, task: int, tasks: int) -> None:
    table, mark = drafts.table, work.scratch_used
    for row in range(table.rows * task // tasks, table.rows * (task + 1) // tasks):
        if _improves_on_subsets(work, conditions, drafts, row):
            counts = number_at(table, 0, row), number_at(table, 1, row), number_at(table, 2, row)
            offer_rule(work, conditions, list_at(table, 0, row), list_at(table, 1, row), *counts)
        work.scratch_used = mark
