"""The graded context as a matrix of levels, and the two derivation operators on it."""

from collections.abc import Callable

from sqlmine.udfs.core.workspace import Workspace, new_int64s, span_allocator
from sqlmine.udfs.graded.vectors import (
    OBJECTS,
    Levels,
    all_at,
    implies,
    load_levels,
    lowest,
    meet,
    store_levels,
    where_below,
)
from sqlmine.udfs.native.compiler import inlined, kernel
from sqlmine.udfs.native.intrinsics import lowest_bit
from sqlmine.udfs.native.spans import Int32s, Int64s
from sqlmine.udfs.native.structs import Struct

GOEDEL, LUKASIEWICZ = 0, -1  # As `implies` takes them.


class Labels(Struct):
    """How an intent is written."""

    keys: Int64s  # Ascending.
    attributes: Int64s  # The attribute that each key stands for.
    degrees: Int64s  # Of each level.


class Context(Struct):
    """An extent is a level for each object, padded with zeros to whole vectors. An intent is one for each attribute."""

    logic: int
    top: int  # The level of degree 1.
    degrees: Int64s  # Of each level, in the units of a count.
    min_count: int

    attributes: int
    everyone: Levels  # The top concept's extent.
    columns: Levels  # One for each attribute, as long as an extent.

    tid_keys: Int64s  # Of each object.
    labels: Labels
    origins: Int64s  # Each attribute's number in the whole context.

    # What narrowing.py reads: each object's attributes, with one past the last for any other item.
    is_sparse: bool
    line_starts: Int32s
    line_ends: Int32s
    line_attributes: Int32s


new_levels: Callable[[Workspace, int], Levels] = span_allocator(Levels)


@inlined
def column_of(columns: Levels, attribute: int, extent: Levels) -> Levels:
    return columns[attribute * len(extent) : (attribute + 1) * len(extent)]


@inlined
def intersect(context: Context, extent: Levels, column: Levels, level: int, target: Levels) -> None:
    """Narrows the extent to how far each object has the column's attribute to this level."""
    top, logic = context.top, context.logic
    for at in range(0, len(extent), OBJECTS):
        has_it = implies(all_at(level), load_levels(column, at), top, logic)
        store_levels(target, at, meet(load_levels(extent, at), has_it))


@inlined
def shared_level(context: Context, extent: Levels, column: Levels) -> int:
    """The level of the column's attribute in the extent's intent."""
    top, logic = context.top, context.logic
    least = all_at(top)
    for at in range(0, len(extent), OBJECTS):
        least = meet(least, implies(load_levels(extent, at), load_levels(column, at), top, logic))
    return lowest(least)


@kernel
def find_extent(context: Context, intent: Int64s, extent: Levels) -> None:
    """Attributes past the end of `intent` count as level 0."""
    for at in range(0, len(extent), OBJECTS):
        store_levels(extent, at, load_levels(context.everyone, at))
    for attribute in range(len(intent)):
        if intent[attribute]:
            intersect(context, extent, column_of(context.columns, attribute, extent), intent[attribute], extent)


@inlined
def present_at(extent: Levels, at: int) -> int:
    """A bit for each of 64 objects that is in the extent to some degree."""
    return where_below(all_at(0), load_levels(extent, at))


@kernel
def present_objects(work: Workspace, extent: Levels) -> Int64s:
    objects, found = new_int64s(work, len(extent)), 0
    for at in range(0, len(extent), OBJECTS):
        bits = present_at(extent, at)
        while bits:
            objects[found], found, bits = at + lowest_bit(bits), found + 1, bits & (bits - 1)
    return objects[:found]


def column_length(objects: int) -> int:
    """In whole vectors. Kernels call it as `padded`."""
    return max((objects + OBJECTS - 1) & -OBJECTS, OBJECTS)


padded = inlined(column_length)


@inlined
def gather(source: Levels, kept: Int64s, target: Levels) -> None:
    store_levels(target, len(target) - OBJECTS, all_at(0))
    for place in range(len(kept)):
        target[place] = source[kept[place]]


@kernel
def count_of(context: Context, extent: Levels) -> int:
    degrees, count = context.degrees, 0
    if degrees[context.top] == context.top:  # Levels are their own degrees, and this loop runs in vectors.
        for level in extent:
            count += level
    else:
        for level in extent:
            count += degrees[level]
    return count
