"""The extent of a set of items: each transaction that holds them all, with its smallest degree."""

import numpy as np

from sqlmine.udfs.core.baskets import Baskets
from sqlmine.udfs.core.sorting import sort
from sqlmine.udfs.core.workspace import Workspace, new_int64s, spend
from sqlmine.udfs.native.compiler import inlined, kernel
from sqlmine.udfs.native.spans import Int64s
from sqlmine.udfs.native.structs import Struct


class Holders(Struct):
    """Item i has `cells[starts[i]:starts[i + 1]]`, ascending. A cell is a basket, then 32 bits of degree.

    One more item stands for the empty set, which every basket holds in full.
    """

    starts: Int64s
    cells: Int64s


def list_holders(baskets: Baskets) -> Holders:
    """The baskets must be tidy."""
    items, numbers = np.asarray(baskets.items), np.arange(baskets.total) << 32
    cells = np.repeat(numbers, np.diff(np.asarray(baskets.starts))) | (baskets.degrees if baskets.scale > 1 else 1)
    sizes = np.bincount(items, minlength=len(baskets.keys))
    return Holders(
        starts=np.cumsum(np.concatenate([[0], sizes, [baskets.total]])),
        cells=np.concatenate([cells[np.argsort(items, kind="stable")], numbers | baskets.scale]),
    )


@inlined
def _cells_of(holders: Holders, item: int) -> Int64s:
    return holders.cells[holders.starts[item] : holders.starts[item + 1]]


@inlined
def _intersect(cells: Int64s, others: Int64s, common: Int64s) -> Int64s:
    """Gallops through `others`, which are never the fewer."""
    kept = at = 0
    for cell in cells:
        least, step = cell >> 32 << 32, 1
        while at + step <= len(others) and others[at + step - 1] < least:
            at, step = at + step, 2 * step
        while step > 1:
            step >>= 1
            at += step * (others[min(at + step, len(others)) - 1] < least)
        if at >= len(others):
            break
        common[kept] = min(cell, others[at])
        kept += others[at] >> 32 == cell >> 32
    return common[:kept]


@kernel
def extent_of(work: Workspace, holders: Holders, items: Int64s) -> Int64s:
    """Its cells. The rarest items go first, which keeps every list after them short."""
    by_size = new_int64s(work, len(items))
    for i in range(len(items)):
        by_size[i] = len(_cells_of(holders, items[i])) << 32 | items[i]
    sort(by_size, 0)
    cells = _cells_of(holders, by_size[0] & 0xFFFFFFFF if len(items) else len(holders.starts) - 2)
    common = new_int64s(work, len(cells))
    for i in range(1, len(items)):
        spend(work, 8 * len(cells))
        cells = _intersect(cells, _cells_of(holders, by_size[i] & 0xFFFFFFFF), common)
    return cells
