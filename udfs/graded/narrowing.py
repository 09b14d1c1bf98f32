"""The small part of a sparse context that matters below one extent.

In Goedel logic, an attribute in an intent is held by every object of the extent. So with a threshold, one that too
few of these objects hold stays at level 0 in every concept below.
"""

from collections.abc import Callable

from sqlmine.udfs.core.workspace import Workspace, new_int64s, new_zeros, spend, struct_allocator
from sqlmine.udfs.graded.context import Context, Labels, column_of, gather, new_levels, padded, present_objects
from sqlmine.udfs.graded.vectors import Levels
from sqlmine.udfs.native.compiler import inlined, kernel
from sqlmine.udfs.native.spans import Int64s

_DROPPED = -1

_allocate_context: Callable[[Workspace], Context] = struct_allocator(Context)
_allocate_labels: Callable[[Workspace], Labels] = struct_allocator(Labels)


@inlined
def _common_attributes(context: Context, work: Workspace, objects: Int64s) -> Int64s:
    holders, kept, found = new_zeros(work, context.attributes + 1), new_int64s(work, context.attributes), 0
    for holder in objects:
        held = context.line_attributes[context.line_starts[holder] : context.line_ends[holder]]
        for attribute in held:
            holders[attribute] += 1
        spend(work, len(held))
    for attribute in range(context.attributes):
        kept[found] = attribute
        found += holders[attribute] * context.degrees[context.top] >= context.min_count
    return kept[:found]


@inlined
def _labels_of(labels: Labels, work: Workspace, attributes: Int64s) -> Labels:
    places = new_int64s(work, len(labels.keys))
    for attribute in range(len(places)):
        places[attribute] = _DROPPED
    for place in range(len(attributes)):
        places[attributes[place]] = place
    kept, found = _allocate_labels(work), 0
    kept.keys, kept.attributes = new_int64s(work, len(attributes)), new_int64s(work, len(attributes))
    for item in range(len(labels.keys)):
        if places[labels.attributes[item]] != _DROPPED:
            kept.keys[found], kept.attributes[found] = labels.keys[item], places[labels.attributes[item]]
            found += 1
    kept.degrees = labels.degrees
    return kept


@kernel
def narrowed(context: Context, work: Workspace, extent: Levels) -> Context:
    """A sparse context cut down to the extent's objects and their common attributes, if that halves the objects."""
    objects = present_objects(work, extent)
    if 2 * len(objects) > len(extent):
        return context
    part, origins, length = _allocate_context(work), _common_attributes(context, work, objects), padded(len(objects))
    part.logic, part.top, part.degrees, part.min_count = context.logic, context.top, context.degrees, context.min_count
    part.attributes, part.origins, part.labels = len(origins), origins, _labels_of(context.labels, work, origins)
    part.everyone, part.columns = new_levels(work, length), new_levels(work, len(origins) * length)
    part.is_sparse, part.tid_keys = False, objects[:0]
    gather(context.everyone, objects, part.everyone)
    for place in range(len(origins)):
        column = column_of(context.columns, origins[place], extent)
        gather(column, objects, column_of(part.columns, place, part.everyone))
        spend(work, length)
    return part
