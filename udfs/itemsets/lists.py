"""The layout for nodes of many items and many transactions: rows of items, and each candidate's list of rows."""

from sqlmine.udfs.core.hashing import scramble, table_bits, table_slot
from sqlmine.udfs.core.workspace import Workspace, new_int32s, new_int64s, new_zeros, spend
from sqlmine.udfs.itemsets.bits import bits_for_row
from sqlmine.udfs.itemsets.nodes import CLOSED, FREQUENT, LISTS, WORD, Entry, Node, Search
from sqlmine.udfs.native.compiler import inlined, kernel
from sqlmine.udfs.native.intrinsics import count_bits
from sqlmine.udfs.native.spans import Int32s

# Ends a row. It is above every place, so a scan of the places below some bound stops here too.
END = 2**31 - 1


@inlined
def _rows_with(node: Node, candidate: int) -> Int32s:
    return node.occurrences[node.occurrence_starts[candidate] : node.occurrence_starts[candidate + 1]]


@inlined
def _add_up_rows(search: Search, cells: Int32s, rows: Int32s, scope: int, as_bits: bool) -> int:
    """Adds each row's weight, or its bits, to the totals of its places below `scope`. Returns how many it touched."""
    totals, touched = search.totals, search.touched
    found = first_bit = steps = 0
    for start in rows:
        amount = weight = cells[start]
        if as_bits:
            amount = bits_for_row(first_bit, weight)
            first_bit += weight
        at = start + 1
        while cells[at] < scope:
            place = cells[at]
            total = totals[place]
            touched[found] = place
            found += total == 0
            totals[place] = total + amount
            at += 1
        steps += at - start
    spend(search.work, steps)
    return found


@kernel
def tally(search: Search, parent: Node, branch: int, scope: int, node: Node) -> None:
    """Finds the child's live items. With few enough transactions, their slots are already columns of bits."""
    as_bits = node.count <= WORD
    found = _add_up_rows(search, parent.cells, _rows_with(parent, branch), scope, as_bits)
    totals, touched, min_count = search.totals, search.touched, search.min_count
    frequent = candidates = 0
    for place in touched[:found]:
        total = totals[place]
        is_frequent = ((count_bits(total) if as_bits else total) >= min_count) & (place != branch)
        totals[place] = total * is_frequent
        touched[frequent] = place
        frequent += is_frequent
        candidates += is_frequent & (place < branch)

    live, inherited, next_candidate, next_excluded = node.live, parent.live, 0, candidates
    for place in touched[:frequent]:
        total, item = totals[place], inherited[place].item
        totals[place] = 0
        entry = Entry(item, count_bits(total), total) if as_bits else Entry(item, total, place)
        live[next_candidate if place < branch else next_excluded] = entry
        next_candidate += place < branch
        next_excluded += place > branch
    node.live, node.candidates = live[:frequent], candidates


@kernel
def project_to_masks(search: Search, parent: Node, branch: int, scope: int, node: Node) -> None:
    bit_of, live, cells, rows = search.totals, node.live, parent.cells, _rows_with(parent, branch)
    for i in range(len(live)):
        bit_of[live[i].slot] = 1 << i
    masks, weights = new_int64s(search.work, len(rows)), new_int32s(search.work, len(rows))
    kept = 0
    for start in rows:
        mask, at = 0, start + 1
        while cells[at] < scope:
            mask |= bit_of[cells[at]]
            at += 1
        masks[kept], weights[kept] = mask, cells[start]
        kept += mask & (mask - 1) != 0  # A row of one item adds to no pair.
    node.masks, node.weights = masks[:kept], weights[:kept]
    for i in range(len(live)):
        entry = live[i]
        bit_of[entry.slot] = 0
        live[i] = Entry(entry.item, entry.frequency, i)


@inlined
def _absorb(cells: Int32s, twin: int, start: int, keyed: int, marks: Int32s, mark: int) -> bool:
    """Merges the row at `start` into its twin if they agree on the places below `keyed`, keeping what they share."""
    unmatched, at = 0, start + 1
    while cells[at] != END:
        marks[cells[at]] = mark
        unmatched += cells[at] < keyed
        at += 1
    at = twin + 1
    while cells[at] != END:
        if cells[at] < keyed:
            if marks[cells[at]] != mark:
                return False
            unmatched -= 1
        at += 1
    if unmatched:
        return False
    kept = twin + 1
    for place in cells[twin + 1 : at]:
        cells[kept] = place
        kept += marks[place] == mark
    for gap in range(kept, at):
        cells[gap] = END
    cells[twin] += cells[start]
    return True


