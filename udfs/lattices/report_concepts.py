"""Writes the rows of concept_lattice. A concept's id is its number plus one."""

from sqlmine.udfs.core.baskets import Baskets
from sqlmine.udfs.core.rows import put_element, put_keys, put_number, set_element_width, start_row
from sqlmine.udfs.core.sorting import sort
from sqlmine.udfs.core.unpack import Table, list_at, number_at
from sqlmine.udfs.core.workspace import Workspace, new_int64s
from sqlmine.udfs.lattices.extents import Holders, extent_of
from sqlmine.udfs.lattices.faces import Links
from sqlmine.udfs.lattices.lattice import CHUNK, is_owner
from sqlmine.udfs.lattices.links import expect_link, link
from sqlmine.udfs.lattices.ordering import in_order
from sqlmine.udfs.native.compiler import entry_point, inlined, kernel
from sqlmine.udfs.native.spans import Bytes, Int64s
from sqlmine.udfs.native.structs import Struct


class Report(Struct):
    baskets: Baskets
    with_extent: bool
    holders: Holders
    has_bottom: bool
    # What the bottom concept needs, set on the way. Threads may set a flag at once, but only ever to 1.
    is_minimal: Bytes  # For each path.
    has_child: Bytes  # For each concept.


class Row(Struct):
    concept: int
    count: int
    intent: Int64s
    parents: Int64s
    extent: Int64s
    generators: Int64s  # Rows of
    table: Table  # this table.


@kernel
def _put_row(work: Workspace, baskets: Baskets, row: Row) -> None:
    keys, table, length = baskets.keys, row.table, 0
    for generator in row.generators:
        length += len(list_at(table, 0, generator))
    width, elements = work.element_width, 3 + len(row.intent) + len(row.generators) + length
    if width < 4 and max(length, len(row.generators)) >> (8 * width - 1):
        set_element_width(work, 4)
    start_row(work, elements, 5 + len(row.parents) + 2 * len(row.extent))
    put_number(work, len(row.parents))
    for parent in row.parents:
        put_number(work, parent + 1)
    put_number(work, len(row.extent))
    for cell in row.extent:
        put_number(work, baskets.tid_keys[cell >> 32])
    put_number(work, len(row.extent))
    for cell in row.extent:
        put_number(work, cell & 0xFFFFFFFF)
    put_keys(work, row.intent, keys)
    put_element(work, len(row.generators))
    for generator in row.generators:
        put_element(work, len(list_at(table, 0, generator)))
    put_element(work, length)
    for generator in row.generators:
        for item in list_at(table, 0, generator):
            put_element(work, keys[item])
    put_number(work, row.concept + 1)
    put_number(work, row.count)
    set_element_width(work, width)


@inlined
def _report_concept(report: Report, links: Links, row: Row, owner: int) -> None:
    work, lattice, mark, at = links.work, links.lattice, links.work.scratch_used, 0
    link(links, owner)
    row.parents = parents = new_int64s(work, links.parents)
    for i in range(len(parents)):
        parents[i], at = links.faces[at], at + 2 + links.faces[at + 1]
    sort(parents, 1)
    if report.has_bottom:
        for parent in parents:
            if not report.has_child[parent]:
                report.has_child[parent] = 1
        for path in links.generators:
            report.is_minimal[path] = 1
    if report.with_extent:
        row.extent = extent_of(work, report.holders, list_at(lattice.paths, 0, links.generators[0]))
    row.concept, row.count = lattice.concepts[owner], number_at(lattice.paths, 0, owner)
    row.intent, row.generators, row.table = list_at(lattice.paths, 1, owner), links.generators, lattice.paths
    _put_row(work, report.baskets, row)
    work.scratch_used = mark


@entry_point
def report_concepts(report: Report, links: Links, row: Row, first: int, step: int) -> None:
    paths = links.lattice.paths.rows
    for start in range(first * CHUNK, paths, step * CHUNK):
        for path in range(start, min(start + CHUNK, paths)):
            expect_link(links.lattice, min(path + 2, paths - 1))
            if is_owner(links.lattice, path):
                _report_concept(report, links, row, path)


@entry_point
def report_bottom(work: Workspace, baskets: Baskets, row: Row) -> None:
    row.generators = in_order(work, row.table, row.generators)
    _put_row(work, baskets, row)
