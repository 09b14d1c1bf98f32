"""The default search: Close-by-One in steps of one level, on witnesses.

A branch is a choice of levels for the first few attributes, and a share of the later attributes to raise first. In a
sparse context, it is the first attribute of the intent.
Branches follow from the context alone, so they share nothing, and are the same on any number of threads.
"""

from functools import partial

import numpy as np

from sqlmine.udfs.core.results import Results
from sqlmine.udfs.core.runner import Runner
from sqlmine.udfs.core.tasks import Root
from sqlmine.udfs.core.workspace import EXPECT_ROWS, Workspace, ask, new_int64s, spend
from sqlmine.udfs.graded.context import Context, column_of
from sqlmine.udfs.graded.narrowing import narrowed
from sqlmine.udfs.graded.nodes import (
    Node,
    close,
    count_if_raised,
    first_raised,
    new_node,
    node_at,
    raise_attribute,
    without_absent_objects,
)
from sqlmine.udfs.graded.report import write_concept
from sqlmine.udfs.graded.vectors import OBJECTS
from sqlmine.udfs.native.compiler import entry_point, inlined, kernel
from sqlmine.udfs.native.spans import Int64s
from sqlmine.udfs.native.structs import Struct

_LEAST_PREFIXES = 32
_BRANCHES = 512
_CANDIDATES_WORTH_A_COPY = 5
_CONCEPTS_BETWEEN_TALLIES = 1 << 16
_NEVER = -1


class Search(Struct):
    context: Context
    work: Workspace
    only_counts: bool

    prefix_length: int
    shares: int
    branch_sizes: Int64s

    branch: int
    found: int  # In that branch.


@kernel
def _tally(search: Search) -> None:
    """Fails once the threads have together found too many."""
    search.branch_sizes[search.branch], total = search.found, 0
    for size in search.branch_sizes:
        total += size
    ask(search.work, EXPECT_ROWS, total)


@kernel
def _report(search: Search, node: Node) -> None:
    if not search.only_counts:
        write_concept(search.context, search.work, node.intent, node.count, search.branch, search.found)
    search.found += 1
    if search.only_counts and search.found % _CONCEPTS_BETWEEN_TALLIES == 0:
        _tally(search)


@inlined
def _inherited(context: Context, child: Node, candidates: Int64s, blockers: Int64s, kept: Int64s) -> Int64s:
    """The first candidate made the child. One that raised an attribute before that would do so below the child too."""
    first, found = candidates[0], 0
    for place in range(len(candidates)):
        attribute = kept[found] = candidates[place]
        found += (blockers[place] >= first) & (child.intent[attribute] < context.top)
    return kept[:found]


@kernel
def _descend(search: Search, node: Node, candidates: Int64s, share: int, shares: int) -> None:
    """Reports the concepts below the node that raise no attribute before the first of the candidates.

    Of the node's children, it takes every `shares`-th. The node is overwritten.
    """
    context, work = search.context, search.work
    used = work.scratch_used
    blockers, kept = new_int64s(work, len(candidates)), new_int64s(work, len(candidates))
    child = new_node(context, work, node.columns, len(node.extent))
    while len(candidates):
        if len(node.extent) > OBJECTS and len(candidates) >= _CANDIDATES_WORTH_A_COPY:
            node = without_absent_objects(context, work, node)
            if len(node.extent) < len(child.extent):
                child = new_node(context, work, node.columns, len(node.extent))
        spend(work, len(candidates) * (len(node.witnesses) >> 2) + len(node.extent))
        for place in range(len(candidates)):
            blockers[place] = first_raised(context, node, candidates[place])
        # Last first, so that a child knows which of its candidates were too rare.
        for place in range(len(candidates) - 1 - share, -1, -shares):
            attribute = candidates[place]
            if blockers[place] != attribute:
                continue
            child.count = count_if_raised(context, node, attribute)
            if child.count < context.min_count:
                blockers[place] = _NEVER
                continue
            raise_attribute(context, node, attribute, child)
            _report(search, child)
            if place == 0:
                # The first child takes its parent's place, so the depth does not grow with the number of grades.
                candidates = _inherited(context, child, candidates, blockers, candidates)
                node, child, share, shares = child, node, 0, 1
                break
            inherited = _inherited(context, child, candidates[place:], blockers[place : len(candidates)], kept)
            if len(inherited):
                _descend(search, child, inherited, np.int64(0), np.int64(1))  # type: ignore[arg-type]
        else:
            break
    work.scratch_used = used


