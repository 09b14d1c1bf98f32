"""Finds faces from a bit for every subset of the columns, which suits a concept with many paths through few items.

A subset generates the concept if it holds a path. The faces are what the largest other subsets lack.
"""

from sqlmine.udfs.core.unpack import list_at
from sqlmine.udfs.core.workspace import new_int64s, spend
from sqlmine.udfs.lattices.faces import Links, add_face
from sqlmine.udfs.lattices.scratch import new_filled
from sqlmine.udfs.native.compiler import inlined, kernel
from sqlmine.udfs.native.intrinsics import lowest_bit
from sqlmine.udfs.native.spans import Int64s

_MOST_COLUMNS = 30  # 128 MiB.
_MOST_BITS_PER_PATH = 8192
# The first six columns choose a bit within a word. For each: the bits of the subsets that lack it.
_IN_WORD = 6
_LACKING = (0x5555555555555555, 0x3333333333333333, 0x0F0F0F0F0F0F0F0F, 0x00FF00FF00FF00FF, 0xFFFF0000FFFF, 0xFFFFFFFF)


@inlined
def suits(links: Links) -> bool:
    """A search can cost the square of the number of paths, but often far less, so the bits for each are bounded."""
    columns, paths = len(links.items), len(links.generators)
    return _IN_WORD <= columns <= _MOST_COLUMNS and 1 << columns <= paths * min(16 * paths, _MOST_BITS_PER_PATH)


@inlined
def _subset_of(links: Links, path: int) -> int:
    subset = 0
    for item in list_at(links.lattice.paths, 0, path):
        subset |= 1 << links.column_of[item]
    return subset


@inlined
def _add_supersets(links: Links, generating: Int64s) -> None:
    for word in range(len(generating)):
        for column in range(_IN_WORD):
            generating[word] |= (generating[word] & _LACKING[column]) << (1 << column)
    for column in range(len(links.items) - _IN_WORD):
        half = 1 << column
        for start in range(0, len(generating), 2 * half):
            for word in range(start, start + half):
                generating[word + half] |= generating[word]
        spend(links.work, len(generating))


@inlined
def _largest_others(generating: Int64s, word: int) -> int:
    """The word's subsets that do not generate, but would with any one more column."""
    largest, lacked = ~generating[word], ~word & (len(generating) - 1)
    for column in range(_IN_WORD):
        largest &= generating[word] >> (1 << column) | ~_LACKING[column]
    while largest and lacked:
        largest &= generating[word | lacked & -lacked]
        lacked &= lacked - 1
    return largest


@inlined
def _is_minimal(generating: Int64s, subset: int) -> bool:
    columns, is_generating = subset, 0
    while columns:
        smaller = subset ^ columns & -columns
        is_generating |= generating[smaller >> 6] >> (smaller & 63) & 1
        columns &= columns - 1
    return is_generating == 0


@kernel
def link_by_subsets(links: Links) -> None:
    generators, items, kept = links.generators, links.items, 0
    generating, face = new_filled(links.work, 1 << len(items) - _IN_WORD, 0), new_int64s(links.work, len(items))
    for path in generators:
        subset = _subset_of(links, path)
        generating[subset >> 6] |= 1 << (subset & 63)
    _add_supersets(links, generating)
    for word in range(len(generating)):
        largest = _largest_others(generating, word)
        while largest:
            subset, size = word << 6 | lowest_bit(largest), 0
            for column in range(len(items)):
                face[size] = items[column]
                size += ~subset >> column & 1
            add_face(links, face[:size])
            largest &= largest - 1
    for path in generators:
        generators[kept] = path
        kept += _is_minimal(generating, _subset_of(links, path))
    links.generators = generators[:kept]
