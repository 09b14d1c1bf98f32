"""The depth-first search. It keeps no store of results, so its tasks share nothing but the root."""

from sqlmine.udfs.core.rows import may_reach_bar
from sqlmine.udfs.core.workspace import Workspace, leave, new_int64s, spend
from sqlmine.udfs.itemsets import (
    bits,
    columns,
    fuzzy_columns,
    fuzzy_lists,
    list_building,
    lists,
    mask_search,
    masks,
    report_generators,
    report_itemsets,
    report_rules,
)
from sqlmine.udfs.itemsets.look_ahead import look_ahead
from sqlmine.udfs.itemsets.nodes import (
    BITS,
    COLUMNS,
    FREQUENT,
    FUZZY_COLUMNS,
    FUZZY_LISTS,
    LISTS,
    MASKS,
    MAXIMAL,
    NO_ITEM,
    RULES,
    WORD,
    Node,
    Search,
    are_rivals,
    has_rivals,
    is_plain,
    new_entries,
    new_node,
)
from sqlmine.udfs.itemsets.ordering import sort_candidates
from sqlmine.udfs.itemsets.ownership import is_clearly_owned
from sqlmine.udfs.native.compiler import entry_point, inlined, kernel
from sqlmine.udfs.native.spans import Int64s


@inlined
def _with_item(work: Workspace, items: Int64s, item: int) -> Int64s:
    grown = new_int64s(work, len(items) + 1)
    for i in range(len(items)):
        grown[i] = min(items[i], item)
        item = max(items[i], item)
    grown[len(items)] = item
    return grown


@inlined
def _scope(search: Search, parent: Node, branch: int) -> int:
    """How many of the parent's live items the child needs to count."""
    if search.goal != FREQUENT:
        return len(parent.live)
    entry, length = parent.live[branch], len(parent.members) + 2
    may_have_children = length <= search.max_length and may_reach_bar(search.work, float(entry.frequency), length)
    return branch if may_have_children or entry.item == NO_ITEM else 0


@inlined
def _tally(search: Search, parent: Node, branch: int, scope: int, node: Node) -> None:
    """Finds the node's live items and their counts."""
    node.live, node.candidates = new_entries(search.work, scope), 0
    if scope == 0:
        return
    if parent.layout == BITS:
        bits.tally(search, parent, branch, scope, node)
    elif parent.layout == MASKS:
        masks.tally(search, parent, branch, scope, node)
    elif parent.layout == COLUMNS:
        columns.tally(search, parent, branch, scope, node)
    elif parent.layout == LISTS:
        lists.tally(search, parent, branch, scope, node)
    elif parent.layout == FUZZY_LISTS:
        fuzzy_lists.tally(search, parent, branch, scope, node)
    else:
        fuzzy_columns.tally(search, parent, branch, scope, node)


@kernel
def _drop_rivals(search: Search, item: int, node: Node) -> None:
    live, kept, candidates = node.live, 0, 0
    for i in range(len(live)):
        if not are_rivals(search, item, live[i].item):
            live[kept] = live[i]
            kept += 1
            candidates += i < node.candidates
    node.live, node.candidates = live[:kept], candidates


@inlined
def _has_bits(parent: Node, node: Node) -> bool:
    """Whether the tally has left a column of bits in each live item's slot."""
    return parent.layout == BITS or (parent.layout == LISTS and node.count <= WORD)


@inlined
def _project(search: Search, parent: Node, branch: int, scope: int, node: Node) -> None:
    """Lays out the node's rows in the cheapest way that fits."""
    if _has_bits(parent, node):
        node.layout = BITS
    elif parent.layout == FUZZY_LISTS:
        fuzzy_lists.project(search, parent, branch, node)
    elif parent.layout == FUZZY_COLUMNS:
        fuzzy_columns.project(search, node)
    elif parent.layout == COLUMNS:
        node.layout = COLUMNS
    elif parent.layout == LISTS and len(node.live) > WORD and columns.suits(search, node):
        columns.project(search, parent, branch, node)
    elif parent.layout == LISTS and len(node.live) > WORD:
        search.has_left_lists = search.may_leave_lists
        if not search.has_left_lists:
            list_building.project_to_lists(search, parent, branch, scope, node)
    else:
        if parent.layout == LISTS:
            lists.project_to_masks(search, parent, branch, scope, node)
        masks.project(search, node)


@inlined
def _finish_on_masks(search: Search, parent: Node, branch: int, scope: int, node: Node) -> None:
    if _has_bits(parent, node):
        masks.from_bits(search, node)
    elif parent.layout == LISTS:
        lists.project_to_masks(search, parent, branch, scope, node)
    mask_search.search_below(search, node)


@inlined
def _open(search: Search, parent: Node, branch: int, node: Node) -> bool:
    """Makes `node` this child of the parent and reports it. True if it has branches to search."""
    entry, scope = parent.live[branch], _scope(search, parent, branch)
    spend(search.work, scope + WORD)
    node.count, node.optional = entry.frequency, parent.optional
    node.members = parent.members if entry.item == NO_ITEM else _with_item(search.work, parent.members, entry.item)
    _tally(search, parent, branch, scope, node)
    if entry.item != NO_ITEM and has_rivals(search, entry.item):
        _drop_rivals(search, entry.item, node)

    if len(search.signatures):
        goes_on = report_generators.visit(search, node)
    else:
        goes_on = report_rules.visit(search, node) if search.goal == RULES else report_itemsets.visit(search, node)
    if not goes_on or node.candidates == 0:
        return False
    if entry.item != NO_ITEM and parent.layout != COLUMNS and mask_search.suits(search, node):
        _finish_on_masks(search, parent, branch, scope, node)
        return False
    if node.candidates > 1:
        sort_candidates(search.work, node, search.degrees.spare_bits)
    if search.goal != FREQUENT or len(node.members) + 1 < search.max_length:  # Else its children count nothing.
        _project(search, parent, branch, scope, node)
    node.next_branch = look_ahead(search, node) if search.goal == MAXIMAL and not search.has_left_lists else 0
    return True


@inlined
def _is_worth_branching(search: Search, parent: Node, branch: int) -> bool:
    if parent.live[branch].item == NO_ITEM:
        return True
    if search.goal == RULES:
        return report_rules.is_worth_branching(search, parent, branch)
    if search.goal != FREQUENT and is_plain(search) and is_clearly_owned(parent, branch):
        return False
    return report_itemsets.is_worth_branching(search, parent, branch)


@entry_point
def explore(search: Search, top: Node, first: int, step: int) -> None:
    """Searches below the branches `first`, `first + step` and so on of `top`, which it leaves unchanged.

    With a step of 0 it only opens that one child, and leaves it in `search.opened` if it has branches.
    """
    work, parent, top_branch = search.work, top, top.next_branch + first
    while not work.is_late:
        if parent is top:
            branch = top_branch
            top_branch += max(step, 1)
        else:
            branch = parent.next_branch
            parent.next_branch = branch + 1
        if branch >= parent.candidates:
            if parent is top:
                return
            work.scratch_used, parent = parent.scratch_mark, parent.parent
        elif _is_worth_branching(search, parent, branch):
            mark = work.scratch_used
            node = new_node(work)
            if not _open(search, parent, branch, node):
                work.scratch_used = mark
            elif step == 0:
                search.opened, search.opened_branches = node, node.candidates - node.next_branch
                return
            else:
                node.parent, node.scratch_mark, parent = parent, mark, node
    while parent is not top:
        leave(work, parent.candidates - parent.next_branch)
        parent = parent.parent
    leave(work, top.candidates - (top_branch - step) - 1)
