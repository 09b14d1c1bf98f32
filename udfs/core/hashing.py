"""Hashes for tables and for breaking ties."""

from sqlmine.udfs.native.compiler import inlined
from sqlmine.udfs.native.intrinsics import shift_right
from sqlmine.udfs.native.spans import Int64s

_GOLDEN_RATIO = -0x61C8864680B583EB


@inlined
def scramble(value: int) -> int:
    value = (value + 1) * _GOLDEN_RATIO
    return (value ^ shift_right(value, 29)) * _GOLDEN_RATIO


@inlined
def hash_list(items: Int64s, seed: int) -> int:
    for item in items:
        seed = scramble(seed + item)
    return scramble(seed)


@inlined
def table_bits(entries: int) -> int:
    """The log of the size of a table that stays at most half full."""
    bits = 2
    while 1 << bits < 2 * entries:
        bits += 1
    return bits


@inlined
def table_slot(key: int, bits: int) -> int:
    return shift_right(key * _GOLDEN_RATIO, 64 - bits)
