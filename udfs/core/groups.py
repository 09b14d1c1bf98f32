"""Mines each group of transactions apart. Large groups take all threads in turn, and small ones a thread each."""

import threading
import time
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from sqlmine.udfs.core.baskets import Baskets
from sqlmine.udfs.core.errors import MiningError
from sqlmine.udfs.core.request import Request
from sqlmine.udfs.core.rows import MOST_OPTIONAL
from sqlmine.udfs.core.runner import Runner
from sqlmine.udfs.core.unpack import count_rows
from sqlmine.udfs.shapes import Shape

Miner = Callable[[Request, Baskets, Runner], list[pa.Array]]

# A group with this share of the lines, over the number of threads, could leave the other threads idle.
_LARGE = 1 / 4
# A group that takes fewer seconds is mostly Python's work, and threads would only queue for the interpreter.
_WORTH_A_THREAD = 0.001
_PATIENCE = 0.005
# The row of a family has over 8 bytes.
_MOST_ROWS_PER_BYTE = 2**MOST_OPTIONAL // 8


class Mined(NamedTuple):
    total: int
    count_scale: int
    blobs: list[pa.Array]


def mine_groups(miner: Miner, shape: Shape, request: Request, baskets: Baskets, runner: Runner) -> list[Mined]:
    """`group_sizes` gives each group's number of baskets, which follow one another."""
    if not request.has("group_sizes"):
        return [_mine(miner, request, baskets, runner)]
    edges = request.group_edges(baskets.total).tolist()
    lines = np.diff(np.asarray(baskets.starts)[edges])
    is_large = lines > _LARGE * len(baskets.items) / request.threads
    mined: dict[int, Mined] = {}
    limit = _RowLimit(shape, request)

    def mine_each(groups: Iterable[int], own_runner: Runner) -> None:
        for group in groups:
            own_runner.check_in()
            found = _mine(miner, request, _part(baskets, edges[group], edges[group + 1]), own_runner)
            # A copy lets go of the blocks' unused room.
            found.blobs[:] = [pa.concat_arrays([block]) for block in found.blobs]
            size = sum(block.get_total_buffer_size() for block in found.blobs)
            runner.keep(size)
            limit.add(found.blobs, size)
            mined[group] = found

    mine_each(np.flatnonzero(is_large).tolist(), runner)
    queue, is_over = iter(np.flatnonzero(~is_large).tolist()), threading.Event()
    start, mined_before = time.monotonic(), len(mined)

    def mine_small() -> None:
        try:
            mine_each(queue, runner.alone())
        finally:
            is_over.set()

    def help_out() -> None:
        while not is_over.wait(_PATIENCE):
            if time.monotonic() - start > _WORTH_A_THREAD * (len(mined) - mined_before + 1):
                mine_small()

    runner.with_helpers(mine_small, help_out, min(request.threads, len(lines) - len(mined)) - 1)
    return [mined[group] for group in range(len(lines))]


class _RowLimit:
    """max_results for all groups together. Rows are counted only once there are bytes enough for too many."""

    def __init__(self, shape: Shape, request: Request) -> None:
        self._shape, self._request, self._lock = shape, request, threading.Lock()
        self._uncounted: list[pa.Array] = []
        self._rows = self._most_uncounted = 0

    def add(self, blocks: list[pa.Array], size: int) -> None:
        with self._lock:
            self._uncounted += blocks
            self._most_uncounted += _MOST_ROWS_PER_BYTE * size
            if self._rows + self._most_uncounted > self._request.max_results:
                self._rows += sum(count_rows(self._shape, [block]) for block in self._uncounted)
                self._uncounted, self._most_uncounted = [], 0
            if self._rows > self._request.max_results:
                raise MiningError(self._request.too_many("rows in all groups"))


def _mine(miner: Miner, request: Request, baskets: Baskets, runner: Runner) -> Mined:
    blobs = miner(request, baskets, runner)
    return Mined(baskets.total, baskets.count_scale, blobs)


def _part(baskets: Baskets, first: int, last: int) -> Baskets:
    """These baskets, with only the items that they hold."""
    starts = np.asarray(baskets.starts[first : last + 1])
    lines = slice(starts[0], starts[-1])
    keys, items = np.asarray(baskets.keys), np.asarray(baskets.items[lines])
    if len(keys) > 2 * len(items):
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
