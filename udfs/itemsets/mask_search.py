"""The last levels of a search for itemsets, where nearly all its nodes are.

Once a node has at most 64 live items, and its itemsets at most 64 items, each set of them is one word, and a child
costs a few vector steps. A live item's *slot* is its bit in the rows; spelling.py gives it a *place* in itemsets.
"""

from typing import NamedTuple

from sqlmine.udfs.core.workspace import new_int32s
from sqlmine.udfs.itemsets.mask_rows import (
    MaskRows,
    count_holders,
    count_items,
    held_without,
    merge_rows,
    new_rows,
    select_rows,
)
from sqlmine.udfs.itemsets.masks import mask_of
from sqlmine.udfs.itemsets.nodes import CLOSED, FREQUENT, MAXIMAL, WORD, Node, Search, is_plain
from sqlmine.udfs.itemsets.report_itemsets import may_grow, report_family
from sqlmine.udfs.itemsets.spelling import Spelling, places_of, spell, write_itemset
from sqlmine.udfs.itemsets.vectors import load_counters, rarest, where_at_least
from sqlmine.udfs.native.compiler import inlined, kernel
from sqlmine.udfs.native.intrinsics import count_bits
from sqlmine.udfs.native.spans import Int32s

# Fewer candidates do not repay the setting up.
_LEAST_CANDIDATES = 3
# This search cannot be split, so it takes only nodes with so few candidates or transactions that it soon ends.
_MOST_CHOICES = 24


class _Sets(NamedTuple):
    members: int  # Places.
    optional: int
    candidates: int  # Slots.
    excluded: int


@inlined
def suits(search: Search, node: Node) -> bool:
    fits = len(node.live) <= WORD and len(node.members) + len(node.optional) + node.candidates <= WORD
    is_worthwhile = node.candidates >= _LEAST_CANDIDATES and min(node.candidates, node.count) <= _MOST_CHOICES
    return is_plain(search) and search.degrees.scale == 1 and not search.work.is_ranked and fits and is_worthwhile


@inlined
def _take_certain(search: Search, spelling: Spelling, sets: _Sets, common: int) -> _Sets:
    """Removes the candidates that every row has, where they can join the members or the optional items."""
    members, optional, candidates, excluded = sets
    if search.goal != FREQUENT:
        return _Sets(members | places_of(spelling, candidates & common), optional, candidates & ~common, excluded)
    if search.has_families:
        return _Sets(members, optional | places_of(spelling, candidates & common), candidates & ~common, excluded)
    return sets


@inlined
def _keep_frequent(search: Search, rows: MaskRows, counts: Int32s, sets: _Sets) -> _Sets:
    if sets.candidates == 0 and search.goal != MAXIMAL:
        return sets
    count_items(rows, counts)
    frequent = where_at_least(load_counters(counts, 0), search.min_count)
    candidates = sets.candidates & frequent
    if search.min_count == 1 and sets.excluded:  # An item of one transaction belongs to any excluded item there.
        candidates &= where_at_least(load_counters(counts, 0), 2) | held_without(rows, sets.excluded)
    return _Sets(sets.members, sets.optional, candidates, sets.excluded & frequent)


@inlined
def _visit(search: Search, spelling: Spelling, sets: _Sets, count: int) -> bool:
    """Reports what a node stands for, and says whether anything below it may be wanted."""
    length, is_wanted = count_bits(sets.members), search.goal != MAXIMAL or sets.candidates | sets.excluded == 0
    if sets.optional:
        report_family(search.work, spelling.keys, sets.members, sets.optional, count)
    elif is_wanted and search.min_length <= length <= search.max_length:
        write_itemset(search.work, spelling, sets.members, count)
    return sets.candidates != 0 and may_grow(search, length, count_bits(sets.candidates))


@kernel
def _descend(search: Search, spelling: Spelling, rows: MaskRows, counts: Int32s, sets: _Sets) -> None:
    """Branches on each candidate, the rarest first."""
    work, goal, mark = search.work, search.goal, search.work.scratch_used
    members, optional, candidates, excluded = sets
    merge_rows(work, rows, candidates, 0 if goal == CLOSED else excluded)
    child_rows, child_counts = new_rows(work, rows.length), new_int32s(work, WORD)
    is_last_level = goal == FREQUENT and count_bits(members) + 1 >= search.max_length
    slot = rarest(load_counters(counts, 0), candidates)
    while candidates:
        taken, count, grown = 1 << slot, counts[slot], members | spelling.candidates[slot]
        candidates ^= taken
        slot = rarest(load_counters(counts, 0), candidates)  # Early, so that it is ready after a mispredicted jump.
        inherited = 0 if is_last_level else candidates
        common = select_rows(work, rows, taken, child_rows) if goal != FREQUENT or inherited else 0
        if goal == MAXIMAL and common & excluded == 0 and candidates & ~common:
            together = count_holders(child_rows, candidates)
            if together >= search.min_count:  # Then of all the sets still to come, only the largest can be maximal.
                common, count, candidates = select_rows(work, child_rows, candidates, child_rows), together, 0
        if common & excluded == 0:  # Else another branch owns all that is below.
            child = _take_certain(search, spelling, _Sets(grown, optional, inherited, excluded), common)
            child = _keep_frequent(search, child_rows, child_counts, child)
            if _visit(search, spelling, child, count):
                _descend(search, spelling, child_rows, child_counts, child)
        excluded |= 0 if goal == FREQUENT else taken
    work.scratch_used = mark


@kernel
def search_below(search: Search, node: Node) -> None:
    """Reports all that is below a node whose rows are masks."""
    spelling, counts, candidates = spell(search, node), new_int32s(search.work, WORD), node.live[: node.candidates]
    for entry in candidates:
        counts[entry.slot] = entry.frequency
    sets = _Sets(spelling.members, spelling.optional, mask_of(candidates), mask_of(node.live[node.candidates :]))
    _descend(search, spelling, node.mask_rows, counts, sets)
