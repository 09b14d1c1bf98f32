"""Builds the child of a list node: as lists again, or as a tree. The switch between the two is here."""

from sqlmine.udfs.core.hashing import table_bits, table_slot
from sqlmine.udfs.core.sorting import sort
from sqlmine.udfs.core.workspace import new_int32s, new_int64s, new_zeros, spend
from sqlmine.udfs.native.compiler import inlined, kernel
from sqlmine.udfs.native.intrinsics import count_bits, lowest_bit, shift_right
from sqlmine.udfs.native.spans import Int64s
from sqlmine.udfs.utility.bounds import admit, clear, least_utility
from sqlmine.udfs.utility.nodes import AUTO, TREE, WORD, Node, Pick, Picks, Search, new_picks
from sqlmine.udfs.utility.trees import merge_rows

_MOST_TREE_VALUES = 1 << 22
# Wide rows are seldom equal unless at least one in this many of their cells is filled.
_MERGING_SPARSITY = 4


@kernel
def project(search: Search, parent: Node, picks: Picks, cells: int, node: Node) -> None:
    """Numbers the node's columns from 0, the free ones first, and builds its rows, which have at most `cells` cells.

    The root has no picks, which would take more memory than its rows. It reads every basket.
    """
    rows = len(picks) if len(picks) else node.transactions
    free, width = len(node.free), len(node.free) + len(node.candidates)
    node.items, sources = new_int64s(search.work, width), new_int64s(search.work, width)
    for place in range(width):
        sources[place] = node.free[place] if place < free else node.candidates[place - free]
        node.items[place] = parent.items[sources[place]]
        search.places[sources[place]] = place + 1  # 0 is for the columns that are dropped.
    for place in range(free):
        node.free[place] = place
    for place in range(free, width):
        node.candidates[place - free] = place

    is_auto, is_tree = search.algorithm == AUTO, search.algorithm == TREE
    most_rows = min(rows, 1 << min(width - free, 32))
    if width <= WORD and (is_tree or (is_auto and most_rows * width <= _MOST_TREE_VALUES)):
        _build_tree(search, parent, picks, rows, node)
    else:
        merges = is_tree or (is_auto and cells * _MERGING_SPARSITY >= rows * width)
        _build_rows(search, parent, picks, rows, cells, merges, node)
        _bound_branches(search, node)
        _list_occurrences(search, node)
    for source in sources:
        search.places[source] = 0


@inlined
def _source_rows(parent: Node, picks: Picks) -> int:
    return len(picks) if len(picks) else len(parent.starts) - 1


@inlined
def _source_row(parent: Node, picks: Picks, row: int) -> Pick:
    return picks[row] if len(picks) else Pick(parent.starts[row], parent.starts[row + 1], 0, 1, 0, 0)


@kernel
def _build_tree(search: Search, parent: Node, sources: Picks, most_rows: int, node: Node) -> None:
    """Keeps the rows that have a candidate, and are long enough."""
    cells, values, places, starts = parent.cells, parent.values, search.places, new_int64s(search.work, most_rows)
    picks, kept = sources if len(sources) else new_picks(search.work, most_rows), 0
    shortest = search.min_length - len(node.members)
    for source in range(_source_rows(parent, sources)):
        pick, mask = _source_row(parent, sources, source), 0
        for column in cells[pick.start : pick.extent]:
            mask |= int(places[column] > 0) << (places[column] - 1 & WORD - 1)
        if shift_right(mask, len(node.free)) and count_bits(mask) >= shortest:
            picks[kept], starts[kept] = pick, mask
            kept += 1
    merge_rows(search.work, picks[:kept], starts[:kept], node)
    sums = node.values
    for i in range(kept):
        start = starts[i] - 1
        for at in range(picks[i].start, picks[i].extent):
            if places[cells[at]]:
                sums[start + places[cells[at]]] += values[at]


@inlined
def _sort_columns(row: Int64s, marks: Int64s) -> None:
    """A long row is sorted by marking its columns in a bitmap."""
    if len(row) * len(row) < 4 * len(marks):
        sort(row, 1)
        return
    for column in row:
        marks[column >> 6] |= 1 << (column & WORD - 1)
    at = 0
    for word in range(len(marks)):
        marked, marks[word] = marks[word], 0
        while marked:
            row[at] = word * WORD + lowest_bit(marked)
            at += 1
            marked &= marked - 1


