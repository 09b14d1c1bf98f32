"""Finds faces depth first, as in Murakami and Uno's MMCS. Sets of paths are bits, so an intent can have any length.

A path is a minimal generator when each of its items is all that it shares with some face.
"""

from sqlmine.udfs.core.unpack import list_at
from sqlmine.udfs.core.workspace import new_int64s, spend
from sqlmine.udfs.lattices.faces import Links, add_face
from sqlmine.udfs.lattices.lattice import NONE
from sqlmine.udfs.lattices.scratch import new_filled
from sqlmine.udfs.native.compiler import inlined
from sqlmine.udfs.native.intrinsics import lowest_bit
from sqlmine.udfs.native.spans import Int64s


@inlined
def _lay_columns(links: Links) -> None:
    generators, column_of = links.generators, links.column_of
    links.words = words = (len(generators) + 63) >> 6
    links.holders = new_filled(links.work, len(links.items) * words, 0)
    links.needers = new_filled(links.work, len(links.items) * words, 0)
    for i in range(len(generators)):
        for item in list_at(links.lattice.paths, 0, generators[i]):
            links.holders[column_of[item] * words + (i >> 6)] |= 1 << (i & 63)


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
        add_face(links, chosen[: depth + 1])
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


@inlined
def link_by_search(links: Links) -> None:
    """The shortest paths should come first."""
    _lay_columns(links)
    _find_faces(links, len(links.items))
    _keep_minimal(links)
