"""The depth-first search, which is the same for both layouts."""

from collections.abc import Callable

from sqlmine.udfs.core.sorting import sort
from sqlmine.udfs.core.workspace import Workspace, leave, new_int64s, spend, struct_allocator
from sqlmine.udfs.native.compiler import entry_point, inlined, kernel
from sqlmine.udfs.native.spans import Bytes
from sqlmine.udfs.native.structs import Struct
from sqlmine.udfs.utility import leaves, list_building, lists, trees
from sqlmine.udfs.utility.bounds import add_picks, least_utility, order_key
from sqlmine.udfs.utility.nodes import LOW_HALF, TARGET, WORD, Node, Reach, Search, Tally, new_node, new_picks
from sqlmine.udfs.utility.report import offer, report_free, with_item

_NO_TALLY = Tally(0, 0, 0)
_BASKETS_AT_ONCE = 4096


class Ground(Struct):
    """The baskets as a list node with no members, and the items that a search may use."""

    node: Node
    is_live: Bytes


class _Visit(Struct):
    """A node on the way down, and its branches that are still to be searched."""

    above: _Visit
    node: Node
    reach: Reach
    branch: int
    stop: int
    scratch_mark: int


_new_visit: Callable[[Workspace], _Visit] = struct_allocator(_Visit)


@inlined
def _clear_tallies(search: Search, live: int) -> None:
    for column in search.columns[:live]:
        search.tallies[column] = _NO_TALLY


@kernel
def _settle(search: Search, parent: Node, live: int, attribute: int, rows: int, node: Node) -> int:
    """Sorts the tallied columns into free ones and candidates, reports what is known, and clears the tallies.

    `attribute` is that of the newest member. Returns a bound on the cells that the node needs, or 0 if it is a leaf.
    """
    work, tallies, columns, members = search.work, search.tallies, search.columns[:live], node.members
    free, candidates, free_count, candidate_count, cells = new_int64s(work, live), new_int64s(work, live), 0, 0, 0
    is_last = live == 1 or len(members) + 1 == search.max_length
    for column in columns:
        item, tally = parent.items[column], tallies[column]
        if attribute and search.attributes[item] == attribute:
            continue
        cells += min(rows, tally.transactions)
        if is_last:
            mark = work.scratch_used
            offer(search, with_item(work, members, item), tally.utility, tally.transactions)
            work.scratch_used = mark
        elif tally.transactions == node.transactions and search.kinds[item] != TARGET:
            free[free_count] = column
            free_count += 1
        else:
            candidates[candidate_count] = order_key(node, search.kinds[item], tally.bound, column)
            candidate_count += 1
    node.free, node.candidates = free[:free_count], candidates[:candidate_count]
    if free_count:
        report_free(search, node, parent.items)
    _clear_tallies(search, live)
    sort(node.candidates, 1)
    for i in range(candidate_count):
        candidates[i] &= LOW_HALF
    return cells if candidate_count else 0


@inlined
def _open(search: Search, visit: _Visit, column: int, node: Node) -> bool:
    """Makes `node` this child of the visit's node and reports it. True if it has branches to search."""
    work, parent, least = search.work, visit.node, least_utility(search, len(visit.node.members) + 1)
    if parent.is_tree:
        open_columns, picks = visit.reach.columns, trees.pick_rows(search, parent, column, visit.reach)
    elif parent.branch_bounds[column] >= least:
        open_columns, picks = 0, lists.pick_rows(search, parent, column)
    else:
        return False
    spend(work, 16 * len(picks) + WORD)
    node.bound = node.utility = node.transactions = 0
    add_picks(node, picks)
    if node.bound < least or node.transactions < search.min_transactions:
        return False
    node.members = with_item(work, parent.members, parent.items[column])
    if node.utility >= least:
        offer(search, node.members, node.utility, node.transactions)

    least = least_utility(search, len(node.members) + 1)
    if parent.is_tree:
        live = trees.tally_columns(search, parent.values, picks, open_columns, least)
        if 1 < live <= leaves.MOST_COLUMNS and not search.has_rivals:
            _clear_tallies(search, live)
            leaves.report_subsets(search, parent, picks, live, least, node)
            return False
    else:
        lists.add_tallies(search, parent, picks)
        live = lists.keep_live(search, column, least)
    cells = _settle(search, parent, live, search.attributes[parent.items[column]], len(picks), node) if live else 0
    if cells and parent.is_tree:
        trees.project(work, parent, picks, node)
    elif cells:
        list_building.project(search, parent, picks, cells, node)
    return cells > 0


