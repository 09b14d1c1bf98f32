"""Overestimates, and the threshold that they are held against."""

from sqlmine.udfs.native.compiler import inlined
from sqlmine.udfs.native.intrinsics import count_bits, highest_bit
from sqlmine.udfs.native.spans import Int64s
from sqlmine.udfs.utility.nodes import Node, Picks, Search

_EXACT_FLOATS = 2**53
_WIDEST_FLOAT_STEP = 1024
_BOUND_BITS = 29


@inlined
def least_utility(search: Search, length: int) -> int:
    """What an itemset of this length, or a longer one, must earn to be wanted."""
    work = search.work
    bar = int(work.bar_score)
    bar += -_WIDEST_FLOAT_STEP if bar >= _EXACT_FLOATS else int(length > work.bar_length)
    return max(search.min_utility, bar)


@inlined
def admit(largest: Int64s, value: int) -> int:
    """Keeps the largest values seen, descending from a start of zeros. Returns how much their sum grew."""
    smallest = largest[len(largest) - 1]
    if value <= smallest:
        return 0
    gain = value - smallest
    for i in range(len(largest)):
        held = largest[i]
        largest[i] = max(held, value)
        value = min(held, value)
    return gain


@inlined
def clear(values: Int64s) -> None:
    for i in range(len(values)):
        values[i] = 0


@inlined
def long_enough(search: Search, parent: Node, picks: Picks) -> Picks:
    """Drops the rows of a branch that are too short to hold an itemset of min_length."""
    needed, kept = search.min_length - len(parent.members) - 1, 0
    if needed <= 0:
        return picks
    for pick in picks:
        picks[kept] = pick
        kept += (count_bits(pick.extent) if parent.is_tree else pick.extent - pick.start) >= needed
    return picks[:kept]


@inlined
def add_picks(node: Node, picks: Picks) -> None:
    bound, utility, transactions = node.bound, node.utility, node.transactions
    for pick in picks:
        bound += max(0, pick.base + pick.cutoff)
        utility += pick.prefix
        transactions += pick.transactions
    node.bound, node.utility, node.transactions = bound, utility, transactions


@inlined
def order_key(node: Node, kind: int, bound: int, column: int) -> int:
    """Sorts by kind, then by falling bound. The low half is the column."""
    coarse = bound >> max(0, highest_bit(node.bound | 1) + 1 - _BOUND_BITS)
    return (((kind + 1) << _BOUND_BITS) - 1 - coarse) << 32 | column
