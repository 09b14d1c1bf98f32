"""Concepts whose extents or parents are still to come, and finding one of them by its intent."""

import numpy as np
import pyarrow as pa

from sqlmine.udfs.core.hashing import scramble, table_slot
from sqlmine.udfs.core.unpack import Table, list_at, unpack_blobs
from sqlmine.udfs.graded import GRADED_INTENTS
from sqlmine.udfs.graded.context import Context, Labels
from sqlmine.udfs.native.compiler import entry_point, inlined
from sqlmine.udfs.native.spans import Int32s, Int64s
from sqlmine.udfs.native.structs import Struct

ROWS_PER_BRANCH = 256
ID, COUNT = range(2)
_ATTRIBUTES, _LEVELS = range(2)
_FREE = -1


class Drafts(Struct):
    table: Table
    slots: Int32s  # A hash table of rows.
    bits: int


def draft_labels(context: Context) -> Labels:
    """With these, an intent is written as its attributes and levels."""
    attributes = np.arange(context.attributes)
    return Labels(keys=attributes, attributes=attributes, degrees=np.arange(context.top + 1))


def read_drafts(blocks: list[pa.Array]) -> Drafts:
    return Drafts(table=unpack_blobs(GRADED_INTENTS, blocks)[0])


def branches_of(drafts: Drafts) -> int:
    return -(-drafts.table.rows // ROWS_PER_BRANCH)


@inlined
def read_intent(drafts: Drafts, row: int, intent: Int64s) -> None:
    for attribute in range(len(intent)):
        intent[attribute] = 0
    attributes, levels = list_at(drafts.table, _ATTRIBUTES, row), list_at(drafts.table, _LEVELS, row)
    for place in range(len(attributes)):
        intent[attributes[place]] = levels[place]


@inlined
def _term(attribute: int, level: int) -> int:
    return scramble(attribute << 16 | level) if level else 0


@entry_point
def _fill_slots(drafts: Drafts) -> None:
    slots = drafts.slots
    for row in range(drafts.table.rows):
        attributes, levels, key = list_at(drafts.table, _ATTRIBUTES, row), list_at(drafts.table, _LEVELS, row), 0
        for place in range(len(attributes)):
            key += _term(attributes[place], levels[place])
        slot = table_slot(key, drafts.bits)
        while slots[slot] != _FREE:
            slot = (slot + 1) & (len(slots) - 1)
        slots[slot] = row


def index_drafts(drafts: Drafts) -> None:
    drafts.bits = (2 * drafts.table.rows + 1).bit_length()
    drafts.slots = np.full(1 << drafts.bits, _FREE, np.int32)
    _fill_slots(drafts)


@inlined
def find_row(drafts: Drafts, intent: Int64s) -> int:
    """The row with this intent, which must be among the indexed drafts."""
    key = length = 0
    for attribute in range(len(intent)):
        key += _term(attribute, intent[attribute])
        length += intent[attribute] > 0
    slot = table_slot(key, drafts.bits)
    while True:
        row = drafts.slots[slot]
        attributes, levels, matches = list_at(drafts.table, _ATTRIBUTES, row), list_at(drafts.table, _LEVELS, row), 0
        for place in range(len(attributes)):
            matches += intent[attributes[place]] == levels[place]
        if matches == length == len(attributes):
            return row
        slot = (slot + 1) & (len(drafts.slots) - 1)
