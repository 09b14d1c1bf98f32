"""The item table as kernels take it: lines grouped by transaction, and items as small integers."""

import numpy as np

from sqlmine.udfs.native.spans import Int32s, Int64s
from sqlmine.udfs.native.structs import Struct

# Positions in a search's rows are 32-bit, and a line can take two cells.
MAX_LINES = 1_000_000_000


class Baskets(Struct):
    """Basket b holds `items[starts[b]:starts[b + 1]]`, in any order and with any repeats until it is tidied.

    An item is an index into `keys`, which ascend; some may go unused. One past the last stands for no item.
    """

    total: int
    starts: Int32s
    items: Int32s
    keys: Int64s
    tid_keys: Int64s  # One for each basket, ascending.

    # One for each line, or empty where the source or the function has no such column.
    degrees: Int32s
    utilities: Int64s  # In millionths.
    scale: int  # What a degree of 1 is held as.
    count_scale: int  # What a count of 1 is written as. A miner that needs finer counts than degrees raises it.


def largest_element(baskets: Baskets) -> int:
    """Bounds every key, item and list length."""
    return max(int(np.abs(np.asarray(baskets.keys, float)).max(initial=0)), len(baskets.keys))
