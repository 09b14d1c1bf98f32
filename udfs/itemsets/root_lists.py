"""Builds a large root's lists on several threads.

Each copies one share of the ground's rows into its own stretch of the cells, and lists them in its own stretch of each
candidate's list. Rows merge only within a share.
"""

from contextlib import ExitStack
from functools import partial

import numpy as np

from sqlmine.udfs.core.baskets import Baskets
from sqlmine.udfs.core.results import Results
from sqlmine.udfs.core.runner import Runner
from sqlmine.udfs.core.workspace import new_int32s
from sqlmine.udfs.itemsets.giant_row import GIANT_LENGTH, NO_ROW, find_giant
from sqlmine.udfs.itemsets.ground import Share
from sqlmine.udfs.itemsets.list_building import copy_rows, index_rows
from sqlmine.udfs.itemsets.look_ahead import look_ahead
from sqlmine.udfs.itemsets.nodes import LISTS, MAXIMAL, Node, Search
from sqlmine.udfs.itemsets.roots import NewSearch
from sqlmine.udfs.native.compiler import entry_point
from sqlmine.udfs.native.lanes import STRIDE
from sqlmine.udfs.native.spans import Int32s
from sqlmine.udfs.native.structs import Struct

# Rows are copied by whole strides, which must not reach the next stretch.
_SPARE_CELLS = 2 * STRIDE


class _Part(Struct):
    share: Share
    search: Search
    view: Node  # The root, with only this part's lists.
    first_cell: int
    starts: Int32s


@entry_point
def _allot_lists(search: Search, parts: int) -> None:
    """Leaves every list empty."""
    root, size = search.opened, 0
    root.list_starts = new_int32s(search.work, root.candidates + 1)
    root.list_ends = new_int32s(search.work, root.candidates + 1)
    for place in range(root.candidates + 1):
        root.list_starts[place] = root.list_ends[place] = size
        size += root.live[place].frequency if place < root.candidates else parts * STRIDE
    root.layout, root.giant, root.occurrences = LISTS, NO_ROW, new_int32s(search.work, size)


@entry_point
def _allot_part(search: Search, part: _Part, first_cell: int) -> int:
    """Takes its stretches from the ends of the root's lists. Returns where its cells end."""
    root, view, counts = search.opened, part.view, part.share.counts
    view.list_starts = new_int32s(search.work, root.candidates + 1)
    view.list_ends = new_int32s(search.work, root.candidates + 1)
    for place in range(root.candidates + 1):
        view.list_starts[place] = view.list_ends[place] = root.list_ends[place]
        root.list_ends[place] += counts[root.live[place].item] if place < root.candidates else STRIDE
    part.first_cell, size = first_cell, part.share.end - part.share.first + _SPARE_CELLS
    for entry in root.live:
        size += counts[entry.item]
    return first_cell + size


@entry_point
def _allot_cells(search: Search, size: int) -> None:
    root = search.opened
    root.cells = new_int32s(search.work, size)
    for place in range(root.candidates):
        root.list_ends[place] = root.list_starts[place]


@entry_point
def _build_part(ground: Node, root: Node, part: _Part) -> None:
    view, rows = part.view, ground.occurrences[part.share.first : part.share.end]
    view.live, view.candidates, view.cells, view.occurrences = root.live, root.candidates, root.cells, root.occurrences
    part.starts = copy_rows(part.search, ground, rows, len(ground.live) - 1, view, part.first_cell)
    index_rows(part.search, part.starts, view)


@entry_point
def _join_part(search: Search, part: _Part, longest_row: int) -> int:
    """Moves its stretches up against the root's lists. Returns the length of the giant so far."""
    root, view = search.opened, part.view
    occurrences = root.occurrences
    for place in range(root.candidates):
        start, end, to = view.list_starts[place], view.list_ends[place], root.list_ends[place]
        for i in range(end - start if to < start else 0):
            occurrences[to + i] = occurrences[start + i]
        root.list_ends[place] = to + end - start
    return find_giant(search, part.starts, root, longest_row)


@entry_point
def _look_ahead(search: Search) -> None:
    root = search.opened
    root.next_branch = look_ahead(search, root) if search.goal == MAXIMAL else 0
    search.opened_branches = root.candidates - root.next_branch


def may_share_root(baskets: Baskets, shares: list[Share]) -> bool:
    """Not where there are several giant baskets: repeats of one must merge, so that the search can skip them all."""
    return len(shares) > 1 and int(np.count_nonzero(np.diff(np.asarray(baskets.starts)) >= GIANT_LENGTH)) <= 1


def build_root_lists(
    runner: Runner, results: Results, shares: list[Share], new_search: NewSearch, first: Search, ground: Node
) -> None:
    """Finishes the root that `first` has opened."""
    with ExitStack() as stack:
        searches = [new_search(stack.enter_context(runner.workspace(results))) for _ in shares]
        parts = [_Part(share=share, search=search, view=Node()) for share, search in zip(shares, searches, strict=True)]
        _allot_lists(first, len(parts))
        cells = longest_row = 0
        for part in parts:
            cells = _allot_part(first, part, cells)
        _allot_cells(first, cells)
        runner.at_once([partial(_build_part, ground, first.opened, part) for part in parts])
        for part in parts:
            longest_row = _join_part(first, part, longest_row)
    _look_ahead(first)
