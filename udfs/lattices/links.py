"""A concept's parents and minimal generators, from the paths that lead to it.

A face is what a concept has and a parent lacks. The faces are exactly the minimal sets that meet every path, and they
are listed depth first, as in Murakami and Uno's MMCS. A path is a minimal generator when each of its items is all that
it shares with some face. Sets of paths are bits, so an intent can have any length.
"""

import numpy as np

from sqlmine.udfs.core.unpack import list_at, number_at
from sqlmine.udfs.core.workspace import Workspace, new_int64s, spend
from sqlmine.udfs.lattices.lattice import NONE, Lattice, concept_with, expect_look_up
from sqlmine.udfs.lattices.ordering import in_order
from sqlmine.udfs.lattices.scratch import grown, new_filled
from sqlmine.udfs.native.compiler import inlined, kernel
from sqlmine.udfs.native.intrinsics import lowest_bit
from sqlmine.udfs.native.spans import Int64s
from sqlmine.udfs.native.structs import Struct


class Links(Struct):
    """One thread's state. What `link` finds lasts until the caller frees its scratch memory."""

    work: Workspace
    lattice: Lattice

    generators: Int64s  # Paths, in order.
    faces: Int64s  # For each parent: its number, the length of its face, and the face's items.
    faces_used: int
    parents: int

    # For the concept in hand. Each item of its paths has a column, and `words` words hold a bit for each path.
    signature: int
    words: int
    column_of: Int64s  # For each item; NONE between uses.
    holders: Int64s  # For each column: the paths that hold it,
    needers: Int64s  # and those that have met a face in one item only, while it was in that face.


def new_links(work: Workspace, lattice: Lattice) -> Links:
    return Links(work=work, lattice=lattice, column_of=np.full(len(lattice.signatures), NONE))


@inlined
def _add_face(links: Links, items: Int64s) -> None:
    """The parent's signature stands in for its number, until `_name_parents`."""
    lattice, start, signature = links.lattice, links.faces_used, links.signature
    links.faces_used, links.parents = start + 2 + len(items), links.parents + 1
    if links.faces_used > len(links.faces):
        links.faces = grown(links.work, links.faces, links.faces_used)
    for i in range(len(items)):
        links.faces[start + 2 + i] = items[i]
        signature -= lattice.signatures[items[i]]
    links.faces[start], links.faces[start + 1] = signature, len(items)
    expect_look_up(lattice, signature)


@inlined
def _name_parents(links: Links) -> None:
    faces, at = links.faces, 0
    while at < links.faces_used:
        faces[at] = concept_with(links.lattice, faces[at])
        at += 2 + faces[at + 1]


@inlined
def _lay_columns(links: Links) -> int:
    """Returns how many there are."""
    paths, generators, column_of, columns = links.lattice.paths, links.generators, links.column_of, 0
    for path in generators:
        for item in list_at(paths, 0, path):
            if column_of[item] == NONE:
                column_of[item], columns = columns, columns + 1
    links.words = words = (len(generators) + 63) >> 6
    links.holders, links.needers = (
        new_filled(links.work, columns * words, 0),
        new_filled(links.work, columns * words, 0),
    )
    for i in range(len(generators)):
        for item in list_at(paths, 0, generators[i]):
            links.holders[column_of[item] * words + (i >> 6)] |= 1 << (i & 63)
    return columns


@inlined
def _meet(links: Links, item: int, sets: Int64s) -> int:
    """`sets` has the paths not met and those met once, and gets the same with this item. Returns one not met."""
    words, holders = links.words, links.holders[links.column_of[item] * links.words :]
    for word in range(words):
        unmet, held = sets[word], holders[word]
        sets[2 * words + word], sets[3 * words + word] = unmet & ~held, sets[words + word] & ~held | unmet & held
    for word in range(words):
        if sets[2 * words + word]:
            return 64 * word + lowest_bit(sets[2 * words + word])
    return NONE


@inlined
def _are_all_needed(links: Links, items: Int64s, met_once: Int64s) -> bool:
    for item in items:
        start, word = links.column_of[item] * links.words, 0
        while word < links.words and links.holders[start + word] & met_once[word] == 0:
            word += 1
        if word == links.words:
            return False
    return True


@inlined
def _find_faces(links: Links, columns: int) -> None:
    """Each depth tries the items of one path that is not met yet. An item once tried is barred to later tries."""
    work, generators, words, column_of = links.work, links.generators, links.words, links.column_of
    depths = min(columns, len(generators)) + 1
    chosen, targets, tried = new_int64s(work, depths), new_int64s(work, depths), new_int64s(work, depths)
    barred_at, sets = new_filled(work, columns, NONE), new_int64s(work, 2 * words * depths)
    for word in range(words):
        sets[word], sets[words + word] = -1, 0
    sets[words - 1] = ~(-2 << ((len(generators) - 1) & 63))
    depth = targets[0] = tried[0] = 0
    while depth >= 0:
        items = list_at(links.lattice.paths, 0, generators[targets[depth]])
        if tried[depth] == len(items):
            for item in items:
                if barred_at[column_of[item]] == depth:
                    barred_at[column_of[item]] = NONE
            depth -= 1
            continue
        item = chosen[depth] = items[tried[depth]]
        tried[depth] += 1
        if barred_at[column_of[item]] != NONE:
            continue
        barred_at[column_of[item]] = depth
        spend(work, words + 16)
        target, met_once = _meet(links, item, sets[2 * words * depth :]), sets[words * (2 * depth + 3) :]
        if not _are_all_needed(links, chosen[:depth], met_once):
            continue
        if target != NONE:
            depth += 1
            targets[depth], tried[depth] = target, 0
            continue
        _add_face(links, chosen[: depth + 1])
        for item in chosen[: depth + 1]:
            needers = links.needers[column_of[item] * words :]
            for word in range(words):
                needers[word] |= met_once[word]


@inlined
def _keep_minimal(links: Links) -> None:
    paths, generators, column_of, kept = links.lattice.paths, links.generators, links.column_of, 0
    for i in range(len(generators)):
        is_minimal = 1
        for item in list_at(paths, 0, generators[i]):
            is_minimal &= links.needers[column_of[item] * links.words + (i >> 6)] >> (i & 63)
        generators[kept] = generators[i]
        kept += is_minimal
    links.generators = generators[:kept]


@kernel
def link(links: Links, owner: int) -> None:
    work, lattice, size, path = links.work, links.lattice, 0, owner
    while path != NONE:
        size, path = size + 1, lattice.next_paths[path]
    links.generators, path = new_int64s(work, size), owner
    for i in range(size):
        links.generators[i], path = path, lattice.next_paths[path]
    items = list_at(lattice.paths, 0, owner)
    links.signature, links.faces = number_at(lattice.paths, 1, owner), new_int64s(work, 3 * len(items) + 64)
    links.faces_used = links.parents = 0
    spend(work, 64 * size)
    if size == 1:
        for i in range(len(items)):
            _add_face(links, items[i : i + 1])
    else:
        links.generators = in_order(work, lattice.paths, links.generators)
        _find_faces(links, _lay_columns(links))
        _keep_minimal(links)
        for item in list_at(lattice.paths, 1, owner):
            links.column_of[item] = NONE
    _name_parents(links)
