"""What the search does at a node when it looks for frequent, closed or maximal itemsets."""

from sqlmine.udfs.core.hashing import hash_list
from sqlmine.udfs.core.rows import (
    MOST_OPTIONAL,
    may_reach_bar,
    put_family,
    put_keys,
    put_number,
    rank_row,
    reaches_bar,
    start_row,
)
from sqlmine.udfs.core.sorting import sort
from sqlmine.udfs.core.workspace import EXPECT_ROWS, Rank, Workspace, ask, new_int64s
from sqlmine.udfs.itemsets.nodes import CLOSED, FREQUENT, Node, Search, has_rivals
from sqlmine.udfs.native.compiler import inlined, kernel
from sqlmine.udfs.native.intrinsics import count_bits, lowest_bit
from sqlmine.udfs.native.spans import Int64s

# A family of more optional items than this is checked against max_results before it is written.
_LARGE_FAMILY = 16
_LONGEST_FAMILY = 62


@inlined
def _is_owned_elsewhere(search: Search, node: Node) -> bool:
    """An excluded item in every row belongs to every closed or maximal set below, so another branch reports them."""
    for entry in node.live[node.candidates :]:
        if entry.frequency == node.count and not has_rivals(search, entry.item):
            return True
    return False


@inlined
def take_certain_candidates(search: Search, node: Node, items: Int64s) -> Int64s:
    """Removes the candidates that every row has, and returns `items` with them, sorted."""
    live, candidates, count = node.live, node.candidates, node.count
    certain = 0
    for entry in live[:candidates]:
        certain += entry.frequency == count
    if certain == 0:
        return items
    grown = new_int64s(search.work, len(items) + certain + 1)
    for i in range(len(items)):
        grown[i] = items[i]
    # The rest move up against the excluded items.
    size, first = len(items), candidates
    for i in range(candidates - 1, -1, -1):
        entry = live[i]
        is_certain = (entry.frequency == count) & (not has_rivals(search, entry.item))
        grown[size], live[first - 1] = entry.item, entry
        size += is_certain
        first -= not is_certain
    node.live, node.candidates = live[first:], candidates - first
    sort(grown[:size], len(items))
    return grown[:size]


@inlined
def _report(search: Search, items: Int64s, count: int) -> None:
    work = search.work
    rank = Rank(float(count), len(items), hash_list(items, 0) if work.is_ranked else 0, 1)
    if search.min_length <= len(items) <= search.max_length and reaches_bar(work, rank):
        start_row(work, len(items) + 1, 1)
        put_keys(work, items, search.keys)
        put_number(work, count)
        if work.is_ranked:
            rank_row(work, rank)


@inlined
def _interleave(search: Search, node: Node, keys: Int64s) -> int:
    """Fills `keys` with those of the members and the optional items, in order. Returns a mask of the optional ones."""
    members, optional, mask = node.members, node.optional, 0
    for i in range(len(optional)):
        place = i
        for member in members:
            place += member < optional[i]
        keys[place] = search.keys[optional[i]]
        mask |= 1 << place
    free = ~mask
    for member in members:
        keys[lowest_bit(free)] = search.keys[member]
        free &= free - 1
    return mask


@kernel
def report_family(work: Workspace, keys: Int64s, required: int, optional: int, count: int) -> None:
    """Reports the required keys with every subset of the optional ones. Both are masks of `keys`."""
    if count_bits(optional) > _LARGE_FAMILY:
        ask(work, EXPECT_ROWS, (1 << min(count_bits(optional), _LONGEST_FAMILY)) - 1)
    outer = optional
    for _ in range(MOST_OPTIONAL):
        outer &= outer - 1
    inner, subset = optional ^ outer, outer
    while required | subset:
        put_family(work, keys, required | subset, inner, count)
        if subset == 0:
            return
        subset = (subset - 1) & outer
    while inner:  # The empty set is no itemset.
        put_family(work, keys, inner & -inner, inner & (inner - 1), count)
        inner &= inner - 1


@kernel
def _report_family(search: Search, node: Node) -> None:
    work, length = search.work, len(node.members) + len(node.optional)
    if length > _LONGEST_FAMILY:
        ask(work, EXPECT_ROWS, (1 << _LONGEST_FAMILY) - 1)
    keys = new_int64s(work, length)
    optional = _interleave(search, node, keys)
    report_family(work, keys, ((1 << length) - 1) ^ optional, optional, node.count)


@inlined
def may_grow(search: Search, length: int, candidates: int) -> bool:
    return length < search.max_length and length + candidates >= search.min_length


@inlined
def visit(search: Search, node: Node) -> bool:
    """Reports what the node stands for, and says whether anything below it may be wanted."""
    if search.goal != FREQUENT:
        if _is_owned_elsewhere(search, node):
            return False
        node.members = take_certain_candidates(search, node, node.members)
    elif search.has_families:
        node.optional = take_certain_candidates(search, node, node.optional)

    if len(node.optional):
        _report_family(search, node)
    elif search.goal == FREQUENT or search.goal == CLOSED or len(node.live) == 0:
        _report(search, node.members, node.count)
    return may_grow(search, len(node.members), node.candidates)


@inlined
def is_worth_branching(search: Search, parent: Node, branch: int) -> bool:
    return may_reach_bar(search.work, float(parent.live[branch].frequency), len(parent.members) + 1)
