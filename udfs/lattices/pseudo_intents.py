"""The search for the Duquenne-Guigues basis: depth first through the intents, in lectic order.

A node is an intent. Branching on a place leaves the lower places as branches, so every subset of a set comes before it,
and the implications inside a set are known when it is reached. A set that they leave short of its closure is a premise.
"""

from collections.abc import Callable

from sqlmine.udfs.core.rows import put_list, put_number, start_row
from sqlmine.udfs.core.workspace import Workspace, new_int32s, new_int64s, spend, struct_allocator
from sqlmine.udfs.lattices.context import Context, has_place
from sqlmine.udfs.lattices.premises import STUCK, Premises, add_implication, saturate
from sqlmine.udfs.native.compiler import entry_point, inlined, kernel
from sqlmine.udfs.native.intrinsics import choose, highest_bit, lowest_bit, shift_right
from sqlmine.udfs.native.lanes import disjoint_in_lanes
from sqlmine.udfs.native.spans import Int32s, Int64s
from sqlmine.udfs.native.structs import Struct


class _Node(Struct):
    parent: _Node
    scratch_mark: int
    next_branch: int
    intent: Int64s
    # The extent: the rows that it has in each block, and where that block starts in `Context.lacking`.
    rows: Int64s
    blocks: Int64s
    branches: Int32s  # Ascending.
    # For each branch: itself, or a higher place that it is known to force, so that it is futile without that place.
    blockers: Int32s


class Search(Struct):
    work: Workspace
    context: Context
    premises: Premises
    intents_left: int
    premise: Int64s  # The set being tried.
    keys: Int64s  # Room for every key, and one more.


_new_node: Callable[[Workspace], _Node] = struct_allocator(_Node)


@inlined
def _put_places(search: Search, places: Int64s, without: Int64s) -> None:
    context, keys, size = search.context, search.keys, 0
    for i in range(len(context.keys)):
        keys[size], place = context.keys[i], context.places[i]
        size += (places[place >> 6] & ~without[place >> 6]) >> (place & 63) & 1
    put_list(search.work, keys[:size])


@kernel
def _report(search: Search, node: _Node) -> None:
    """Writes and keeps the implication from the premise to the node's intent."""
    context, count = search.context, 0
    for i in range(len(node.rows)):
        rows, first = node.rows[i], node.blocks[i] // context.words
        while rows:
            count += context.weights[first + lowest_bit(rows)]
            rows &= rows - 1
    start_row(search.work, len(context.keys) + 2, 1)
    _put_places(search, search.premise, search.premises.pool)  # The pool starts with the empty set.
    _put_places(search, node.intent, search.premise)
    put_number(search.work, count)
    add_implication(search.premises, search.premise, node.intent)


@inlined
def _narrow_extent(search: Search, parent: _Node, place: int, node: _Node) -> None:
    lacking, from_rows, from_blocks, kept = search.context.lacking, parent.rows, parent.blocks, 0
    rows, blocks = new_int64s(search.work, len(from_rows)), new_int64s(search.work, len(from_rows))
    for i in range(len(from_rows)):
        block = from_blocks[i]
        held = from_rows[i] & ~lacking[block + place]
        rows[kept], blocks[kept] = held, block
        kept += held != 0
    node.rows, node.blocks = rows[:kept], blocks[:kept]


@inlined
def _close(search: Search, node: _Node) -> int:
    """Gives the node the intent of its extent. Returns the highest place that this adds to the premise, or -1."""
    context, premise, rows, blocks, highest = search.context, search.premise, node.rows, node.blocks, -1
    node.intent = intent = new_int64s(search.work, len(premise))
    for word in range(len(premise)):
        shared, i = context.everything[word], 0
        while i < len(rows) and shared != premise[word]:
            shared &= disjoint_in_lanes(context.lacking, blocks[i] + 64 * word, rows[i])
            i += 1
        intent[word] = shared
        if shared != premise[word]:
            highest = 64 * word + highest_bit(shared ^ premise[word])
    return highest


@inlined
def _inherit_branches(work: Workspace, parent: _Node, branch: int, node: _Node) -> None:
    branches, blockers, intent, kept = new_int32s(work, branch), new_int32s(work, branch), node.intent, 0
    from_branches, from_blockers, last = parent.branches, parent.blockers, parent.branches[branch]
    for i in range(branch):
        place = from_branches[i]
        blocker = choose(has_place(intent, from_blockers[i]), place, from_blockers[i])
        branches[kept], blockers[kept] = place, blocker
        kept += (not has_place(intent, place)) & (blocker < last)
    node.branches, node.blockers, node.next_branch = branches[:kept], blockers[:kept], 0


@inlined
def _open(search: Search, parent: _Node, branch: int, node: _Node) -> bool:
    """Tries the parent's intent with one more place. True if that leads to a new intent, which `node` then is."""
    work, premise, place = search.work, search.premise, parent.branches[branch]
    spend(work, (len(parent.rows) + 32) * len(premise))
    for word in range(len(premise)):
        premise[word] = parent.intent[word] | (1 << (place & 63) if word == place >> 6 else 0)
    _narrow_extent(search, parent, place, node)
    forced = _close(search, node)
    if forced >= 0:
        outcome = saturate(work, search.premises, premise, node.intent, place)
        if outcome == STUCK:
            _report(search, node)
        if forced > place:
            parent.blockers[branch] = forced if outcome == STUCK else outcome
            return False
    _inherit_branches(work, parent, branch, node)
    return True


@kernel
def _open_top(search: Search) -> _Node:
    work, context, size = search.work, search.context, len(search.context.weights)
    top, blocks, kept = _new_node(work), (size + 63) >> 6, 0
    top.rows, top.blocks = new_int64s(work, blocks), new_int64s(work, blocks)
    for block in range(blocks):
        top.rows[block], top.blocks[block] = (
            shift_right(-1, max(0, 64 * (block + 1) - size)),
            64 * context.words * block,
        )
    if _close(search, top) >= 0:
        _report(search, top)
    branches, blockers = new_int32s(work, len(context.keys)), new_int32s(work, len(context.keys))
    for place in range(len(context.keys)):
        branches[kept] = blockers[kept] = place
        kept += not has_place(top.intent, place)
    top.branches, top.blockers, top.next_branch = branches[:kept], blockers[:kept], 0
    return top


@entry_point
def find_basis(search: Search) -> bool:
    """False if there are more intents than the search may visit."""
    work = search.work
    top = parent = _open_top(search)
    while search.intents_left >= 0:
        branch = parent.next_branch
        parent.next_branch = branch + 1
        if branch >= len(parent.branches):
            if parent is top:
                return True
            work.scratch_used, parent = parent.scratch_mark, parent.parent
        elif parent.blockers[branch] == parent.branches[branch]:
            mark = work.scratch_used
            node = _new_node(work)
            if _open(search, parent, branch, node):
                node.parent, node.scratch_mark, parent = parent, mark, node
                search.intents_left -= 1
            else:
                work.scratch_used = mark
    return False
