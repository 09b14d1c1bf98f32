"""Writes itemsets that are held as words. Each item has a *place*, its bit, and places are in the order of the keys."""

from collections.abc import Callable

from sqlmine.udfs.core.rows import put_element, put_number, start_row
from sqlmine.udfs.core.workspace import Workspace, new_aligned_bytes, new_int32s, new_int64s, struct_allocator
from sqlmine.udfs.itemsets.nodes import WORD, Node, Search
from sqlmine.udfs.itemsets.vectors import copy_chosen_bytes, load_counters, where_at_least
from sqlmine.udfs.native.compiler import inlined, kernel
from sqlmine.udfs.native.intrinsics import count_bits, lowest_bit, shift_right, write_word
from sqlmine.udfs.native.spans import Bytes, Int64s
from sqlmine.udfs.native.structs import Struct


class Spelling(Struct):
    """The places of a node's items, of which there must be at most 64 besides the excluded ones."""

    members: int
    optional: int
    candidates: Int64s  # For each slot.

    # For each place. The short ones serve where a key takes one byte.
    keys: Int64s
    short_keys: Bytes


_allocate_spelling: Callable[[Workspace], Spelling] = struct_allocator(Spelling)


@kernel
def spell(search: Search, node: Node) -> Spelling:
    work, members, optional = search.work, len(node.members), len(node.optional)
    spelling, items, known = _allocate_spelling(work), new_int32s(work, WORD), members + optional + node.candidates
    spelling.members = spelling.optional = 0
    spelling.candidates, spelling.keys = new_int64s(work, WORD), new_int64s(work, WORD)
    spelling.short_keys = new_aligned_bytes(work, WORD)
    for i in range(known):
        if i < members + optional:
            items[i] = node.members[i] if i < members else node.optional[i - members]
        else:
            items[i] = node.live[i - members - optional].item
    for i in range(known):
        place = count_bits(~where_at_least(load_counters(items, 0), items[i]) & shift_right(-1, WORD - known))
        spelling.keys[place] = spelling.short_keys[place] = search.keys[items[i]]
        if i < members + optional:
            spelling.members |= (i < members) << place
            spelling.optional |= (i >= members) << place
        else:
            spelling.candidates[node.live[i - members - optional].slot] = 1 << place
    return spelling


@inlined
def places_of(spelling: Spelling, slots: int) -> int:
    places = 0
    while slots:
        places, slots = places | spelling.candidates[lowest_bit(slots)], slots & (slots - 1)
    return places


@inlined
def write_itemset(work: Workspace, spelling: Spelling, places: int, count: int) -> None:
    start_row(work, count_bits(places) + 1, 1)
    put_element(work, count_bits(places))
    block, at, width, keys = work.block, work.block_used, work.element_width, spelling.keys
    work.block_used = at + width * count_bits(places)
    if width == 1:
        copy_chosen_bytes(spelling.short_keys, 0, places, block, at)
    else:
        while places:
            write_word(block, at, keys[lowest_bit(places)])
            at, places = at + width, places & (places - 1)
    put_number(work, count)
