"""A concept's parents and minimal generators, from the paths that lead to it."""

from sqlmine.udfs.core.unpack import list_at, number_at
from sqlmine.udfs.core.workspace import new_int64s, spend
from sqlmine.udfs.lattices import subsets, transversals
from sqlmine.udfs.lattices.faces import Links, add_face, name_parents
from sqlmine.udfs.lattices.lattice import NONE, Lattice, expect_look_up
from sqlmine.udfs.lattices.ordering import in_order
from sqlmine.udfs.native.compiler import inlined, kernel
from sqlmine.udfs.native.spans import Int64s


@inlined
def _paths_from(links: Links, owner: int) -> Int64s:
    next_paths, size, path = links.lattice.next_paths, 0, owner
    while path != NONE:
        size, path = size + 1, next_paths[path]
    paths, path = new_int64s(links.work, size), owner
    for i in range(size):
        paths[i], path = path, next_paths[path]
    return paths


@inlined
def _link_by_columns(links: Links, intent: Int64s) -> None:
    work, paths, column_of, columns = links.work, links.lattice.paths, links.column_of, 0
    items = new_int64s(work, len(intent))
    for path in links.generators:
        for item in list_at(paths, 0, path):
            if column_of[item] == NONE:
                column_of[item], items[columns] = columns, item
                columns += 1
    links.items = items[:columns]
    if subsets.suits(links):
        subsets.link_by_subsets(links)
        links.generators = in_order(work, paths, links.generators)
    else:
        links.generators = in_order(work, paths, links.generators)
        transversals.link_by_search(links)
    for item in links.items:
        column_of[item] = NONE


@inlined
def expect_link(lattice: Lattice, path: int) -> None:
    """Readies the look-ups that `link` makes where a concept has this one path, as most have."""
    signature = number_at(lattice.paths, 1, path)
    for item in list_at(lattice.paths, 0, path):
        expect_look_up(lattice, signature - lattice.signatures[item])


@kernel
def link(links: Links, owner: int) -> None:
    paths = links.lattice.paths
    items = list_at(paths, 0, owner)
    links.generators, links.signature = _paths_from(links, owner), number_at(paths, 1, owner)
    links.faces, links.faces_used, links.parents = new_int64s(links.work, 3 * len(items) + 64), 0, 0
    spend(links.work, 64 * len(links.generators))
    if len(links.generators) == 1:
        for i in range(len(items)):
            add_face(links, items[i : i + 1])
    else:
        _link_by_columns(links, list_at(paths, 1, owner))
    name_parents(links)
