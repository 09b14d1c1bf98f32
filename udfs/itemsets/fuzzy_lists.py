"""The layout for sparse degrees: rows as in the list layout, with a degree for each cell and each occurrence."""

from sqlmine.udfs.core.workspace import new_int32s, new_int64s, new_zeros, spend
from sqlmine.udfs.itemsets import fuzzy_columns
from sqlmine.udfs.itemsets.lists import END, STRIDE_BITS, collect_totals, rows_with
from sqlmine.udfs.itemsets.nodes import FUZZY_LISTS, Degrees, Entry, Node, Search
from sqlmine.udfs.native.compiler import inlined, kernel
from sqlmine.udfs.native.intrinsics import write_word
from sqlmine.udfs.native.spans import Int32s

# Columns are taken once they need no more than this many bytes for each degree above 0.
_BYTES_PER_CELL = 32


@inlined
def _join(degrees: Degrees, extent: int, degree: int) -> int:
    return int(extent * (degree / degrees.scale) + 0.5) if degrees.is_product else min(extent, degree)


@kernel
def tally(search: Search, parent: Node, branch: int, scope: int, node: Node) -> None:
    cells, totals, extents = parent.cells, search.totals, parent.extents[parent.list_starts[branch] :]
    rows = rows_with(parent, branch)
    for row in range(len(rows)):
        at = rows[row] + 1
        while 0 <= cells[at] < END:
            if cells[at] < scope:
                totals[cells[at]] += _join(search.degrees, extents[row], parent.cell_degrees[at])
                search.touched[cells[at] >> STRIDE_BITS] = 1
            at += 1
        spend(search.work, at - rows[row])
    collect_totals(search, parent, branch, scope, node, False)


@inlined
def _to_columns(search: Search, parent: Node, branch: int, node: Node) -> None:
    degrees, cells, rows, live = search.degrees, parent.cells, rows_with(parent, branch), node.live
    size, extents = fuzzy_columns.lay_out(search, node, len(rows)), parent.extents[parent.list_starts[branch] :]
    columns, column_of, width = node.degree_columns, search.totals, degrees.width
    for row in range(len(rows)):
        at = rows[row] + 1
        while 0 <= cells[at] < END:
            write_word(columns, column_of[cells[at]] * size + row * width, parent.cell_degrees[at])
            at += 1
        # Items that are not live fall in the first column, which is the extent's.
        write_word(columns, row * width, 0 if degrees.is_product else extents[row])
        if degrees.is_product:
            node.products[row] = extents[row] / degrees.count_scale
    for i in range(len(live)):
        column_of[live[i].slot] = 0
        live[i] = Entry(live[i].item, live[i].frequency, (i + 1) * size)


@inlined
def _to_lists(search: Search, parent: Node, branch: int, sizes: Int32s, node: Node) -> None:
    work, from_cells, rows, size = search.work, parent.cells, rows_with(parent, branch), 0
    starts, ends, from_extents = new_int32s(work, len(sizes)), sizes, parent.extents[parent.list_starts[branch] :]
    for place in range(len(sizes)):
        starts[place], ends[place], size = size, size, size + sizes[place]
    cells, cell_degrees = new_int32s(work, size + len(rows) + 1), new_int32s(work, size + len(rows))
    occurrences, extents, end = new_int32s(work, size), new_int64s(work, size), 0
    for row in range(len(rows)):
        start, at, cells[end], end = end, rows[row] + 1, -1, end + 1
        while 0 <= from_cells[at] < END:
            place, degree = search.totals[from_cells[at]] - 1, parent.cell_degrees[at]
            if place >= 0:
                cells[end], cell_degrees[end], end = place, degree, end + 1
                occurrences[ends[place]], extents[ends[place]] = start, _join(search.degrees, from_extents[row], degree)
                ends[place] += 1
            at += 1
    cells[end] = END
    node.layout, node.cells, node.cell_degrees, node.extents = FUZZY_LISTS, cells, cell_degrees, extents
    node.occurrences, node.list_starts, node.list_ends = occurrences, starts, ends
    for entry in node.live:
        search.totals[entry.slot] = 0


@kernel
def project(search: Search, parent: Node, branch: int, node: Node) -> None:
    new_place, live, cells, rows = search.totals, node.live, parent.cells, rows_with(parent, branch)
    for i in range(len(live)):
        new_place[live[i].slot] = i + 1
    sizes, held = new_zeros(search.work, len(live) + 1), 0
    for start in rows:
        at = start + 1
        while 0 <= cells[at] < END:
            sizes[new_place[cells[at]]] += 1
            held += new_place[cells[at]] > 0
            at += 1
    if len(rows) * len(live) * search.degrees.width <= _BYTES_PER_CELL * held:
        _to_columns(search, parent, branch, node)
    else:
        _to_lists(search, parent, branch, sizes[1:], node)
