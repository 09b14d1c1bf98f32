"""Builds a node in the list layout from its parent's rows: filters, renumbers, merges and indexes them."""

from sqlmine.udfs.core.hashing import scramble, table_bits, table_slot
from sqlmine.udfs.core.workspace import Workspace, new_int32s, new_int64s, new_zeros
from sqlmine.udfs.itemsets.giant_row import GIANT_LENGTH, NO_ROW, find_giant
from sqlmine.udfs.itemsets.lists import END, gather, rows_with
from sqlmine.udfs.itemsets.nodes import CLOSED, FREQUENT, LISTS, Batch, Node, Search
from sqlmine.udfs.itemsets.vectors import GROUP, copy_chosen_int32s, load_cells, where_below
from sqlmine.udfs.native.compiler import inlined, kernel
from sqlmine.udfs.native.intrinsics import choose, count_bits
from sqlmine.udfs.native.lanes import STRIDE, copy_while_below
from sqlmine.udfs.native.spans import Int32s, Int64s

_LOW_HALF = 0xFFFFFFFF
# A table for more rows than this would not stay in the cache. Rows that it forgets are merely left apart.
_MOST_REMEMBERED = 1 << 19


@inlined
def _renumber(batch: Batch, rows: int, new_place: Int64s) -> None:
    """Keeps the places that `new_place` gives a number, which is one more than their place in the child."""
    places, kept_before, row_ends = batch.places, batch.values, batch.row_ends
    kept_before[0] = kept = 0
    for i in range(row_ends[rows]):
        place = new_place[places[i]] - 1
        places[kept] = place
        kept += place >= 0
        kept_before[i + 1] = kept
    for row in range(1, rows + 1):
        row_ends[row] = kept_before[row_ends[row]]


@inlined
def _sum_signatures(batch: Batch, rows: int, signatures: Int64s) -> None:
    places, sums, running = batch.places, batch.values, 0
    for i in range(batch.row_ends[rows]):
        running += signatures[places[i]]
        sums[i + 1] = running


@kernel
def _absorb(cells: Int32s, twin: int, row: Int32s, keyed: int, marks: Int32s, mark: int) -> bool:
    """If the row and its twin agree on the places below `keyed`, leaves in the twin only the places that they share."""
    unmatched, end = 0, twin + 1
    for place in row:
        marks[place] = mark
        unmatched += place < keyed
    while 0 <= cells[end] < END:
        if (cells[end] < keyed) & (marks[cells[end]] != mark):
            return False
        unmatched -= cells[end] < keyed
        end += 1
    if unmatched:
        return False
    kept = twin + 1
    for place in cells[twin + 1 : end]:
        cells[kept] = place
        kept += marks[place] == mark
    for gap in range(kept, end):
        cells[gap] = END
    return True


@inlined
def _new_signatures(work: Workspace, node: Node, keyed: int) -> Int64s:
    """Summed over a row, the high half hashes its keyed places and the low half counts its candidates."""
    signatures = new_int64s(work, len(node.live))
    for place in range(len(node.live)):
        signatures[place] = (scramble(place) & ~_LOW_HALF) * (place < keyed) + (place < node.candidates)
    return signatures


@inlined
def _append_row(cells: Int32s, start: int, weight: int, places: Int32s, length: int) -> int:
    cells[start] = -weight
    for at in range(0, length, STRIDE):
        copy_while_below(places, at, 0, cells, start + 1 + at)
    cells[start + 1 + length] = END
    return start + 1 + length


@kernel
def _copy_rows(search: Search, from_cells: Int32s, rows: Int32s, scope: int, node: Node, end: int) -> Int32s:
    """Writes these rows, merged, in the node's cells from `end` on. Returns where each starts, and the last ends."""
    work, cells, batch = search.work, node.cells, search.batch
    places, sums, row_ends = batch.places, batch.values, batch.row_ends
    starts = new_int32s(work, len(rows) + 1)
    # For closed sets, an excluded item matters only where every row has it.
    keyed = node.candidates if search.goal == CLOSED else len(node.live)
    scratch_mark, bits, signatures = (
        work.scratch_used,
        table_bits(min(len(rows), _MOST_REMEMBERED)),
        _new_signatures(work, node, keyed),
    )
    # Giant rows have their own half of the table, where short ones cannot push them out.
    table = new_zeros(work, 1 << bits + (len(node.live) >= GIANT_LENGTH))
    hashes, marks = new_int32s(work, len(rows)), new_zeros(work, len(node.live))
    kept = 0
    while len(rows):
        taken = gather(search, from_cells, rows, scope)
        _renumber(batch, taken, search.totals)
        _sum_signatures(batch, taken, signatures)
        for row in range(taken):
            first, last, weight = row_ends[row], row_ends[row + 1], -from_cells[rows[row]]
            signature = sums[last] - sums[first]
            is_useful = (last - first > 1) & (signature & _LOW_HALF != 0)  # Else it adds to no pair that is counted.
            slot = table_slot(signature >> 32, bits) + (int(last - first >= GIANT_LENGTH) << bits)
            twin = table[slot]
            is_alike = is_useful & (twin < kept) & (hashes[twin] == signature >> 32)
            if is_alike and _absorb(cells, starts[twin], places[first:last], keyed, marks, len(rows) - row):
                cells[starts[twin]] -= weight
            else:
                table[slot], starts[kept], hashes[kept] = choose(is_useful, kept, twin), end, signature >> 32
                end = choose(is_useful, _append_row(cells, end, weight, places[first:], last - first), end)
                kept += is_useful
        rows = rows[taken:]
    starts[kept], cells[end] = end, END
    work.scratch_used = scratch_mark
    return starts[: kept + 1]


