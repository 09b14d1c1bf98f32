"""Mines each group of transactions apart. Large groups take all threads in turn, and small ones a thread each."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from sqlmine.udfs.core.baskets import Baskets
from sqlmine.udfs.core.errors import MiningError
from sqlmine.udfs.core.request import Request
from sqlmine.udfs.core.runner import Runner
from sqlmine.udfs.core.unpack import count_rows
from sqlmine.udfs.shapes import Shape

Miner = Callable[[Request, Baskets, Runner], list[pa.Array]]

# A group with this share of the lines, over the number of threads, could leave the other threads idle.
_LARGE = 1 / 4


class Mined(NamedTuple):
    total: int
    count_scale: int
    blobs: list[pa.Array]


def mine_groups(miner: Miner, shape: Shape, request: Request, baskets: Baskets, runner: Runner) -> list[Mined]:
    """`group_sizes` gives each group's number of baskets, which follow one another."""
    if not request.has("group_sizes"):
        return [_mine(miner, request, baskets, runner)]
    edges = request.group_edges(baskets.total)
    lines = np.diff(np.asarray(baskets.starts)[edges])
    is_large = lines > _LARGE * len(baskets.items) / request.threads
    mined: dict[int, Mined] = {}
    rows, lock = 0, threading.Lock()

    def mine_each(groups: Iterator[int], are_small: bool) -> None:
        nonlocal rows
        with runner.sharing(1 if are_small else request.threads, are_small) as own_runner:
            for group in groups:
                own_runner.check_in()
                mined[group] = _mine(miner, request, _part(baskets, edges[group], edges[group + 1]), own_runner)
                # A copy lets go of the blocks' unused room.
                mined[group].blobs[:] = [pa.concat_arrays([block]) for block in mined[group].blobs]
                found = count_rows(shape, mined[group].blobs)
                with lock:
                    rows += found
                runner.keep(sum(block.nbytes for block in mined[group].blobs))
                if rows > request.max_results:
                    raise MiningError(request.too_many("rows in all groups"))

    mine_each(iter(np.flatnonzero(is_large).tolist()), False)
    queue = iter(np.flatnonzero(~is_large).tolist())
    with ThreadPoolExecutor(request.threads) as pool:
        list(pool.map(mine_each, [queue] * request.threads, [True] * request.threads))
    return [mined[group] for group in range(len(lines))]


def _mine(miner: Miner, request: Request, baskets: Baskets, runner: Runner) -> Mined:
    blobs = miner(request, baskets, runner)
    return Mined(baskets.total, baskets.count_scale, blobs)


def _part(baskets: Baskets, first: int, last: int) -> Baskets:
    """These baskets, with only the items that they hold."""
    starts = np.asarray(baskets.starts[first : last + 1])
    lines = slice(starts[0], starts[-1])
    keys, items = np.asarray(baskets.keys), np.asarray(baskets.items[lines])
    if len(keys) > len(items):
        used, items = np.unique(items, return_inverse=True)
        keys = keys[used[used < len(keys)]]
    return Baskets(
        total=last - first,
        starts=starts - starts[0],
        items=np.asarray(items, np.int32),
        keys=keys,
        tid_keys=baskets.tid_keys[first:last],
        degrees=baskets.degrees[lines],
        utilities=baskets.utilities[lines],
        scale=baskets.scale,
        count_scale=baskets.count_scale,
    )
