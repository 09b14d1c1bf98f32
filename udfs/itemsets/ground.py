"""The ground: a node above the root whose one branch holds every basket, so that the root opens like any child."""

from functools import partial

import numpy as np

from sqlmine.udfs.core.baskets import Baskets
from sqlmine.udfs.core.runner import Runner
from sqlmine.udfs.itemsets.giant_row import NO_ROW
from sqlmine.udfs.itemsets.lists import END
from sqlmine.udfs.itemsets.nodes import FUZZY_LISTS, LISTS, NO_ITEM, Node
from sqlmine.udfs.native.compiler import entry_point
from sqlmine.udfs.native.lanes import STRIDE
from sqlmine.udfs.native.spans import Bytes, Int32s, Int64s
from sqlmine.udfs.native.structs import Struct

# Each thread has its own arrays over the items, so with nearly as many items as lines, one thread is best.
_STEPS_OF_AN_ITEM = 2


class Share(Struct):
    """The baskets of one thread, and where their rows start."""

    first: int
    end: int
    first_cell: int

    # Indexed by item.
    last_basket: Int32s  # END for an item that is not used.
    counts: Int64s


class _Attributes(Struct):
    of_item: Int32s
    last_basket: Int32s
    clashes: Bytes


@entry_point
def _fill_rows(baskets: Baskets, share: Share, ground: Node) -> None:
    """Writes each basket's distinct used items as a row of weight 1, and counts them."""
    starts, items, cells = baskets.starts, baskets.items, ground.cells
    last_basket, counts, degrees, cell_degrees = share.last_basket, share.counts, baskets.degrees, ground.cell_degrees
    at = share.first_cell
    for basket in range(share.first, share.end):
        ground.occurrences[basket], cells[at] = at, -1
        at += 1
        for line in range(starts[basket], starts[basket + 1]):
            item = items[line]
            is_new = last_basket[item] < basket
            last_basket[item], cells[at] = max(last_basket[item], basket), item
            if len(cell_degrees):
                cell_degrees[at] = degrees[line]
                counts[item] += degrees[line] * is_new
            else:
                counts[item] += is_new
            at += is_new
    cells[at] = END


@entry_point
def _find_clashes(ground: Node, attributes: _Attributes) -> None:
    """Marks the attributes of which some basket holds two items."""
    for start in ground.occurrences:
        at = start + 1
        while 0 <= ground.cells[at] < END:
            attribute = attributes.of_item[ground.cells[at]]
            attributes.clashes[attribute] |= attributes.last_basket[attribute] == start
            attributes.last_basket[attribute] = start
            at += 1


def lay_ground(baskets: Baskets, is_used: np.ndarray, runner: Runner) -> tuple[Node, list[Share], np.ndarray]:
    """The ground for the used items, the shares that threads laid, and each item's count."""
    items, rows = len(baskets.keys), len(baskets.starts) - 1
    ranges = runner.shares(rows, len(baskets.items), own_steps=_STEPS_OF_AN_ITEM * items)
    live = np.zeros((items + 1, 3), np.int64)
    live[:, 0] = np.arange(items + 1)
    live[items, :2] = NO_ITEM, baskets.total * baskets.count_scale
    ground = Node(
        layout=LISTS,
        live=live,
        candidates=items + 1,
        next_branch=items,
        giant=NO_ROW,
        cells=np.empty(len(baskets.items) + rows + len(ranges) + 2 * STRIDE, np.int32),
        occurrences=np.empty(rows, np.int32),
        list_starts=np.zeros(items + 1, np.int32),
        list_ends=np.full(items + 1, rows, np.int32),
    )
    if baskets.scale > 1:
        ground.layout, ground.cell_degrees = FUZZY_LISTS, np.empty(len(ground.cells), np.int32)
        ground.extents = np.full(rows, baskets.count_scale)
    unseen = np.where(np.append(is_used, False), -1, END).astype(np.int32)
    shares = [
        Share(
            first=first,
            end=end,
            first_cell=int(baskets.starts[first]) + first + number,
            last_basket=unseen.copy(),
            counts=np.zeros(items + 1, np.int64),
        )
        for number, (first, end) in enumerate(ranges)
    ]
    runner.at_once([partial(_fill_rows, baskets, share, ground) for share in shares])
    counts = np.add.reduce([share.counts for share in shares])
    live[:items, 1] = counts[:items]
    return ground, shares, counts[:items] * (baskets.count_scale // baskets.scale)


def rivalry_of(ground: Node, attribute_of_item: np.ndarray | None) -> np.ndarray:
    """Each item's attribute, or 0. Items that never meet get 0 too, which leaves the search its shortcuts."""
    if attribute_of_item is not None:
        of_item = attribute_of_item.astype(np.int32)
        clashes = np.zeros(of_item.max(initial=0) + 1, np.uint8)
        _find_clashes(
            ground, _Attributes(of_item=of_item, last_basket=np.full(len(clashes), -1, np.int32), clashes=clashes)
        )
        if clashes[1:].any():
            return of_item * clashes[of_item]
    return np.empty(0, np.int32)