@inlined
def _is_row(node: Node, row: int, columns: Int64s) -> bool:
    cells, difference = node.cells[node.starts[row] : node.starts[row + 1]], 0
    if len(cells) != len(columns):
        return False
    for i in range(len(cells)):
        difference |= cells[i] ^ columns[i]
    return difference == 0


@kernel
def _build_rows(
    search: Search, parent: Node, picks: Picks, most_rows: int, most_cells: int, merges: bool, node: Node
) -> None:
    """Keeps the same rows as a tree would. With `merges`, equal ones are added up as they are there."""
    work, places, columns, value_at = search.work, search.places, search.columns, search.spare
    is_in_place = search.owns_baskets and not len(node.members)
    cells = parent.cells if is_in_place else new_int32s(work, most_cells)
    values = parent.values if is_in_place else new_int64s(work, most_cells)
    starts, prefixes, counts = new_int32s(work, most_rows + 1), new_int64s(work, most_rows), new_int64s(work, most_rows)
    shortest = max(len(node.free) + 1, search.min_length - len(node.members))
    node.is_tree, node.starts, node.cells, node.values = False, starts, cells, values
    bits, marks = table_bits(most_rows if merges else 0), search.marks[: len(node.items) // WORD + 1]
    table, source_cells, source_values = new_zeros(work, 1 << bits), parent.cells, parent.values
    starts[0] = rows = 0
    for source in range(_source_rows(parent, picks)):
        pick, length = _source_row(parent, picks, source), 0
        for at in range(pick.start, pick.extent):
            place = places[source_cells[at]]
            columns[length], value_at[place] = place - 1, source_values[at]
            length += place > 0
        spend(work, length)
        if length < shortest:
            continue
        row_columns = columns[:length]
        _sort_columns(row_columns, marks)
        if merges:
            key = 0
            for column in row_columns:
                key = key * 257 + column
            slot = table_slot(key, bits)
            if rows and _is_row(node, table[slot], row_columns):
                row = table[slot]
                prefixes[row] += pick.prefix
                counts[row] += pick.transactions
                row_values = values[starts[row] :]
                for i in range(length):
                    row_values[i] += value_at[columns[i] + 1]
                continue
            table[slot] = rows
        start, prefixes[rows], counts[rows] = starts[rows], pick.prefix, pick.transactions
        for i in range(length):
            cells[start + i], values[start + i] = columns[i], value_at[columns[i] + 1]
        rows += 1
        starts[rows] = start + length
    node.prefixes, node.counts = prefixes[:rows], counts[:rows]


@kernel
def _bound_branches(search: Search, node: Node) -> None:
    """Bounds each branch by the columns before it, and leaves the lengths of the utility lists in their starts."""
    bounds, lengths = new_int64s(search.work, len(node.items)), new_zeros(search.work, len(node.items) + 2)
    clear(bounds)
    cells, values, largest = node.cells, node.values, search.spare[: search.max_length - len(node.members) - 1]
    for row in range(len(node.prefixes)):
        start, end, reach = node.starts[row], node.starts[row + 1], node.prefixes[row]
        is_limited = end - start - 1 > len(largest)
        if is_limited:
            clear(largest)
        for at in range(start, end):
            column, value = cells[at], values[at]
            bounds[column] += max(0, reach + value)
            lengths[column + 2] += 1
            reach += admit(largest, value) if is_limited else max(0, value)
    node.branch_bounds, node.occurrence_starts = bounds, lengths


@kernel
def _list_occurrences(search: Search, node: Node) -> None:
    """Lists the rows of each branch that may be searched. The others all write to one spare place."""
    starts, cells, least = node.occurrence_starts, node.cells, least_utility(search, len(node.members) + 1)
    cursors, steps = new_int32s(search.work, len(node.items)), search.spare
    starts[0] = total = 1
    for column in range(len(node.items)):
        steps[column] = column >= len(node.free) and node.branch_bounds[column] >= least
        cursors[column] = total * steps[column]
        starts[column + 1] = total = total + starts[column + 2] * steps[column]
    occurrences = node.occurrences = new_int32s(search.work, total)
    for row in range(len(node.prefixes)):
        for at in range(node.starts[row], node.starts[row + 1]):
            column = cells[at]
            occurrences[cursors[column]] = row
            cursors[column] += steps[column]