@kernel
def _search_from(search: Search, start: Int64s, fixed: int, share: int) -> None:
    """Reports a share of the concepts whose intents hold `start`, and equal it in the first `fixed` attributes."""
    context, work = search.context, search.work
    node = node_at(context, work, start)
    if node.count < context.min_count:
        return
    close(context, work, node)
    candidates, found = new_int64s(work, context.attributes), 0
    for attribute in range(context.attributes):
        if attribute < fixed and node.intent[attribute] != start[attribute]:
            return
        candidates[found] = attribute
        found += attribute >= fixed and node.intent[attribute] < context.top
    if share == 0:
        _report(search, node)
    _descend(search, node, candidates[:found], share, search.shares)


@inlined
def _search_dense_branch(search: Search) -> None:
    prefix, levels = new_int64s(search.work, search.prefix_length), search.branch // search.shares
    for attribute in range(len(prefix)):
        prefix[attribute], levels = levels % (search.context.top + 1), levels // (search.context.top + 1)
    _search_from(search, prefix, len(prefix), search.branch % search.shares)


@inlined
def _search_sparse_branch(search: Search) -> None:
    """Branch 0 has no attribute, and the others count back from the last, so that the top concept comes first."""
    whole, work, fixed = search.context, search.work, 0
    first = whole.attributes - search.branch
    if search.branch:
        search.context = narrowed(whole, work, column_of(whole.columns, first, whole.everyone))
    origins = search.context.origins
    start = new_int64s(work, len(origins))
    for attribute in range(len(start)):
        start[attribute] = origins[attribute] == first
        fixed += origins[attribute] < first
    _search_from(search, start, fixed, 0)
    search.context = whole


@entry_point
def _search_branches(search: Search, first: int, step: int) -> None:
    for branch in range(first, len(search.branch_sizes), step):
        used, search.branch, search.found = search.work.scratch_used, branch, 0
        if search.context.is_sparse:
            _search_sparse_branch(search)
        else:
            _search_dense_branch(search)
        search.branch_sizes[branch], search.work.scratch_used = search.found, used


def find_concepts(context: Context, runner: Runner, results: Results, only_counts: bool = False) -> np.ndarray:
    """Writes the concepts to the results, and returns how many each branch had."""
    branch_sizes = np.asarray(runner.search(results, _open_root, context, only_counts=only_counts).tallies)
    results.expect(int(branch_sizes.sum()) - results.rows)
    return branch_sizes


def _split(context: Context) -> tuple[int, int, int]:
    """The number of branches, the length of their prefixes, and the shares of each."""
    if context.is_sparse:
        return context.attributes + 1, 0, 1
    grades, prefix_length = context.top + 1, 0
    while grades**prefix_length < _LEAST_PREFIXES and prefix_length < context.attributes:
        prefix_length += 1
    shares = max(1, min(_BRANCHES // grades**prefix_length, context.attributes - prefix_length))
    return grades**prefix_length * shares, prefix_length, shares


def _open_root(_: Workspace, context: Context, only_counts: bool) -> Root:
    branches, prefix_length, shares = _split(context)
    branch_sizes = np.zeros(branches, np.int64)
    new_search = partial(
        Search,
        context=context,
        only_counts=only_counts,
        prefix_length=prefix_length,
        shares=shares,
        branch_sizes=branch_sizes,
    )
    return Root(len(branch_sizes), lambda work: partial(_search_branches, new_search(work=work)), branch_sizes)
