"""Finds a row of a table by its items."""

import numpy as np
import pyarrow as pa

from sqlmine.udfs.core.hashing import hash_list, table_slot
from sqlmine.udfs.core.unpack import Table, list_at, unpack_blobs
from sqlmine.udfs.native.compiler import entry_point, inlined, kernel
from sqlmine.udfs.native.spans import Int64s
from sqlmine.udfs.native.structs import Struct
from sqlmine.udfs.shapes import Shape

NOT_FOUND = -1
_ROW_BITS = 36
_ROW_MASK = (1 << _ROW_BITS) - 1


class RowIndex(Struct):
    """An open-addressed table. A slot holds the top of a row's hash above its number, or NOT_FOUND."""

    table: Table
    longest: int  # Rows with a longer first list are never sought.
    bits: int
    slots: Int64s
    has_twins: bool  # Whether a search for one of the rows meets another with the same top of its hash.


@inlined
def _second_list(table: Table, row: int) -> Int64s:
    return list_at(table, 1, row) if table.list_count > 1 else table.values[:0]


@inlined
def _are_equal(first: Int64s, second: Int64s) -> bool:
    if len(first) != len(second):
        return False
    difference = 0
    for i in range(len(first)):
        difference |= first[i] ^ second[i]
    return difference == 0


@inlined
def _has_lists(table: Table, row: int, first: Int64s, second: Int64s) -> bool:
    return _are_equal(list_at(table, 0, row), first) and _are_equal(_second_list(table, row), second)


@entry_point
def _fill(index: RowIndex) -> None:
    table, slots = index.table, index.slots
    for row in range(table.rows):
        if len(list_at(table, 0, row)) > index.longest:
            continue
        key = hash_list(_second_list(table, row), hash_list(list_at(table, 0, row), 0))
        slot = table_slot(key, index.bits)
        while slots[slot] != NOT_FOUND:
            index.has_twins |= (slots[slot] ^ key) >> _ROW_BITS == 0
            slot = (slot + 1) & (len(slots) - 1)
        slots[slot] = key & ~_ROW_MASK | row


@inlined
def _probe(index: RowIndex, first: Int64s, second: Int64s, trusts_hash: bool) -> int:
    table, slots, key = index.table, index.slots, hash_list(second, hash_list(first, 0))
    slot = table_slot(key, index.bits)
    while slots[slot] != NOT_FOUND:
        row = slots[slot] & _ROW_MASK
        is_alike = (slots[slot] ^ key) >> _ROW_BITS == 0
        if is_alike and (trusts_hash or _has_lists(table, row, first, second)):
            return row
        slot = (slot + 1) & (len(slots) - 1)
    return NOT_FOUND


@kernel
def find_row(index: RowIndex, first: Int64s, second: Int64s) -> int:
    """The row with these lists. `second` is empty for a table of one list."""
    return _probe(index, first, second, False)


@inlined
def find_listed_row(index: RowIndex, items: Int64s) -> int:
    """The same for a list that the table has, which spares the trips to memory that compare it."""
    return _probe(index, items, items[:0], not index.has_twins)


def index_rows(shape: Shape, blocks: list[pa.Array]) -> RowIndex:
    """Indexes the rows whose first list can be a proper subset of another's."""
    return index_table(unpack_blobs(shape, blocks)[0], shorter_by=1)


def index_table(table: Table, shorter_by: int = 0) -> RowIndex:
    lengths = np.diff(np.asarray(table.offsets[: table.rows + 1]))
    longest = lengths.max(initial=0) - shorter_by
    bits = (2 * int(np.count_nonzero(lengths <= longest)) + 1).bit_length()
    index = RowIndex(table=table, longest=longest, bits=bits, slots=np.full(1 << bits, NOT_FOUND))
    _fill(index)
    return index
