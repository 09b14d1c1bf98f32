"""A concept with its witnesses, from which the next concepts follow with little more than bit operations.

An attribute's witnesses are the objects that keep it from being one level higher in the intent. Raising the
attribute lowers exactly those objects in the extent, and a lowered object stops being a witness of the other
attributes (in Goedel logic, of those that are no lower than the raised one). So the closure raises just the
attributes that lose every witness, and only their columns are read, however many grades there are.
"""

from collections.abc import Callable

from sqlmine.udfs.core.workspace import Workspace, new_int64s, spend, struct_allocator
from sqlmine.udfs.graded.context import (
    LUKASIEWICZ,
    Context,
    column_of,
    count_of,
    find_extent,
    gather,
    intersect,
    new_levels,
    padded,
    present_at,
    present_objects,
    shared_level,
)
from sqlmine.udfs.graded.vectors import (
    ATTRIBUTES,
    OBJECTS,
    Levels,
    all_at,
    implies,
    load_levels,
    load_words,
    store_words,
    where_below,
    where_between,
    where_within,
    without_bits,
)
from sqlmine.udfs.native.compiler import inlined, kernel
from sqlmine.udfs.native.intrinsics import choose, count_bits, lowest_bit
from sqlmine.udfs.native.spans import Int64s
from sqlmine.udfs.native.structs import Struct

_CACHE_LINE = 64
# A loop that may stop early costs a mispredicted jump, which only a long one repays.
_WORDS_BEFORE_EXIT = 8
_ATTRIBUTES_BEFORE_EXIT = 128


class Node(Struct):
    count: int
    columns: Levels  # The context's, or a copy without the objects that have left the extent.
    extent: Levels
    intent: Int64s  # Padded with the top level to whole vectors.
    witnesses: Int64s  # For every 64 objects, a word for each place in the intent. None at the top level.


_allocate_node: Callable[[Workspace], Node] = struct_allocator(Node)


@inlined
def new_node(context: Context, work: Workspace, columns: Levels, objects: int) -> Node:
    node, width = _allocate_node(work), (context.attributes + ATTRIBUTES - 1) & -ATTRIBUTES
    # A vector that straddles two cache lines costs double.
    work.scratch_used += -(work.scratch_address + work.scratch_used) & (_CACHE_LINE - 1)
    node.columns, node.extent = columns, new_levels(work, objects)
    node.intent, node.witnesses = new_int64s(work, width), new_int64s(work, width * (objects >> 6))
    return node


@kernel
def node_at(context: Context, work: Workspace, intent: Int64s) -> Node:
    """A node with the extent and the count of this intent, yet to be closed."""
    node = new_node(context, work, context.columns, len(context.everyone))
    find_extent(context, intent, node.extent)
    node.count = count_of(context, node.extent)
    spend(work, len(node.extent) * (len(intent) + 1) >> 3)
    return node


@inlined
def _close_attribute(context: Context, node: Node, attribute: int) -> None:
    """Finds the attribute's level and witnesses from the extent."""
    extent, witnesses, width, top, logic = node.extent, node.witnesses, len(node.intent), context.top, context.logic
    column = column_of(node.columns, attribute, extent)
    level = node.intent[attribute] = shared_level(context, extent, column)
    above = all_at(min(level + 1, top))
    for word in range(len(extent) >> 6):
        allowed = implies(load_levels(extent, word * OBJECTS), load_levels(column, word * OBJECTS), top, logic)
        witnesses[word * width + attribute] = where_below(allowed, above)


@kernel
def close(context: Context, work: Workspace, node: Node) -> None:
    """Finds the whole intent and its witnesses from the extent."""
    for attribute in range(len(node.intent)):
        node.intent[attribute] = context.top
    for attribute in range(context.attributes):
        _close_attribute(context, node, attribute)
        spend(work, len(node.extent) >> 2)


@inlined
def _exposed(context: Context, node: Node, attribute: int, block: int) -> int:
    """A mask of the attributes from `block` on that lose the witnesses that they share with this one."""
    least = node.intent[attribute] & ~context.logic
    return where_between(load_words(node.intent, block), least, context.top)


@inlined
def first_raised(context: Context, node: Node, attribute: int) -> int:
    """The first attribute that rises when this one does, which is the canonicity test. It must be below the top."""
    witnesses, width, first = node.witnesses, len(node.intent), attribute
    for block in range(0, attribute + 1, ATTRIBUTES):
        raised = _exposed(context, node, attribute, block)
        for word in range(len(node.extent) >> 6):
            raised &= where_within(load_words(witnesses, word * width + block), witnesses[word * width + attribute])
            if word >= _WORDS_BEFORE_EXIT and not raised:
                break
        first = min(first, choose(raised != 0, block + lowest_bit(raised | 1 << ATTRIBUTES), first))
        if block >= _ATTRIBUTES_BEFORE_EXIT and first < attribute:
            break
    return first


@inlined
def count_if_raised(context: Context, node: Node, attribute: int) -> int:
    extent, degrees, width, count = node.extent, context.degrees, len(node.intent), node.count
    fallen = degrees[node.intent[attribute]]
    for word in range(len(extent) >> 6):
        lowered = node.witnesses[word * width + attribute]
        if context.logic == LUKASIEWICZ:
            count -= count_bits(lowered)
            continue
        while lowered:
            count -= degrees[extent[word * OBJECTS + lowest_bit(lowered)]] - fallen
            lowered &= lowered - 1
    return count


@kernel
def raise_attribute(context: Context, parent: Node, attribute: int, child: Node) -> None:
    """Makes the child the most general concept below the parent with the attribute higher, but for its count."""
    extent, before, after, width = parent.extent, parent.witnesses, child.witnesses, len(parent.intent)
    column = column_of(parent.columns, attribute, extent)
    intersect(context, extent, column, parent.intent[attribute] + 1, child.extent)
    for block in range(0, width, ATTRIBUTES):
        raised = exposed = _exposed(context, parent, attribute, block)
        store_words(child.intent, block, load_words(parent.intent, block))
        for at in range(0, len(before), width):
            words, lowered = load_words(before, at + block), before[at + attribute]
            store_words(after, at + block, without_bits(words, lowered, exposed))
            raised &= where_within(words, lowered)
        while raised:
            _close_attribute(context, child, block + lowest_bit(raised))
            raised &= raised - 1


@kernel
def without_absent_objects(context: Context, work: Workspace, node: Node) -> Node:
    """The same concept on shorter columns, if that halves them."""
    extent, present = node.extent, 0
    for at in range(0, len(extent), OBJECTS):
        present += count_bits(present_at(extent, at))
    objects = padded(present)
    if 2 * objects > len(extent):
        return node
    kept = present_objects(work, extent)
    shorter = new_node(context, work, node.columns, objects)
    shorter.count, shorter.columns = node.count, new_levels(work, context.attributes * objects)
    gather(extent, kept, shorter.extent)
    for attribute in range(context.attributes):
        gather(column_of(node.columns, attribute, extent), kept, column_of(shorter.columns, attribute, shorter.extent))
    close(context, work, shorter)
    return shorter