@inlined
def _search_branch(search: Search, branch: int, only_opens: bool) -> None:
    work, top = search.work, _new_visit(search.work)
    top.node, top.reach, top.branch, top.stop = search.root, search.root_reach, branch, branch + 1
    visit = top
    while visit is not top or visit.branch < visit.stop:
        if work.is_late and visit is not top:
            leave(work, visit.stop - visit.branch)
            visit.branch = visit.stop
        if visit.branch == visit.stop:
            work.scratch_used, visit = visit.scratch_mark, visit.above
            continue
        mark, column = work.scratch_used, visit.node.candidates[visit.branch]
        visit.branch += 1
        node = new_node(work)
        if not _open(search, visit, column, node):
            work.scratch_used = mark
            continue
        if only_opens:
            search.root, search.has_root_reach, search.root_branches = node, False, len(node.candidates)
            return
        below = _new_visit(work)
        below.above, below.node, below.scratch_mark, below.branch, below.stop = (
            visit,
            node,
            mark,
            0,
            len(node.candidates),
        )
        if node.is_tree:
            below.reach = trees.start_reach(search, node)
        visit = below


@entry_point
def explore(search: Search, first: int, step: int) -> None:
    """Searches the root's branches `first`, `first + step` and so on. It leaves the root unchanged.

    With a step of 0 it only opens that one child, which becomes `search.root`.
    """
    root = search.root
    must_be_target = search.rules.is_targeted and len(root.members) == 0
    for branch in range(first, len(root.candidates), max(step, 1)):
        if must_be_target and search.kinds[root.items[root.candidates[branch]]] != TARGET:
            continue
        if root.is_tree:
            before = trees.mask_of(root.free) | trees.mask_of(root.candidates[:branch])
            if not search.has_root_reach or search.root_reach.columns & ~before:
                search.root_reach, search.has_root_reach = trees.start_reach(search, root), True
            trees.open_columns(root, search.root_reach, before)
        mark = search.work.scratch_used
        _search_branch(search, branch, step == 0)
        if step == 0:
            return
        if search.work.is_late:
            leave(search.work, len(root.candidates) - branch - 1)
            return
        search.work.scratch_used = mark


@kernel
def _tally_baskets(search: Search, ground: Ground, root: Node) -> int:
    """Tallies the live items, and drops those that are hopeless. Returns how many stay."""
    starts, is_live, mark = ground.node.starts, ground.is_live, search.work.scratch_used
    root.bound = root.utility = root.transactions = live = 0
    for first in range(0, len(starts) - 1, _BASKETS_AT_ONCE):
        some = starts[first : min(first + _BASKETS_AT_ONCE + 1, len(starts))]
        picks = lists.pick_baskets(search, ground.node, some, is_live)
        add_picks(root, picks)
        lists.add_tallies(search, ground.node, picks)
        search.work.scratch_used = mark
    hopeful = lists.keep_live(search, len(is_live), least_utility(search, 1))
    for item in search.columns[:hopeful]:
        search.columns[live] = item
        live += is_live[item]
        search.tallies[item] = search.tallies[item] if is_live[item] else _NO_TALLY
    for item in range(len(is_live)):
        is_live[item] = search.tallies[item].transactions > 0
    return live


@entry_point
def open_root(search: Search, ground: Ground, live_items: int) -> int:
    """Builds `search.root`, and returns the number of its branches."""
    work, root = search.work, new_node(search.work)
    root.members, search.root = new_int64s(work, 0), root
    live = _tally_baskets(search, ground, root)
    # Each dropped item lowers the others' bounds. Where those are sums of whole rows, another round may drop more.
    while live > WORD and 4 * live < 3 * live_items and search.max_length > WORD:
        _clear_tallies(search, live)
        live_items, live = live, _tally_baskets(search, ground, root)
    cells = _settle(search, ground.node, live, 0, root.transactions, root)
    if cells:
        list_building.project(search, ground.node, new_picks(work, 0), cells, root)
    return len(root.candidates)