@kernel
def _copy_rows(search: Search, from_cells: Int32s, rows: Int32s, scope: int, node: Node) -> Int32s:
    """Fills the node's cells with the live part of these rows, merged, and returns where each row starts."""
    work, cells, candidates, new_place = search.work, node.cells, node.candidates, search.totals
    keyed = candidates if search.goal == CLOSED else len(node.live)
    starts, hashes = new_int32s(work, len(rows)), new_int32s(work, len(rows))
    scratch_mark, bits = work.scratch_used, table_bits(len(rows))
    table, marks = new_zeros(work, 1 << bits), new_zeros(work, len(node.live))
    kept = start = 0
    for row in range(len(rows)):
        at, end = rows[row] + 1, start + 1
        row_hash, lowest = 0, END
        while from_cells[at] < scope:
            place = new_place[from_cells[at]] - 1
            cells[end] = place
            end += place >= 0
            row_hash += scramble(place) * (place < keyed)
            lowest = min(lowest, place & END)
            at += 1
        if end - start < 3 or lowest >= candidates:
            continue  # It adds to no pair that a child counts.
        cells[start], cells[end] = from_cells[rows[row]], END
        slot = table_slot(row_hash, bits)
        twin = table[slot]
        is_alike = twin < kept and hashes[twin] == row_hash >> 32
        if not (is_alike and _absorb(cells, starts[twin], start, keyed, marks, row + 1)):
            table[slot], starts[kept], hashes[kept] = kept, start, row_hash >> 32
            kept, start = kept + 1, end + 1
    work.scratch_used = scratch_mark
    return starts[:kept]


@kernel
def _index_rows(work: Workspace, starts: Int32s, node: Node) -> None:
    """Lists each candidate's rows."""
    cells, candidates = node.cells, node.candidates
    # Excluded items share one last list, which is never read: that saves a test for each cell.
    cursors = new_zeros(work, candidates + 2)
    for start in starts:
        at = start + 1
        while cells[at] != END:
            cursors[min(cells[at], candidates)] += 1
            at += 1
    size = 0
    for place in range(candidates):
        size += cursors[place]
        cursors[place] = size
    cursors[candidates] = size
    occurrences = new_int32s(work, size + 1)
    for row in range(len(starts) - 1, -1, -1):
        at = starts[row] + 1
        while cells[at] != END:
            place = min(cells[at], candidates)
            cursors[place] -= place < candidates
            occurrences[cursors[place]] = starts[row]
            at += 1
    node.occurrences, node.occurrence_starts = occurrences, cursors


@kernel
def _sort_rows(starts: Int32s, node: Node) -> None:
    """Writes the rows again from the lists, last place first. Until then a row's first cell says where to write."""
    cells = node.cells
    for row in range(len(starts)):
        at = starts[row] + 1
        while cells[at + 1] != END:
            at += 1
        cells[starts[row] + 1] = at
    for place in range(node.candidates - 1, -1, -1):
        for start in _rows_with(node, place):
            at = cells[start + 1]
            cells[start + 1] = at - 1
            cells[at] = place


@kernel
def project_to_lists(search: Search, parent: Node, branch: int, scope: int, node: Node) -> None:
    new_place, live, rows = search.totals, node.live, _rows_with(parent, branch)
    size = 2 * len(rows) + 1
    for i in range(len(live)):
        new_place[live[i].slot] = i + 1
        size += min(live[i].frequency, len(rows))
    node.layout, node.cells = LISTS, new_int32s(search.work, size)
    starts = _copy_rows(search, parent.cells, rows, scope, node)
    for entry in live:
        new_place[entry.slot] = 0
    _index_rows(search.work, starts, node)
    if search.goal == FREQUENT:
        # A child then reads only the part of each row before its own item.
        _sort_rows(starts, node)


@inlined
def count_all_candidates(node: Node) -> int:
    cells, candidates, count = node.cells, node.candidates, 0
    for start in _rows_with(node, candidates - 1):
        held, at = 0, start + 1
        while cells[at] != END:
            held += cells[at] < candidates
            at += 1
        count += cells[start] if held == candidates else 0
    return count
