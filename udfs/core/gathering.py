"""Sorts the runs of sql/core/encode.sql into baskets."""

from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from sqlmine.udfs.core.baskets import MAX_LINES, Baskets
from sqlmine.udfs.core.errors import MiningError
from sqlmine.udfs.core.numbering import Numbering, by_distance, by_hash, hashed_number, note_key
from sqlmine.udfs.core.packs import (
    DEGREES,
    UTILITIES,
    WORDS,
    Column,
    Packs,
    column_of,
    is_sound,
    lines_in,
    open_packs,
    value_at,
    word_at,
)
from sqlmine.udfs.core.runner import Runner
from sqlmine.udfs.native.compiler import entry_point, inlined, kernel
from sqlmine.udfs.native.spans import Bytes, Int32s, Int64s
from sqlmine.udfs.native.structs import Struct

_TID_BITS = 8
_SHARED_BITS = 63 - _TID_BITS
_DEGREE_SCALE = 10**9
_LARGEST = 2**63 - 1
_MALFORMED = "these are not the packed lines of an item table"
# Where each thread must read every run, sharing pays only once the baskets outgrow the cache.
_SCATTERED_DISCOUNT = 64


class _Lines(Struct):
    packs: Packs
    labels: Int64s  # A run's item, or the high bits of its tids.
    is_labelled: Bytes  # The other run holds the lines with no item.
    is_numbered: bool  # Then every label is an item.

    count: int
    with_degrees: int
    with_utilities: int
    first_tid: int
    last_tid: int
    first_item: int
    last_item: int

    tids: Numbering
    items: Numbering
    cursors: Int32s  # Zeros, one for each number of a tid.


class _Run(NamedTuple):
    """A line's tid and item are each a base plus some bits of its word."""

    words: Column
    tid_base: int
    tid_mask: int
    item_base: int
    item_mask: int
    has_items: bool


@kernel
def _run_at(lines: _Lines, run: int) -> _Run:
    words, label = column_of(lines.packs, run, WORDS), lines.labels[run]
    if not lines.is_numbered and lines.is_labelled[run] and -1 <= label >> _SHARED_BITS <= 0:
        return _Run(words, label << _TID_BITS, (1 << _TID_BITS) - 1, 0, -1, True)
    return _Run(words, 0, -1, label, 0, lines.is_labelled[run] != 0)


@inlined
def _tid(run: _Run, word: int) -> int:
    return run.tid_base + (word & run.tid_mask)


@inlined
def _item(run: _Run, word: int) -> int:
    return run.item_base + (word >> _TID_BITS & run.item_mask)


@inlined
def _number(numbering: Numbering, is_hashed: bool, first: int, key: int) -> int:
    """SQL can pass any bytes, so it may be out of range."""
    return hashed_number(numbering, key) if is_hashed else key - first


@entry_point
def _survey(lines: _Lines) -> bool:
    """Counts the lines, and finds ranges that hold their keys. False if a pack is malformed."""
    for index in range(len(lines.labels)):
        if not is_sound(lines.packs, index):
            return False
        run, count = _run_at(lines, index), lines_in(lines.packs, index)
        lines.count += count
        lines.with_degrees += count if column_of(lines.packs, index, DEGREES).width else 0
        lines.with_utilities += count if column_of(lines.packs, index, UTILITIES).width else 0
        lines.first_tid = min(lines.first_tid, _tid(run, 0 if run.item_mask else run.words.low))
        lines.last_tid = max(lines.last_tid, _tid(run, -1 if run.item_mask else run.words.high))
        if run.has_items:
            lines.first_item = min(lines.first_item, _item(run, run.words.low))
            lines.last_item = max(lines.last_item, _item(run, run.words.high))
    return lines.with_degrees % lines.count == 0 and lines.with_utilities % lines.count == 0


@entry_point
def _note_keys(lines: _Lines, are_items: bool, numbering: Numbering) -> bool:
    for index in range(len(lines.labels)):
        run = _run_at(lines, index)
        for line in range(lines_in(lines.packs, index) if run.has_items or not are_items else 0):
            word = word_at(lines.packs.data, run.words, line)
            if not note_key(numbering, _item(run, word) if are_items else _tid(run, word)):
                return False
    return True


@inlined
def _lines_to_read(lines: _Lines, index: int, run: _Run, low: int, high: int) -> int:
    """All of the run's, or none if it is known to have no tid numbered from `low` up to `high`."""
    is_apart = not low - (1 << _TID_BITS) < run.tid_base - lines.tids.first < high
    return 0 if is_apart and run.item_mask and lines.tids.bits == 0 else lines_in(lines.packs, index)


@inlined
def _count_run(lines: _Lines, index: int, low: int, high: int, is_hashed: bool) -> None:
    data, cursors, tids, first = lines.packs.data, lines.cursors, lines.tids, lines.tids.first
    run = _run_at(lines, index)
    for line in range(_lines_to_read(lines, index, run, low, high)):
        tid = _number(tids, is_hashed, first, _tid(run, word_at(data, run.words, line)))
        if low <= tid < high:
            cursors[tid] += 1


@entry_point
def _size_baskets(lines: _Lines, low: int, high: int) -> None:
    """Sets the cursors from `low` up to `high` to the sizes of their baskets."""
    for index in range(len(lines.labels)):
        if lines.tids.bits:
            _count_run(lines, index, low, high, True)
        else:
            _count_run(lines, index, low, high, False)


