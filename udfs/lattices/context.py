"""The item table as a crisp context of bits.

A fuzzy transaction becomes one row for each of its distinct degrees: the items held at least that far, weighted by
the gap to the next lower degree. Closures and counts are then those of the fuzzy table.
Items take places, commonest first, and a set of them is `words` words with a bit for each place.
"""

import numpy as np

from sqlmine.udfs.core.baskets import Baskets
from sqlmine.udfs.core.sorting import sort
from sqlmine.udfs.native.compiler import entry_point, inlined
from sqlmine.udfs.native.intrinsics import lowest_bit
from sqlmine.udfs.native.spans import Int64s
from sqlmine.udfs.native.structs import Struct


class Context(Struct):
    words: int
    keys: Int64s  # Ascending.
    places: Int64s  # One for each key.
    everything: Int64s
    weights: Int64s
    # Rows are in blocks of 64. For each block, and each of 64 * words places: the rows that lack it.
    lacking: Int64s


class _Cuts(Struct):
    words: int
    place_of_item: Int64s
    rows: Int64s
    weights: Int64s
    lines: Int64s  # Room for one basket.


@inlined
def has_place(places: Int64s, place: int) -> bool:
    return places[place >> 6] >> (place & 63) & 1 != 0


@entry_point
def _cut_baskets(baskets: Baskets, cuts: _Cuts) -> int:
    """Returns the number of rows."""
    words, rows, scale, row = cuts.words, cuts.rows, baskets.scale, 0
    for basket in range(baskets.total):
        first, level = baskets.starts[basket], scale
        lines = cuts.lines[: baskets.starts[basket + 1] - first]
        for i in range(len(lines)):
            shortfall = scale - baskets.degrees[first + i] if scale > 1 else 0
            lines[i] = shortfall << 32 | cuts.place_of_item[baskets.items[first + i]]
        if scale > 1:
            sort(lines, 0)
        for line in lines:
            degree, place = scale - (line >> 32), line & 0xFFFFFFFF
            if degree < level:
                cuts.weights[row], level, row = level - degree, degree, row + 1
                for at in range(row * words, (row + 1) * words):
                    rows[at] = rows[at - words]
            rows[row * words + (place >> 6)] |= 1 << (place & 63)
        cuts.weights[row], row = level, row + 1
    return row


@entry_point
def _transpose(cuts: _Cuts, context: Context) -> None:
    words = context.words
    for row in range(len(context.weights)):
        for word in range(words):
            held, first = cuts.rows[row * words + word], 64 * ((row >> 6) * words + word)
            while held:
                context.lacking[first + lowest_bit(held)] ^= 1 << (row & 63)
                held &= held - 1


def _words(is_present: np.ndarray) -> int:
    return max(1, -(-int(is_present.sum()) // 64))


def _most_rows(baskets: Baskets) -> int:
    return baskets.total + min(len(baskets.items), baskets.total * (baskets.scale - 1))


def context_size(baskets: Baskets, is_present: np.ndarray) -> int:
    """About the bytes that `lay_context` takes."""
    return 24 * _most_rows(baskets) * (_words(is_present) + 1)


def lay_context(baskets: Baskets, is_present: np.ndarray) -> Context:
    """The baskets must be tidy."""
    words, present = _words(is_present), np.flatnonzero(is_present)
    counts = np.bincount(np.asarray(baskets.items), minlength=len(is_present))
    place_of_item = np.zeros(len(is_present), np.int64)
    place_of_item[present[np.argsort(-counts[present], kind="stable")]] = np.arange(len(present))
    rows, weights = np.zeros((_most_rows(baskets), words), np.int64), np.empty(_most_rows(baskets), np.int64)
    cuts = _Cuts(
        words=words, place_of_item=place_of_item, rows=rows.ravel(), weights=weights, lines=np.empty_like(place_of_item)
    )
    # Sorted rows bring an extent into few blocks, and equal ones together.
    order = np.lexsort(rows[: _cut_baskets(baskets, cuts)].T)
    rows = rows[order]
    distinct = np.flatnonzero(np.append(True, (rows[1:] != rows[:-1]).any(axis=1)))
    cuts.rows = rows[distinct].ravel()
    context = Context(
        words=words,
        keys=np.asarray(baskets.keys)[present],
        places=place_of_item[present],
        everything=np.packbits(np.arange(64 * words) < len(present), bitorder="little").view(np.int64),
        weights=np.add.reduceat(weights[order], distinct),
        lacking=np.full(-(-len(distinct) // 64) * 64 * words, -1),
    )
    _transpose(cuts, context)
    return context
