"""Numbers the keys of transactions or items from 0, in their order."""

from collections.abc import Callable

import numpy as np

from sqlmine.udfs.core.hashing import table_slot
from sqlmine.udfs.native.compiler import inlined
from sqlmine.udfs.native.spans import Int32s, Int64s
from sqlmine.udfs.native.structs import Struct

_FREE = -1
_FIRST_BITS = 12


class Numbering(Struct):
    """Keys that lie close together are numbered by their distance from `first`, and others through a hash table."""

    count: int
    first: int
    bits: int  # The log of the table's size, or 0.
    slot_keys: Int64s
    slot_numbers: Int32s


@inlined
def _slot_of(numbering: Numbering, key: int) -> int:
    slot = table_slot(key, numbering.bits)
    while numbering.slot_numbers[slot] != _FREE and numbering.slot_keys[slot] != key:
        slot = (slot + 1) & (len(numbering.slot_keys) - 1)
    return slot


@inlined
def note_key(numbering: Numbering, key: int) -> bool:
    """Enters a key in the table. False once that is too full."""
    slot = _slot_of(numbering, key)
    numbering.count += numbering.slot_numbers[slot] == _FREE
    numbering.slot_keys[slot], numbering.slot_numbers[slot] = key, 0
    return 3 * numbering.count < 2 * len(numbering.slot_keys)


@inlined
def hashed_number(numbering: Numbering, key: int) -> int:
    return numbering.slot_numbers[_slot_of(numbering, key)]


def by_distance(first: int, last: int) -> Numbering:
    return Numbering(count=max(0, last - first + 1), first=first)


def by_hash(note_keys: Callable[[Numbering], bool]) -> tuple[Numbering, np.ndarray]:
    """Returns the keys too. `note_keys` enters them all, and is called again with a larger table if it fails."""
    numbering = _table(_FIRST_BITS)
    while not note_keys(numbering):
        numbering = _table(numbering.bits + 2)
    numbers = np.asarray(numbering.slot_numbers)
    slots = np.flatnonzero(numbers != _FREE)
    slots = slots[np.argsort(np.asarray(numbering.slot_keys)[slots])]
    numbers[slots] = np.arange(len(slots))
    return numbering, np.asarray(numbering.slot_keys)[slots]


def _table(bits: int) -> Numbering:
    return Numbering(
        bits=bits, slot_keys=np.empty(1 << bits, np.int64), slot_numbers=np.full(1 << bits, _FREE, np.int32)
    )