@inlined
def copy_rows(search: Search, parent: Node, rows: Int32s, scope: int, node: Node, first_cell: int) -> Int32s:
    new_place, live = search.totals, node.live
    for i in range(len(live)):
        new_place[live[i].slot] = i + 1
    starts = _copy_rows(search, parent.cells, rows, scope, node, first_cell)
    for entry in live:
        new_place[entry.slot] = 0
    return starts


@inlined
def _allot_lists(work: Workspace, rows: int, node: Node) -> None:
    candidates = node.candidates
    list_starts, list_ends, size = new_int32s(work, candidates + 1), new_int32s(work, candidates + 1), 0
    for place in range(candidates):
        list_starts[place] = list_ends[place] = size
        size += min(node.live[place].frequency, rows)
    list_ends[candidates] = size
    node.occurrences, node.list_starts, node.list_ends = new_int32s(work, size + 1), list_starts, list_ends


@kernel
def _list_cells(cells: Int32s, starts: Int32s, row: int, node: Node) -> int:
    """Adds rows to their candidates' lists, counting on from `row`. Other cells share a slot, which saves a test."""
    candidates, occurrences, list_ends = node.candidates, node.occurrences, node.list_ends
    for cell in cells:
        row += cell < 0
        place = min(cell & _LOW_HALF, candidates)
        slot = list_ends[place]
        occurrences[slot], list_ends[place] = starts[row], slot + (place < candidates)
    return row


@kernel
def _fill_lists(starts: Int32s, node: Node, sifted: Int32s) -> None:
    """Lists each candidate's rows. Where most items are excluded, it pays to sift their cells out first."""
    cells, at, end, row = node.cells, starts[0], starts[len(starts) - 1], -1
    if 2 * node.candidates >= len(node.live):
        _list_cells(cells[at:end], starts, row, node)
        return
    while at < end:
        size = 0
        while at < end and size + GROUP <= len(sifted):
            chosen = where_below(load_cells(cells, at), node.candidates) & (1 << min(end - at, GROUP)) - 1
            copy_chosen_int32s(cells, at, chosen, sifted, size)
            at, size = at + GROUP, size + count_bits(chosen)
        row = _list_cells(sifted[:size], starts, row, node)


@kernel
def _sort_rows(starts: Int32s, node: Node) -> None:
    """Writes the rows again from the lists, last place first. Until then a row's first cell says where to write."""
    cells = node.cells
    for row in range(len(starts) - 1):
        cells[starts[row] + 1] = starts[row + 1] - 1
    for place in range(node.candidates - 1, -1, -1):
        for start in rows_with(node, place):
            at = cells[start + 1]
            cells[start + 1] = at - 1
            cells[at] = place


@inlined
def index_rows(search: Search, starts: Int32s, node: Node) -> None:
    _fill_lists(starts, node, search.batch.places)
    if search.goal == FREQUENT:
        # A child then reads only the part of each row before its own item.
        _sort_rows(starts, node)


@inlined
def project_to_lists(search: Search, parent: Node, branch: int, scope: int, node: Node) -> None:
    rows = rows_with(parent, branch)
    size = len(rows) + 2 * STRIDE
    for entry in node.live:
        size += min(entry.frequency, len(rows))
    node.layout, node.cells, node.giant = LISTS, new_int32s(search.work, size), NO_ROW
    starts = copy_rows(search, parent, rows, scope, node, 0)
    find_giant(search, starts, node, 0)
    _allot_lists(search.work, len(starts), node)
    index_rows(search, starts, node)
