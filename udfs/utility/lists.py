"""Reads the list layout: each candidate has a utility list, which leads to the rest of each of its rows."""

from sqlmine.udfs.core.workspace import new_int64s, spend
from sqlmine.udfs.native.compiler import inlined, kernel
from sqlmine.udfs.native.spans import Bytes, Int64s
from sqlmine.udfs.utility.bounds import admit, clear
from sqlmine.udfs.utility.nodes import LOW_HALF, Node, Pick, Picks, Search, Tally, new_picks


@inlined
def _best_gain(values: Int64s, largest: Int64s) -> tuple[int, int]:
    """The most that `len(largest)` of the values add up to, and the least of those that it takes."""
    gain = 0
    if len(values) <= len(largest):
        for value in values:
            gain += max(0, value)
        return gain, 0
    clear(largest)
    for value in values:
        gain += admit(largest, value)
    return gain, largest[len(largest) - 1]


@kernel
def pick_rows(search: Search, parent: Node, column: int) -> Picks:
    """The rows of a branch that are long enough, each cut off at the branch's column."""
    occurrences = parent.occurrences[parent.occurrence_starts[column] : parent.occurrence_starts[column + 1]]
    picks, kept, needed = new_picks(search.work, len(occurrences)), 0, search.min_length - len(parent.members) - 1
    values, largest = parent.values, search.spare[: search.max_length - len(parent.members) - 1]
    for occurrence in occurrences:
        row, end = occurrence >> 32, occurrence & LOW_HALF
        start, prefix = parent.starts[row], parent.prefixes[row] + values[end]
        gain, cutoff = _best_gain(values[start:end], largest)
        picks[kept] = Pick(start, end, prefix, parent.counts[row], prefix + gain - cutoff, cutoff)
        kept += end - start >= needed
    return picks[:kept]


@kernel
def pick_baskets(search: Search, ground: Node, is_live: Bytes) -> Picks:
    """The same for the root, whose parent is the baskets with all their items."""
    starts, cells, values = ground.starts, ground.cells, ground.values
    picks, kept = new_picks(search.work, len(starts) - 1), 0
    live_values, largest = new_int64s(search.work, len(ground.items) + 1), search.spare[: search.max_length]
    for row in range(len(picks)):
        length = 0
        for at in range(starts[row], starts[row + 1]):
            live_values[length] = values[at]
            length += is_live[cells[at]]
        gain, cutoff = _best_gain(live_values[:length], largest)
        picks[kept] = Pick(starts[row], starts[row + 1], 0, 1, gain - cutoff, cutoff)
        kept += length >= search.min_length
    return picks[:kept]


@kernel
def tally_columns(search: Search, parent: Node, picks: Picks, least: int) -> int:
    """Fills `search.tallies` and `search.columns` for the columns that stay live, and returns their number.

    Below one item, a column's bound is never above the pair's entry in the paper's EUCS, and needs no table of pairs.
    """
    cells, values, tallies, columns, seen = parent.cells, parent.values, search.tallies, search.columns, 0
    for start, end, prefix, transactions, base, cutoff in picks:
        for at in range(start, end):
            column, value = cells[at], values[at]
            bound, utility, held = tallies[column]
            columns[seen] = column
            seen += held == 0
            bound += max(0, base + min(value, cutoff))
            tallies[column] = Tally(bound, utility + prefix + value, held + transactions)
        spend(search.work, end - start)
    found = 0
    for column in columns[:seen]:
        if tallies[column].bound >= least and tallies[column].transactions >= search.min_transactions:
            columns[found] = column
            found += 1
        else:
            tallies[column] = Tally(0, 0, 0)
    return found