@entry_point
def _point_cursors(lines: _Lines, baskets: Baskets) -> int:
    """Points each cursor at its basket, and returns the number of baskets."""
    cursors, first = lines.cursors, lines.tids.first
    found = start = 0
    for tid in range(lines.tids.count):
        size = cursors[tid]
        cursors[tid] = baskets.starts[found] = start
        baskets.tid_keys[found] = first + tid
        found += size > 0
        start += size
    baskets.starts[found] = start
    return found


@inlined
def _place_run(lines: _Lines, index: int, low: int, high: int, baskets: Baskets, is_plain: bool) -> None:
    data, cursors, tids, items, placed = lines.packs.data, lines.cursors, lines.tids, lines.items, baskets.items
    tids_hashed, first_tid = not is_plain and tids.bits > 0, tids.first
    items_hashed, first_item, no_item = not is_plain and items.bits > 0, items.first, items.count
    degrees, utilities = column_of(lines.packs, index, DEGREES), column_of(lines.packs, index, UTILITIES)
    run = _run_at(lines, index)
    for line in range(_lines_to_read(lines, index, run, low, high)):
        word = word_at(data, run.words, line)
        tid = _number(tids, tids_hashed, first_tid, _tid(run, word))
        if not low <= tid < high:
            continue
        at = cursors[tid]
        cursors[tid] = at + 1
        item = _number(items, items_hashed, first_item, _item(run, word)) if is_plain or run.has_items else no_item
        placed[at] = item if 0 <= item < no_item else no_item
        if not is_plain and degrees.width:
            baskets.degrees[at] = min(max(value_at(data, degrees, line), 0), _DEGREE_SCALE)
        if not is_plain and utilities.width:
            baskets.utilities[at] = max(value_at(data, utilities, line), -_LARGEST)  # So that abs cannot overflow.


@entry_point
def _fill_baskets(lines: _Lines, baskets: Baskets, low: int, high: int) -> None:
    is_plain = lines.tids.bits | lines.items.bits | lines.with_degrees | lines.with_utilities == 0
    for index in range(len(lines.labels)):
        # The commonest case gets a loop of its own, with fewer tests in it.
        if is_plain and _run_at(lines, index).has_items:
            _place_run(lines, index, low, high, baskets, True)
        else:
            _place_run(lines, index, low, high, baskets, False)


def gather_baskets(packs: pa.Array, labels: pa.Array, is_numbered: bool, runner: Runner) -> Baskets:
    """Each thread fills the baskets of a range of tids."""
    lines = _surveyed(packs, labels, is_numbered)
    tid_keys = None
    if lines.last_tid - lines.first_tid > 2 * lines.count + (2 << _TID_BITS):
        lines.tids, tid_keys = by_hash(partial(_note_keys, lines, False))
    else:
        lines.tids = by_distance(lines.first_tid, lines.last_tid)
    if lines.last_item - lines.first_item > max(lines.count // 8, len(packs), 1024):
        lines.items, keys = by_hash(partial(_note_keys, lines, True))
    else:
        lines.items = by_distance(lines.first_item, lines.last_item)
        keys = lines.first_item + np.arange(lines.items.count)

    most = min(lines.tids.count, lines.count) + 1
    runner.keep(12 * most + 4 * (lines.count + lines.with_degrees) + 8 * lines.with_utilities)
    lines.cursors = np.zeros(lines.tids.count, np.int32)
    baskets = Baskets(
        starts=np.empty(most, np.int32),
        tid_keys=np.empty(most, np.int64),
        items=np.empty(lines.count, np.int32),
        keys=keys,
        degrees=np.empty(lines.with_degrees, np.int32),
        utilities=np.empty(lines.with_utilities, np.int64),
        scale=_DEGREE_SCALE if lines.with_degrees else 1,
    )
    is_scattered = is_numbered or tid_keys is not None
    shares = runner.shares(lines.tids.count, lines.count // (_SCATTERED_DISCOUNT if is_scattered else 1))
    runner.at_once([partial(_size_baskets, lines, *share) for share in shares])
    baskets.total, baskets.count_scale = _point_cursors(lines, baskets), baskets.scale
    if baskets.starts[baskets.total] != lines.count:
        raise MiningError(_MALFORMED)
    runner.at_once([partial(_fill_baskets, lines, baskets, *share) for share in shares])
    baskets.starts = baskets.starts[: baskets.total + 1]
    baskets.tid_keys = baskets.tid_keys[: baskets.total] if tid_keys is None else tid_keys
    return baskets


def _surveyed(packs: pa.Array, labels: pa.Array, is_numbered: bool) -> _Lines:
    lines = _Lines(
        packs=open_packs(packs),
        is_numbered=is_numbered,
        labels=labels.fill_null(0).to_numpy(),
        is_labelled=labels.is_valid().to_numpy(zero_copy_only=False).view(np.uint8),
        first_tid=_LARGEST,
        last_tid=~_LARGEST,
        first_item=_LARGEST,
        last_item=~_LARGEST,
    )
    if len(packs) != len(labels) or not _survey(lines):
        raise MiningError(_MALFORMED)
    if lines.count > MAX_LINES:
        raise MiningError(f"the source has {lines.count:,} rows, and the limit is {MAX_LINES:,}. Filter or sample it.")
    return lines
