"""Tidies the baskets, and finds what each item earns."""

import numpy as np

from sqlmine.udfs.core.baskets import Baskets
from sqlmine.udfs.core.errors import MiningError
from sqlmine.udfs.core.tidying import tidy
from sqlmine.udfs.native.compiler import entry_point
from sqlmine.udfs.native.spans import Int64s
from sqlmine.udfs.native.structs import Struct

UNIT = 10**6
# Every bound is a sum of some of the utilities, so none overflows if all of them together do not.
_LARGEST_SUM = 9 * 10**12
_HALF = 32


class Census(Struct):
    """For each item."""

    gains: Int64s
    losses: Int64s  # Not above 0.
    lines: Int64s


@entry_point
def _sum_sizes(baskets: Baskets) -> float:
    high = low = 0
    for utility in baskets.utilities:
        high += abs(utility) >> _HALF
        low += abs(utility) & (1 << _HALF) - 1
    return (high * float(1 << _HALF) + low) / UNIT


@entry_point
def _count(baskets: Baskets, census: Census) -> None:
    items, utilities, gains, losses, lines = baskets.items, baskets.utilities, census.gains, census.losses, census.lines
    for line in range(len(items)):
        item, utility = items[line], utilities[line]
        lines[item] += 1
        gains[item] += max(0, utility)
        losses[item] += min(0, utility)


def take_census(baskets: Baskets) -> Census:
    if (size := _sum_sizes(baskets)) >= _LARGEST_SUM:
        largest = np.abs(np.asarray(baskets.utilities)).max() / UNIT
        raise MiningError(
            f"the values of utility_col add up to {size:.4g} without their signs (the largest is {largest:.4g}), and "
            "sums overflow from 9e12 on. Use a larger unit, such as thousands, or filter out wrong rows."
        )
    tidy(baskets)
    gains, losses, lines = np.zeros((3, len(baskets.keys)), np.int64)
    census = Census(gains=gains, losses=losses, lines=lines)
    _count(baskets, census)
    return census
