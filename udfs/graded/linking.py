"""Finds each concept's parents, by looking up the concepts directly below each."""

from functools import partial

import numpy as np

from sqlmine.udfs.core.results import Results
from sqlmine.udfs.core.rows import put_list, put_number, start_row
from sqlmine.udfs.core.runner import Runner
from sqlmine.udfs.core.unpack import number_at, unpack_blobs
from sqlmine.udfs.core.workspace import Workspace, new_int64s, spend
from sqlmine.udfs.graded.context import Context, find_extent, new_levels
from sqlmine.udfs.graded.drafts import ID, ROWS_PER_BRANCH, Drafts, branches_of, find_row, index_drafts, read_intent
from sqlmine.udfs.graded.narrowing import narrowed
from sqlmine.udfs.graded.nodes import (
    Node,
    close,
    count_if_raised,
    first_raised,
    new_node,
    node_at,
    raise_attribute,
)
from sqlmine.udfs.native.compiler import entry_point, inlined, kernel
from sqlmine.udfs.native.spans import Int64s
from sqlmine.udfs.shapes import Shape

_LINKS = Shape("links", ("child_rows",), ("id",))
_ID_BITS = 32
_AT_TOP = -1


@inlined
def _is_cover(node: Node, child: Node, attribute: int, counts: Int64s) -> bool:
    """Lindig's test: every attribute that rose would have led to the same child. The first of them speaks for all."""
    for other in range(len(counts)):
        if child.intent[other] != node.intent[other] and counts[other] != counts[attribute]:
            return False
    return True


@inlined
def _part_below(context: Context, work: Workspace, intent: Int64s) -> Context:
    if not context.is_sparse:
        return context
    extent = new_levels(work, len(context.everyone))
    find_extent(context, intent, extent)
    spend(work, len(extent))
    return narrowed(context, work, extent)


@kernel
def _link_children(whole: Context, drafts: Drafts, work: Workspace, row: int) -> None:
    whole_intent = new_int64s(work, whole.attributes)
    read_intent(drafts, row, whole_intent)
    context = _part_below(whole, work, whole_intent)
    intent, counts = new_int64s(work, context.attributes), new_int64s(work, context.attributes)
    for attribute in range(len(intent)):
        intent[attribute] = whole_intent[context.origins[attribute]]
    node = node_at(context, work, intent)
    close(context, work, node)
    for attribute in range(len(intent)):
        counts[attribute] = count_if_raised(context, node, attribute) if intent[attribute] < context.top else _AT_TOP
    child = new_node(context, work, node.columns, len(node.extent))
    children, found = new_int64s(work, len(intent)), 0
    for attribute in range(len(intent)):
        spend(work, len(node.witnesses))
        if counts[attribute] >= context.min_count and first_raised(context, node, attribute) == attribute:
            raise_attribute(context, node, attribute, child)
            if _is_cover(node, child, attribute, counts):
                for other in range(len(intent)):
                    whole_intent[context.origins[other]] = child.intent[other]
                children[found] = find_row(drafts, whole_intent)
                found += 1
    start_row(work, found + 1, 1)
    put_list(work, children[:found])
    put_number(work, number_at(drafts.table, ID, row))


@entry_point
def _link_branches(context: Context, drafts: Drafts, work: Workspace, first: int, step: int) -> None:
    rows, used = drafts.table.rows, work.scratch_used
    for start in range(first * ROWS_PER_BRANCH, rows, step * ROWS_PER_BRANCH):
        for row in range(start, min(start + ROWS_PER_BRANCH, rows)):
            _link_children(context, drafts, work, row)
            work.scratch_used = used


def find_parents(context: Context, drafts: Drafts, runner: Runner) -> tuple[np.ndarray, np.ndarray]:
    """Where each draft's parents start, and the ids of the parents, each draft's in ascending order."""
    rows = drafts.table.rows
    index_drafts(drafts)
    results = Results(max(rows, context.attributes), rows, rows, "")
    runner.run(results, branches_of(drafts), lambda work: partial(_link_branches, context, drafts, work))
    with runner.holding(2 * results.unpacked_size(_LINKS)):
        table = unpack_blobs(_LINKS, results.written())[0]
        links = np.asarray(table.values)[: table.offsets[rows]]
        starts = np.concatenate([[0], np.cumsum(np.bincount(links, minlength=rows))])
        links <<= _ID_BITS
        links |= np.repeat(np.asarray(table.numbers), np.diff(np.asarray(table.offsets)))
        links.sort()
        links &= (1 << _ID_BITS) - 1
    return starts, links
