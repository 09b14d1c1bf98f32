"""The minimal generators of the bottom concept, where no transaction holds every item: the least sets of count 0.

Each is one item of count 0, or joins two generators that differ only in their last item, as in Apriori.
"""

from functools import partial

import numpy as np

from sqlmine.udfs.core.baskets import Baskets
from sqlmine.udfs.core.results import Results
from sqlmine.udfs.core.rows import put_list, start_row
from sqlmine.udfs.core.runner import Runner
from sqlmine.udfs.core.unpack import Table, list_at
from sqlmine.udfs.core.workspace import Workspace, new_int64s, spend
from sqlmine.udfs.itemsets.row_index import NOT_FOUND, RowIndex, find_row, index_table
from sqlmine.udfs.lattices.lattice import CHUNK, NONE, Lattice, for_all_paths, intent_of
from sqlmine.udfs.native.compiler import entry_point, inlined
from sqlmine.udfs.native.spans import Bytes, Int32s, Int64s
from sqlmine.udfs.native.structs import Struct
from sqlmine.udfs.shapes import Shape

GENERATORS = Shape("generators", ("items",), ())


class _Join(Struct):
    lattice: Lattice
    index: RowIndex
    unheld_items: Int64s
    # For each path. The generators that extend a path by one last item form a chain.
    is_minimal: Bytes
    first_extensions: Int32s
    next_siblings: Int32s


@inlined
def _put_generator(work: Workspace, items: Int64s) -> None:
    start_row(work, len(items) + 1, 0)
    put_list(work, items)


@entry_point
def _start(work: Workspace, join: _Join) -> None:
    for i in range(len(join.unheld_items)):
        _put_generator(work, join.unheld_items[i : i + 1])
    for path in range(len(join.is_minimal)):
        items = list_at(join.lattice.paths, 0, path)
        if join.is_minimal[path] and len(items):
            prefix = find_row(join.index, items[: len(items) - 1], items[:0])
            join.next_siblings[path], join.first_extensions[prefix] = join.first_extensions[prefix], path
            spend(work, 64)


@inlined
def _implies(lattice: Lattice, path: int, item: int) -> bool:
    is_held = False
    for held in intent_of(lattice, lattice.concepts[path]):
        is_held |= held == item
    return is_held


@inlined
def _has_count_0_and_no_subset_has(join: _Join, items: Int64s, subset: Int64s) -> bool:
    """A set with a count is a path, unless it has an item that the others imply. The last two are known not to be."""
    if find_row(join.index, items, items[:0]) != NOT_FOUND:
        return False
    for i in range(len(subset)):
        subset[i] = items[i + 1]
    for i in range(len(items) - 2):
        path = find_row(join.index, subset, items[:0])
        if path == NOT_FOUND or not join.is_minimal[path] or _implies(join.lattice, path, items[i]):
            return False
        subset[i] = items[i]
    return True


@inlined
def _join_with_siblings(work: Workspace, join: _Join, path: int) -> None:
    lattice, sibling, mark = join.lattice, join.next_siblings[path], work.scratch_used
    items = list_at(lattice.paths, 0, path)
    joined, subset, last = new_int64s(work, len(items) + 1), new_int64s(work, len(items)), len(items) - 1
    for i in range(last):
        joined[i] = items[i]
    while sibling != NONE:
        ours, theirs = items[last], list_at(lattice.paths, 0, sibling)[last]
        joined[last], joined[last + 1] = min(ours, theirs), max(ours, theirs)
        is_implied = _implies(lattice, path, theirs) or _implies(lattice, sibling, ours)
        if not is_implied and _has_count_0_and_no_subset_has(join, joined, subset):
            _put_generator(work, joined)
        sibling = join.next_siblings[sibling]
        spend(work, 64)
    work.scratch_used = mark


@entry_point
def _join_all(work: Workspace, join: _Join, first: int, step: int) -> None:
    for start in range(first * CHUNK, len(join.is_minimal), step * CHUNK):
        for path in range(start, min(start + CHUNK, len(join.is_minimal))):
            _join_with_siblings(work, join, path)


def fewest_generators(baskets: Baskets, held_items: int) -> int:
    """A lower bound: two held items that never meet are a generator. The baskets must be tidy."""
    lengths = np.diff(np.asarray(baskets.starts)).astype(np.int64)
    return (held_items * (held_items - 1) - int(lengths @ (lengths - 1))) // 2


def find_generators(
    runner: Runner, results: Results, lattice: Lattice, is_minimal: np.ndarray, unheld_items: np.ndarray
) -> None:
    """Fills the results. The lattice must hold every concept of a count above 0."""
    paths = lattice.paths
    join = _Join(
        lattice=lattice,
        index=index_table(Table(rows=paths.rows, list_count=1, offsets=paths.offsets, values=paths.values)),
        unheld_items=unheld_items,
        is_minimal=is_minimal,
        first_extensions=np.full(paths.rows, NONE, np.int32),
        next_siblings=np.full(paths.rows, NONE, np.int32),
    )
    with runner.workspace(results) as work:
        _start(work, join)
    for_all_paths(runner, results, lattice, lambda work: partial(_join_all, work, join))
