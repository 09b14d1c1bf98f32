"""FuzzyInClose2, 4a and 4b, of Lopez-Rodriguez, Mora and Ojeda-Hernandez (CLA 2022), on one thread.

Line numbers are those of their Algorithm 2. Both 4a and 4b record an empty intersection, so that the branch below
skips it. 4b does so before any test, as the paper's text and its Table 2 have it; 4a just before the full test.
The only addition is that a child under min_count is not visited.
"""

from collections.abc import Callable

from sqlmine.udfs.core.results import Results
from sqlmine.udfs.core.runner import Runner
from sqlmine.udfs.core.workspace import Workspace, new_int64s, spend, struct_allocator
from sqlmine.udfs.graded.context import (
    Context,
    column_of,
    count_of,
    find_extent,
    intersect,
    new_levels,
    present_at,
    shared_level,
)
from sqlmine.udfs.graded.report import write_concept
from sqlmine.udfs.graded.vectors import OBJECTS, Levels, load_levels, where_below
from sqlmine.udfs.native.compiler import entry_point, inlined, kernel
from sqlmine.udfs.native.spans import Int64s
from sqlmine.udfs.native.structs import Struct

INCLOSE2, INCLOSE4A, INCLOSE4B = range(3)
VARIANTS = {"inclose2": INCLOSE2, "inclose4a": INCLOSE4A, "inclose4b": INCLOSE4B}


class InClose(Struct):
    context: Context
    work: Workspace
    variant: int

    found: int
    has_found_empty: bool
    # The operations that the paper counts.
    intersections: int
    partial_tests: int
    full_tests: int


class _Node(Struct):
    extent: Levels
    intent: Int64s
    empty_from: Int64s  # The paper's P: for each attribute, the lowest level known to leave no object.


_allocate_node: Callable[[Workspace], _Node] = struct_allocator(_Node)


@inlined
def _is_empty(extent: Levels) -> bool:
    at = 0
    while at < len(extent) and not present_at(extent, at):
        at += OBJECTS
    return at == len(extent)


@inlined
def _is_whole(part: Levels, extent: Levels) -> bool:
    at = 0
    while at < len(extent) and not where_below(load_levels(part, at), load_levels(extent, at)):
        at += OBJECTS
    return at == len(extent)


@inlined
def _is_canonical(search: InClose, extent: Levels, intent: Int64s, attribute: int) -> bool:
    """Line 11: the closure raises no earlier attribute."""
    search.full_tests += 1
    context = search.context
    for earlier in range(attribute):
        if shared_level(context, extent, column_of(context.columns, earlier, extent)) != intent[earlier]:
            return False
    return True


@inlined
def _new_node(work: Workspace, extent: Levels, attributes: int) -> _Node:
    node = _allocate_node(work)
    node.extent, node.intent, node.empty_from = extent, new_int64s(work, attributes), new_int64s(work, attributes)
    return node


@inlined
def _report(search: InClose, intent: Int64s, count: int) -> None:
    if count == 0:
        # 4a has skipped the attributes that would complete this intent.
        search.has_found_empty = True
        for attribute in range(len(intent)):
            intent[attribute] = search.context.top
    write_concept(search.context, search.work, intent, count, 0, search.found)
    search.found += 1


@inlined
def _is_child(search: InClose, node: _Node, attribute: int, level: int, part: Levels) -> bool:
    """Lines 6 to 11."""
    context, column = search.context, column_of(search.context.columns, attribute, part)
    search.intersections += 1
    intersect(context, node.extent, column, level, part)
    if search.variant == INCLOSE4B and _is_empty(part):
        node.empty_from[attribute] = level
        return False
    search.partial_tests += 1
    if shared_level(context, part, column) != level:
        return False
    if _is_whole(part, node.extent):
        node.intent[attribute] = level
        return False
    if search.variant == INCLOSE4A and _is_empty(part):
        node.empty_from[attribute] = level
    return _is_canonical(search, part, node.intent, attribute)


@kernel
def _child_concepts(search: InClose, node: _Node, first: int) -> None:
    context, work, intent = search.context, search.work, node.intent
    count, used = count_of(context, node.extent), work.scratch_used
    if count < context.min_count:
        return
    part, grades = new_levels(work, len(node.extent)), context.top + 1
    queue, queued = new_int64s(work, (len(intent) - first) * context.top), 0
    for attribute in range(first, len(intent)):
        level = node.empty_from[attribute] - 1
        while level > intent[attribute]:  # Line 5.
            spend(work, len(part) * (attribute + 2) >> 4)
            queue[queued] = attribute * grades + level
            queued += _is_child(search, node, attribute, level, part)
            level -= 1
    _report(search, intent, count)
    child = _new_node(work, part, len(intent))
    for step in queue[:queued]:
        for attribute in range(len(intent)):
            child.intent[attribute], child.empty_from[attribute] = intent[attribute], node.empty_from[attribute]
        attribute = step // grades
        child.intent[attribute] = step % grades
        # Intersecting again costs less than holding every queued extent.
        intersect(context, node.extent, column_of(context.columns, attribute, part), step % grades, part)
        _child_concepts(search, child, attribute + 1)
    work.scratch_used = used


@entry_point
def _search(search: InClose) -> None:
    context, work = search.context, search.work
    root = _new_node(work, context.everyone, context.attributes)
    intent = root.intent
    for attribute in range(context.attributes):
        intent[attribute], root.empty_from[attribute] = 0, context.top + 1
    _child_concepts(search, root, 0)
    # Algorithm 3 ends with this check. 4a needs it too, since it may skip the one canonical way to the empty extent.
    if search.variant != INCLOSE2 and not search.has_found_empty and context.min_count == 0:
        for attribute in range(context.attributes):
            intent[attribute] = context.top
        extent = new_levels(work, len(context.everyone))
        find_extent(context, intent, extent)
        if _is_empty(extent):
            _report(search, intent, 0)


def run_inclose(context: Context, runner: Runner, results: Results, algorithm: str) -> InClose:
    """Writes the concepts to the results, as one branch."""
    with runner.workspace(results) as work:
        search = InClose(context=context, work=work, variant=VARIANTS[algorithm])
        _search(search)
    return search
