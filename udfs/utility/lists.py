"""Reads the list layout: each candidate has a utility list, which leads to the rest of each of its rows."""

from sqlmine.udfs.core.workspace import new_int64s, spend
from sqlmine.udfs.native.compiler import inlined, kernel
from sqlmine.udfs.native.intrinsics import lowest_bit, prefetch, prefetch_int32
from sqlmine.udfs.native.lanes import LANES, take_flags
from sqlmine.udfs.native.spans import Bytes, Int32s, Int64s
from sqlmine.udfs.utility.bounds import admit, clear, long_enough
from sqlmine.udfs.utility.nodes import Node, Pick, Picks, Search, Tally, new_picks
from sqlmine.udfs.utility.octets import OCTET, add_where, eight_of, load, positive_part, sum_lanes


@inlined
def _best_gain(values: Int64s, start: int, end: int, largest: Int64s) -> tuple[int, int]:
    """The most that `len(largest)` of these values add up to, and the least of those that it takes."""
    gain = 0
    if end - start <= len(largest):
        gains, at = eight_of(0), start
        while at < min(end, len(values) - OCTET):
            gains = add_where(gains, positive_part(load(values, at)), (1 << min(OCTET, end - at)) - 1)
            at += OCTET
        while at < end:  # The last values of all have no whole octet.
            gain += max(0, values[at])
            at += 1
        return gain + sum_lanes(gains), 0
    clear(largest)
    for value in values[start:end]:
        gain += admit(largest, value)
    return gain, largest[len(largest) - 1]


@kernel
def pick_rows(search: Search, parent: Node, column: int) -> Picks:
    """The rows of a branch that are long enough, each cut off at the branch's column."""
    occurrences = parent.occurrences[parent.occurrence_starts[column] : parent.occurrence_starts[column + 1]]
    starts, cells, values, prefixes, counts = parent.starts, parent.cells, parent.values, parent.prefixes, parent.counts
    picks, largest = (
        new_picks(search.work, len(occurrences)),
        search.spare[: search.max_length - len(parent.members) - 1],
    )
    # The first loop has no jump to mispredict, so its cache misses overlap.
    for i in range(len(picks)):
        row = occurrences[i]
        picks[i] = Pick(starts[row], starts[row], prefixes[row], counts[row], 0, 0)
        prefetch_int32(cells, starts[row])
        prefetch(values, starts[row])
    for i in range(len(picks)):
        start, end, prefix, transactions, _, _ = picks[i]
        while cells[end] != column:
            end += 1
        prefix += values[end]
        gain, cutoff = _best_gain(values, start, end, largest)
        picks[i] = Pick(start, end, prefix, transactions, prefix + gain - cutoff, cutoff)
    return long_enough(search, parent, picks)


@kernel
def pick_baskets(search: Search, ground: Node, starts: Int32s, is_live: Bytes) -> Picks:
    """The same for some of the root's rows, whose parent is the baskets with all their items."""
    cells, values, picks, kept = ground.cells, ground.values, new_picks(search.work, len(starts) - 1), 0
    live_values, largest = new_int64s(search.work, len(ground.items) + OCTET), search.spare[: search.max_length]
    for row in range(len(picks)):
        length = 0
        for at in range(starts[row], starts[row + 1]):
            live_values[length] = values[at]
            length += is_live[cells[at]]
        gain, cutoff = _best_gain(live_values, 0, length, largest)
        picks[kept] = Pick(starts[row], starts[row + 1], 0, 1, gain - cutoff, cutoff)
        kept += length >= search.min_length
    return picks[:kept]


@kernel
def add_tallies(search: Search, parent: Node, picks: Picks) -> None:
    """Below one item, a column's bound is never above the pair's entry in the paper's EUCS, and needs no table."""
    cells, values, tallies, is_touched = parent.cells, parent.values, search.tallies, search.is_touched
    for start, end, prefix, transactions, base, cutoff in picks:
        for at in range(start, end):
            column, value = cells[at], values[at]
            bound, utility, held = tallies[column]
            bound += max(0, base + min(value, cutoff))
            tallies[column], is_touched[column] = Tally(bound, utility + prefix + value, held + transactions), 1
        spend(search.work, end - start)


@kernel
def keep_live(search: Search, width: int, least: int) -> int:
    """Lists in `search.columns` those of the first `width` that stay live, and returns their number.

    The others' tallies are cleared.
    """
    tallies, is_touched, found = search.tallies, search.is_touched, 0
    columns, min_transactions = search.columns, search.min_transactions
    for first in range(0, width, LANES):
        touched = take_flags(is_touched, first)
        while touched:
            column = columns[found] = first + lowest_bit(touched)
            touched &= touched - 1
            bound, utility, held = tallies[column]
            stays = (bound >= least) & (held >= min_transactions)
            tallies[column] = Tally(bound * stays, utility * stays, held * stays)
            found += stays
    return found
