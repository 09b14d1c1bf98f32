"""Rules with longer consequents: splits each frequent itemset in two."""

from sqlmine.udfs.core.unpack import list_at, number_at
from sqlmine.udfs.core.workspace import Workspace, new_int64s, spend
from sqlmine.udfs.itemsets.conditions import Conditions, hopeful_count, is_confident, offer_rule
from sqlmine.udfs.itemsets.row_index import NOT_FOUND, RowIndex, find_listed_row
from sqlmine.udfs.native.compiler import entry_point, inlined, kernel
from sqlmine.udfs.native.spans import Int64s


@inlined
def _count_of(itemsets: RowIndex, part: Int64s, count: int) -> int:
    """A part is frequent if the whole is, unless a product rounds it just below. Then it has the whole's count."""
    row = find_listed_row(itemsets, part)
    return count if row == NOT_FOUND else number_at(itemsets.table, 0, row)


@kernel
def _try_split(work: Workspace, conditions: Conditions, itemsets: RowIndex, row: int, places: Int64s) -> bool:
    """Offers the rule whose consequent is the items at these places. False if no larger consequent is confident."""
    items, count, mark = list_at(itemsets.table, 0, row), number_at(itemsets.table, 0, row), work.scratch_used
    antecedent, consequent = new_int64s(work, len(items) - len(places)), new_int64s(work, len(places))
    moved, is_allowed = 0, True
    for i in range(len(items)):
        if moved < len(places) and places[moved] == i:
            consequent[moved] = items[i]
            moved += 1
        else:
            antecedent[i - moved] = items[i]
            is_allowed &= conditions.may_precede[items[i]] != 0
    antecedent_count = _count_of(itemsets, antecedent, count)
    confident = is_confident(conditions, hopeful_count(conditions, count, antecedent_count), antecedent_count)
    if confident and is_allowed:
        consequent_count = _count_of(itemsets, consequent, count)
        offer_rule(work, conditions, antecedent, consequent, count, antecedent_count, consequent_count)
    work.scratch_used = mark
    return confident


@inlined
def _split(work: Workspace, conditions: Conditions, itemsets: RowIndex, row: int) -> None:
    """Grows the consequent depth first."""
    items = list_at(itemsets.table, 0, row)
    longest = min(conditions.max_consequent_length, len(items) - 1)
    places = new_int64s(work, len(items))
    size = place = 0
    while longest:
        if place == len(items):
            if size == 0:
                return
            size -= 1
            place = places[size]
        elif conditions.may_follow[items[place]]:
            spend(work, 64)
            places[size] = place
            size += _try_split(work, conditions, itemsets, row, places[: size + 1]) and size + 1 < longest
        place += 1


@entry_point
def split_itemsets(work: Workspace, conditions: Conditions, itemsets: RowIndex, task: int, tasks: int) -> None:
    rows, mark = itemsets.table.rows, work.scratch_used
    for row in range(rows * task // tasks, rows * (task + 1) // tasks):
        _split(work, conditions, itemsets, row)
        work.scratch_used = mark
